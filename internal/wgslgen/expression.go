package wgslgen

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
)

func (f *function) typeOf(e ast.Expr) types.Type {
	t := f.info.TypeOf(e)
	if t == nil {
		f.position = e.Pos()
		f.refuse("%s uses something outside the kernel", types.ExprString(e))
	}
	return t
}

// value returns a WGSL expression without side effects, after emitting any statements that it needs.
func (f *function) value(e ast.Expr) string {
	f.position = e.Pos()
	t := f.typeOf(e)
	f.typeName(t)
	if value := f.info.Types[e].Value; value != nil {
		return f.constant(e, value, t)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.value(e.X)
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		return f.read(f.place(e))
	case *ast.CallExpr:
		return f.callValue(e)
	case *ast.CompositeLit:
		return f.composite(e, t)
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return f.logical(e)
		}
		return f.binary(f.value(e.X), f.typeOf(e.X), e.Op, e.Y)
	}
	f.refuse("%s is outside the kernel's subset", types.ExprString(e))
	return ""
}

// constant keeps the name of a package's constant, and else writes the value that Go computed.
func (f *function) constant(e ast.Expr, value constant.Value, t types.Type) string {
	text := f.literal(value, t)
	name, _ := e.(*ast.Ident)
	if selector, qualified := e.(*ast.SelectorExpr); qualified {
		name = selector.Sel
	}
	object := f.info.Uses[name]
	if object == nil || object.Pkg() == nil || object.Parent() != object.Pkg().Scope() {
		return text
	}
	return f.declare("const "+globalName(object)+" "+text, globalName(object), func(name string) string {
		return fmt.Sprintf("const %s = %s;", name, bare(text))
	})
}

func (f *function) composite(e *ast.CompositeLit, t types.Type) string {
	if len(e.Elts) == 0 {
		return f.zero(t)
	}
	parts := members(t)
	values := make([]string, len(parts))
	next := 0
	for _, given := range e.Elts {
		if pair, keyed := given.(*ast.KeyValueExpr); keyed {
			next, given = f.keyIndex(pair.Key, t), pair.Value
		}
		values[next] = f.value(given)
		next++
	}
	for i, part := range parts {
		if values[i] == "" {
			values[i] = f.zero(part.typ)
		}
	}
	return callText(f.typeName(t), values)
}

func (f *function) keyIndex(key ast.Expr, t types.Type) int {
	if _, isStruct := t.Underlying().(*types.Struct); isStruct {
		field := f.info.Uses[key.(*ast.Ident)]
		_, path, _ := types.LookupFieldOrMethod(t, false, field.Pkg(), field.Name())
		return path[0]
	}
	index, _ := constant.Int64Val(constant.ToInt(f.info.Types[key].Value))
	return int(index)
}

func (f *function) unary(e *ast.UnaryExpr) string {
	operand := f.value(e.X)
	switch {
	case e.Op == token.ADD:
		return operand
	case e.Op == token.XOR:
		return "(~" + operand + ")"
	case e.Op == token.SUB && scalarName(f.typeOf(e)) == "u32":
		return "(0u - " + operand + ")"
	}
	return "(" + e.Op.String() + operand + ")"
}

// binary applies an operator other than && and || to a translated left operand of type t.
func (f *function) binary(left string, t types.Type, operator token.Token, rightOperand ast.Expr) string {
	if operator == token.SHL || operator == token.SHR {
		return f.shift(left, t, operator, rightOperand)
	}
	right := f.value(rightOperand)
	switch {
	case operator == token.AND_NOT:
		return "(" + left + " & (~" + right + "))"
	case operator == token.REM && scalarName(t) == "i32":
		// Vulkan leaves the remainder of negative numbers undefined.
		left, right = f.hold("dividend", left), f.hold("divisor", right)
		return fmt.Sprintf("(%s - ((%[1]s / %s) * %[2]s))", left, right)
	case operator == token.EQL && scalarName(t) == "":
		return equal(f.hold("left", left), f.hold("right", right), t)
	case operator == token.NEQ && scalarName(t) == "":
		return "(!" + equal(f.hold("left", left), f.hold("right", right), t) + ")"
	}
	return "(" + left + " " + operator.String() + " " + right + ")"
}

func equal(left, right string, t types.Type) string {
	if scalarName(t) != "" {
		return "(" + left + " == " + right + ")"
	}
	if isVector(t) {
		return "all(" + left + " == " + right + ")"
	}
	tests := []string{"true"}
	for _, part := range members(t) {
		tests = append(tests, equal(left+part.suffix, right+part.suffix, part.typ))
	}
	return "(" + strings.Join(tests, " && ") + ")"
}

// shift follows Go, where a count of 32 or more shifts everything out; WGSL takes the count modulo 32.
func (f *function) shift(left string, t types.Type, operator token.Token, countOperand ast.Expr) string {
	count := f.word(countOperand)
	if f.upperBound(countOperand) < 32 {
		return "(" + left + " " + operator.String() + " " + count + ")"
	}
	if operator == token.SHR && scalarName(t) == "i32" {
		return "(" + left + " >> min(" + bare(count) + ", 31u))"
	}
	count = f.define("let", "count", count)
	return fmt.Sprintf("select(%s %s %s, %s, %[3]s > 31u)", left, operator, count, f.zero(t))
}

// upperBound returns a number that a shift count plainly cannot exceed.
func (f *function) upperBound(e ast.Expr) uint64 {
	const unknown = 1<<32 - 1
	if value := f.info.Types[e].Value; value != nil {
		if bound, exact := constant.Uint64Val(constant.ToInt(value)); exact {
			return bound
		}
	}
	operation, ok := ast.Unparen(e).(*ast.BinaryExpr)
	if !ok || scalarName(f.typeOf(e)) != "u32" {
		return unknown
	}
	left, right := f.upperBound(operation.X), f.upperBound(operation.Y)
	switch operation.Op {
	case token.AND:
		return min(left, right)
	case token.ADD:
		return min(left+right, unknown)
	case token.MUL:
		return min(left*right, unknown)
	case token.SHR:
		if f.info.Types[operation.Y].Value != nil {
			return left >> right
		}
	}
	return unknown
}

// logical translates && and ||. The shader compiler evaluates both sides, so a right side that calls or loads
// anything goes into an if.
func (f *function) logical(e *ast.BinaryExpr) string {
	left := f.value(e.X)
	costlyBefore := f.costly
	f.costly = false
	var right string
	needed := f.capture(func() { right = f.unhold(f.value(e.Y)) })
	if len(needed) == 0 && !f.costly {
		f.costly = costlyBefore
		if strings.HasSuffix(left, ")") && sameOperator(e.X, e.Op) {
			left = bare(left)
		}
		return "(" + left + " " + e.Op.String() + " " + right + ")"
	}
	var result string
	if e.Op == token.LAND {
		result = f.define("var", "logical_and", "false")
		f.emit("if %s {", bare(left))
	} else {
		result = f.define("var", "logical_or", "true")
		f.emit("if !%s {", left)
	}
	f.lines = append(f.lines, needed...)
	f.indented(func() { f.emit("%s = %s;", result, bare(right)) })
	f.emit("}")
	return result
}

func sameOperator(e ast.Expr, operator token.Token) bool {
	operation, ok := e.(*ast.BinaryExpr)
	return ok && operation.Op == operator
}

// conversion translates T(e). In Go, float32(a * b) rounds the product, which keeps it from fusing with an addition.
// WGSL has no such barrier, so the product's bits are mixed with a zero that the driver cannot know.
func (f *function) conversion(e ast.Expr, to types.Type) string {
	value, from := f.value(e), f.typeOf(e)
	if scalarName(from) != "f32" || scalarName(to) != "f32" || !sameOperator(ast.Unparen(e), token.MUL) {
		return f.convert(value, from, to)
	}
	zero := f.load(address{buffer: sceneHeader, offset: f.sceneWords, label: "_zero"}, types.Typ[types.Uint32])
	rounded := f.declare("rounded", "go_rounded", func(name string) string {
		return "fn " + name + "(x: f32) -> f32 {\n\treturn bitcast<f32>(bitcast<u32>(x) ^ " + zero + ");\n}"
	})
	return callText(rounded, []string{value})
}

func (f *function) convert(value string, from, to types.Type) string {
	if f.typeName(from) == f.typeName(to) {
		return value
	}
	return callText(f.typeName(to), []string{value})
}
