package scorecard

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

// prepare sets each item's vector. It finds the basis by Gram-Schmidt.
func (c *chain) prepare(m *model) {
	n := c.table.Items
	roots := make([]float64, n)
	for i, p := range c.pairs {
		roots[p.First] += m.curvature[i]
		roots[p.Second] += m.curvature[i]
	}
	for i, h := range roots {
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
	for _, q := range basis {
		floats.Mul(q, roots)
	}
	floats.Mul(roots, roots)
	c.byEntry = append([][]float64{m.slope, roots}, basis...)
	c.width = padded(len(c.byEntry))
	c.byItem = resize(c.byItem, n*c.width)
	clear(c.byItem)
	for j, entries := range c.byEntry {
		for i, v := range entries {
			c.byItem[i*c.width+j] = v
		}
	}
	c.spent += int64(n*c.width*c.width/2 + 4*len(c.pairs))
}

func resize(s []float64, n int) []float64 { return slices.Grow(s[:0], n)[:n] }

// gather sets the support and its vectors from c.values.
func (c *chain) gather() {
	w := c.width
	c.support = c.support[:0]
	c.bySupport = resize(c.bySupport, c.table.Items*w)
	for item, x := range c.values {
		if x == 0 {
			continue
		}
		vector := c.bySupport[len(c.support)*w:][:w]
		own := c.byItem[item*w:][:w]
		if x == 1 {
			copy(vector, own)
		} else {
			floats.ScaleTo(vector, x, own)
			vector[1] *= x
		}
		c.support = append(c.support, int32(item))
	}
	c.spent += int64(4*c.table.Items + len(c.support)*w)
}

// scanValues tries each column's value on its own.
func (c *chain) scanValues(ctx context.Context) {
	sums := make([]float64, 2*c.width)
	vector := sums[c.width:]
	x := c.values
	for _, b := range c.bases {
		if _, scaled := b.Times(); !scaled || ctx.Err() != nil {
			continue
		}
		body.Evaluate(c.table, b, x)
		// Else a column such as a year would pass for the constant.
		floats.AddConst(-floats.Sum(x)/float64(len(x)), x)
		for j, entries := range c.byEntry {
			vector[j] = floats.Dot(x, entries)
		}
		floats.Mul(x, x)
		vector[1] = floats.Dot(x, c.byEntry[1])
		estimate(c.gains, sums, []binRange{{0, 1}}, c.width)
		c.propose(b, c.gains[0]/2-c.price(1))
		c.spent += int64(len(x) * (c.width/2 + 6))
	}
}

// scanBase tries the base with each further test.
func (c *chain) scanBase(ctx context.Context, base body.Body) {
	body.Evaluate(c.table, base, c.values)
	c.gather()
	length := base.Length()
	shortPrice := c.price(length + 1)
	for index := range c.columns {
		column := &c.columns[index]
		longer := length + base.Growth(body.Test{Column: int32(index), Op: rule.AtLeast})
		tests := column.tests
		if longer > body.MaxLength {
			tests = tests[:column.short]
		}
		if len(tests) == 0 {
			continue
		}
		if ctx.Err() != nil {
			return
		}
		gains := c.gains[:len(tests)]
		estimate(gains, c.prefixSums(column), column.ranges[:len(tests)], c.width)
		c.spent += int64(len(tests) * (c.width/2 + 6))
		price := shortPrice
		cutoff := c.cutoff()
		for i, twiceGain := range gains {
			if i == column.short {
				price = c.price(longer)
			}
			if gain := twiceGain/2 - price; gain > cutoff && twiceGain > 0 {
				if b, ok := base.With(tests[i]); ok {
					c.propose(b, gain)
					cutoff = c.cutoff()
				}
			}
		}
	}
}

// prefixSums returns, for each bin, the sum of the support's vectors up to it.
func (c *chain) prefixSums(column *column) []float64 {
	w := c.width
	bins := column.count
	c.histogram = resize(c.histogram, (2*bins+1)*w)
	sums := c.histogram
	clear(sums[:(bins+1)*w])
	scatter(sums[w:], c.bySupport, c.support, column.bins, w)
	if column.wraps {
		copy(sums[(bins+1)*w:], sums[w:(bins+1)*w])
		bins *= 2
	}
	// Adding each row to the next, in order, gives the running totals.
	scatter(sums[w:], sums, c.counting[:bins], c.counting, w)
	c.spent += int64((len(c.support)+2*bins)*w/2 + 100)
	return sums
}
