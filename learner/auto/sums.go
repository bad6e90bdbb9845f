package auto

import (
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/local"
	"github.com/loas/loas/learner/strategy/maxsat"
	"github.com/loas/loas/learner/strategy/sums"
)

// sumsPortfolio returns the searches for several rules on a level. If few rules touch each ordering,
// maxsat has short clauses to learn from, while sums tries each way to spread the rules over the levels.
func sumsPortfolio(p *learner.Problem) []member {
	if len(p.Levels) > 1 && sparse(p) {
		return []member{
			{strategy: sums.Strategy{}, share: 1},
			{strategy: maxsat.Strategy{Sliced: true}, share: 2, firstRound: 1},
		}
	}
	return []member{
		{strategy: sums.Strategy{}, share: 4},
		{strategy: local.Strategy{}, share: 1, firstRound: 2},
	}
}

// sparse reports whether few candidates, on average, tell the examples of an ordering apart.
func sparse(p *learner.Problem) bool {
	const few = 12
	left := few * len(p.Orderings)
	for _, c := range p.Candidates {
		for i := range p.Orderings {
			if o := &p.Orderings[i]; c.Costs[o.First] != c.Costs[o.Second] {
				left--
			}
		}
		if left < 0 {
			return false
		}
	}
	return true
}
