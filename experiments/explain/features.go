package explain

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/pca"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

// Features says what a theory may speak of.
type Features struct {
	Choice     FeatureChoice
	Components int // how many principal components the three PCA choices use
}

// FeatureChoice is a way to choose features.
type FeatureChoice int

const (
	// Influential takes the columns that the model is seen to react to, so that
	// no rule rests on a column that only goes along with one that matters.
	Influential FeatureChoice = iota
	// All takes every column.
	All
	// Indirect takes the columns that stand out in the first principal components.
	Indirect
	// Direct takes the scores on the first principal components.
	Direct
	// DirectThenIndirect takes the columns behind the components that a Direct
	// theory uses.
	DirectThenIndirect
)

func (f Features) check() error {
	switch {
	case f.Choice < Influential || f.Choice > DirectThenIndirect:
		return fmt.Errorf("there is no choice of features %d", f.Choice)
	case f.Choice >= Indirect && f.Components < 1:
		return fmt.Errorf("PCA needs at least one component, not %d", f.Components)
	}
	return nil
}

// A sample is a set of items, with the model's answers on pairs of them.
type sample struct {
	rows        []oracle.Item
	ids         []string
	train, test []table.Pair
	probes      []table.Pair // on which to exchange cells, if not the training pairs
	scores      []float64    // by row, for those of the training pairs and probes; nil if the model has none
	scales      []Scale      // to try

	// Only a global sample has these. It starts with the rows of the table.
	parents [][2]int // by row: the first rows of the table that have its cells
	folds   []fold
	unseen  bool // no training item has a cell from an item of a test pair

	local bool
	step  float64 // if positive, the theory sees numbers as whole multiples of it
}

func (s *sample) varies(column int) bool {
	return slices.ContainsFunc(s.rows, func(row oracle.Item) bool { return !sameCell(row[column], s.rows[0][column]) })
}

// fit chooses the features and fits a theory to them, but measures nothing.
func (e *Explainer) fit(ctx context.Context, s *sample, opts Options) (*Explanation, error) {
	switch opts.Features.Choice {
	case All:
		return e.fitColumns(ctx, s, everyColumn, opts.Fit)
	case Influential:
		return e.fitInfluential(ctx, s, opts.Fit)
	}
	principal, err := cancel.Await(ctx, e.components)
	if err != nil {
		return nil, err
	}
	n := opts.Features.Components
	if n > len(principal.loadings) {
		return nil, fmt.Errorf("%d principal components were asked for, but the table has %d",
			n, len(principal.loadings))
	}
	var kept []int // dimensions
	if opts.Features.Choice == Indirect {
		for k := range n {
			kept = append(kept, principal.standingOut(k)...)
		}
		if len(kept) == 0 {
			return nil, fmt.Errorf("no column stands out in the first %d principal components: "+
				"use more of them, or no PCA", n)
		}
	} else {
		direct, err := e.fitComponents(ctx, s, principal, n, opts.Fit)
		if err != nil || opts.Features.Choice == Direct || ctx.Err() != nil {
			return direct, err
		}
		for k, c := range direct.Components {
			if direct.mentions(c.Name) {
				kept = append(kept, principal.meaning(k)...)
			}
		}
	}
	return e.fitColumns(ctx, s, func(j int) bool {
		return slices.ContainsFunc(kept, func(d int) bool { return principal.dimensions[d].Column == j })
	}, opts.Fit)
}

func (e *Explainer) fitColumns(
	ctx context.Context, s *sample, keep func(column int) bool, opts table.Options,
) (*Explanation, error) {
	var columns []table.Column
	opts.Monotone = maps.Clone(opts.Monotone)
	for j := range e.columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if keep(j) {
			columns = append(columns, e.decodeColumn(s.rows, j))
			continue
		}
		maps.DeleteFunc(opts.Monotone, func(name string, _ table.Direction) bool {
			return strings.EqualFold(name, e.columns[j].Name)
		})
	}
	if s.step > 0 {
		toIntegers(columns, s.step)
	}
	return s.fit(ctx, columns, opts)
}

// componentStep is the paper's: scores are multiplied by ten.
const componentStep = 0.1

func (e *Explainer) fitComponents(
	ctx context.Context, s *sample, principal *components, n int, opts table.Options,
) (*Explanation, error) {
	standard, err := cancel.Await(ctx, func() (*mat.Dense, error) {
		return pca.Matrix(principal.dimensions, s.rows), nil
	})
	if err != nil {
		return nil, err
	}
	columns := make([]table.Column, n)
	described := make([]Component, n)
	for k := range columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		described[k] = principal.describe(k, e.columns)
		columns[k] = table.Column{Name: described[k].Name, Numbers: make([]float64, len(s.rows))}
		for i := range s.rows {
			columns[k].Numbers[i] = floats.Dot(standard.RawRowView(i), principal.loadings[k])
		}
	}
	toIntegers(columns, min(componentStep, cmp.Or(s.step, componentStep)))
	x, err := s.fit(ctx, columns, opts)
	if err == nil {
		x.Components = described
	}
	return x, err
}

// toIntegers counts all numbers in whole steps above the least of them.
func toIntegers(columns []table.Column, step float64) {
	least := math.Inf(1)
	for _, c := range columns {
		for i, x := range c.Numbers {
			c.Numbers[i] = math.Round(x / step)
			if c.Numbers[i] < least { // which passes over NaN
				least = c.Numbers[i]
			}
		}
	}
	for _, c := range columns {
		floats.AddConst(-least, c.Numbers)
	}
}
