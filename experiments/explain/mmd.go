package explain

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/pca"
	"github.com/loas/loas/oracle"
)

// maxTabulated is the most items whose similarities are computed in advance.
const maxTabulated = 512

// newSimilarity returns a Gaussian kernel on the standardised rows. Its width
// makes two average pairs 1/e alike.
func newSimilarity(s pca.Standardiser, rows []oracle.Item) func(a, b int) float64 {
	if len(s) == 0 {
		return func(int, int) float64 { return 1 }
	}
	z := pca.Matrix(s, rows)
	n := len(rows)
	kernel := func(a, b int) float64 {
		var squares float64
		other := z.RawRowView(b)
		for k, x := range z.RawRowView(a) {
			squares += (x - other[k]) * (x - other[k])
		}
		return math.Exp(-squares / float64(4*len(s)))
	}
	if n > maxTabulated {
		return kernel
	}
	gram := make([]float64, n*n)
	for i := range gram {
		gram[i] = kernel(i/n, i%n)
	}
	return func(a, b int) float64 { return gram[a*n+b] }
}

// addSimilarities adds to sums[i] the weight times the similarity of pairs[i]
// to q. A pair and its mirror image count as the same.
func (e *Explainer) addSimilarities(sums []float64, pairs []Pair, q Pair, weight float64) {
	k := e.similarity()
	for i, p := range pairs {
		direct := k(p.First, q.First) * k(p.Second, q.Second)
		mirrored := k(p.First, q.Second) * k(p.Second, q.First)
		sums[i] += weight * (direct + mirrored) / 2
	}
}

// meanSimilarities gives each of the pairs its mean similarity to the others.
func (e *Explainer) meanSimilarities(ctx context.Context, pairs, others []Pair) ([]float64, error) {
	// The first use of the kernel standardises the whole table.
	if _, err := cancel.Await(ctx, func() (bool, error) { return e.similarity() != nil, nil }); err != nil {
		return nil, err
	}
	means := make([]float64, len(pairs))
	for _, q := range others {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		e.addSimilarities(means, pairs, q, 1/float64(len(others)))
	}
	return means, nil
}

// MMD is the maximum mean discrepancy between two sets of pairs, under a
// Gaussian kernel on the standardised columns. It is 0 for equal sets, and
// grows as they cover different kinds of pairs.
func (e *Explainer) MMD(ctx context.Context, a, b []Pair) (float64, error) {
	if len(a) == 0 || len(b) == 0 {
		return 0, errors.New("MMD needs a pair on each side")
	}
	if err := e.checkRows(a, b); err != nil {
		return 0, err
	}
	var square float64
	for _, term := range []struct {
		x, y   []Pair
		factor float64
	}{{a, a, 1}, {b, b, 1}, {a, b, -2}} {
		means, err := e.meanSimilarities(ctx, term.x, term.y)
		if err != nil {
			return 0, err
		}
		square += term.factor * floats.Sum(means) / float64(len(means))
	}
	return math.Sqrt(max(square, 0)), nil
}

// herd takes n pairs from the pool, each time the one that leaves the least MMD
// to the reference.
func (e *Explainer) herd(ctx context.Context, pool, reference []Pair, n int) ([]Pair, error) {
	toReference, err := e.meanSimilarities(ctx, pool, reference)
	if err != nil {
		return nil, err
	}
	// With m pairs taken, taking p changes (m+1)² MMD² by a constant plus twice
	// toTaken[p] - (m+1) toReference[p], where toTaken is half of p's similarity
	// to itself plus its similarity to each pair taken.
	toTaken := make([]float64, len(pool))
	for i, p := range pool {
		e.addSimilarities(toTaken[i:], pool[i:i+1], p, 0.5)
	}
	var taken []Pair
	change := make([]float64, len(pool))
	for m := range min(n, len(pool)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		best := floats.MinIdx(floats.AddScaledTo(change, toTaken, -float64(m+1), toReference))
		taken = append(taken, pool[best])
		e.addSimilarities(toTaken, pool, pool[best], 1)
		toTaken[best] = math.Inf(1)
	}
	return taken, nil
}
