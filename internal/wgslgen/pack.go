package wgslgen

import (
	"fmt"
	"go/types"
	"strings"
)

// assemble builds a value of type t from expressions for its words.
func (m *module) assemble(t types.Type, source []string) string {
	name := m.typeName(t)
	switch name {
	case "u32":
		return source[0]
	case "bool":
		return "(" + source[0] + " != 0u)"
	case "f32", "i32":
		return "bitcast<" + name + ">(" + source[0] + ")"
	}
	var parts []string
	for _, part := range members(t) {
		parts = append(parts, m.assemble(part.typ, source))
		source = source[words(part.typ):]
	}
	return callText(name, parts)
}

// disassemble returns expressions for the words of a value.
func disassemble(t types.Type, value string) []string {
	switch scalarName(t) {
	case "u32":
		return []string{value}
	case "bool":
		return []string{"u32(" + value + ")"}
	case "f32", "i32":
		return []string{"bitcast<u32>(" + value + ")"}
	}
	var all []string
	for _, part := range members(t) {
		all = append(all, disassemble(part.typ, value+part.suffix)...)
	}
	return all
}

// member is a field or an element, and the WGSL that selects it.
type member struct {
	typ    types.Type
	suffix string
}

func members(t types.Type) []member {
	var all []member
	switch t := t.Underlying().(type) {
	case *types.Array:
		for i := range t.Len() {
			all = append(all, member{t.Elem(), fmt.Sprintf("[%d]", i)})
		}
	case *types.Struct:
		for i := range t.NumFields() {
			all = append(all, member{t.Field(i).Type(), "." + fieldName(t, i)})
		}
	}
	return all
}

// declarePacking declares the conversions between a type and an array of words. The array is padded to whole quads.
func (m *module) declarePacking(object types.Object) {
	m.position = object.Pos()
	t, stem := object.Type(), globalName(object)
	typeName := m.typeName(t)
	packed := disassemble(t, "value")
	for len(packed)%4 != 0 {
		packed = append(packed, "0u")
	}
	array := fmt.Sprintf("array<u32, %d>", len(packed))
	source := make([]string, len(packed))
	for i := range source {
		source[i] = fmt.Sprintf("words[%d]", i)
	}
	m.declarations[stem+"_words"] = fmt.Sprintf("const %s_words = %du;", stem, len(packed))
	m.declarations[stem+"_pack"] = fmt.Sprintf("fn %s_pack(value: %s) -> %s {\n\treturn %[3]s(\n\t\t%s);\n}",
		stem, typeName, array, strings.Join(packed, ",\n\t\t"))

	var unpack strings.Builder
	fmt.Fprintf(&unpack, "fn %s_unpack(words: %s) -> %s {\n\tvar value: %[3]s;\n", stem, array, typeName)
	for _, part := range members(t) {
		fmt.Fprintf(&unpack, "\tvalue%s = %s;\n", part.suffix, m.assemble(part.typ, source))
		source = source[words(part.typ):]
	}
	m.declarations[stem+"_unpack"] = unpack.String() + "\treturn value;\n}"
}
