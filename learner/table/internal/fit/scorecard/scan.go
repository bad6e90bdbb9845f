package scorecard

import (
	"context"
	"math"
	"slices"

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
	removed       []body.Body // rules lately removed, whose parts are worth a look
	width         int         // of the vectors below: slope·x, x·x, then each q·x
	byEntry       [][]float64 // each entry of the vectors, by item
	byItem        []float64   // the vector of each item, for x = 1
	support       []int32     // the items where the base is not 0
	bySupport     []float64   // their vectors, for x = the base
	histogram     []float64
	values, gains []float64
	seen          map[body.Body]bool
	excluded      []body.Body
	shortlist     []proposal // best first
}

// shortlisted is how many bodies go on from a scan to be tried on the pairs.
const shortlisted = 5

type proposal struct {
	body body.Body
	gain float64 // less the price of its length
}

// extend returns m with one more term, or nil if no body is left to add.
func (c *chain) extend(ctx context.Context, m *model, banned []body.Body) *model {
	if ctx.Err() != nil {
		return nil
	}
	c.scan(ctx, m, banned)
	var best term
	var bestOffset []float64
	most := math.Inf(-1)
	for _, p := range c.shortlist {
		if ctx.Err() != nil {
			return nil
		}
		t := c.newTerm(p.body)
		fall, offset := c.predict(m, &t)
		if gain := fall - c.price(p.body.Length()); gain > most+1e-9 {
			best = t
			bestOffset = offset
			most = gain
		}
	}
	if best.values == nil || ctx.Err() != nil {
		return nil
	}
	// Far from the present weights, the prediction is worth less than a cold start.
	const farthest = 4
	best.weight = max(-farthest, min(farthest, best.weight))
	terms := slices.Clone(m.terms)
	move(terms, -best.weight, bestOffset)
	return c.fit(ctx, append(terms, best))
}

// scan fills the shortlist with bodies that are one test longer than some base.
// The bases are the empty body, parts of the bodies that did or do well, and
// then as many others as the work allows.
func (c *chain) scan(ctx context.Context, m *model, banned []body.Body) {
	c.beginScan(m, banned)
	c.scanBase(ctx, body.Body{})
	c.scanValues(ctx)
	limit := c.spent + c.scanWork
	try := func(base body.Body) {
		if !c.seen[base] && c.spent < limit && ctx.Err() == nil {
			c.seen[base] = true
			c.scanBase(ctx, base)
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
	for _, b := range c.removed {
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

func (c *chain) beginScan(m *model, banned []body.Body) {
	c.prepare(m)
	c.values = resize(c.values, c.table.Items)
	c.gains = resize(c.gains, len(c.counting))
	c.shortlist = c.shortlist[:0]
	c.excluded = append(c.excluded[:0], banned...)
	for _, t := range m.terms {
		c.excluded = append(c.excluded, t.body)
	}
	if c.seen == nil {
		c.seen = map[body.Body]bool{}
	}
	clear(c.seen)
	c.seen[body.Body{}] = true
}

// cutoff is the gain that a body must pass to be shortlisted.
func (c *chain) cutoff() float64 {
	if len(c.shortlist) < shortlisted {
		return math.Inf(-1)
	}
	return c.shortlist[len(c.shortlist)-1].gain
}

// propose takes bodies of equal gain for one and the same set of items.
func (c *chain) propose(b body.Body, gain float64) {
	if !(gain > c.cutoff()) || !c.table.Allows(b) || slices.Contains(c.excluded, b) {
		return
	}
	tolerance := 1e-9 * (1 + math.Abs(gain))
	at := 0
	for ; at < len(c.shortlist) && c.shortlist[at].gain > gain-tolerance; at++ {
		if c.shortlist[at].gain < gain+tolerance {
			return
		}
	}
	c.shortlist = slices.Insert(c.shortlist, at, proposal{body: b, gain: gain})
	c.shortlist = c.shortlist[:min(len(c.shortlist), shortlisted)]
}
