package oracle

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/oracle/internal/mlp"
)

// The paper runs plain SGD at 0.0005 for 10,000 epochs, about 100,000 steps. These settings for Adam
// were chosen on pairs held out from the survey's training pairs.
var schedule = mlp.Schedule{Steps: 2000, Rate: 0.003}

// maxNetworkInputs bounds the values for one item, each category counting as one, so that training
// stays within a minute.
const maxNetworkInputs = 5000

// Train fits the network of Fossemò and others to labelled pairs and their mirror images. It uses
// the Columns, Items and Seed of config. Numbers are standardised over the Items, an empty cell
// counts as the mean, and categories are one-hot.
func Train(ctx context.Context, examples []Example, config Config) (Oracle, error) {
	if len(examples) == 0 || len(config.Items) == 0 || len(config.Columns) == 0 {
		return nil, errors.New("a network needs items, features and labelled pairs to train on")
	}
	for _, example := range examples {
		if example.Label < Second || example.Label > First {
			return nil, fmt.Errorf("%d is not a label", example.Label)
		}
		if err := check(config.Columns, example.First, example.Second); err != nil {
			return nil, err
		}
	}
	if err := check(config.Columns, config.Items...); err != nil {
		return nil, err
	}
	n := newNetwork(config.Columns, config.Items)
	if n.width > maxNetworkInputs {
		return nil, fmt.Errorf("the items have %d features and categories; a network takes at most %d", n.width, maxNetworkInputs)
	}
	data := mlp.Data{Count: 2 * len(examples), Width: 2 * n.width, Example: func(i int, row []float64) int {
		example := examples[i/2]
		if i%2 == 1 {
			example = Example{Pair{example.Second, example.First}, -example.Label}
		}
		n.encode(row, example.Pair)
		return int(example.Label - Second)
	}}
	var err error
	if n.classifier, err = mlp.Train(ctx, data, schedule, config.Seed); err != nil {
		return nil, err
	}
	return n, nil
}

type network struct {
	columns     []Column
	mean, scale []float64 // by column
	width       int       // inputs for one item
	classifier  *mlp.Network
}

func newNetwork(columns []Column, items []Item) *network {
	n := &network{columns: columns, mean: make([]float64, len(columns)), scale: make([]float64, len(columns))}
	for c, column := range columns {
		n.width += max(1, len(column.Categories))
		var present []float64
		for _, item := range items {
			if !math.IsNaN(item[c]) {
				present = append(present, item[c])
			}
		}
		// A constant column keeps the scale 0: training could say nothing about other values.
		if len(present) > 0 && slices.Min(present) < slices.Max(present) {
			mean, deviation := stat.PopMeanStdDev(present, nil)
			n.mean[c], n.scale[c] = mean, 1/deviation
		}
	}
	return n
}

func (n *network) encode(row []float64, pair Pair) {
	clear(row)
	for _, item := range [...]Item{pair.First, pair.Second} {
		for c, column := range n.columns {
			switch value := item[c]; {
			case math.IsNaN(value):
			case len(column.Categories) > 0:
				row[int(value)] = 1
			default:
				row[0] = (value - n.mean[c]) * n.scale[c]
			}
			row = row[max(1, len(column.Categories)):]
		}
	}
}

func (n *network) Compare(ctx context.Context, pairs []Pair) ([]Label, error) {
	labels := make([]Label, 0, len(pairs))
	width := 2 * n.width
	inputs := make([]float64, min(len(pairs), rowsAtOnce)*width)
	for batch := range slices.Chunk(pairs, rowsAtOnce) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, pair := range batch {
			if err := check(n.columns, pair.First, pair.Second); err != nil {
				return nil, err
			}
			n.encode(inputs[i*width:][:width], pair)
		}
		for _, class := range n.classifier.Classify(inputs[:len(batch)*width]) {
			labels = append(labels, Second+Label(class))
		}
	}
	return labels, nil
}
