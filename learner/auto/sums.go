package auto

import (
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/local"
	"github.com/loas/loas/learner/strategy/sums"
)

// sumsPortfolio returns the searches for several rules on a level. If few rules touch each ordering,
// either exact search may be a hundred times quicker than the other, and their bounds soon show which.
func sumsPortfolio(p *learner.Problem) []member {
	if (sums.Clauses{}).Suits(p) {
		return []member{
			{strategy: sums.Strategy{}, share: 2, rival: true},
			{strategy: sums.Clauses{}, share: 2, firstRound: 1, rival: true},
			// The annealing within sums slows with it, when that falls behind.
			{strategy: sums.Annealing{}, share: 1, firstRound: 8, heuristic: true},
		}
	}
	return []member{
		{strategy: sums.Strategy{}, share: 4},
		{strategy: local.Strategy{}, share: 1, firstRound: 2},
	}
}
