package auto

import (
	"fmt"
	"strings"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/bnb"
	"github.com/loas/loas/learner/strategy/cdilp"
	"github.com/loas/loas/learner/strategy/cuts"
	"github.com/loas/loas/learner/strategy/deepen"
	"github.com/loas/loas/learner/strategy/local"
	"github.com/loas/loas/learner/strategy/maxsat"
	"github.com/loas/loas/learner/strategy/sums"
)

// All returns the built-in strategies, the default one first.
func All() []learner.Strategy {
	return []learner.Strategy{
		Strategy{}, bnb.Strategy{}, local.Strategy{}, cuts.Strategy{}, deepen.Strategy{}, sums.Strategy{},
		maxsat.Strategy{}, maxsat.Strategy{Eager: true}, cdilp.Strategy{},
	}
}

// Names returns the names of All.
func Names() []string {
	var names []string
	for _, s := range All() {
		names = append(names, s.Name())
	}
	return names
}

// ByName returns the built-in strategy with that name.
func ByName(name string) (learner.Strategy, error) {
	for _, s := range All() {
		if s.Name() == name {
			return s, nil
		}
	}
	return nil, fmt.Errorf("unknown strategy %q: choose from %s", name, strings.Join(Names(), ", "))
}
