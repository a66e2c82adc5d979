package wgslgen

import (
	"fmt"
	"strings"
)

// Every translated expression is a name, a call, a selection or in parentheses, so operators never compete: Go's
// precedence differs from WGSL's. Statements are one to a line, and a block's braces end and start lines. The GPU
// device relies on both when it drops the code that a scene does not need.

func (f *function) emit(format string, arguments ...any) {
	f.lines = append(f.lines, strings.Repeat("\t", f.depth)+fmt.Sprintf(format, arguments...))
}

// indented emits what body emits one level deeper.
func (f *function) indented(body func()) {
	f.depth++
	body()
	f.depth--
	f.ended = false
}

// capture returns what body emits one level deeper, without emitting it.
func (f *function) capture(body func()) []string {
	outer := f.lines
	f.lines = nil
	f.indented(body)
	captured := f.lines
	f.lines = outer
	return captured
}

// local returns a name that the function has not used, so no local ever shadows another.
func (f *function) local(wanted string) string {
	name := unusedName(wanted, f.locals)
	f.locals[name] = true
	return name
}

// define declares a local with let or var, and returns its name.
func (f *function) define(keyword, wanted, value string) string {
	name := f.local(wanted)
	f.stable[name] = keyword == "let"
	f.emit("%s %s = %s;", keyword, name, bare(value))
	return name
}

// hold evaluates an expression now, and returns one that keeps that value.
func (f *function) hold(wanted, value string) string {
	if f.stable[value] || value[0] >= '0' && value[0] <= '9' {
		return value
	}
	return f.define("let", wanted, value)
}

// unhold takes back the last statement if it only held a call's result as value, and returns the call.
func (f *function) unhold(value string) string {
	if last := len(f.lines) - 1; last >= 0 && strings.HasPrefix(value, heldResult) {
		if call, found := strings.CutPrefix(strings.TrimSpace(f.lines[last]), "let "+value+" = "); found {
			f.lines = f.lines[:last]
			delete(f.locals, value)
			delete(f.stable, value)
			return strings.TrimSuffix(call, ";")
		}
	}
	return value
}

// heldResult starts the name of a call's result. A name from Go that the kernel's style allows has no underscore.
const heldResult = "call_result"

// bare drops the parentheses around a whole expression.
func bare(expression string) string {
	depth := 0
	for i, c := range expression {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			if i > 0 && i == len(expression)-1 {
				return expression[1:i]
			}
			break
		}
	}
	return expression
}

func callText(name string, arguments []string) string {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		// WGSL would read f(a < b, c > d) as a template.
		if texts[i] = argument; !strings.Contains(argument, " < ") {
			texts[i] = bare(argument)
		}
	}
	return name + "(" + strings.Join(texts, ", ") + ")"
}
