package vdb

import (
	"fmt"
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/scene"
)

// A level is one kind of node: 2^bits slots along each axis, each of 2^slotBits voxels.
type level struct{ bits, slotBits int }

// The standard tree under its root.
var (
	upperLevel = level{5, 7}
	lowerLevel = level{4, 3}
	leafLevel  = level{3, 0}
)

// farthestIndex keeps an index plus the side of any node within an int32.
const farthestIndex = 1 << 30

func (l level) slots() int      { return 1 << (3 * l.bits) }
func (l level) slotSide() int32 { return 1 << l.slotBits }
func (l level) side() int32     { return 1 << (l.bits + l.slotBits) }
func (l level) newMask() mask   { return make(mask, l.slots()/64) }

// slotOrigin returns the lowest index in a slot. Z varies fastest.
func (l level) slotOrigin(node [3]int32, slot int) [3]int32 {
	along := func(axis int) int32 { return node[axis] + int32(slot>>((2-axis)*l.bits)&(1<<l.bits-1))<<l.slotBits }
	return [3]int32{along(0), along(1), along(2)}
}

// A census describes a grid's active voxels.
type census struct {
	active    int64
	low, high [3]int32
	min, max  float32
}

// A tree is the state of reading one grid. The file holds all the topology
// first, with the tiles, and then the voxels of the leaves in the same order.
type tree struct {
	*stream
	decompressor
	census
	values      valueType
	compression uint32
	background  float32
	picks       mask

	grid      *scene.Grid // nil: only take the census
	leaves    [][3]int32
	nonFinite int64
}

func readTree(s *stream, e *entry, into *scene.Grid) *tree {
	t := &tree{stream: s, values: e.values, compression: e.compression, grid: into}
	s.seek(e.treeAt)
	if buffers := s.uint32(); buffers != 1 {
		s.fail("the file is damaged: a tree has %d buffers", buffers)
	}
	t.readRoot()
	t.readLeaves()
	if e.values.components > 1 {
		t.min, t.max = 0, 0
	}
	return t
}

func (t *tree) readRoot() {
	t.background = t.single()
	tiles, children := int64(t.uint32()), int64(t.uint32())
	t.holds(15*tiles + 8192*children)
	seen := map[[3]int32]bool{}
	upper, lower := newInternalNode(upperLevel), newInternalNode(lowerLevel)
	upper.below = lower
	for i := int64(0); i < tiles+children && t.err == nil; i++ {
		origin := [3]int32{int32(t.uint32()), int32(t.uint32()), int32(t.uint32())}
		if seen[origin] || (origin[0]|origin[1]|origin[2])%upperLevel.side() != 0 {
			t.fail("the file is damaged: a node at %v is repeated or misaligned", origin)
		}
		if slices.Min(origin[:]) < -farthestIndex || slices.Max(origin[:]) > farthestIndex {
			t.fail("the index %v is past the limit of 2^30", origin)
		}
		seen[origin] = true
		if i < tiles {
			value := t.single()
			t.addTile(origin, upperLevel.side(), value, t.byte() != 0)
		} else {
			t.readInternal(upper, origin)
		}
	}
}

// An internalNode is room for one node of a level, used for each in turn.
type internalNode struct {
	level
	children, active mask
	values           []float32
	below            *internalNode // nil above the leaves
}

func newInternalNode(l level) *internalNode {
	return &internalNode{level: l, children: l.newMask(), active: l.newMask(), values: make([]float32, l.slots())}
}

func (t *tree) readInternal(node *internalNode, origin [3]int32) {
	t.mask(node.children)
	t.mask(node.active)
	t.readValues(node.active, node.values)
	for slot, value := range node.values {
		if active := node.active.has(slot); (value != 0 || active) && !node.children.has(slot) {
			t.addTile(node.slotOrigin(origin, slot), node.slotSide(), value, active)
		}
	}
	for slot := range node.children.all() {
		switch {
		case t.err != nil:
			return
		case node.below != nil:
			t.readInternal(node.below, node.slotOrigin(origin, slot))
		default:
			t.leaves = append(t.leaves, node.slotOrigin(origin, slot))
			t.skip(scene.LeafVoxels / 8) // the mask comes again with the voxels
		}
	}
}

func (t *tree) addTile(origin [3]int32, side int32, value float32, active bool) {
	voxels := int64(side) * int64(side) * int64(side)
	value = t.usable(value, active, voxels)
	if active {
		t.count(origin, side, value, voxels)
	}
	if t.grid != nil && value != 0 {
		t.grid.Tiles = append(t.grid.Tiles, scene.Tile{Origin: origin, Side: side, Value: value})
	}
}

// readLeaves leaves out those that are all zero.
func (t *tree) readLeaves() {
	const smallestLeaf = scene.LeafVoxels/8 + 1
	if !t.holds(smallestLeaf * int64(len(t.leaves))) {
		return
	}
	if t.grid != nil {
		t.grid.Values = make([]float32, 0, scene.LeafVoxels*len(t.leaves))
	}
	active, voxels := leafLevel.newMask(), make([]float32, scene.LeafVoxels)
	for _, origin := range t.leaves {
		t.mask(active)
		if t.readValues(active, voxels); t.err != nil {
			return
		}
		occupied := false
		for i, value := range voxels {
			if !(value >= -math.MaxFloat32 && value <= math.MaxFloat32) || t.background != 0 {
				voxels[i] = t.usable(value, active.has(i), 1)
			}
			occupied = occupied || voxels[i] != 0
		}
		if t.grid == nil {
			for i := range active.all() {
				t.count(leafLevel.slotOrigin(origin, i), 1, voxels[i], 1)
			}
		} else if occupied {
			t.grid.Leaves, t.grid.Values = append(t.grid.Leaves, origin), append(t.grid.Values, voxels...)
		}
	}
}

// usable returns the value to keep for some voxels. A scene's grid is zero
// outside its leaves, so any other background has to go.
func (t *tree) usable(value float32, active bool, voxels int64) float32 {
	switch {
	case !active && t.background != 0:
		return 0
	case !(math.Abs(float64(value)) <= math.MaxFloat32):
		t.nonFinite += voxels
		return 0
	}
	return value
}

func (c *census) count(origin [3]int32, side int32, value float32, voxels int64) {
	if c.active == 0 {
		c.low, c.high, c.min, c.max = origin, origin, value, value
	}
	for axis, at := range origin {
		c.low[axis], c.high[axis] = min(c.low[axis], at), max(c.high[axis], at+side-1)
	}
	c.active, c.min, c.max = c.active+voxels, min(c.min, value), max(c.max, value)
}

func (t *tree) warnings() (all []string) {
	if t.background != 0 {
		all = append(all, fmt.Sprintf("its background of %g is read as 0, in every inactive voxel", t.background))
	}
	if t.nonFinite > 0 {
		all = append(all, fmt.Sprintf("%d voxels are not finite, and are read as 0", t.nonFinite))
	}
	return all
}
