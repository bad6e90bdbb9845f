package report

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/loas/loas/internal/csvsafe"
)

// Table is a grid of cells under a header. On a page, columns of figures are
// aligned to the right.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]Cell
	Totals  int // how many of the last rows LaTeX sets apart
}

// Cell is one entry of a Table. Only Text reaches a CSV file.
type Cell struct {
	Text   string
	Note   string  // a second, smaller line
	Strong bool    // in bold
	Shade  float64 // background from 0 (none) to 1 (darkest), for heat maps
}

// Cells makes a row of plain cells.
func Cells(texts ...string) []Cell {
	row := make([]Cell, len(texts))
	for i, text := range texts {
		row[i].Text = text
	}
	return row
}

// Add appends a row of plain cells.
func (t *Table) Add(texts ...string) {
	t.Rows = append(t.Rows, Cells(texts...))
}

// WriteCSV writes the header and the rows. Text that a spreadsheet would run
// as a formula gets a leading apostrophe; numbers are left alone.
func (t Table) WriteCSV(w io.Writer) error {
	var records [][]string
	for _, row := range append([][]Cell{Cells(t.Header...)}, t.Rows...) {
		record := make([]string, len(row))
		for i, cell := range row {
			record[i] = csvsafe.Cell(cell.Text)
		}
		if len(record) > 0 {
			records = append(records, record)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// numericColumns tells for each column whether most of its entries begin like a figure.
func (t Table) numericColumns() []bool {
	votes := make([]int, len(t.Header))
	for _, row := range t.Rows {
		for i, cell := range row {
			if i == len(votes) {
				votes = append(votes, 0)
			}
			switch rest := strings.TrimLeft(cell.Text, "+-−–<>≤≥. "); {
			case rest == "":
			case '0' <= rest[0] && rest[0] <= '9':
				votes[i]++
			default:
				votes[i]--
			}
		}
	}
	numeric := make([]bool, len(votes))
	for i, v := range votes {
		numeric[i] = v > 0
	}
	return numeric
}
