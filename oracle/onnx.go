package oracle

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/oracle/internal/onnx"
)

// onnxTable feeds items to a model.
type onnxTable struct {
	*onnx.Model
	columns []Column
	codes   [][]float64 // by column; nil for a numeric one
	order   []int       // the column behind each of an item's inputs
}

func openONNX(ctx context.Context, path string, columns []Column) (Oracle, error) {
	model, err := onnx.Load(ctx, path)
	if err != nil {
		return nil, err
	}
	t := &onnxTable{Model: model, columns: columns, order: inputOrder(model.Inputs, columns)}
	var o Oracle
	switch model.InputWidth {
	case len(t.order):
		o, err = t.scorer()
	case 2 * len(t.order):
		o, err = t.classifier()
	default:
		err = fmt.Errorf("the model takes %d inputs, but the table has %d feature columns (%s), so it must take %d for one item or %d for a pair",
			model.InputWidth, len(columns), columnNames(columns), len(columns), 2*len(columns))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, column := range columns {
		t.codes = append(t.codes, column.codes())
	}
	for _, c := range t.order {
		if column := columns[c]; len(t.codes[c]) != len(column.Categories) {
			return nil, fmt.Errorf("%s: the model takes numbers, but the column %q holds text such as %q; "+
				"put the codes that the model was trained on in the table, or use an exec: oracle", path, column.Name, column.Categories[0])
		}
	}
	return o, nil
}

func columnNames(columns []Column) string {
	var names []string
	for _, column := range columns {
		names = append(names, column.Name)
	}
	if len(names) > 6 {
		names = append(names[:4], "...", names[len(names)-1])
	}
	return strings.Join(names, ", ")
}

// inputOrder is the table's order, unless the model has an input for each column that it uses, by
// name, as a pipeline exported from a data frame has.
func inputOrder(inputs []onnx.Input, columns []Column) []int {
	var order []int
	for _, input := range inputs {
		c := slices.IndexFunc(columns, func(column Column) bool { return strings.EqualFold(column.Name, input.Name) })
		if c >= 0 && input.Width == 1 {
			order = append(order, c)
		}
	}
	if len(order) != len(inputs) {
		order = order[:0]
		for c := range columns {
			order = append(order, c)
		}
	}
	return order
}

// each runs the model on items, taken singly or in twos, and passes on each output.
func (t *onnxTable) each(ctx context.Context, items []Item, use func(output []float64)) error {
	if err := check(t.columns, items...); err != nil {
		return err
	}
	perRow := t.InputWidth / len(t.order)
	rows := make([]float64, 0, min(len(items), rowsAtOnce*perRow)*len(t.order))
	for batch := range slices.Chunk(items, rowsAtOnce*perRow) {
		rows = rows[:0]
		for _, item := range batch {
			for _, c := range t.order {
				value := item[c]
				if t.codes[c] != nil && !math.IsNaN(value) {
					value = t.codes[c][int(value)]
				}
				rows = append(rows, value)
			}
		}
		outputs, err := t.Run(ctx, rows)
		if err != nil {
			return err
		}
		if at := slices.IndexFunc(outputs, math.IsNaN); at >= 0 {
			return t.notANumber(rows[at/t.OutputWidth*t.InputWidth:][:t.InputWidth])
		}
		for output := range slices.Chunk(outputs, t.OutputWidth) {
			use(output)
		}
	}
	return nil
}

func (t *onnxTable) notANumber(row []float64) error {
	if at := slices.IndexFunc(row, math.IsNaN); at >= 0 {
		return fmt.Errorf("the model has no answer for an item whose %q is empty; fill that column in", t.columns[t.order[at%len(t.order)]].Name)
	}
	return fmt.Errorf("the model's output for the input %v is not a number", row)
}

// onnxScorer scores an item by a weighted sum of the model's outputs.
type onnxScorer struct {
	*onnxTable
	weights []float64
}

func (t *onnxTable) scorer() (Oracle, error) {
	var weights []float64
	switch t.OutputWidth {
	case 1:
		weights = []float64{1}
	case 2: // the margin orders items as the second class's probability does, for logits too
		weights = []float64{-1, 1}
	default: // classes that are grades: the expected grade
		if weights = (Column{Categories: t.Classes}).codes(); weights == nil {
			return nil, fmt.Errorf("the model takes one item and gives %d outputs; it must give a score, "+
				"two class probabilities, or the probabilities of classes that the file names with numbers", t.OutputWidth)
		}
	}
	return ByScore(onnxScorer{t, weights}), nil
}

func (s onnxScorer) Score(ctx context.Context, items []Item) ([]float64, error) {
	scores := make([]float64, 0, len(items))
	err := s.each(ctx, items, func(output []float64) { scores = append(scores, floats.Dot(output, s.weights)) })
	return scores, err
}

// onnxClassifier labels a pair by the model's highest output, or by its only output's side of a threshold.
type onnxClassifier struct {
	*onnxTable
	labels    []Label
	threshold float64
}

func (t *onnxTable) classifier() (Oracle, error) {
	c := onnxClassifier{onnxTable: t}
	switch t.OutputWidth {
	case 1:
		if t.Probability {
			c.threshold = 0.5
		}
		return c, nil
	case 2:
		c.labels = []Label{Second, First}
	case 3:
		c.labels = []Label{Second, Tie, First}
	default:
		return nil, fmt.Errorf("the model takes a pair and gives %d outputs; it must give 1, 2 or 3", t.OutputWidth)
	}
	if slices.Equal(t.Classes, []string{"0", "1", "2"}[:len(t.Classes)]) {
		return c, nil // numbered from 0, as many libraries demand, or not named at all
	}
	named := map[string]Label{"1": First, "<": First, "0": Tie, "=": Tie, "-1": Second, ">": Second}
	for i, class := range t.Classes {
		var known bool
		if c.labels[i], known = named[class]; !known {
			return nil, fmt.Errorf("the model's classes are %q; for pairs they must be -1, 0 and 1, or >, = and <, or numbered from 0 in that order", t.Classes)
		}
	}
	return c, nil
}

func (c onnxClassifier) Compare(ctx context.Context, pairs []Pair) ([]Label, error) {
	items := make([]Item, 0, 2*len(pairs))
	for _, pair := range pairs {
		items = append(items, pair.First, pair.Second)
	}
	labels := make([]Label, 0, len(pairs))
	err := c.each(ctx, items, func(output []float64) {
		if len(output) == 1 {
			labels = append(labels, higher(output[0], c.threshold))
		} else {
			labels = append(labels, c.labels[floats.MaxIdx(output)])
		}
	})
	return labels, err
}
