package scene

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/tyndall-render/tyndall/internal/keys"
)

// rules checks the values under one key. It keeps the first failure and ignores
// later ones, so that a list of rules reads without an if after each.
type rules struct {
	path string
	*verdict
}

type verdict struct {
	err  *Error
	seen map[any]bool // the shared things that have been checked
}

func (r rules) in(key string) rules { return rules{keys.Join(r.path, key), r.verdict} }

func (r rules) item(key string, i int) rules {
	return rules{keys.Index(keys.Join(r.path, key), i), r.verdict}
}

// first reports whether this is the first visit to a shared thing.
func (r rules) first(pointer any) bool {
	seen := r.seen[pointer]
	r.seen[pointer] = true
	return !seen
}

// fail blames a key, or with "" the table itself.
func (r rules) fail(key string, err error) {
	if key != "" {
		r = r.in(key)
	}
	if r.err == nil {
		r.err = &Error{Key: r.path, Err: err}
	}
}

func (r rules) require(ok bool, key, format string, args ...any) {
	if !ok {
		r.fail(key, fmt.Errorf(format, args...))
	}
}

func (r rules) positive(key string, values ...float64) {
	for _, v := range values {
		r.require(v > 0, key, "must be above 0, not %g", v)
	}
}

func (r rules) notNegative(key string, values ...float64) {
	for _, v := range values {
		r.require(v >= 0, key, "must not be negative, and is %g", v)
	}
}

func (r rules) between(key string, low, high float64, values ...float64) {
	for _, v := range values {
		r.require(low <= v && v <= high, key, "must be from %g to %g, not %g", low, high, v)
	}
}

func (r rules) strictlyBetween(key string, low, high, v float64) {
	r.require(low < v && v < high, key, "must be above %g and below %g, not %g", low, high, v)
}

func (r rules) count(key string, n, most int) {
	r.require(n >= 0, key, "must not be negative, and is %d", n)
	r.require(n <= most, key, "%d is over the limit of %d", n, most)
}

// aim checks a direction and the up that goes with it, which may be zero.
func (r rules) aim(key string, direction, up Vec) {
	r.require(direction.Length() > 0, key, "must not be zero")
	r.require(up == Vec{} || !parallel(direction, up), "up", "lies along the direction of view, so it gives no up; choose one across it")
}

// oneOf checks a name. The empty one stands for a default.
func oneOf[S ~string](r rules, key string, name S, known ...S) {
	if name != "" && !slices.Contains(known, name) {
		r.fail(key, keys.Unknown("name", name, known))
	}
}

// numbers refuses every number in *thing that is not finite or is too large for
// float32 arithmetic. It stops at the things that are checked on their own.
func (r rules) numbers(thing any) { r.walk(reflect.ValueOf(thing).Elem()) }

func (r rules) walk(v reflect.Value) {
	switch v.Interface().(type) {
	case *Material, *Medium, *Mesh, *Image, *Grid, []*Shape, []*Light, []*Camera:
		return
	}
	switch v.Kind() {
	case reflect.Float64:
		x := v.Float()
		r.require(!math.IsNaN(x) && !math.IsInf(x, 0), "", "must be a finite number, not %g", x)
		r.require(math.Abs(x) <= MaxMagnitude, "", "%g is beyond the limit of %g", x, float64(MaxMagnitude))
	case reflect.Pointer:
		if !v.IsNil() {
			r.walk(v.Elem())
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			rules{keys.Index(r.path, i), r.verdict}.walk(v.Index(i))
		}
	case reflect.Struct:
		// A file writes these as plain lists, so their parts have no keys.
		isList := v.Type() == reflect.TypeFor[Vec]() || v.Type() == reflect.TypeFor[Color]() || v.Type() == reflect.TypeFor[Intrinsics]()
		for field, value := range v.Fields() {
			switch {
			case value.IsZero():
			case isList || field.Anonymous:
				r.walk(value)
			default:
				r.in(keys.Of(field.Name)).walk(value)
			}
		}
	}
}

func (a Vec) parts() []float64   { return []float64{a.X, a.Y, a.Z} }
func (a Color) parts() []float64 { return []float64{a.R, a.G, a.B} }
