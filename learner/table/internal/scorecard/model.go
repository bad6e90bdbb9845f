package scorecard

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table/internal/body"
)

const (
	// tolerance is the change in loss, in nats, that counts as none.
	tolerance = 0.05
	// maxSteps bounds Newton's method, which mostly needs two or three.
	maxSteps = 25
)

// model is a set of terms at their best real weights. It never changes.
type model struct {
	terms  []term
	length int
	loss   float64

	// The loss to second order in the items' costs.
	slope     []float64 // by item
	curvature []float64 // by pair
	diagonal  []float64 // by item: the sum of its pairs' curvature
	bent      []float64 // by item, then term: the Hessian times the term's values
	factor    cholesky  // of the Hessian in the weights
}

func (m *model) objective() float64 { return m.loss + P[1]*float64(m.length) }

func compareModels(a, b *model) int { return cmp.Compare(a.objective(), b.objective()) }

func (c *chain) fitted(bodies []body.Body) *model {
	terms := make([]term, len(bodies))
	for i, b := range bodies {
		terms[i] = c.newTerm(b)
	}
	return c.fit(terms)
}

// fit runs Newton's method from the terms' weights, which it changes.
func (c *chain) fit(terms []term) *model {
	n, k := c.table.Items, len(terms)
	m := &model{terms: terms, slope: make([]float64, n), curvature: make([]float64, len(c.pairs)), diagonal: make([]float64, n), bent: make([]float64, n*k)}
	rows := make([]float64, n*k)
	for j, t := range terms {
		m.length += t.body.Length()
		for i, v := range t.values {
			rows[i*k+j] = v
		}
	}
	c.measure(m)
	for steps := 0; ; steps++ {
		c.bend(m, rows)
		step := make([]float64, k)
		for j, t := range terms {
			step[j] = -floats.Dot(m.slope, t.values) - P[2]*t.weight
		}
		m.factor.forward(step)
		if floats.Dot(step, step)/2 < tolerance || steps == maxSteps {
			return m
		}
		m.factor.backward(step)
		c.descend(m, step)
	}
}

// descend halves the step until the loss falls.
func (c *chain) descend(m *model, step []float64) {
	before := m.loss
	for move := 1.0; math.Abs(move) > 1e-3; move = -math.Abs(move) / 2 {
		for j := range m.terms {
			m.terms[j].weight += move * step[j]
		}
		if c.measure(m); m.loss <= before {
			return
		}
	}
}

// measure sets the loss and its derivatives. A tie is half a vote for each side.
func (c *chain) measure(m *model) {
	costs := make([]float64, c.table.Items)
	m.loss = 0
	for _, t := range m.terms {
		floats.AddScaled(costs, t.weight, t.values)
		m.loss += P[2] * t.weight * t.weight / 2
	}
	clear(m.slope)
	eps := P[3]
	for i, p := range c.pairs {
		s := 1 / (1 + math.Exp(max(-30, min(30, costs[p.First]-costs[p.Second]))))
		q := eps + (1-2*eps)*s
		y := float64(p.Label+1) / 2
		w := c.weights[i]
		if p.Label == 0 {
			w *= P[6]
		}
		switch p.Label {
		case 1:
			m.loss -= w * math.Log(q)
		case -1:
			m.loss -= w * math.Log(1-q)
		default:
			m.loss -= w * math.Log(4*q*(1-q)) / 2
		}
		dq := (1 - 2*eps) * s * (1 - s)
		ratio := w * dq / (q * (1 - q))
		m.slope[p.Second] += (q - y) * ratio
		m.slope[p.First] -= (q - y) * ratio
		m.curvature[i] = dq * ratio
	}
	c.spent += int64(20*len(c.pairs) + len(m.terms)*len(costs))
}

// bend sets the Hessian, given the terms' values by item.
func (c *chain) bend(m *model, rows []float64) {
	k := len(m.terms)
	clear(m.diagonal)
	clear(m.bent)
	for i, p := range c.pairs {
		h := m.curvature[i]
		m.diagonal[p.First] += h
		m.diagonal[p.Second] += h
		a, b := rows[int(p.First)*k:][:k], rows[int(p.Second)*k:][:k]
		toA, toB := m.bent[int(p.First)*k:][:k], m.bent[int(p.Second)*k:][:k]
		for j := range a {
			d := h * (a[j] - b[j])
			toA[j] += d
			toB[j] -= d
		}
	}
	m.factor = make(cholesky, k)
	for j, t := range m.terms {
		row := make([]float64, j+1)
		m.cross(t.values, row)
		row[j] += P[2]
		m.factor[j] = row
	}
	m.factor.decompose()
	c.spent += int64(k * (2*len(c.pairs) + k*c.table.Items/2))
}

// cross adds the Hessian's entries between values and the first few terms to out.
func (m *model) cross(values, out []float64) {
	k := len(m.terms)
	for i, v := range values {
		if v != 0 {
			for j, b := range m.bent[i*k:][:len(out)] {
				out[j] += v * b
			}
		}
	}
}

// gain predicts how far the loss would fall with a new term, all weights refitted.
func (c *chain) gain(m *model, t term) float64 {
	own := P[2]
	for i, p := range c.pairs {
		d := t.values[p.First] - t.values[p.Second]
		own += m.curvature[i] * d * d
	}
	shared := make([]float64, len(m.terms))
	m.cross(t.values, shared)
	m.factor.forward(shared)
	slope := floats.Dot(m.slope, t.values)
	c.spent += int64(2*len(c.pairs) + len(shared)*len(t.values))
	return slope * slope / max(own-floats.Dot(shared, shared), P[2]) / 2
}

// weakest returns the term whose removal is predicted to raise the objective
// least, and by how much.
func (m *model) weakest() (index int, rise float64) {
	rise = math.Inf(1)
	for j, t := range m.terms {
		unit := make([]float64, len(m.terms))
		unit[j] = 1
		m.factor.forward(unit)
		if r := t.weight*t.weight/floats.Dot(unit, unit)/2 - P[1]*float64(t.body.Length()); r < rise {
			index, rise = j, r
		}
	}
	return index, rise
}

func (c *chain) without(m *model, index int) *model {
	return c.fit(slices.Delete(slices.Clone(m.terms), index, index+1))
}

// cholesky is a lower triangle by rows. The matrices here are so small, and so
// many, that a general library's overhead would be most of the work.
type cholesky [][]float64

func (l cholesky) decompose() {
	for i, row := range l {
		l[:i].forward(row[:i])
		row[i] = math.Sqrt(max(row[i]-floats.Dot(row[:i], row[:i]), P[2]))
	}
}

// forward divides x by the triangle.
func (l cholesky) forward(x []float64) {
	for i, row := range l {
		for j, v := range row[:i] {
			x[i] -= v * x[j]
		}
		x[i] /= row[i]
	}
}

// backward divides x by the triangle's transpose.
func (l cholesky) backward(x []float64) {
	for i, row := range slices.Backward(l) {
		x[i] /= row[i]
		for j, v := range row[:i] {
			x[j] -= v * x[i]
		}
	}
}
