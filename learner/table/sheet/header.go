package sheet

import (
	"slices"
	"strings"

	"github.com/loas/loas/internal/english"
)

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
	g.header = g.rows[at]
	g.rows = g.rows[at+1:]
	if at > 0 {
		g.notef("the header is on line %d; the text above it is taken as a title", g.header.line)
	}
}

// checkWidths checks each row against the header, and cuts off empty cells beyond it.
func (g *grid) checkWidths() error {
	width := len(g.header.cells)
	for width > 1 && g.header.cells[width-1] == "" {
		width--
	}
	g.header.cells = g.header.cells[:width]
	for i, r := range g.rows {
		if len(r.cells) < width || filled(r.cells[width:]) > 0 {
			return g.errorf(r.line, "this row has %s, but the header on line %d names %s",
				english.Count(len(r.cells), "cell"), g.header.line, english.Count(width, "column"))
		}
		g.rows[i].cells = r.cells[:width]
		if slices.Equal(g.rows[i].cells, g.header.cells) {
			return g.errorf(r.line, "this row repeats the header on line %d", g.header.line)
		}
	}
	return nil
}

// dropBlankColumns drops those with neither a name nor a value, and checks the names of the rest.
func (g *grid) dropBlankColumns() error {
	var kept []int
	seen := map[string]bool{}
	for column, name := range g.header.cells {
		at := slices.IndexFunc(g.rows, func(r row) bool { return r.cells[column] != "" })
		switch {
		case name == "" && at < 0:
			continue
		case name == "" && len(kept) > 0: // the first may be a data frame's index
			return g.errorf(g.rows[at].line, "column %d has the value %q, but no name on line %d",
				column+1, g.rows[at].cells[column], g.header.line)
		case seen[name]:
			return g.errorf(g.header.line, "two columns have the name %q", name)
		}
		seen[name] = true
		kept = append(kept, column)
	}
	if len(kept) < len(g.header.cells) {
		g.header.keep(kept)
		for i := range g.rows {
			g.rows[i].keep(kept)
		}
	}
	return nil
}

func (r *row) keep(columns []int) {
	for to, from := range columns {
		r.cells[to] = r.cells[from]
	}
	r.cells = r.cells[:len(columns)]
}
