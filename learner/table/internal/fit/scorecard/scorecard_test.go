package scorecard

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/internal/preference"
	"github.com/loas/loas/learner/table/internal/body"
)

func randomFloats(rng *rand.Rand, n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = rng.NormFloat64()
	}
	return values
}

func TestKernelsMatchPortableCode(t *testing.T) {
	const rows = 9
	rng := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		n := rng.IntN(rows + 1)
		width := lanes * (1 + rng.IntN(5))
		source := randomFloats(rng, rows*width)
		curvature := randomFloats(rng, n)
		items := make([]int32, n)
		bins := make([]int32, n)
		pairs := make([]body.Pair, n)
		ranges := make([]binRange, n)
		for i := range n {
			items[i] = rng.Int32N(int32(n))
			bins[i] = rng.Int32N(rows)
			pairs[i] = body.Pair{First: items[i], Second: bins[i]}
			ranges[i] = binRange{items[i], bins[i]}
			source[int(bins[i])*width+1] += 20
		}
		fast := randomFloats(rng, rows*width)
		plain := slices.Clone(fast)
		scatter(fast, source, items, bins, width)
		scatterGo(plain, source, items, bins, width)
		hessianProduct(fast, source, pairs, curvature, width)
		hessianProductGo(plain, source, pairs, curvature, width)
		fastGains := make([]float64, n)
		plainGains := make([]float64, n)
		estimate(fastGains, source, ranges, width)
		estimateGo(plainGains, source, ranges, width)
		if !slices.Equal(fast, plain) || !slices.Equal(fastGains, plainGains) {
			t.Fatalf("%d rows of width %d differ", n, width)
		}
	}
}

// randomData has categories, amounts, signed numbers and empty cells.
func randomData(rng *rand.Rand, items int) (*body.Table, []body.Pair) {
	table := &body.Table{Items: items, Rich: true}
	for i := range 6 {
		c := body.Column{Zero: true}
		if i < 2 {
			c.Categories = 4
		}
		for range items {
			v := rng.Int32N([]int32{4, 4, 3, 5, 1000, 1e8}[i]) - []int32{0, 0, 0, 0, 500, 0}[i]
			if i%2 == 1 && rng.IntN(5) == 0 {
				v = body.Absent
			}
			c.Values = append(c.Values, v)
		}
		table.Columns = append(table.Columns, c)
	}
	hidden := randomFloats(rng, items)
	pairs := make([]body.Pair, 8*items)
	for i := range pairs {
		a, b := rng.Int32N(int32(items)), rng.Int32N(int32(items))
		label := preference.ByScore(math.Round(3*(hidden[a]-hidden[b])), 0)
		pairs[i] = body.Pair{First: a, Second: b, Label: label, Penalty: 1 + rng.Int32N(3)}
	}
	return table, pairs
}

// The histograms must give each body what a sum over its own values gives.
func TestHistogramsMatchDirectSums(t *testing.T) {
	for seed := range uint64(10) {
		rng := rand.New(rand.NewPCG(seed, 2))
		table, pairs := randomData(rng, 20+rng.IntN(200))
		c := newChain(newData(t.Context(), table, pairs), Options{MaxRules: 3}, 0)
		c.scan(t.Context(), c.fitted(t.Context(), []body.Body{body.Value(2), c.bases[0]}), nil)
		base := c.bases[rng.IntN(len(c.bases))]
		for i := range c.columns {
			column := &c.columns[i]
			body.Evaluate(c.table, base, c.values)
			c.gather()
			got := make([]float64, len(column.tests))
			estimate(got, c.prefixSums(column), column.ranges, c.width)
			for j, test := range column.tests {
				sums := make([]float64, 2*c.width)
				want := []float64{0}
				for item, x := range c.values {
					if vector := c.byItem[item*c.width:][:c.width]; test.Holds(c.table.Columns[i].Values[item]) {
						floats.AddScaled(sums[c.width:], x, vector)
						sums[c.width+1] += (x*x - x) * vector[1]
					}
				}
				estimateGo(want, sums, []binRange{{0, 1}}, c.width)
				if math.Abs(got[j]-want[0]) > 1e-4*(1+want[0]) {
					t.Fatalf("seed %d: %v and %v: gain %v, want %v", seed, base, test, got[j], want[0])
				}
			}
		}
	}
}

func TestSlopeIsTheDerivativeOfTheLoss(t *testing.T) {
	table, pairs := randomData(rand.New(rand.NewPCG(3, 3)), 30)
	c := newChain(newData(t.Context(), table, pairs), Options{}, 0)
	m := c.newModel([]term{c.newTerm(body.Value(4))})
	lossAt := func(weight float64) float64 {
		m.terms[0].weight = weight
		c.measure(m)
		return m.loss
	}
	for _, weight := range []float64{-20, -1, 0.3, 4} {
		want := (lossAt(weight+0.01) - lossAt(weight-0.01)) / 0.02
		lossAt(weight)
		if got := floats.Dot(m.slope, m.terms[0].values) + ridge*weight; math.Abs(got-want) > 0.02 {
			t.Errorf("at %v the slope is %v, want %v", weight, got, want)
		}
	}
}

func TestCardsAreScoredRightAndFitClingo(t *testing.T) {
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 4))
		table, pairs := randomData(rng, 2+rng.IntN(40))
		table.Rich = seed%3 > 0
		opts := Options{MaxRules: 1 + rng.IntN(16), Work: 2e6, Threads: 1}
		for size, card := range Search(t.Context(), table, pairs, opts) {
			var score int64
			costs := make([]int64, table.Items)
			values := make([]int64, table.Items)
			for _, r := range card.Rules {
				score += int64(r.Body.Length())
				body.Evaluate(table, r.Body, values)
				for i, v := range values {
					costs[i] += r.Weight * v / r.Divisor
					overflows := max(r.Weight*v, -r.Weight*v, costs[i], -costs[i]) > math.MaxInt32
					if overflows || max(r.Weight, -r.Weight) > MaxWeight ||
						r.Body.Length() > body.MaxLength || !table.Allows(r.Body) {
						t.Fatalf("seed %d: %+v is out of bounds", seed, r)
					}
				}
			}
			for _, p := range pairs {
				if max(-1, min(1, costs[p.Second]-costs[p.First])) != int64(p.Label) {
					score += int64(p.Penalty)
				}
			}
			if score != card.Score || len(card.Rules) > size {
				t.Fatalf("seed %d: size %d: %+v scores %d", seed, size, card, score)
			}
		}
	}
}
