package scorecard

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table/internal/body"
)

const (
	// ridge keeps the weights finite when a card can get every pair right. A
	// stronger one would pay a card for saying one thing in two rules.
	ridge = 0.01
	// smallFall is a change in loss, in nats, that second order predicts well.
	smallFall = 1
	// maxSteps bounds Newton's method, which mostly needs one or two.
	maxSteps = 25
)

// model is a set of terms at their best real weights. It never changes.
type model struct {
	terms []term
	price float64 // of their length
	loss  float64

	// The loss to second order in the items' costs.
	slope     []float64 // by item
	curvature []float64 // by pair
	width     int       // of a row of products
	products  []float64 // by item, then term: the Hessian times the term's values
	factor    cholesky  // of the Hessian in the weights
}

func (m *model) objective() float64 { return m.loss + m.price }

func compareModels(a, b *model) int { return cmp.Compare(a.objective(), b.objective()) }

func (c *chain) fitted(ctx context.Context, bodies []body.Body) *model {
	terms := make([]term, len(bodies))
	for i, b := range bodies {
		terms[i] = c.newTerm(b)
	}
	return c.fit(ctx, terms)
}

// fit runs Newton's method from the terms' weights, which it changes. The last
// step is small, so its effect is predicted rather than measured. If ctx ends, it
// takes no further step.
func (c *chain) fit(ctx context.Context, terms []term) *model {
	n := c.table.Items
	k := len(terms)
	m := c.newModel(terms)
	c.rows = resize(c.rows, n*m.width)
	clear(c.rows)
	for j, t := range terms {
		m.price += c.price(t.body.Length())
		for i, v := range t.values {
			c.rows[i*m.width+j] = v
		}
	}
	c.measure(m)
	step := make([]float64, k)
	for steps := 1; ; steps++ {
		c.setHessian(m)
		for j, t := range terms {
			step[j] = -floats.Dot(m.slope, t.values) - ridge*t.weight
		}
		m.factor.forward(step)
		fall := floats.Dot(step, step) / 2
		m.factor.backward(step)
		if fall < smallFall {
			m.loss -= fall
			for i := range m.slope {
				m.slope[i] += floats.Dot(m.products[i*m.width:][:k], step)
			}
			move(terms, 1, step)
			return m
		}
		if steps == maxSteps || ctx.Err() != nil || !c.descend(m, step) {
			return m
		}
	}
}

// newModel reuses the memory of a model that the search has given up.
func (c *chain) newModel(terms []term) *model {
	m := &model{terms: terms, width: padded(len(terms))}
	if last := len(c.spare) - 1; last >= 0 {
		old := c.spare[last]
		m.slope = old.slope
		m.curvature = old.curvature
		m.products = old.products
		c.spare = c.spare[:last]
	}
	m.slope = resize(m.slope, c.table.Items)
	m.curvature = resize(m.curvature, len(c.pairs))
	m.products = resize(m.products, c.table.Items*m.width)
	if c.made != nil {
		c.made = append(c.made, m)
	}
	return m
}

// keepOnly gives up all the other models that this chain has made.
func (c *chain) keepOnly(kept ...*model) {
	c.made = slices.DeleteFunc(c.made, func(m *model) bool {
		if slices.Contains(kept, m) {
			return false
		}
		c.spare = append(c.spare, m)
		return true
	})
}

func move(terms []term, distance float64, step []float64) {
	for j := range terms {
		terms[j].weight += distance * step[j]
	}
}

// descend halves the step until the loss falls, and reports whether it has.
func (c *chain) descend(m *model, step []float64) bool {
	before := m.loss
	// After the first, each move goes half of the way back.
	for distance := 1.0; math.Abs(distance) > 1e-3; distance = -math.Abs(distance) / 2 {
		move(m.terms, distance, step)
		c.measure(m)
		if m.loss < before {
			return true
		}
	}
	return false
}

func (c *chain) setHessian(m *model) {
	k := len(m.terms)
	clear(m.products)
	hessianProduct(m.products, c.rows, c.pairs, m.curvature, m.width)
	m.factor = make(cholesky, k)
	for j, t := range m.terms {
		m.factor[j] = m.cross(t.values)[:j+1]
		m.factor[j][j] += ridge
	}
	m.factor.decompose()
	c.spent += int64(m.width * (len(c.pairs) + k*c.table.Items))
}

// cross returns the Hessian's entries between values and each term.
func (m *model) cross(values []float64) []float64 {
	entries := make([]float64, len(m.terms))
	for i, v := range values {
		if v != 0 {
			for j, b := range m.products[i*m.width:][:len(entries)] {
				entries[j] += v * b
			}
		}
	}
	return entries
}

// predict returns how far the loss would fall with t as a further term, and the
// change in the other weights for each unit of its weight, which it sets.
func (c *chain) predict(m *model, t *term) (fall float64, offset []float64) {
	own := ridge
	values := t.values
	curvature := m.curvature[:len(c.pairs)]
	for i, p := range c.pairs {
		d := values[p.First] - values[p.Second]
		own += curvature[i] * d * d
	}
	offset = m.cross(values)
	m.factor.forward(offset)
	slope := floats.Dot(m.slope, values)
	t.weight = -slope / max(own-floats.Dot(offset, offset), ridge)
	m.factor.backward(offset)
	c.spent += int64(3*len(c.pairs) + len(offset)*len(values))
	return -slope * t.weight / 2, offset
}

// inverseColumn returns a column of the inverse Hessian: how the other weights
// make up for a change in one.
func (m *model) inverseColumn(index int) []float64 {
	column := make([]float64, len(m.terms))
	column[index] = 1
	m.factor.forward(column)
	m.factor.backward(column)
	return column
}

// weakest returns the term whose removal is predicted to raise the objective
// least, and by how much.
func (c *chain) weakest(m *model) (index int, rise float64) {
	rise = math.Inf(1)
	for j, t := range m.terms {
		if r := t.weight*t.weight/m.inverseColumn(j)[j]/2 - c.price(t.body.Length()); r < rise {
			index = j
			rise = r
		}
	}
	return index, rise
}

func (c *chain) without(ctx context.Context, m *model, index int) *model {
	terms := slices.Clone(m.terms)
	column := m.inverseColumn(index)
	move(terms, -terms[index].weight/column[index], column)
	return c.fit(ctx, slices.Delete(terms, index, index+1))
}
