package scorecard

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table/internal/body"
)

// A scan estimates the gain of very many bodies without visiting the pairs. It
// keeps only the diagonal of the Hessian, which makes the gain that of a least
// squares fit over the items:
//
//	(slope·x)² / 2 (x·x − Σ (q·x)²)
//
// where the q are an orthonormal basis of the model's terms and the constant.
// Every product in it is a sum over the items that pass the body's tests, so
// one histogram of a column gives it for all the tests of that column.
type scanner struct {
	hints     []body.Body // rules lately removed, whose parts are worth a look
	width     int         // of the vectors below: slope·x, x·x, then each q·x
	byItem    []float64   // the vector of each item, for x = 1
	support   []int32     // the items where the base is not 0
	bySupport []float64   // their vectors, for x = the base
	histogram []float64
	values    []float64
	seen      map[body.Body]bool
	excluded  []body.Body
	shortlist []proposal // best first
}

type proposal struct {
	body body.Body
	gain float64 // less the price of its length
}

// extend returns m with one more term, or nil if no body is left to add.
func (c *chain) extend(ctx context.Context, m *model, banned []body.Body) *model {
	c.scan(ctx, m, banned)
	var best term
	most := math.Inf(-1)
	for _, p := range c.shortlist {
		t := c.newTerm(p.body)
		if gain := c.gain(m, t) - P[1]*float64(p.body.Length()); gain > most+1e-9 {
			best, most = t, gain
		}
	}
	if best.values == nil || ctx.Err() != nil {
		return nil
	}
	return c.fit(append(slices.Clone(m.terms), best))
}

// scan fills the shortlist with bodies that are one test longer than some base.
// The bases are the empty body, parts of the bodies that did or do well, and
// then as many others as the work allows.
func (c *chain) scan(ctx context.Context, m *model, banned []body.Body) {
	c.prepare(m)
	c.shortlist, c.excluded = c.shortlist[:0], append(c.excluded[:0], banned...)
	for _, t := range m.terms {
		c.excluded = append(c.excluded, t.body)
	}
	limit := c.spent + c.scanWork
	try := func(base body.Body) {
		if !c.seen[base] && c.spent < limit && ctx.Err() == nil {
			c.seen[base] = true
			c.scanBase(base)
		}
	}
	around := func(b body.Body) {
		if b.Length() < body.MaxLength {
			try(b)
		}
		for i := range b.Tests() {
			try(b.Without(i))
		}
		if _, scaled := b.Times(); scaled {
			try(b.Unscaled())
		}
	}
	c.seen = map[body.Body]bool{{}: true}
	c.scanBase(body.Body{})
	c.scanValues()
	for _, b := range c.hints {
		around(b)
	}
	follow := func(most int) {
		for _, p := range slices.Clone(c.shortlist[:min(len(c.shortlist), most)]) {
			around(p.body)
		}
	}
	follow(2)
	if len(m.terms) > 0 {
		around(m.terms[c.rng.IntN(len(m.terms))].body)
	}
	for _, i := range c.rng.Perm(len(c.bases)) {
		try(c.bases[i])
	}
	limit = max(limit, c.spent) + c.scanWork/4
	follow(4)
}

// prepare finds the basis by Gram-Schmidt.
func (c *chain) prepare(m *model) {
	n := c.table.Items
	roots := make([]float64, n)
	for i, h := range m.diagonal {
		roots[i] = math.Sqrt(h + 1e-9)
	}
	var basis [][]float64
	for j := -1; j < len(m.terms); j++ {
		q := slices.Clone(roots)
		if j >= 0 {
			floats.Mul(q, m.terms[j].values)
		}
		for _, earlier := range basis {
			floats.AddScaled(q, -floats.Dot(q, earlier), earlier)
		}
		if norm := math.Sqrt(floats.Dot(q, q)); norm > 1e-9 {
			floats.Scale(1/norm, q)
			basis = append(basis, q)
		}
	}
	c.width = 2 + len(basis)
	c.byItem = resize(c.byItem, n*c.width)
	for i, root := range roots {
		vector := c.byItem[i*c.width:]
		vector[0], vector[1] = m.slope[i], root*root
		for j, q := range basis {
			vector[2+j] = root * q[i]
		}
	}
	c.spent += int64(n * c.width * c.width)
}

func resize(s []float64, n int) []float64 { return slices.Grow(s[:0], n)[:n] }

// gather sets the support of a base and returns the sum of its vectors.
func (c *chain) gather(base body.Body) []float64 {
	w := c.width
	c.values = resize(c.values, c.table.Items)
	body.Evaluate(c.table, base, c.values)
	c.support, c.bySupport = c.support[:0], resize(c.bySupport, (c.table.Items+1)*w)
	total := c.bySupport[c.table.Items*w:]
	clear(total)
	for item, x := range c.values {
		if x == 0 {
			continue
		}
		vector := c.bySupport[len(c.support)*w:][:w]
		for j, v := range c.byItem[item*w:][:w] {
			vector[j] = x * v
		}
		vector[1] *= x
		for j, v := range vector {
			total[j] += v
		}
		c.support = append(c.support, int32(item))
	}
	c.spent += int64(2*c.table.Items + 2*len(c.support)*w)
	return total
}

func (c *chain) scanValues() {
	nothing := make([]float64, c.width)
	for _, b := range c.bases {
		if _, scaled := b.Times(); scaled {
			c.propose(b, estimate(c.gather(b), nothing)-P[1])
		}
	}
}

func (c *chain) scanBase(base body.Body) {
	w, length := c.width, base.Length()
	total := c.gather(base)
	outside := make([]float64, w)
	for index, column := range c.columns {
		if len(column.tests) == 0 {
			continue
		}
		// Only a column's first test can be of one literal, if any is.
		if length+base.Growth(column.tests[0].Test) > body.MaxLength {
			continue
		}
		sums := c.prefixSums(&c.columns[index])
		var op body.Op
		var price float64
		for _, t := range column.tests {
			if t.Op != op {
				grown := length + base.Growth(t.Test)
				if op, price = t.Op, P[1]*float64(grown); grown > body.MaxLength {
					break
				}
			}
			upper, lower := sums[int(t.to)*w:][:w], sums[int(t.from)*w:][:w]
			if t.Op == body.IsNot {
				floats.AddTo(outside, total, lower)
				upper, lower = outside, upper
			}
			c.spent += int64(w + 4)
			if gain := estimate(upper, lower) - price; c.promising(gain) {
				if b, ok := base.With(t.Test); ok {
					c.propose(b, gain)
				}
			}
		}
	}
}

// prefixSums returns, for each bin, the sum of the support's vectors below it.
func (c *chain) prefixSums(column *column) []float64 {
	w := c.width
	c.histogram = resize(c.histogram, (column.count+1)*w)
	sums := c.histogram
	clear(sums)
	for i, item := range c.support {
		bin := sums[int(column.bins[item]+1)*w:][:w]
		for j, v := range c.bySupport[i*w:][:w] {
			bin[j] += v
		}
	}
	for i, v := range sums[:len(sums)-w] {
		sums[i+w] += v
	}
	c.spent += int64((len(c.support) + 2*column.count) * w)
	return sums
}

// estimate is the gain of the body whose vector is upper minus lower.
func estimate(upper, lower []float64) float64 {
	lower = lower[:len(upper)]
	slope, own := upper[0]-lower[0], upper[1]-lower[1]
	unexplained := own
	for j := 2; j < len(upper); j++ {
		shared := upper[j] - lower[j]
		unexplained -= shared * shared
	}
	if unexplained <= 1e-7*upper[1] {
		return math.Inf(-1) // the model has it already, to rounding error
	}
	return slope * slope / (unexplained + P[2]) / 2
}

func (c *chain) promising(gain float64) bool {
	if len(c.shortlist) < int(P[8]) {
		return !math.IsInf(gain, -1)
	}
	return gain > c.shortlist[len(c.shortlist)-1].gain
}

// propose takes bodies of equal gain for one and the same set of items.
func (c *chain) propose(b body.Body, gain float64) {
	if !c.promising(gain) || !c.table.Allows(b) || slices.Contains(c.excluded, b) {
		return
	}
	at := 0
	for ; at < len(c.shortlist) && c.shortlist[at].gain > gain-1e-9*(1+math.Abs(gain)); at++ {
		if c.shortlist[at].gain < gain+1e-9*(1+math.Abs(gain)) {
			return
		}
	}
	c.shortlist = slices.Insert(c.shortlist, at, proposal{b, gain})
	c.shortlist = c.shortlist[:min(len(c.shortlist), int(P[8]))]
}
