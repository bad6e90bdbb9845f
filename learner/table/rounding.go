package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/rule"
)

// keepOrder lets a ranking tell apart the different numbers of new items that
// the theory's scale gives one integer. It only ever breaks a tie in the costs.
func (t *Theory) keepOrder(ranking *Ranking, items *Items, features encoding.Features) {
	merged := map[string][]float64{} // by column: its numbers, if rounding merges any
	for i, r := range t.Rules {
		if r.Times == "" {
			continue
		}
		f := &features[features.Index(r.Times)]
		if _, seen := merged[r.Times]; !seen {
			merged[r.Times] = mergedNumbers(ranking, items, f)
		}
		if merged[r.Times] == nil {
			continue
		}
		if ranking.remainders == nil {
			ranking.remainders = make([][]float64, len(t.Rules))
		}
		ranking.remainders[i] = exactCosts(r, features, merged[r.Times])
		for item, cost := range ranking.ruleCosts[i] {
			ranking.remainders[i][item] -= float64(cost)
		}
	}
}

// exactCosts returns what a rule would give to each item if its column's numbers were not made integers.
func exactCosts(r rule.Rule, features encoding.Features, numbers []float64) []float64 {
	passes, _ := features.Costs(rule.Rule{Conditions: r.Conditions, Weight: 1}, len(numbers))
	factor := features[features.Index(r.Times)].Factor()
	costs := make([]float64, len(numbers))
	for item, x := range numbers {
		if passes[item] == 1 && !math.IsNaN(x) {
			costs[item] = float64(r.Weight) * encoding.Amount(r, x) * factor / float64(r.Denominator())
		}
	}
	return costs
}

func numbersBehind(items *Items, f *encoding.Feature) []float64 {
	column, _ := items.findColumn(f.Name)
	numbers, _ := items.columns[column].numbers(items) // binding has read them already
	numbers, _ = typicalNumbers(f.Encoding, items, numbers)
	return numbers
}

// mergedNumbers returns the numbers behind a feature, with a note, if two different ones have one integer.
func mergedNumbers(ranking *Ranking, items *Items, f *encoding.Feature) []float64 {
	numbers := numbersBehind(items, f)
	if !slices.ContainsFunc(numbers, func(x float64) bool { return math.Abs(f.Number(f.Integer(x))-x) > 0 }) {
		return nil
	}
	first := map[int32]float64{}
	for item, x := range numbers {
		other, seen := first[f.Values[item]]
		if seen && math.Abs(other-x) > 0 && !encoding.IsCapped(f.Values[item]) {
			ranking.Notes = append(ranking.Notes, fmt.Sprintf(
				"%s and %s in column %q are one number to the theory; where costs tie, such numbers keep their order",
				f.Format(other), f.Format(x), f.Name))
			return numbers
		}
		first[f.Values[item]] = x
	}
	return nil
}
