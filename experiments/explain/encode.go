package explain

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

// Encode gives a table as a model sees it: in the user's units and column
// order, with NaN for an empty cell. A column's categories are sorted, by value
// if all are numbers, so the order of the rows does not change their indexes.
func Encode(items *table.Items) ([]oracle.Column, []oracle.Item) {
	width := len(items.Columns())
	columns := make([]oracle.Column, width)
	rows := newRows(items.Len(), width)
	for j, c := range items.Columns() {
		columns[j].Name = c.Name
		for i, x := range c.Numbers {
			rows[i][j] = x
			if math.IsNaN(x) {
				rows[i][j] = math.NaN() // always the same bits
			}
		}
		if !c.Categorical() {
			continue
		}
		columns[j].Categories = sortedCategories(c.Categories)
		index := map[string]float64{"": math.NaN()}
		for k, name := range columns[j].Categories {
			index[name] = float64(k)
		}
		for i, cell := range c.Categories {
			rows[i][j] = index[cell]
		}
	}
	return columns, rows
}

func newRows(n, width int) []oracle.Item {
	cells := make([]float64, n*width)
	rows := make([]oracle.Item, n)
	for i := range rows {
		rows[i] = cells[i*width:][:width:width]
	}
	return rows
}

func sortedCategories(cells []string) []string {
	values := map[string]float64{}
	numeric := true
	for _, cell := range cells {
		if _, seen := values[cell]; !seen && cell != "" {
			x, err := strconv.ParseFloat(cell, 64)
			values[cell] = x
			numeric = numeric && err == nil
		}
	}
	names := slices.AppendSeq([]string{}, maps.Keys(values))
	slices.Sort(names)
	if numeric {
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
	}
	return names
}

// decodeColumn undoes Encode for column j of any rows.
func (e *Explainer) decodeColumn(rows []oracle.Item, j int) table.Column {
	c := table.Column{Name: e.columns[j].Name, Date: e.items.Columns()[j].Date}
	if names := e.columns[j].Categories; names != nil {
		c.Categories = make([]string, len(rows))
		for i, row := range rows {
			if !math.IsNaN(row[j]) {
				c.Categories[i] = names[int(row[j])]
			}
		}
		return c
	}
	c.Numbers = make([]float64, len(rows))
	for i, row := range rows {
		c.Numbers[i] = row[j]
	}
	return c
}

// sameCell also holds for two empty cells.
func sameCell(a, b float64) bool { return cmp.Compare(a, b) == 0 }

// Examples gives labelled pairs of encoded rows in the form that trains a network.
func Examples(rows []oracle.Item, pairs []table.Pair) []oracle.Example {
	examples := make([]oracle.Example, len(pairs))
	for i, p := range pairs {
		examples[i] = oracle.Example{Pair: oracle.Pair{First: rows[p.First], Second: rows[p.Second]}, Label: p.Label}
	}
	return examples
}

// Reversed prefers what the model rejects. It suits a model whose score is a
// cost or a risk, or whose classes are in the other order.
func Reversed(model oracle.Oracle) oracle.Oracle {
	if scorer := oracle.ScorerOf(model); scorer != nil {
		return oracle.ByScore(negated{scorer})
	}
	return reversed{model}
}

type negated struct{ scorer oracle.Scorer }

func (n negated) Score(ctx context.Context, items []oracle.Item) ([]float64, error) {
	scores, err := n.scorer.Score(ctx, items)
	return floats.ScaleTo(make([]float64, len(scores)), -1, scores), err
}

type reversed struct{ model oracle.Oracle }

func (r reversed) Compare(ctx context.Context, pairs []oracle.Pair) ([]oracle.Label, error) {
	labels, err := r.model.Compare(ctx, pairs)
	opposite := make([]oracle.Label, len(labels))
	for i, label := range labels {
		opposite[i] = -label
	}
	return opposite, err
}
