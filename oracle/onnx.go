package oracle

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/oracle/internal/onnx"
)

// onnxTable feeds items to a model.
type onnxTable struct {
	*onnx.Model
	columns     []Column
	fields      []field // one for each value in a row of inputs
	itemsPerRow int
}

func openONNX(ctx context.Context, path string, config Config) (Oracle, error) {
	model, err := onnx.Load(ctx, path)
	if err != nil {
		return nil, err
	}
	o, err := onnxOracle(model, config)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return o, nil
}

func onnxOracle(model *onnx.Model, config Config) (Oracle, error) {
	t, err := newONNXTable(model, config)
	switch {
	case err != nil:
		return nil, err
	case t.itemsPerRow == 1:
		return t.scorer()
	}
	return t.classifier()
}

func newONNXTable(model *onnx.Model, config Config) (*onnxTable, error) {
	if err := check(config.Columns, config.Items...); err != nil {
		return nil, err
	}
	fields, itemsPerRow, err := matchColumns(model, config.Columns)
	if err != nil {
		return nil, err
	}
	for i, f := range fields {
		if err := fields[i].prepare(model, config.Columns[f.column], config.Items); err != nil {
			return nil, err
		}
	}
	return &onnxTable{Model: model, columns: config.Columns, fields: fields, itemsPerRow: itemsPerRow}, nil
}

// each runs the model on items, taken singly or in twos, and passes on each output.
func (t *onnxTable) each(ctx context.Context, items []Item, use func(output []float64)) error {
	var rows []float64
	for batch := range slices.Chunk(items, rowsAtOnce*t.itemsPerRow) {
		if err := check(t.columns, batch...); err != nil {
			return err
		}
		rows = slices.Grow(rows[:0], len(batch)/t.itemsPerRow*t.InputWidth)
		perItem := len(t.fields) / t.itemsPerRow
		for i, item := range batch {
			fields := t.fields[i%t.itemsPerRow*perItem:][:perItem]
			for k := range fields {
				value, ok := fields[k].value(item)
				if !ok {
					return t.emptyCell(fields[k])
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

func (t *onnxTable) emptyCell(f field) error {
	name := t.columns[f.column].Name
	return fmt.Errorf("the model has no answer for an item whose %q is empty; fill that column in", name)
}

func (t *onnxTable) notANumber(row []float64) error {
	if at := slices.IndexFunc(row, math.IsNaN); at >= 0 {
		return t.emptyCell(t.fields[at])
	}
	return fmt.Errorf("the model's output for the input %v is not a number", row)
}

// onnxScorer scores an item by a weighted sum of the model's outputs.
type onnxScorer struct {
	*onnxTable
	weights []float64
}

func (t *onnxTable) scorer() (Oracle, error) {
	grades := Column{Categories: t.Classes}.codes()
	var weights []float64
	switch {
	case t.OutputWidth == 1:
		weights = []float64{1}
	case t.OutputWidth == 2 && grades != nil && grades[0] > grades[1]:
		weights = []float64{1, -1}
	case t.OutputWidth == 2: // the margin orders items as the second class's probability does, for logits too
		weights = []float64{-1, 1}
	case grades != nil:
		return ByScore(onnxGrader{t, grades}), nil
	default:
		return nil, fmt.Errorf("the model takes one item and gives %d outputs; it must give a score, "+
			"two class probabilities, or the probabilities of classes that the file names with numbers", t.OutputWidth)
	}
	return ByScore(onnxScorer{t, weights}), nil
}

func (s onnxScorer) Score(ctx context.Context, items []Item) ([]float64, error) {
	scores := make([]float64, 0, len(items))
	err := s.each(ctx, items, func(output []float64) {
		score := floats.Dot(output, s.weights)
		if len(output) == 2 && s.Shares {
			score = (1 + score) / 2 // the good class's probability, with the precision of both
		}
		scores = append(scores, score)
	})
	return scores, err
}

// onnxGrader scores an item by its expected grade.
type onnxGrader struct {
	*onnxTable
	grades []float64
}

func (g onnxGrader) Score(ctx context.Context, items []Item) ([]float64, error) {
	const roundingError = 1e-3
	scores := make([]float64, 0, len(items))
	var failure error
	err := g.each(ctx, items, func(output []float64) {
		if slices.Min(output) < -roundingError || math.Abs(floats.Sum(output)-1) > roundingError {
			failure = fmt.Errorf("the model's outputs %.3g are not probabilities, so they give no expected grade",
				output)
		}
		scores = append(scores, floats.Dot(output, g.grades))
	})
	return scores, cmp.Or(err, failure)
}

// onnxClassifier labels a pair by the highest output, or by the only output's side of a threshold.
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
	if slices.Equal(t.Classes, []string{"1", "0"}) {
		named["0"] = Second // of two classes, 0 is the loser, not a tie
	}
	for i, class := range t.Classes {
		label, known := named[class]
		if !known {
			return nil, fmt.Errorf("the model's classes are %q; for pairs they must be -1, 0 and 1, "+
				"or >, = and <, or numbered from 0 in that order", t.Classes)
		}
		c.labels[i] = label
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
