package table

import (
	"cmp"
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
		passes, _ := features.Costs(rule.Rule{Conditions: r.Conditions, Weight: 1}, items.Len())
		ranking.remainders[i] = make([]float64, items.Len())
		for item, x := range merged[r.Times] {
			if passes[item] == 1 && !math.IsNaN(x) {
				exact := float64(r.Weight) * amount(r, x) * f.Factor() / float64(r.Denominator())
				ranking.remainders[i][item] = exact - float64(ranking.ruleCosts[i][item])
			}
		}
	}
}

// mergedNumbers returns the numbers behind a feature, with a note, if two different ones have one integer.
func mergedNumbers(ranking *Ranking, items *Items, f *encoding.Feature) []float64 {
	column, _ := items.findColumn(f.Name)
	numbers, _ := items.columns[column].numbers(items) // binding has read them already
	numbers, _ = typicalNumbers(f.Encoding, items, numbers)
	if !slices.ContainsFunc(numbers, func(x float64) bool { return math.Abs(f.Number(f.Integer(x))-x) > 0 }) {
		return nil
	}
	first := map[int32]float64{}
	for item, x := range numbers {
		if other, seen := first[f.Values[item]]; seen && math.Abs(other-x) > 0 {
			ranking.Notes = append(ranking.Notes, fmt.Sprintf(
				"%s and %s in column %q are one number to the theory; where costs tie, such numbers keep their order",
				f.Format(other), f.Format(x), f.Name))
			return numbers
		}
		first[f.Values[item]] = x
	}
	return nil
}

// amount is what the rule's weight multiplies, in the user's units.
func amount(r rule.Rule, x float64) float64 {
	if r.From != nil {
		x = max(x, *r.From)
	}
	if r.To != nil {
		x = min(x, *r.To)
	}
	return x - *cmp.Or(r.From, r.To, new(0.0))
}
