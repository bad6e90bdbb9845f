package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/rule"
)

// mostCost keeps a cost exact in a float, and the sum of very many within 64 bits.
const mostCost = 1e15

// outgrowsClingo reports whether the theory ranks items that are too large for
// clingo's integers. A fitted scale has only so much room for what it has not seen.
func (t *Theory) outgrowsClingo() bool { return t.version > 1 && t.background == nil }

// ruleCosts returns what a rule gives to each item, and the first item for
// which clingo could not work that out, or -1.
func (t *Theory) ruleCosts(index int, items *Items, features encoding.Features) (_ []int64, outlier int, _ error) {
	r := t.Rules[index]
	costs, outlier := features.Costs(r, items.Len())
	if outlier >= 0 && !t.outgrowsClingo() {
		return nil, 0, fmt.Errorf("rule %d gives %q a cost beyond clingo's 32-bit integers", index+1, items.ID(outlier))
	}
	if r.Times != "" && t.outgrowsClingo() {
		costCappedNumbers(costs, r, items, features)
	}
	if item := slices.IndexFunc(costs, func(cost int64) bool { return max(cost, -cost) > mostCost }); item >= 0 {
		return nil, 0, fmt.Errorf("rule %d gives %q a cost beyond %g", index+1, items.ID(item), mostCost)
	}
	return costs, outlier, nil
}

// costCappedNumbers mends the costs of the items whose numbers the encoding had to cap.
func costCappedNumbers(costs []int64, r rule.Rule, items *Items, features encoding.Features) {
	f := &features[features.Index(r.Times)]
	if !slices.ContainsFunc(f.Values, encoding.IsCapped) {
		return
	}
	exact := exactCosts(r, features, numbersBehind(items, f))
	for item, v := range f.Values {
		if encoding.IsCapped(v) {
			costs[item] = int64(math.Round(min(max(exact[item], -2*mostCost), 2*mostCost)))
		}
	}
}

func outlierNote(id string) string {
	return fmt.Sprintf("%q is too far out for clingo's 32-bit integers, so only loas can rank it by this theory", id)
}
