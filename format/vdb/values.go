package vdb

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/mrjoshuak/go-openexr/half"
)

// A valueType says how a grid's values are stored.
type valueType struct {
	components int
	// Single values, such as the background, are always at full precision, but
	// arrays may be saved as half floats.
	single, array number
}

type number struct {
	size    int
	integer bool
}

func (v valueType) decodable() bool { return v.components > 0 }

// parseTreeType splits a name such as "Tree_float_5_4_3_HalfFloat".
func parseTreeType(treeType string) (name string, values valueType) {
	name, asHalf := strings.CutSuffix(strings.TrimPrefix(treeType, "Tree_"), "_HalfFloat")
	name, standard := strings.CutSuffix(name, "_5_4_3")
	stored, known := map[string]number{
		"half": {size: 2}, "float": {size: 4}, "double": {size: 8}, "int32": {4, true}, "int64": {8, true},
		"vec3s": {size: 4}, "vec3d": {size: 8}, "vec3i": {4, true},
	}[name]
	if !known || !standard {
		return name, valueType{}
	}
	values = valueType{components: 1, single: stored, array: stored}
	if strings.HasPrefix(name, "vec3") {
		values.components = 3
	}
	if asHalf && !stored.integer {
		values.array = number{size: 2}
	}
	return name, values
}

func (n number) decode(data []byte) float32 {
	switch n {
	case number{size: 4}:
		return math.Float32frombits(order.Uint32(data))
	case number{size: 2}:
		return half.Half(order.Uint16(data)).Float32()
	case number{size: 8}:
		return float32(math.Float64frombits(order.Uint64(data)))
	case number{4, true}:
		return float32(int32(order.Uint32(data)))
	}
	return float32(int64(order.Uint64(data)))
}

// A mask has one bit for each slot of a node.
type mask []uint64

func (m mask) has(i int) bool { return m[i>>6]>>(i&63)&1 != 0 }
func (m mask) set(i int)      { m[i>>6] |= 1 << (i & 63) }

func (m mask) count() (n int) {
	for _, word := range m {
		n += bits.OnesCount64(word)
	}
	return n
}

func (m mask) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for w, word := range m {
			for ; word != 0; word &= word - 1 {
				if !yield(w<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

func (s *stream) mask(into mask) {
	data := s.bytes(8 * len(into))
	for i := range into {
		into[i] = order.Uint64(data[8*i:])
	}
}

// The byte before a node's values says what its inactive slots hold.
const (
	inactiveBackground = iota
	inactiveMinusBackground
	inactiveOneValue
	inactiveEitherBackground  // a mask picks plus or minus the background
	inactiveValueOrBackground // a mask picks the background or one value
	inactiveTwoValues         // a mask picks one of two values
	inactiveStored            // every slot is stored
)

// single reads one value, or a vector's first component.
func (t *tree) single() float32 {
	return t.values.single.decode(t.bytes(t.values.components * t.values.single.size))
}

// readValues fills all the slots of a node.
func (t *tree) readValues(active mask, out []float32) {
	kind := t.byte()
	unpicked, picked := -t.background, t.background
	switch kind {
	case inactiveBackground:
		unpicked = t.background
	case inactiveMinusBackground, inactiveEitherBackground, inactiveStored:
	case inactiveOneValue, inactiveValueOrBackground:
		unpicked = t.single()
	case inactiveTwoValues:
		unpicked, picked = t.single(), t.single()
	default:
		t.fail("the file is damaged: %d is no kind of node", kind)
	}
	t.picks = t.picks[:0]
	if kind >= inactiveEitherBackground && kind <= inactiveTwoValues {
		t.picks = slices.Grow(t.picks, len(active))[:len(active)]
		t.mask(t.picks)
	}

	count, stored := len(out), t.values.array
	if t.compression&compressActiveMask != 0 && kind != inactiveStored {
		count = active.count()
	}
	size := t.values.components * stored.size
	var data []byte
	if count > 0 || stored == t.values.single { // an empty array saved as halves has no header
		data = t.decompress(count * size)
	}
	if t.err != nil {
		clear(out)
		return
	}
	for i := range out {
		switch {
		case count == len(out) || active.has(i):
			out[i], data = stored.decode(data), data[size:]
		case len(t.picks) > 0 && t.picks.has(i):
			out[i] = picked
		default:
			out[i] = unpicked
		}
	}
}
