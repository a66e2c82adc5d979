package wgslgen

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
)

// place is where a value lies: in a buffer if at is set, and else in the WGSL expression text.
// The place of a slice's elements is that of the first, with a length.
type place struct {
	typ types.Type

	text     string
	variable bool       // text can be assigned, and indexed by a variable
	private  bool       // text starts from a WGSL private variable, which no function takes a pointer to
	root     *types.Var // the pointer parameter that text starts from, if any

	at       *address
	length   string
	elements string // for a slice field in a header, the buffer that its tag names
}

// place translates an expression that is not itself a pointer.
func (f *function) place(e ast.Expr) place {
	f.position = e.Pos()
	if f.info.Types[e].Value == nil {
		switch e := e.(type) {
		case *ast.ParenExpr:
			return f.place(e.X)
		case *ast.Ident:
			return f.variable(e)
		case *ast.StarExpr:
			return f.referent(e.X)
		case *ast.SelectorExpr:
			selection := f.info.Selections[e]
			if selection == nil {
				return f.variable(e.Sel)
			}
			if selection.Kind() != types.FieldVal {
				f.refuse("a method must be called")
			}
			return f.fields(f.operand(e.X), selection.Index())
		case *ast.IndexExpr:
			return f.index(f.operand(e.X), e.Index)
		}
	}
	return place{typ: f.typeOf(e), text: f.value(e)}
}

// operand returns the place that a selector or an index applies to, following a pointer or a slice.
func (f *function) operand(e ast.Expr) place {
	if isReference(f.typeOf(e)) {
		return f.referent(e)
	}
	return f.place(e)
}

func (f *function) variable(name *ast.Ident) place {
	v, _ := f.info.ObjectOf(name).(*types.Var)
	p, known := f.places[v]
	if !known {
		f.refuse("%s is not a local variable or a constant", name.Name)
	}
	if p.typ == nil {
		f.refuse("%s is used before it points to anything", name.Name)
	}
	return p
}

// referent returns what a pointer points to, or the elements of a slice.
func (f *function) referent(e ast.Expr) place {
	f.position = e.Pos()
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.referent(e.X)
	case *ast.Ident:
		return f.variable(e)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return f.pinned(e.X)
		}
	case *ast.SliceExpr:
		return f.subslice(e)
	case *ast.CallExpr:
		if !f.info.Types[e.Fun].IsType() {
			number, callee := f.call(e)
			t := element(f.typeOf(e))
			return place{typ: t, at: callee.result.join(number, t)}
		}
	case *ast.SelectorExpr:
		if isSlice(f.typeOf(e)) {
			return f.sliceElements(f.place(e))
		}
	}
	f.refuse("a pointer or slice must come from a parameter, from & or from the scene")
	return place{}
}

// pinned is place, with indices evaluated now: the result means the same place whatever is assigned later.
func (f *function) pinned(e ast.Expr) place {
	defer func(before bool) { f.pinning = before }(f.pinning)
	f.pinning = true
	return f.place(e)
}

func (f *function) fields(p place, path []int) place {
	for _, i := range path {
		s, ok := p.typ.Underlying().(*types.Struct)
		if !ok {
			f.refuse("a struct cannot hold a pointer")
		}
		p.typ = s.Field(i).Type()
		if p.at == nil {
			p.text += "." + fieldName(s, i)
			continue
		}
		at := *p.at
		at.offset += fieldOffset(s, i)
		at.label += "_" + s.Field(i).Name()
		p.at, p.elements = &at, bufferTag(s, i)
	}
	return p
}

// sliceElements follows a slice field of a header.
func (f *function) sliceElements(field place) place {
	if field.elements == "" {
		f.refuse("a slice must be a field of the scene with a gpu tag")
	}
	t, word := element(field.typ), types.Typ[types.Uint32]
	if !sharesLayout(t) {
		f.refuse("the GPU cannot read %s from a buffer: it must hold only float32, int32 and uint32", t)
	}
	length := *field.at
	length.offset++
	length.label += "_length"
	return place{
		typ:    field.typ,
		at:     &address{buffer: field.elements, quad: f.load(*field.at, word), label: "_" + typeLabel(t)},
		length: f.load(length, word),
	}
}

func (f *function) subslice(e *ast.SliceExpr) place {
	p := f.operand(e.X)
	if p.at == nil {
		f.refuse("only the scene's data can be sliced")
	}
	p.length, p.typ = f.length(p), f.typeOf(e)
	low := "0u"
	if e.Low != nil {
		low = f.hold("low", f.word(e.Low))
		p.at = p.at.advance(low, words(element(p.typ)))
	}
	if e.High != nil {
		p.length = f.word(e.High)
	}
	p.length = "(" + p.length + " - " + low + ")"
	return p
}

// length returns the number of elements of an array or slice, as a u32.
func (f *function) length(p place) string {
	if array, ok := p.typ.Underlying().(*types.Array); ok {
		return unsigned(int(array.Len()))
	}
	return p.length
}

func (f *function) index(p place, index ast.Expr) place {
	value := f.info.Types[index].Value
	if value == nil {
		if p.at != nil {
			return f.elementAt(p, f.word(index))
		}
		return f.elementAt(p, f.value(index))
	}
	i, _ := constant.Int64Val(constant.ToInt(value))
	p = f.elementType(p)
	if p.at == nil {
		p.text += "[" + strconv.Itoa(int(i)) + "]"
		return p
	}
	at := *p.at
	at.offset += int(i) * words(p.typ)
	at.label += "_" + strconv.Itoa(int(i))
	p.at = &at
	return p
}

// elementAt indexes by an expression, which must be a u32 for a place in a buffer.
func (f *function) elementAt(p place, index string) place {
	if f.pinning {
		index = f.hold("index", index)
	}
	if p.at == nil && !p.variable {
		// The shader compiler indexes only variables by a variable.
		p.text, p.variable = f.define("var", "copy", p.text), true
	}
	p = f.elementType(p)
	if p.at != nil {
		p.at = p.at.advance(index, words(p.typ))
	} else {
		p.text += "[" + bare(index) + "]"
	}
	return p
}

func (f *function) elementType(p place) place {
	switch p.typ.Underlying().(type) {
	case *types.Array, *types.Slice:
	default:
		f.refuse("type %s is outside the kernel's subset", p.typ)
	}
	p.typ, p.length = element(p.typ), ""
	return p
}

// word returns an integer expression as a u32.
func (f *function) word(e ast.Expr) string {
	if value := f.info.Types[e].Value; value != nil {
		return f.literal(value, types.Typ[types.Uint32])
	}
	return f.convert(f.value(e), f.typeOf(e), types.Typ[types.Uint32])
}

func (f *function) read(p place) string {
	if p.at == nil {
		return p.text
	}
	value := f.load(*p.at, p.typ)
	f.costly = f.costly || p.at.buffer != sceneHeader && p.at.buffer != workHeader
	return value
}

func (f *function) write(p place, value string) {
	if p.at != nil {
		f.emit("%s;", f.store(*p.at, p.typ, value))
		f.instance.stores = true
		return
	}
	f.instance.written[p.root] = true
	f.emit("%s = %s;", bare(p.text), bare(value))
}
