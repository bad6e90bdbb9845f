package explain

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
	local       bool
	step        float64 // if positive, the theory sees numbers as whole multiples of it
}

// A view is a sample's items as the theory sees them.
type view struct {
	items      *table.Items
	components []Component
	influences []Influence
}

func (e *Explainer) view(ctx context.Context, s *sample, opts Options) (view, error) {
	switch opts.Features.Choice {
	case All:
		return e.columnView(s, func(int) bool { return true })
	case Influential:
		influences, err := e.influences(ctx, s)
		if err != nil {
			return view{}, err
		}
		v, err := e.columnView(s, func(j int) bool { return !influences[j].Negligible() })
		v.influences = influences
		return v, err
	}
	pca, err := e.components()
	if err != nil {
		return view{}, err
	}
	n := opts.Features.Components
	if n > len(pca.loadings) {
		return view{}, fmt.Errorf("%d principal components were asked for, but the table has %d", n, len(pca.loadings))
	}
	var kept []int // dimensions
	if opts.Features.Choice == Indirect {
		for k := range n {
			kept = append(kept, pca.salient(k)...)
		}
		if len(kept) == 0 {
			return view{}, fmt.Errorf("no column stands out in the first %d principal components: use more of them, or no PCA", n)
		}
	} else {
		direct, err := e.componentView(s, pca, n)
		if err != nil || opts.Features.Choice == Direct {
			return direct, err
		}
		opts.Fit.Curve, opts.Fit.Start = false, nil
		fit, err := table.Fit(ctx, direct.items, s.train, opts.Fit)
		if err != nil {
			return view{}, err
		}
		for k := range n {
			if slices.ContainsFunc(fit.Theory.Rules, func(r table.Rule) bool { return slices.Contains(r.Columns(), componentName(k)) }) {
				kept = append(kept, pca.meaning(k)...)
			}
		}
	}
	return e.columnView(s, func(j int) bool {
		return slices.ContainsFunc(kept, func(d int) bool { return pca.dimensions[d].column == j })
	})
}

func (e *Explainer) columnView(s *sample, keep func(column int) bool) (view, error) {
	var columns []table.Column
	for j := range e.columns {
		if keep(j) {
			columns = append(columns, e.decodeColumn(s.rows, j))
		}
	}
	if s.step > 0 {
		toIntegers(columns, s.step)
	}
	items, err := table.NewItems(s.ids, columns)
	return view{items: items}, err
}

// componentStep is the paper's: scores are multiplied by ten.
const componentStep = 0.1

func (e *Explainer) componentView(s *sample, pca *components, n int) (v view, err error) {
	standard := pca.matrix(s.rows)
	columns := make([]table.Column, n)
	for k := range columns {
		columns[k] = table.Column{Name: componentName(k), Numbers: make([]float64, len(s.rows))}
		for i := range s.rows {
			columns[k].Numbers[i] = floats.Dot(standard.RawRowView(i), pca.loadings[k])
		}
		v.components = append(v.components, pca.describe(k, e.columns))
	}
	step := componentStep
	if s.step > 0 {
		step = min(step, s.step)
	}
	toIntegers(columns, step)
	v.items, err = table.NewItems(s.ids, columns)
	return v, err
}

// toIntegers counts all numbers in whole steps above the least of them.
func toIntegers(columns []table.Column, step float64) {
	least := math.Inf(1)
	for _, c := range columns {
		for i, x := range c.Numbers {
			if c.Numbers[i] = math.Round(x / step); c.Numbers[i] < least {
				least = c.Numbers[i]
			}
		}
	}
	for _, c := range columns {
		floats.AddConst(-least, c.Numbers)
	}
}
