package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/pca"
	"github.com/loas/loas/oracle/internal/mlp"
)

// The paper runs plain SGD at 0.0005 for 10,000 epochs. On pairs held out from the survey's training
// pairs, Adam does as well after 50 epochs as after 300. The most steps take about a second.
const (
	learningRate           = 0.01
	epochs                 = 50
	fewestSteps, mostSteps = 500, 3000
)

// maxNetworkInputs bounds the values for one item, each category counting as one, so that training
// stays within a minute.
const maxNetworkInputs = 2000

// Train fits the network of Fossemò and others to labelled pairs and their mirror images. It uses
// the Columns, Items, Components and Seed of config. Categories are one-hot, every input is
// standardised over the Items, and an empty cell counts as the mean.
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
	in, err := cancel.Await(ctx, func() (*inputs, error) { return newInputs(config) })
	if err != nil {
		return nil, err
	}
	scratch := make([]float64, len(in.features))
	data := mlp.Data{Count: 2 * len(examples), Width: 2 * in.width(), Example: func(i int, row []float64) int {
		example := examples[i/2]
		if i%2 == 1 {
			example = Example{Pair{example.Second, example.First}, -example.Label}
		}
		in.encode(row, scratch, example.Pair)
		return int(example.Label - Second)
	}}
	steps := min(max(epochs*data.Count/mlp.BatchSize, fewestSteps), mostSteps)
	classifier, err := mlp.Train(ctx, data, mlp.Schedule{Steps: steps, Rate: learningRate}, config.Seed)
	if err != nil {
		return nil, err
	}
	return &network{inputs: in, classifier: classifier}, nil
}

type network struct {
	*inputs
	classifier *mlp.Network
}

func (n *network) Compare(ctx context.Context, pairs []Pair) ([]Label, error) {
	labels := make([]Label, 0, len(pairs))
	width := 2 * n.width()
	rows := make([]float64, min(len(pairs), rowsAtOnce)*width)
	scratch := make([]float64, len(n.features))
	for batch := range slices.Chunk(pairs, rowsAtOnce) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i, pair := range batch {
			if err := check(n.columns, pair.First, pair.Second); err != nil {
				return nil, err
			}
			n.encode(rows[i*width:][:width], scratch, pair)
		}
		for _, class := range n.classifier.Classify(rows[:len(batch)*width]) {
			labels = append(labels, Second+Label(class))
		}
	}
	return labels, nil
}

// inputs turns items into what the network sees.
type inputs struct {
	columns    []Column
	features   pca.Standardiser
	components [][]float64 // if any, the inputs are these combinations of the features
}

func newInputs(config Config) (*inputs, error) {
	var candidates []pca.Dimension
	for c, column := range config.Columns {
		candidates = append(candidates, pca.Dimensions(c, len(column.Categories))...)
		if len(candidates) > maxNetworkInputs {
			return nil, fmt.Errorf("a network takes at most %d numeric columns and categories, "+
				"which the column %q passes", maxNetworkInputs, column.Name)
		}
	}
	in := &inputs{columns: config.Columns, features: pca.NewStandardiser(candidates, config.Items)}
	if len(in.features) == 0 {
		return nil, errors.New("a network needs a column in which the items differ")
	}
	if config.Components {
		return in, in.findComponents(config.Items)
	}
	return in, nil
}

// findComponents keeps the principal components with an eigenvalue of 1 or more, scaled to variance 1.
func (in *inputs) findComponents(items []Item) error {
	components, err := pca.Components(in.features, items)
	for _, c := range components {
		if c.Variance >= 1 {
			floats.Scale(1/math.Sqrt(c.Variance), c.Loadings)
			in.components = append(in.components, c.Loadings)
		}
	}
	return err
}

// width is the number of inputs for one item.
func (in *inputs) width() int { return cmp.Or(len(in.components), len(in.features)) }

// encode fills row. The scratch space holds one value for each feature.
func (in *inputs) encode(row, scratch []float64, pair Pair) {
	for side, item := range [...]Item{pair.First, pair.Second} {
		half := row[side*in.width():][:in.width()]
		in.features.Standardise(scratch, item)
		copy(half, scratch)
		for k, component := range in.components {
			half[k] = floats.Dot(component, scratch)
		}
	}
}
