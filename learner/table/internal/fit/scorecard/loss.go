package scorecard

import (
	"math"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
)

// edge joins two items.
type edge struct {
	first, second int32
	weight        float64
}

// graph stands for its Laplacian L, under which u'Lu is the weighted sum of the
// squared differences in u along the edges.
type graph []edge

// times returns Lu.
func (g graph) times(u []float64) []float64 {
	out := make([]float64, len(u))
	for _, e := range g {
		d := e.weight * (u[e.first] - u[e.second])
		out[e.first] += d
		out[e.second] -= d
	}
	return out
}

// square returns u'Lu.
func (g graph) square(u []float64) float64 {
	var sum float64
	for _, e := range g {
		d := u[e.first] - u[e.second]
		sum += e.weight * d * d
	}
	return sum
}

// degrees returns the diagonal of L.
func (g graph) degrees(items int) []float64 {
	degrees := make([]float64, items)
	for _, e := range g {
		degrees[e.first] += e.weight
		degrees[e.second] += e.weight
	}
	return degrees
}

func (g graph) totalWeight() float64 {
	var sum float64
	for _, e := range g {
		sum += e.weight
	}
	return sum
}

// comparisons are pairs with a loss on the difference in their items' utility.
type comparisons struct {
	pairs []body.Pair
	edges graph
	// targets, by pair, are the chance that the first item is preferred or, under
	// the squared loss, the difference in score.
	targets []float64
	squared bool
	people  []int32 // by item, if known
}

// newComparisons has the logistic loss, or the squared one if there are scores.
// The pairs of one item are not independent, so they share one unit of weight.
func newComparisons(items int, pairs []body.Pair, scores []float64) *comparisons {
	c := &comparisons{pairs: pairs, squared: scores != nil}
	c.edges = make(graph, len(pairs))
	c.targets = make([]float64, len(pairs))
	counts := make([]float64, items)
	for _, p := range pairs {
		counts[p.First]++
		counts[p.Second]++
	}
	var wanted, total float64
	for i, p := range pairs {
		// A few pairs more or less say little of an item, so only a much compared one weighs less in each.
		const fewPairs = 40
		count := counts[p.First] + counts[p.Second]
		c.edges[i] = edge{first: p.First, second: p.Second, weight: float64(p.Penalty) / (count + fewPairs)}
		total += c.edges[i].weight
		wanted += 2 / count
	}
	for i, p := range pairs {
		c.edges[i].weight *= wanted / total
		if c.squared {
			c.targets[i] = scores[p.First] - scores[p.Second]
		} else {
			c.targets[i] = float64(p.Label+1) / 2
		}
	}
	return c
}

func (c *comparisons) loss(utility []float64) float64 {
	var sum float64
	for i, e := range c.edges {
		d := utility[e.first] - utility[e.second]
		if c.squared {
			miss := d - c.targets[i]
			sum += e.weight * miss * miss / 2
		} else {
			sum += e.weight * logisticLoss(d, c.targets[i])
		}
	}
	return sum
}

func logisticLoss(difference, target float64) float64 {
	return math.Log(1+math.Exp(-math.Abs(difference))) + max(difference, 0) - target*difference
}

// expansion is the second-order Taylor expansion of a loss in the items' utilities.
type expansion struct {
	gradient []float64
	hessian  graph
}

// expand fills x, whose memory it uses again.
func (c *comparisons) expand(utility []float64, x *expansion) {
	const negligible = 1e-7
	x.gradient = append(x.gradient[:0], make([]float64, len(utility))...)
	x.hessian = slices.Grow(x.hessian[:0], len(c.edges))
	for i, e := range c.edges {
		predicted := utility[e.first] - utility[e.second]
		curvature := 1.0
		if !c.squared {
			predicted = 1 / (1 + math.Exp(-predicted))
			curvature = predicted * (1 - predicted)
		}
		miss := predicted - c.targets[i]
		x.gradient[e.first] += e.weight * miss
		x.gradient[e.second] -= e.weight * miss
		if curvature > negligible || math.Abs(miss) > negligible {
			e.weight *= max(curvature, negligible)
			x.hessian = append(x.hessian, e)
		}
	}
}

// dispersion is what a useless term gains on average, in twice the loss. It is
// measured by item, so it holds whether the noise lies in the items or the pairs.
func (x *expansion) dispersion() float64 {
	var sum float64
	for _, g := range x.gradient {
		sum += g * g
	}
	if sum == 0 {
		return 0
	}
	return sum / (2 * x.hessian.totalWeight())
}
