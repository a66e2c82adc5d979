package wgslgen

import (
	"fmt"
	"go/constant"
	"go/types"
	"math"
	"reflect"
	"strconv"
	"strings"
)

// scalarName returns the WGSL type of a number or bool, or "". An int has 32 bits on the GPU.
func scalarName(t types.Type) string {
	if basic, ok := types.Default(t).Underlying().(*types.Basic); ok {
		switch basic.Kind() {
		case types.Float32:
			return "f32"
		case types.Int32, types.Int:
			return "i32"
		case types.Uint32:
			return "u32"
		case types.Bool:
			return "bool"
		}
	}
	return ""
}

// isVector reports whether t is a struct of like numbers named X, Y and perhaps Z and W, which is a WGSL vector.
func isVector(t types.Type) bool {
	s, ok := t.Underlying().(*types.Struct)
	if !ok || s.NumFields() < 2 || s.NumFields() > 4 {
		return false
	}
	element := scalarName(s.Field(0).Type())
	for i := range s.NumFields() {
		if s.Field(i).Name() != "XYZW"[i:i+1] || scalarName(s.Field(i).Type()) != element {
			return false
		}
	}
	return element != "" && element != "bool"
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

func isSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// isReference reports whether a value of type t is resolved to a place while translating.
func isReference(t types.Type) bool { return isPointer(t) || isSlice(t) }

// element returns what a pointer, slice or array refers to or holds.
func element(t types.Type) types.Type { return t.Underlying().(interface{ Elem() types.Type }).Elem() }

// typeName returns the WGSL type for values of t, and declares it if need be.
func (m *module) typeName(t types.Type) string {
	if name := scalarName(t); name != "" {
		return name
	}
	switch underlying := t.Underlying().(type) {
	case *types.Array:
		if underlying.Len() > 0 {
			return fmt.Sprintf("array<%s, %d>", m.typeName(underlying.Elem()), underlying.Len())
		}
	case *types.Struct:
		if isVector(t) {
			return fmt.Sprintf("vec%d<%s>", underlying.NumFields(), scalarName(underlying.Field(0).Type()))
		}
		return m.structName(t, underlying)
	case *types.Pointer, *types.Slice:
		m.refuse("a %s may be a parameter or a local variable, but cannot be stored or compared", t)
	}
	m.refuse("type %s is outside the kernel's subset", t)
	return ""
}

// structName gives one name to all structs with the same fields, which makes conversions between them free.
func (m *module) structName(t types.Type, s *types.Struct) string {
	var members strings.Builder
	for i := range s.NumFields() {
		fmt.Fprintf(&members, "\t%s: %s,\n", fieldName(s, i), m.typeName(s.Field(i).Type()))
	}
	if s.NumFields() == 0 {
		members.WriteString("\tunused: u32,\n")
	}
	wanted := "anonymous_struct"
	if named, ok := types.Unalias(t).(*types.Named); ok {
		wanted = globalName(named.Obj())
	}
	return m.declare("struct "+members.String(), wanted, func(name string) string {
		return "struct " + name + " {\n" + members.String() + "}"
	})
}

func fieldName(s *types.Struct, i int) string {
	name := s.Field(i).Name()
	switch {
	case isVector(s):
		return strings.ToLower(name)
	case name == "_":
		return "padding_" + strconv.Itoa(i)
	}
	return legalName(name)
}

// words returns the size of t in a buffer. Numbers and bools take a word each and nothing is padded, which for
// 4-byte numbers is Go's own layout. A slice takes two, its start and its length. Anything else stays on the CPU.
func words(t types.Type) int {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return int(t.Len()) * words(t.Elem())
	case *types.Struct:
		return fieldOffset(t, t.NumFields())
	case *types.Slice:
		return 2
	}
	if scalarName(t) != "" {
		return 1
	}
	return 0
}

func fieldOffset(s *types.Struct, field int) int {
	offset := 0
	for i := range field {
		offset += words(s.Field(i).Type())
	}
	return offset
}

// bufferTag returns the buffer that holds a slice field's elements, or "" if they stay on the CPU.
func bufferTag(s *types.Struct, field int) string {
	return strings.TrimPrefix(reflect.StructTag(s.Tag(field)).Get("gpu"), "-")
}

// sharesLayout reports whether Go lays t out as words does, so that a slice of it is uploaded as it is.
func sharesLayout(t types.Type) bool {
	return types.SizesFor("gc", "amd64").Sizeof(t) == int64(4*words(t)) && !holdsBool(t)
}

func holdsBool(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Array:
		return holdsBool(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if holdsBool(field.Type()) {
				return true
			}
		}
	}
	return scalarName(t) == "bool"
}

// literal writes a constant with the suffix of its type, so that WGSL infers nothing.
func (m *module) literal(value constant.Value, t types.Type) string {
	var text string
	switch m.typeName(t) {
	case "bool":
		return value.String()
	case "f32":
		number, _ := constant.Float32Val(value)
		text = strconv.FormatFloat(float64(number), 'g', -1, 32)
		if !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
		text += "f"
	case "u32":
		number, _ := constant.Uint64Val(constant.ToInt(value))
		if number >= 1<<16-1 {
			return fmt.Sprintf("%#xu", number)
		}
		return unsigned(int(number))
	case "i32":
		number, _ := constant.Int64Val(constant.ToInt(value))
		if number < math.MinInt32 || number > math.MaxInt32 {
			m.refuse("%d does not fit in the GPU's 32-bit int", number)
		}
		if number == math.MinInt32 {
			return "(-2147483647i - 1i)"
		}
		text = strconv.FormatInt(number, 10) + "i"
	}
	if text[0] == '-' {
		return "(" + text + ")"
	}
	return text
}

func unsigned(n int) string { return strconv.Itoa(n) + "u" }

// zero returns the zero value of t.
func (m *module) zero(t types.Type) string {
	switch scalarName(t) {
	case "":
		return m.typeName(t) + "()"
	case "bool":
		return "false"
	}
	return m.literal(constant.MakeInt64(0), t)
}
