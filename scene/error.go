package scene

import (
	"fmt"
	"strings"
)

// Error is bad input: a file or a value that no retry will mend. Every format
// and [Scene.Validate] return one, with as much of the place as they know.
type Error struct {
	File         string
	Line, Column int    // from 1; 0 if unknown
	Source       string // the text of that line
	Key          string // the path to the value, such as "lights[0].direction"
	Err          error  // the cause
}

// Errorf returns an error about a file as a whole. The format may use %w.
func Errorf(file, format string, args ...any) *Error {
	return &Error{File: file, Err: fmt.Errorf(format, args...)}
}

// Error returns "file:line:column: key: cause", and below it the line with a
// mark under the column.
func (e *Error) Error() string {
	var b strings.Builder
	if e.File != "" {
		b.WriteString(e.File)
		if e.Line > 0 {
			fmt.Fprintf(&b, ":%d", e.Line)
			if e.Column > 0 {
				fmt.Fprintf(&b, ":%d", e.Column)
			}
		}
		b.WriteString(": ")
	}
	if e.Key != "" {
		b.WriteString(e.Key + ": ")
	}
	fmt.Fprint(&b, e.Err)
	if e.Source != "" {
		line, column := excerpt(e.Source, e.Column)
		b.WriteString("\n    " + line)
		if column > 0 {
			b.WriteString("\n    " + strings.Repeat(" ", column-1) + "^")
		}
	}
	return b.String()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// excerpt cuts a long line down to the part about column, which counts
// characters, and blanks the control characters that a terminal would obey.
func excerpt(source string, column int) (string, int) {
	const width = 160
	line := []rune(source)
	column = min(column, len(line)+1)
	start := max(0, min(column-width/2, len(line)-width))
	line = line[start:min(len(line), start+width)]
	for i, r := range line {
		if r < ' ' || (r >= 0x7f && r < 0xa0) {
			line[i] = ' '
		}
	}
	return string(line), column - start
}
