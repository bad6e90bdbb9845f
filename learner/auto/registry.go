package auto

import (
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/bnb"
	"github.com/loas/loas/learner/strategy/cdilp"
	"github.com/loas/loas/learner/strategy/cuts"
	"github.com/loas/loas/learner/strategy/deepen"
	"github.com/loas/loas/learner/strategy/local"
	"github.com/loas/loas/learner/strategy/maxsat"
	"github.com/loas/loas/learner/strategy/refine"
	"github.com/loas/loas/learner/strategy/sums"
)

// All returns the built-in strategies, the default one first.
func All() []learner.Strategy {
	return []learner.Strategy{
		Strategy{}, bnb.Strategy{}, local.Strategy{}, cuts.Strategy{}, deepen.Strategy{}, sums.Strategy{},
		maxsat.Strategy{}, maxsat.Strategy{Eager: true}, cdilp.Strategy{}, refine.Strategy{},
	}
}
