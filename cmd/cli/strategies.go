package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
)

// strategies are those that --strategy may name, the default one first.
type strategies []learner.Strategy

// withBuiltIn refuses a name that --strategy could not select.
func withBuiltIn(extra []learner.Strategy) (strategies, error) {
	known := strategies(auto.All())
	for _, strategy := range extra {
		if strategy == nil {
			return nil, errors.New("an extra strategy is nil")
		}
		switch name := strategy.Name(); {
		case name == allStrategies || !slices.Equal(splitList(name), []string{name}):
			return nil, fmt.Errorf("a strategy needs a name of one word other than %q, not %q", allStrategies, name)
		case slices.Contains(known.names(), name):
			return nil, fmt.Errorf("two strategies have the name %q", name)
		}
		known = append(known, strategy)
	}
	return known, nil
}

// allStrategies is what compare takes for every one of them.
const allStrategies = "all"

func (s strategies) names() []string {
	var names []string
	for _, strategy := range s {
		names = append(names, strategy.Name())
	}
	return names
}

func (s strategies) String() string { return strings.Join(s.names(), ", ") }

func (s strategies) byName(name string) (learner.Strategy, error) {
	if i := slices.Index(s.names(), name); i >= 0 {
		return s[i], nil
	}
	return nil, fmt.Errorf("unknown strategy %q: choose from %s", name, s)
}

func (s strategies) flag() cli.Flag {
	return &cli.StringFlag{
		Name:  "strategy",
		Value: s[0].Name(),
		Usage: "search with the strategy `NAME`: " + s.String(),
	}
}

// action gives the strategies to an action that needs them.
func (s strategies) action(action func(*cli.Context, strategies) error) cli.ActionFunc {
	return func(c *cli.Context) error { return action(c, s) }
}
