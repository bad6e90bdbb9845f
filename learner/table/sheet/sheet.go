// Package sheet reads items and preferences from CSV and TSV files, as
// spreadsheets save them and as people type them.
//
// Each reader returns notes for the user: whatever it skipped or assumed. It
// returns as soon as its context ends, even if its input is still awaited; that
// input must then not be read further.
package sheet

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/table"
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
	selectors []int // the columns by which the rows were filtered or split
}

type row struct {
	line  int
	cells []string
}

// load fills the grid from a file.
func (g *grid) load(ctx context.Context, r io.Reader) error {
	text, err := g.readText(r)
	if err != nil {
		return err
	}
	text, g.separator = findSeparator(text)
	g.rows, err = g.split(ctx, text)
	if err != nil {
		return err
	}
	if len(g.rows) == 0 {
		return fmt.Errorf("%s: the file is empty", g.name)
	}
	g.takeHeader()
	if err := g.checkWidths(); err != nil {
		return err
	}
	if err := g.dropBlankColumns(); err != nil {
		return err
	}
	if len(g.rows) == 0 {
		return g.errorf(g.header.line, "there are no rows below the header")
	}
	return nil
}

func (g *grid) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", g.name, line, fmt.Sprintf(format, args...))
}

func (g *grid) notef(format string, args ...any) {
	g.notes = append(g.notes, g.name+": "+fmt.Sprintf(format, args...))
}

// read gives the file's grid to interpret, and returns the result with the
// notes. Some passes over a large grid take too long to wait for after ctx ends.
func read[T Rows | Rankings | [][]table.Scored | []Part[[]table.Pair]](
	ctx context.Context, name string, r io.Reader, decimal Decimal, interpret func(*grid) (T, error),
) (result T, notes []string, err error) {
	if err := decimal.check(); err != nil {
		return result, nil, err
	}
	g := &grid{name: name}
	result, err = cancel.Await(ctx, func() (none T, err error) {
		if err := g.load(ctx, r); err != nil {
			return none, err
		}
		return interpret(g)
	})
	if err != nil {
		return result, nil, err
	}
	return result, g.notes, nil
}

// find returns the column with the first of these folded names that the header
// has, or -1.
func (g *grid) find(names ...string) int {
	for _, name := range names {
		i := slices.IndexFunc(g.header.cells, func(cell string) bool { return naming.Fold(cell) == name })
		if i >= 0 {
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
