package wgslgen

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// callValue translates a conversion, a builtin or a call with one result.
func (f *function) callValue(e *ast.CallExpr) string {
	switch callee := f.info.Types[e.Fun]; {
	case callee.IsType():
		return f.conversion(e.Args[0], callee.Type)
	case callee.IsBuiltin():
		return f.builtin(e)
	}
	value, _ := f.call(e)
	return value
}

func (f *function) builtin(e *ast.CallExpr) string {
	name := types.ExprString(e.Fun)
	switch name {
	case "min", "max":
		value := f.value(e.Args[0])
		for _, next := range e.Args[1:] {
			value = callText(name, []string{value, f.value(next)})
		}
		return value
	case "len":
		return callText("i32", []string{f.length(f.operand(e.Args[0]))})
	}
	f.refuse("%s is outside the kernel's subset", name)
	return ""
}

// call returns an expression for a call's results, or "" if it has none and has been emitted.
func (f *function) call(e *ast.CallExpr) (string, *instance) {
	target, arguments := f.arguments(e)
	f.position = e.Pos()
	target = f.substitute(target)
	var value string
	var callee *instance
	if template, intrinsic := directive(f.declaration(target).Doc, "expr"); intrinsic {
		value = f.expand(template, arguments)
		if target.Signature().Results().Len() == 0 {
			f.emit("%s;", value)
			value = ""
		}
	} else {
		value, callee = f.invoke(target, arguments)
	}
	if f.ordered && value != "" {
		value = f.hold(heldResult, value)
	}
	return value, callee
}

// substitute follows a //wgsl:as directive, to a function of the same package or a method of the same type.
func (f *function) substitute(target *types.Func) *types.Func {
	name, found := directive(f.declaration(target).Doc, "as")
	if !found {
		return target
	}
	object := target.Pkg().Scope().Lookup(name)
	if receiver := target.Signature().Recv(); receiver != nil && object == nil {
		object, _, _ = types.LookupFieldOrMethod(receiver.Type(), true, target.Pkg(), name)
	}
	other, ok := object.(*types.Func)
	sameType := func(a, b *types.Var) bool { return types.Identical(a.Type(), b.Type()) }
	if !ok || !slices.EqualFunc(parameters(target), parameters(other), sameType) ||
		!types.Identical(target.Signature().Results(), other.Signature().Results()) {
		f.refuse("//wgsl:as on %s must name a function of the same signature", target.Name())
	}
	return other
}

// arguments returns the function called and a place for each parameter: a value, or what a reference refers to.
func (f *function) arguments(e *ast.CallExpr) (*types.Func, []place) {
	var name *ast.Ident
	var selection *types.Selection
	selector, qualified := ast.Unparen(e.Fun).(*ast.SelectorExpr)
	if qualified {
		name, selection = selector.Sel, f.info.Selections[selector]
	} else {
		name, _ = ast.Unparen(e.Fun).(*ast.Ident)
	}
	target, ok := f.info.Uses[name].(*types.Func)
	if !ok {
		f.refuse("%s is not a function of the kernel", types.ExprString(e.Fun))
	}
	var arguments []place
	if selection != nil && selection.Kind() == types.MethodVal {
		arguments = append(arguments, f.receiver(selector.X, selection, target))
	}
	return target, append(arguments, f.list(e.Args)...)
}

func (f *function) receiver(e ast.Expr, selection *types.Selection, method *types.Func) place {
	embedding := selection.Index()[:len(selection.Index())-1]
	if !isPointer(method.Signature().Recv().Type()) {
		p := f.fields(f.operand(e), embedding)
		return place{typ: p.typ, text: f.read(p)}
	}
	if isPointer(f.typeOf(e)) {
		return f.fields(f.referent(e), embedding)
	}
	return f.fields(f.pinned(e), embedding)
}

// list translates expressions in order, or one call with several results, to values and referents.
func (f *function) list(expressions []ast.Expr) []place {
	var all []place
	for _, e := range expressions {
		t := f.typeOf(e)
		if tuple, several := t.(*types.Tuple); several {
			call, ok := ast.Unparen(e).(*ast.CallExpr)
			if !ok {
				f.refuse("only a call may have several results")
			}
			results, _ := f.call(call)
			results = f.hold("results", results)
			for i := range tuple.Len() {
				text := results + ".r" + strconv.Itoa(i)
				f.stable[text] = true
				all = append(all, place{typ: tuple.At(i).Type(), text: text})
			}
		} else if isReference(t) {
			all = append(all, f.referent(e))
		} else {
			all = append(all, place{typ: t, text: f.value(e)})
		}
	}
	return all
}

// expand puts the arguments into an intrinsic's expression.
func (f *function) expand(template string, arguments []place) string {
	var pairs []string
	for i, argument := range slices.Backward(arguments) {
		marker := "$" + strconv.Itoa(i)
		if !strings.Contains(template, marker) {
			continue
		}
		value := f.read(argument)
		if strings.Count(template, marker) > 1 {
			value = f.hold("argument", value)
		}
		pairs = append(pairs, "("+marker+")", "("+bare(value)+")", marker, value)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// invoke calls a translated function. The shader compiler takes pointers to whole variables only,
// so any other local is copied in, and out again if the callee may have written it.
func (f *function) invoke(target *types.Func, arguments []place) (string, *instance) {
	declared := parameters(target)
	if len(arguments) != len(declared) {
		f.refuse("%s must have a fixed number of parameters", target.Name())
	}
	bindings := f.bind(declared, arguments)
	callee := f.instantiate(target, bindings)
	f.costly = true
	f.instance.stores = f.instance.stores || callee.stores

	writes := callee.stores
	var texts []string
	var copiesOut []func()
	for i, p := range arguments {
		switch written := callee.written[declared[i]]; {
		case !isReference(declared[i].Type()):
			texts = append(texts, p.text)
		case p.at != nil:
			if _, number := p.at.split(); number != "" {
				texts = append(texts, number)
			}
			if p.length != "" {
				texts = append(texts, p.length)
			}
		case bindings[i].owner == 0:
			pointer, whole := wholePointer(p)
			if !whole {
				duplicate := f.define("var", declared[i].Name()+"_copy", p.text)
				pointer = "&" + duplicate
				if written && p.variable {
					copiesOut = append(copiesOut, func() { f.write(p, duplicate) })
				}
			}
			texts = append(texts, pointer)
			if written {
				writes, f.instance.written[p.root] = true, true
			}
		}
	}
	value := callText(callee.name, texts)
	if target.Signature().Results().Len() == 0 {
		f.emit("%s;", value)
		value = ""
	} else if writes {
		value = f.hold(heldResult, value)
	}
	for _, copyOut := range copiesOut {
		copyOut()
	}
	return value, callee
}

// wholePointer returns a WGSL pointer to a local place, if that is a whole variable.
func wholePointer(p place) (string, bool) {
	if !p.variable || p.private || strings.ContainsAny(p.text, ".[") {
		return "", false
	}
	if name, indirect := strings.CutPrefix(bare(p.text), "*"); indirect {
		return name, true
	}
	return "&" + p.text, true
}

// bind works out what each reference refers to. A local that lies within another argument is reached through that one,
// since a copy of it would part from the original.
func (f *function) bind(declared []*types.Var, arguments []place) []binding {
	bindings := make([]binding, len(arguments))
	var locals []int
	for i, p := range arguments {
		if p.at != nil {
			bindings[i].shape, _ = p.at.split()
		} else if isPointer(declared[i].Type()) && p.variable {
			locals = append(locals, i)
		}
	}
	slices.SortStableFunc(locals, func(i, j int) int { return len(arguments[i].text) - len(arguments[j].text) })
	for rank, inner := range locals {
		for _, outer := range locals[:rank] {
			suffix, overlap := within(arguments[outer].text, arguments[inner].text)
			if overlap == unknownOverlap {
				f.refuse("two pointers may overlap, depending on an index: pass the index instead")
			}
			if overlap == fullOverlap {
				bindings[inner] = binding{owner: outer + 1, suffix: suffix}
				break
			}
		}
	}
	return bindings
}

type overlap int

const (
	noOverlap overlap = iota
	fullOverlap
	unknownOverlap
)

// within compares two local places selector by selector. If inner lies in outer, it returns the selectors between them.
func within(outer, inner string) (string, overlap) {
	selectors := strings.NewReplacer(".", " .", "[", " [")
	outerPath, innerPath := strings.Fields(selectors.Replace(outer)), strings.Fields(selectors.Replace(inner))
	isVariable := func(selector string) bool { return selector[0] == '[' && (selector[1] < '0' || selector[1] > '9') }
	result := fullOverlap
	for i, selector := range innerPath {
		switch {
		case i < len(outerPath) && selector == outerPath[i]:
		case isVariable(selector) || i < len(outerPath) && isVariable(outerPath[i]):
			result = unknownOverlap
		case i < len(outerPath):
			return "", noOverlap
		}
	}
	return strings.TrimPrefix(inner, outer), result
}
