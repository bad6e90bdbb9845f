// Package sheet reads items and preferences from CSV and TSV files, as
// spreadsheets save them and as people type them.
//
// Each reader returns notes for the user: whatever it skipped or assumed.
package sheet

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/loas/loas/internal/textfile"
	"github.com/loas/loas/learner/table/internal/naming"
)

const (
	// MaxFileSize is the most bytes in a file: six times a table of 10,000
	// items with 200 columns of full-precision numbers.
	MaxFileSize = 256 << 20
	// MaxCells is the most cells in a file, which take about 1 GB once read.
	MaxCells = 30_000_000
	// MaxColumns is a spreadsheet's own limit.
	MaxColumns = 16_384

	// leadingRows is how far a reader looks for the separator and the header.
	leadingRows = 100
)

// grid is a file's header and the rows below it, all of one width.
type grid struct {
	name      string
	separator rune
	header    row
	rows      []row
	notes     []string
}

type row struct {
	line  int
	cells []string
}

func (g *grid) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", g.name, line, fmt.Sprintf(format, args...))
}

func (g *grid) notef(format string, args ...any) {
	g.notes = append(g.notes, g.name+": "+fmt.Sprintf(format, args...))
}

func readGrid(ctx context.Context, name string, r io.Reader) (*grid, error) {
	g := &grid{name: name}
	text, err := g.readText(r)
	if err != nil {
		return nil, err
	}
	text, g.separator = findSeparator(text)
	if g.rows, err = g.split(ctx, text); err != nil {
		return nil, err
	}
	if len(g.rows) == 0 {
		return nil, fmt.Errorf("%s: the file is empty", name)
	}
	g.takeHeader()
	return g, g.square()
}

func (g *grid) readText(r io.Reader) (string, error) {
	text, err := textfile.Read(r, 0, MaxFileSize)
	if errors.Is(err, textfile.ErrTooLarge) {
		return "", fmt.Errorf("%s: a table may have at most %d MB", g.name, MaxFileSize>>20)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w", g.name, err)
	}
	text = textfile.UnixLines(text)
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		at := strings.IndexFunc(text, func(r rune) bool { return r == utf8.RuneError || r == 0 })
		return "", g.errorf(strings.Count(text[:at], "\n")+1, `this is not UTF-8 text; save the table as "CSV UTF-8"`)
	}
	return text, nil
}

const separators = "\t;,|"

// findSeparator takes the one that gives the most leading rows one width. A
// comma comes after the others, since it is also common inside cells.
func findSeparator(text string) (rest string, separator rune) {
	first, _, _ := strings.Cut(text, "\n")
	if named, ok := strings.CutPrefix(strings.ToLower(first), "sep="); ok && len(named) == 1 && strings.Contains(separators, named) {
		return text[len(first):], rune(named[0])
	}
	separator, most := ',', 0
	for _, candidate := range separators {
		var rows []row
		for reader := newReader(text, candidate); len(rows) < leadingRows; {
			cells, err := reader.Read()
			if err == io.EOF {
				break
			}
			rows = append(rows, row{cells: cells})
		}
		if width, count := usualWidth(rows); width > 1 && count > most {
			separator, most = candidate, count
		}
	}
	return text, separator
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// usualWidth returns the commonest number of cells in a row, or the greatest of
// several, and how many rows have it.
func usualWidth(rows []row) (width, count int) {
	counts := map[int]int{}
	for _, r := range rows {
		w := len(r.cells)
		if counts[w]++; w > 1 && (counts[w] > count || counts[w] == count && w > width) {
			width, count = w, counts[w]
		}
	}
	return max(width, 1), count
}

// split leaves out empty rows.
func (g *grid) split(ctx context.Context, text string) ([]row, error) {
	if strings.Count(text, string(g.separator))+strings.Count(text, "\n") > MaxCells {
		return nil, fmt.Errorf("%s: a table may have at most %d cells", g.name, MaxCells)
	}
	var rows []row
	for reader := newReader(text, g.separator); ctx.Err() == nil; {
		cells, err := reader.Read()
		if err == io.EOF {
			return rows, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return nil, g.errorf(bad.StartLine, `%v; a cell with a quote in it is written as "5"" wide"`, bad.Err)
		}
		line, _ := reader.FieldPos(0)
		if len(cells) > MaxColumns {
			return nil, g.errorf(line, "a table may have at most %d columns", MaxColumns)
		}
		for i, cell := range cells {
			cells[i] = strings.TrimFunc(cell, invisible)
		}
		if filled(cells) > 0 {
			rows = append(rows, row{line, cells})
		}
	}
	return nil, context.Cause(ctx)
}

func invisible(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

func filled(cells []string) int {
	n := 0
	for _, cell := range cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// takeHeader passes over titles: rows with text in no more than half as many
// columns as the table has, and comments that are not as wide as it.
func (g *grid) takeHeader() {
	leading := g.rows[:min(len(g.rows), leadingRows)]
	width, _ := usualWidth(leading)
	used := 0
	for _, r := range leading {
		if len(r.cells) == width {
			used = max(used, filled(r.cells))
		}
	}
	at := max(0, slices.IndexFunc(leading, func(r row) bool {
		comment := strings.HasPrefix(r.cells[0], "#") && len(r.cells) != width
		unnamedIndex := r.cells[0] == "" && used == 2
		return !comment && (2*filled(r.cells) > used || unnamedIndex) && len(r.cells) >= used
	}))
	// A header that lacks a cell must not be taken for a title.
	if at > 0 && slices.ContainsFunc(leading[at].cells, isNumber) && filled(leading[at-1].cells) > 1 {
		at--
	}
	if g.header, g.rows = g.rows[at], g.rows[at+1:]; at > 0 {
		g.notef("the header is on line %d; the text above it is taken as a title", g.header.line)
	}
}

// square checks each row against the header, and drops columns with neither a
// name nor a value.
func (g *grid) square() error {
	width := len(g.header.cells)
	for width > 1 && g.header.cells[width-1] == "" {
		width--
	}
	g.header.cells = g.header.cells[:width]
	for i, r := range g.rows {
		if len(r.cells) < width || filled(r.cells[width:]) > 0 {
			return g.errorf(r.line, "this row has %s, but the header on line %d names %s",
				count(len(r.cells), "cell"), g.header.line, count(width, "column"))
		}
		if g.rows[i].cells = r.cells[:width]; slices.Equal(g.rows[i].cells, g.header.cells) {
			return g.errorf(r.line, "this row repeats the header on line %d", g.header.line)
		}
	}
	var kept []int
	seen := map[string]bool{}
	for column, name := range g.header.cells {
		switch at := slices.IndexFunc(g.rows, func(r row) bool { return r.cells[column] != "" }); {
		case name == "" && at < 0:
			continue
		case name == "" && len(kept) > 0: // the first may be a data frame's index
			return g.errorf(g.rows[at].line, "column %d has the value %q, but no name on line %d", column+1, g.rows[at].cells[column], g.header.line)
		case seen[name]:
			return g.errorf(g.header.line, "two columns have the name %q", name)
		}
		seen[name], kept = true, append(kept, column)
	}
	if len(kept) < width {
		g.header.keep(kept)
		for i := range g.rows {
			g.rows[i].keep(kept)
		}
	}
	if len(g.rows) == 0 {
		return g.errorf(g.header.line, "there are no rows below the header")
	}
	return nil
}

func (r *row) keep(columns []int) {
	for to, from := range columns {
		r.cells[to] = r.cells[from]
	}
	r.cells = r.cells[:len(columns)]
}

// find returns the column with the first of these folded names that the header
// has, or -1.
func (g *grid) find(names ...string) int {
	for _, name := range names {
		if i := slices.IndexFunc(g.header.cells, func(cell string) bool { return naming.Fold(cell) == name }); i >= 0 {
			return i
		}
	}
	return -1
}

// named returns the column that an option refers to.
func (g *grid) named(name string) (int, error) {
	if i, ok := naming.NewIndex(g.header.cells).Find(name); ok {
		return i, nil
	}
	return 0, g.errorf(g.header.line, "there is no column %q; the columns are %s", name, list(g.header.cells))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// list quotes the first few names.
func list(names []string) string {
	const most = 12
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = fmt.Sprintf("%.60q", names[i])
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
