package wgslgen

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"
)

// block translates statements up to the first that leaves the block. Names are unique, so it needs no scope.
func (f *function) block(statements []ast.Stmt) {
	for _, s := range statements {
		if f.statement(s); f.ended {
			return
		}
	}
}

func (f *function) statement(s ast.Stmt) {
	if s == nil {
		return
	}
	f.position = s.Pos()
	switch s := s.(type) {
	case *ast.EmptyStmt:
	case *ast.BlockStmt:
		f.block(s.List)
	case *ast.DeclStmt:
		f.declareVariables(s.Decl.(*ast.GenDecl))
	case *ast.ExprStmt:
		f.callStatement(s.X)
	case *ast.AssignStmt:
		f.assignment(s)
	case *ast.IncDecStmt:
		f.increment(s)
	case *ast.ReturnStmt:
		f.returnStatement(s)
	case *ast.BranchStmt:
		if s.Label != nil || s.Tok == token.FALLTHROUGH {
			f.refuse("labels, goto and fallthrough are outside the kernel's subset")
		}
		f.emit("%s;", s.Tok)
		f.ended = true
	case *ast.IfStmt:
		f.ifStatement(s)
	case *ast.SwitchStmt:
		f.switchStatement(s)
	case *ast.ForStmt:
		f.forStatement(s)
	case *ast.RangeStmt:
		f.rangeStatement(s)
	default:
		f.refuse("this statement is outside the kernel's subset")
	}
}

// order prepares for the expressions of one statement. Go makes calls from left to right, and a call that writes
// becomes a statement of its own, so the calls before it must too. A call around all the rest is last anyway.
func (f *function) order(expressions ...ast.Expr) {
	f.ordered = false
	for _, e := range expressions {
		ast.Inspect(e, func(node ast.Node) bool {
			if call, ok := node.(*ast.CallExpr); ok && (len(expressions) > 1 || call != e) {
				f.ordered = f.ordered || f.mayWrite(call)
			}
			return true
		})
	}
}

// mayWrite reports whether a call is given a pointer to anything but the scene.
func (f *function) mayWrite(call *ast.CallExpr) bool {
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok && f.info.Selections[selector] != nil {
		if method, ok := f.info.Uses[selector.Sel].(*types.Func); ok && isPointer(method.Signature().Recv().Type()) {
			return true
		}
	}
	for _, argument := range call.Args {
		if t := f.typeOf(argument); isReference(t) && typeLabel(t) != "Scene" {
			return true
		}
	}
	return false
}

func (f *function) callStatement(e ast.Expr) {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok || f.info.Types[call.Fun].IsBuiltin() {
		f.refuse("%s is outside the kernel's subset", types.ExprString(e))
	}
	f.order(call)
	f.call(call) // A call that may write has been emitted, and the result of any other is not wanted.
}

func (f *function) declareVariables(declaration *ast.GenDecl) {
	if declaration.Tok != token.VAR {
		return
	}
	for _, spec := range declaration.Specs {
		spec := spec.(*ast.ValueSpec)
		var names []ast.Expr
		for _, name := range spec.Names {
			names = append(names, name)
		}
		if len(spec.Values) > 0 {
			f.assign(names, spec.Values)
			continue
		}
		for _, name := range spec.Names {
			f.declareZero(f.info.Defs[name].(*types.Var))
		}
	}
}

func (f *function) declareZero(v *types.Var) {
	switch {
	case isPointer(v.Type()):
		f.places[v], f.numbers[v] = place{}, f.define("var", v.Name(), "0u")
	case f.directives[f.line(v.Pos())] == "scratch":
		// Clearing a large array costs a store for each element, on every call. A private variable is cleared once.
		name := f.reserve(f.instance.name + "_" + v.Name())
		f.declarations[name] = "var<private> " + name + ": " + f.typeName(v.Type()) + ";"
		f.places[v] = place{typ: v.Type(), text: name, variable: true, private: true}
	default:
		f.bindValue(v, f.zero(v.Type()))
	}
}

func (f *function) assignment(s *ast.AssignStmt) {
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		f.assign(s.Lhs, s.Rhs)
		return
	}
	f.order(s.Lhs[0], s.Rhs[0])
	p := f.place(s.Lhs[0])
	operator := s.Tok - token.ADD_ASSIGN + token.ADD
	f.update(p, f.binary(f.read(p), p.typ, operator, s.Rhs[0]))
}

func (f *function) increment(s *ast.IncDecStmt) {
	f.order(s.X)
	p := f.place(s.X)
	f.update(p, "("+f.read(p)+" "+s.Tok.String()[:1]+" "+f.literal(constant.MakeInt64(1), p.typ)+")")
}

// update is write, shortened to a compound assignment where it can be.
func (f *function) update(p place, value string) {
	rest, compound := strings.CutPrefix(value, "("+p.text+" ")
	if !compound || p.at != nil {
		f.write(p, value)
		return
	}
	operator, operand, _ := strings.Cut(strings.TrimSuffix(rest, ")"), " ")
	f.instance.written[p.root] = true
	f.emit("%s %s= %s;", bare(p.text), operator, bare(operand))
}

// assign evaluates the operands on the left and the values on the right, and then assigns, as Go does.
func (f *function) assign(targets, sources []ast.Expr) {
	expressions := sources
	for _, target := range targets {
		if _, plain := target.(*ast.Ident); !plain {
			expressions = append([]ast.Expr{target}, expressions...)
		}
	}
	f.order(expressions...)
	places := make([]place, len(targets))
	simultaneous := false
	for i, target := range targets {
		name, plain := target.(*ast.Ident)
		simultaneous = simultaneous || len(targets) > 1 && f.info.Defs[name] == nil
		if !plain && len(targets) > 1 {
			places[i] = f.pinned(target)
		} else if !plain {
			places[i] = f.place(target)
		}
	}
	if name, ok := targets[0].(*ast.Ident); ok && name.Name == "_" && len(targets) == 1 {
		f.list(sources)
		return
	}
	values := f.list(sources)
	for i, p := range values {
		if simultaneous && p.at != nil {
			values[i] = f.holdAddress("address", p)
		} else if simultaneous && !p.variable {
			values[i].text = f.hold("value", p.text)
		}
	}
	if len(values) == 1 && values[0].at == nil && !values[0].variable && places[0].typ == nil {
		values[0].text = f.unhold(values[0].text)
	}
	for i, target := range targets {
		f.position = target.Pos()
		if name, plain := target.(*ast.Ident); plain {
			f.assignVariable(name, values[i])
		} else {
			f.typeName(places[i].typ)
			f.write(places[i], values[i].text)
		}
	}
}

func (f *function) assignVariable(name *ast.Ident, value place) {
	if name.Name == "_" {
		return
	}
	v, declares := f.info.Defs[name].(*types.Var)
	switch reference := isReference(f.typeOf(name)); {
	case declares && reference:
		f.bindReference(v, value)
	case declares:
		f.bindValue(v, value.text)
	case reference:
		f.repoint(f.info.Uses[name].(*types.Var), value)
	default:
		f.write(f.variable(name), value.text)
	}
}

// bindValue declares a variable that is not a reference.
func (f *function) bindValue(v *types.Var, value string) {
	keyword := "let"
	if f.mutable[v] {
		keyword = "var"
	}
	f.places[v] = place{typ: v.Type(), text: f.define(keyword, v.Name(), value), variable: f.mutable[v]}
}

func (f *function) returnStatement(s *ast.ReturnStmt) {
	f.order(s.Results...)
	results := f.signature.Results()
	values := f.list(s.Results)
	if len(values) == 0 {
		for result := range results.Variables() {
			values = append(values, f.places[result])
		}
	}
	switch {
	case results.Len() == 0:
		f.emit("return;")
	case results.Len() > 1:
		var texts []string
		for _, p := range values {
			texts = append(texts, p.text)
		}
		f.emit("return %s;", callText(f.tuple, texts))
	case isPointer(results.At(0).Type()):
		f.emit("return %s;", bare(f.numberAs(&f.instance.result, values[0])))
	default:
		f.emit("return %s;", bare(f.unhold(values[0].text)))
	}
	f.ended = true
}
