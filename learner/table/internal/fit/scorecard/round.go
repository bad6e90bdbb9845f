package scorecard

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/internal/preference"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

const (
	// costLimit bounds an item's cost, and leaves new items ten times as much room in clingo's integers.
	costLimit = 2e8
	// usualGap is the root mean square of the gaps in points between compared
	// items, where nothing else sets the size of a point.
	usualGap = 50
	// smoothError is how far rounding may move a term, as a share of the spread of the whole card.
	smoothError = 0.004
	// exactError is the same for a card that has no error of its own.
	exactError = 1e-7
)

// rates returns each term's utility for one unit of its value.
func (c card) rates() []float64 {
	rates := make([]float64, len(c.terms))
	for i, t := range c.terms {
		rates[i] = c.weights[i] / t.span
	}
	return rates
}

// inPoints returns the rules of a card whose weights mean nothing but in proportion.
func (s *search) inPoints(c card) body.Theory {
	return s.rounded(c, s.pointsPerUnit(c), smoothError)
}

func (s *search) pointsPerUnit(c card) float64 {
	return usualGap / math.Sqrt(s.edges.square(c.utility(s.table.Items))/s.edges.totalWeight())
}

// rounded returns the rules of a card with so many points for a unit of utility.
// Each rate keeps the fewest digits that the tolerance allows.
func (s *search) rounded(c card, points, tolerance float64) body.Theory {
	spread := points * math.Sqrt(s.edges.square(c.utility(s.table.Items)))
	rates := c.rates()
	decimals := math.MinInt
	for i, t := range c.terms {
		allowed := tolerance * spread / (t.span * math.Sqrt(s.edges.square(t.values)))
		var places int
		rates[i], places = fewestDigits(points*rates[i], allowed)
		decimals = max(decimals, places)
	}
	return s.theory(c, rates, max(decimals, 0))
}

// fewestDigits rounds x to within allowed, and also returns its decimal places.
func fewestDigits(x, allowed float64) (rounded float64, places int) {
	const mostDigits = 9
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0, 0
	}
	first := -int(math.Floor(math.Log10(math.Abs(x))))
	for places = first; ; places++ {
		rounded = math.Round(x*math.Pow10(places)) / math.Pow10(places)
		if math.Abs(rounded-x) <= allowed || places == first+mostDigits {
			return rounded, places
		}
	}
}

// theory writes rates, in points, as costs with so many decimals, or as many as
// fit. A weight that is then not whole gets a divisor.
func (s *search) theory(c card, rates []float64, decimals int) body.Theory {
	var reach float64
	for i, t := range c.terms {
		reach += math.Abs(rates[i]) * s.table.Reach(t.Term)
	}
	for reach*math.Pow10(decimals) > costLimit {
		decimals--
	}
	found := body.Theory{Decimals: decimals}
	empties := map[int]int{} // by column: the index of its rule
	for _, i := range s.readingOrder(c) {
		t := c.terms[i]
		r := body.Rule{Term: t.Term, Level: 1}
		r.Weight, r.Divisor = fraction(-rates[i]*math.Pow10(decimals), s.table.Reach(t.Term), t.Scaled())
		if t.Tests[0].Op == rule.Empty {
			empties[t.columns[0]] = len(found.Rules)
		}
		found.Rules = append(found.Rules, r)
	}
	// An empty cell has no fact, so its own rule must also give what the median would.
	for _, r := range found.Rules {
		index := r.Columns()[0]
		column := &s.columns[index]
		if column.Categories > 0 || !column.HasEmpty || r.Tests[0].Op == rule.Empty {
			continue
		}
		if _, has := empties[index]; !has {
			empties[index] = len(found.Rules)
			found.Rules = append(found.Rules, body.Rule{Term: emptiness(index), Divisor: 1, Level: 1})
		}
		found.Rules[empties[index]].Weight += r.Weight * r.At(column.median) / r.Divisor
	}
	found.Rules = slices.DeleteFunc(found.Rules, func(r body.Rule) bool { return r.Weight == 0 })
	found.Rules = body.GroupByColumns(found.Rules)
	return found
}

// fraction returns about x, with a numerator whose product with reach is safe.
func fraction(x, reach float64, divisible bool) (numerator, divisor int64) {
	const precision = 1e-6
	most := max(costLimit/reach, 4)
	scale := 1.0
	for divisible && math.Abs(x*scale-math.Round(x*scale)) > precision*math.Abs(x*scale) {
		if math.Abs(x*scale*10) > most || scale >= costLimit {
			// No power of ten will do.
			scale = max(1, math.Floor(min(most/math.Abs(x), costLimit)))
			break
		}
		scale *= 10
	}
	return int64(math.Round(x * scale)), int64(scale)
}

// readingOrder puts the columns that matter most first.
func (s *search) readingOrder(c card) []int {
	order := make([]int, len(c.terms))
	sizes := make([]float64, len(c.terms))
	for i, t := range c.terms {
		order[i] = i
		effect := make([]float64, s.table.Items)
		for j, other := range c.terms {
			if slices.Equal(other.columns, t.columns) {
				floats.AddScaled(effect, c.weights[j], other.values)
			}
		}
		sizes[i] = s.edges.square(effect)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return order
}

// inWholeNumbers looks for small whole weights that fit the pairs as well as the
// real ones. Only such weights give back a rule that somebody wrote, ties and all.
func (s *search) inWholeNumbers(c card) body.Theory {
	const (
		mostMultiples = 24
		// Whole weights must explain this much of the real ones, unless they fit every pair.
		closeness = 0.998
	)
	best := s.inPoints(c)
	if len(c.terms) == 0 {
		return best
	}
	least := s.table.Penalty(best.Rules, s.pairs)
	for tolerance := smoothError / 10; least > 0 && tolerance > exactError; tolerance /= 10 {
		finer := s.rounded(c, s.pointsPerUnit(c), tolerance)
		if s.table.Penalty(finer.Rules, s.pairs) == 0 {
			best = finer
			least = 0
		}
	}
	rates := c.rates()
	unit := math.Abs(slices.MinFunc(rates, func(a, b float64) int { return cmp.Compare(math.Abs(a), math.Abs(b)) }))
	utility := c.utility(s.table.Items)
	image := s.edges.times(utility)
	size := floats.Dot(image, utility)
	whole := s.inCells(c)
	least++ // whole weights win a draw
	for multiple := 1.0; multiple <= mostMultiples && least > 0 && unit > 0; multiple++ {
		for i, rate := range rates {
			whole.weights[i] = math.Round(rate / unit * multiple)
		}
		points := whole.utility(s.table.Items)
		misses := s.misses(points)
		if misses > 0 && floats.Dot(image, points) < closeness*math.Sqrt(size*s.edges.square(points)) {
			continue
		}
		if multiple <= mostMultiples/4 && 4*least < int64(len(s.pairs)) {
			misses = s.polish(whole, points)
		}
		if !clearlyFewer(misses, least) {
			continue
		}
		found := s.theory(c, whole.weights, 0)
		if penalty := s.table.Penalty(found.Rules, s.pairs); clearlyFewer(penalty, least) {
			best = found
			least = penalty
		}
	}
	return best
}

// clearlyFewer allows for the little that one of many tries gains by chance.
func clearlyFewer(misses, than int64) bool { return misses+int64(2*math.Sqrt(float64(misses))) < than }

// inCells returns a card's terms in the whole units of their cells, so that ties are exact. They have no weight yet.
func (s *space) inCells(c card) card {
	whole := card{weights: make([]float64, len(c.terms))}
	for _, t := range c.terms {
		whole.terms = append(whole.terms, &candidate{Term: t.Term, values: s.values(t.Term)})
	}
	return whole
}

// misses sums the penalties of the pairs to which the items' points give another label.
func (s *search) misses(points []float64) int64 {
	var sum int64
	for _, p := range s.pairs {
		if preference.ByScore(points[p.First], points[p.Second]) != p.Label {
			sum += int64(p.Penalty)
		}
	}
	return sum
}

// polish moves whole weights by one while that mends pairs, and returns the misses left. None changes its sign.
func (s *search) polish(whole card, points []float64) int64 {
	least := s.misses(points)
	moved := make([]float64, len(points))
	for i, t := range whole.terms {
		for _, step := range []float64{-1, 1} {
			for least > 0 && whole.weights[i]+step != 0 {
				misses := s.misses(floats.AddScaledTo(moved, points, step, t.values))
				if misses >= least {
					break
				}
				whole.weights[i] += step
				points, moved = moved, points
				least = misses
			}
		}
	}
	return least
}
