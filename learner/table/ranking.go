package table

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
)

// Ranking is the order that a theory puts on the rows of a table of items.
type Ranking struct {
	// Notes say where the items did not quite fit the theory.
	Notes []string

	levels    []int
	costs     body.Costs
	ruleLevel []int     // by rule: its index in levels
	ruleCosts [][]int64 // by rule, then by item
	items     int
	// remainders, by rule and item, are what rounding took from ruleCosts. They are nil unless that matters.
	remainders [][]float64
}

func newRanking(t *Theory, items int, notes []string) *Ranking {
	r := &Ranking{Notes: notes, levels: t.Levels(), items: items}
	r.costs = body.NewCosts(items, len(r.levels))
	for _, rule := range t.Rules {
		r.ruleLevel = append(r.ruleLevel, slices.Index(r.levels, rule.Level))
	}
	return r
}

// Costs returns an item's cost on each of the theory's levels, highest first.
// The caller must not change them.
func (r *Ranking) Costs(item int) []int64 { return r.costs.Of(item) }

// RuleCost returns what one rule gives to one item.
func (r *Ranking) RuleCost(rule, item int) int64 { return r.ruleCosts[rule][item] }

// Compare returns the theory's label for two items.
func (r *Ranking) Compare(first, second int) Label {
	if r.remainders == nil {
		return r.costs.Compare(first, second)
	}
	label, _ := r.decidingLevel(first, second)
	return label
}

func (r *Ranking) decidingLevel(first, second int) (label Label, level int) {
	for level := range r.levels {
		label = Label(cmp.Compare(r.Costs(second)[level], r.Costs(first)[level]))
		if label == Tie {
			var lead float64
			for rule, remainders := range r.remainders {
				if remainders != nil && r.ruleLevel[rule] == level {
					lead += remainders[second] - remainders[first]
				}
			}
			label = LabelOf(lead, 0)
		}
		if label != Tie {
			return label, level
		}
	}
	return Tie, -1
}

// Decide returns the theory's label for two items and the index of the rule
// that decides it, or -1 for a tie. Where several rules share the deciding
// level, that is the one which favours the winner most.
func (r *Ranking) Decide(first, second int) (label Label, rule int) {
	label, level := r.decidingLevel(first, second)
	rule = -1
	var most float64
	for i, costs := range r.ruleCosts {
		margin := float64(costs[second] - costs[first])
		if r.remainders != nil && r.remainders[i] != nil {
			margin += r.remainders[i][second] - r.remainders[i][first]
		}
		margin *= float64(label)
		if r.ruleLevel[i] == level && (rule < 0 || margin > most) {
			rule = i
			most = margin
		}
	}
	return label, rule
}

// Order returns the rows from best to worst. Tied rows stay in their order.
func (r *Ranking) Order() []int {
	order := make([]int, r.items)
	for i := range order {
		order[i] = i
	}
	r.sort(order)
	return order
}

func (r *Ranking) sort(rows []int) {
	slices.SortFunc(rows, func(a, b int) int { return cmp.Or(-int(r.Compare(a, b)), cmp.Compare(a, b)) })
}

// Confusion compares the theory's labels with those of the pairs. Each pair
// counts once, whatever its penalty.
func (r *Ranking) Confusion(pairs []Pair) Confusion {
	var c Confusion
	for _, p := range pairs {
		c.Add(p.Label, r.Compare(p.First, p.Second))
	}
	return c
}

// Uncovered returns the indexes of the pairs to which the theory gives another
// label, and the sum of their penalties.
func (r *Ranking) Uncovered(pairs []Pair) (indexes []int, penalty int64) {
	for i, p := range pairs {
		if r.Compare(p.First, p.Second) != p.Label {
			indexes = append(indexes, i)
			penalty += p.penalty()
		}
	}
	return indexes, penalty
}

// TopOne is the share of chosen items that come first in their set, for pairs
// from Choices. Tied leaders share the credit.
func (r *Ranking) TopOne(choices []Pair) (share float64, chosen int) {
	for _, credit := range body.ChoiceCredits(r.Compare, compact(choices)) {
		share += credit
		chosen++
	}
	return share / float64(max(chosen, 1)), chosen
}
