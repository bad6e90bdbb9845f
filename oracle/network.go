package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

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
	in, err := newInputs(config)
	if err != nil {
		return nil, err
	}
	n, scratch := &network{inputs: in}, make([]float64, len(in.features))
	data := mlp.Data{Count: 2 * len(examples), Width: 2 * in.width(), Example: func(i int, row []float64) int {
		example := examples[i/2]
		if i%2 == 1 {
			example = Example{Pair{example.Second, example.First}, -example.Label}
		}
		in.encode(row, scratch, example.Pair)
		return int(example.Label - Second)
	}}
	schedule := mlp.Schedule{Steps: min(max(epochs*data.Count/mlp.BatchSize, fewestSteps), mostSteps), Rate: learningRate}
	if n.classifier, err = mlp.Train(ctx, data, schedule, config.Seed); err != nil {
		return nil, err
	}
	return n, nil
}

type network struct {
	*inputs
	classifier *mlp.Network
}

func (n *network) Compare(ctx context.Context, pairs []Pair) ([]Label, error) {
	labels := make([]Label, 0, len(pairs))
	width := 2 * n.width()
	rows, scratch := make([]float64, min(len(pairs), rowsAtOnce)*width), make([]float64, len(n.features))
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
	features   []feature
	components [][]float64 // if any, the inputs are these combinations of the features
}

// feature is a numeric column or one category of a column. It varies among the items.
type feature struct {
	column, category int // category is -1 for a number
	mean, deviation  float64
}

func (f feature) raw(item Item) float64 {
	switch value := item[f.column]; {
	case f.category < 0 || math.IsNaN(value):
		return value
	case int(value) == f.category:
		return 1
	}
	return 0
}

func newInputs(config Config) (*inputs, error) {
	var candidates []feature
	for c, column := range config.Columns {
		if len(column.Categories) == 0 {
			candidates = append(candidates, feature{column: c, category: -1})
		}
		for category := range column.Categories {
			candidates = append(candidates, feature{column: c, category: category})
		}
		if len(candidates) > maxNetworkInputs {
			return nil, fmt.Errorf("a network takes at most %d numeric columns and categories, which the column %q passes", maxNetworkInputs, column.Name)
		}
	}
	in := &inputs{columns: config.Columns}
	var present []float64
	for _, f := range candidates {
		present = present[:0]
		for _, item := range config.Items {
			if value := f.raw(item); !math.IsNaN(value) {
				present = append(present, value)
			}
		}
		if len(present) > 0 && slices.Min(present) < slices.Max(present) {
			f.mean, f.deviation = stat.PopMeanStdDev(present, nil)
			in.features = append(in.features, f)
		}
	}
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
	standard := mat.NewDense(len(items), len(in.features), nil)
	for i, item := range items {
		in.standardise(standard.RawRowView(i), item)
	}
	var pca stat.PC
	if !pca.PrincipalComponents(standard, nil) {
		return errors.New("PCA did not converge on these items")
	}
	var vectors mat.Dense
	pca.VectorsTo(&vectors)
	for k, variance := range pca.VarsTo(nil) {
		if variance >= 1 {
			component := mat.Col(nil, k, &vectors)
			floats.Scale(1/math.Sqrt(variance), component)
			in.components = append(in.components, component)
		}
	}
	return nil
}

// width is the number of inputs for one item.
func (in *inputs) width() int { return cmp.Or(len(in.components), len(in.features)) }

func (in *inputs) standardise(row []float64, item Item) {
	for i, f := range in.features {
		if row[i] = (f.raw(item) - f.mean) / f.deviation; math.IsNaN(row[i]) {
			row[i] = 0
		}
	}
}

// encode fills row. The scratch space holds one value for each feature.
func (in *inputs) encode(row, scratch []float64, pair Pair) {
	for side, item := range [...]Item{pair.First, pair.Second} {
		half := row[side*in.width():][:in.width()]
		in.standardise(scratch, item)
		copy(half, scratch)
		for k, component := range in.components {
			half[k] = floats.Dot(component, scratch)
		}
	}
}
