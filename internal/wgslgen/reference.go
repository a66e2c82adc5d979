package wgslgen

import "go/types"

// bindReference declares a pointer or a slice. One that refers to a local is only another name for it.
func (f *function) bindReference(v *types.Var, p place) {
	switch {
	case f.mutable[v]:
		f.places[v], f.numbers[v] = place{}, f.define("var", v.Name(), "0u")
		f.repoint(v, p)
	case p.at != nil:
		f.places[v] = f.holdAddress(v.Name(), p)
	case p.variable:
		f.places[v] = p
	default:
		f.places[v] = place{typ: p.typ, text: f.define("var", v.Name(), p.text), variable: true}
	}
}

// holdAddress evaluates the address of a place in a buffer now.
func (f *function) holdAddress(wanted string, p place) place {
	if known, number := p.at.split(); number != "" {
		p.at = known.join(f.hold(wanted, number), p.typ)
	}
	if p.length != "" {
		p.length = f.hold(wanted+"_length", p.length)
	}
	return p
}

// repoint assigns to a pointer variable.
func (f *function) repoint(v *types.Var, p place) {
	if isSlice(v.Type()) {
		f.refuse("slice %s cannot be reassigned", v.Name())
	}
	var known shape
	if at := f.places[v].at; at != nil {
		known, _ = at.split()
	}
	f.emit("%s = %s;", f.numbers[v], bare(f.numberAs(&known, p)))
	f.places[v] = place{typ: p.typ, at: known.join(f.numbers[v], p.typ)}
}

// numberAs returns the number that stands for p in a pointer whose value is chosen at run time.
// The first place that the pointer is given settles its shape.
func (f *function) numberAs(known *shape, p place) string {
	if p.at == nil {
		f.refuse("a pointer that is returned or reassigned must point into the scene")
	}
	given, number := p.at.split()
	if known.buffer == "" {
		if *known = given; given.unit == noUnit || words(p.typ)%4 != 0 {
			*known = shape{given.buffer, wordUnit, 0}
		}
	}
	if given.buffer == known.buffer && known.unit == wordUnit {
		return p.at.inWords()
	}
	if given != *known {
		f.refuse("a pointer that is returned or reassigned must stay within one buffer, at one alignment")
	}
	return number
}
