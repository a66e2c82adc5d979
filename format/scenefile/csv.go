package scenefile

import (
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tyndall-render/tyndall/scene"
)

// sheet is a text file of numbers in rows, as people and spreadsheets write
// them: split by commas, semicolons, tabs, bars or spaces, below any titles and
// header, among blank lines and # comments.
type sheet struct {
	path   string
	header []string // the cells of the last line before the numbers
	rows   []row
	mark   string // the decimal mark, once one has been seen
}

type row struct {
	line    int
	source  string
	numbers []float64
}

func (s *sheet) errorf(r row, format string, args ...any) error {
	return &scene.Error{File: s.path, Line: r.line, Source: r.source, Err: fmt.Errorf(format, args...)}
}

func parseSheet(text []byte, path string) (*sheet, error) {
	text, err := plainText(text, path)
	if err != nil {
		return nil, err
	}
	s := &sheet{path: path}
	var separator rune
	var above string
	r := row{}
	for r.source = range strings.SplitSeq(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		r.line++
		content, comment, _ := strings.Cut(r.source, "#")
		if separator == 0 {
			if separator = findSeparator(content); separator == 0 {
				if strings.IndexFunc(r.source, unicode.IsLetter) >= 0 {
					above = content + comment
				}
				continue
			}
			s.header = cells(above, separator)
		}
		if err := s.add(r, cells(content, separator), separator); err != nil {
			return nil, err
		}
	}
	if len(s.rows) == 0 {
		return nil, scene.Errorf(path, "holds no rows of numbers")
	}
	return s, nil
}

// findSeparator returns the one that splits a line into cells of which most are
// numbers, or 0 for a title or a header.
func findSeparator(line string) rune {
	for _, separator := range ";\t|, " {
		all, numbers := cells(line, separator), 0
		for _, cell := range all {
			if _, err := strconv.ParseFloat(plainNumber.Replace(cell), 64); err == nil {
				numbers++
			}
		}
		if numbers >= 2 && 2*numbers > len(all) {
			return separator
		}
	}
	return 0
}

// cells splits a line, and drops the empty cells at both ends.
func cells(line string, separator rune) []string {
	if separator == ' ' {
		return strings.Fields(line)
	}
	all := strings.Split(line, string(separator))
	if strings.Contains(line, `"`) {
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = separator, true, separator != '\t'
		if quoted, err := reader.Read(); err == nil {
			all = quoted
		}
	}
	for i := range all {
		all[i] = strings.TrimSpace(all[i])
	}
	for len(all) > 0 && all[len(all)-1] == "" {
		all = all[:len(all)-1]
	}
	return all[max(0, slices.IndexFunc(all, func(cell string) bool { return cell != "" })):]
}

var (
	plainNumber = strings.NewReplacer(",", ".", "\u2212", "-")
	thousands   = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
)

func (s *sheet) add(r row, cells []string, separator rune) error {
	if len(cells) == 0 || slices.Equal(cells, s.header) {
		return nil // joined files repeat their header
	}
	if len(s.rows) > 0 && len(cells) != len(s.rows[0].numbers) {
		return s.errorf(r, "has %d columns, but line %d has %d", len(cells), s.rows[0].line, len(s.rows[0].numbers))
	}
	for i, cell := range cells {
		number, err := strconv.ParseFloat(plainNumber.Replace(cell), 64)
		if err != nil || !(math.Abs(number) <= scene.MaxMagnitude) {
			return s.errorf(r, "column %d must be a plain, finite number, not %.40q", i+1, cell)
		}
		if at := strings.IndexAny(cell, ".,"); at >= 0 {
			mark := cell[at : at+1]
			if s.mark != "" && s.mark != mark || s.mark == "" && separator != ';' && thousands.MatchString(cell) {
				return s.errorf(r, "in column %d, %q may hold a decimal mark or a thousands mark; use one decimal mark throughout and no thousands marks", i+1, cell)
			}
			s.mark = mark
		}
		r.numbers = append(r.numbers, number)
	}
	s.rows = append(s.rows, r)
	return nil
}
