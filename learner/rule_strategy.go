package learner

import (
	"context"
	"errors"

	"github.com/loas/loas/learner/rules"
)

// RuleStrategy is a Strategy that also takes tasks which learn rules, choices or hard constraints.
type RuleStrategy interface {
	Strategy

	// SearchRules is Search for such a task. Learn may call it several times, first
	// with only the shorter rules, since a space can be too large to list for nothing.
	SearchRules(ctx context.Context, p *rules.Problem, run *RuleRun) error
}

func forRules(s Strategy) (RuleStrategy, error) {
	strategy, ok := s.(RuleStrategy)
	if !ok {
		return nil, declined(s, errors.New("it learns only weak constraints"))
	}
	return strategy, nil
}

// RulesOnly is embedded in a RuleStrategy that leaves weak constraints alone to other strategies.
type RulesOnly struct{}

var errOnlyWeaks = errors.New("it needs a task that learns rules")

// Accepts declines every problem.
func (RulesOnly) Accepts(*Problem) error { return errOnlyWeaks }

// Search fails.
func (RulesOnly) Search(context.Context, *Problem, *Run) error { return errOnlyWeaks }

// RuleRun is a Run whose hypotheses are those of a rules.Problem.
type RuleRun struct{ *Run }

// Offer is that of a Run.
func (r *RuleRun) Offer(h rules.Hypothesis, score int64) (kept bool) {
	return r.Run.Offer(packed(h), score)
}

// Best is that of a Run.
func (r *RuleRun) Best() (h rules.Hypothesis, found bool) {
	best, found := r.Run.Best()
	return unpacked(best), found
}

// noLevel marks the rules of a packed hypothesis that are no weak constraints.
const noLevel = -1

// packed returns h in the form that a Run keeps.
func packed(h rules.Hypothesis) Hypothesis {
	var all Hypothesis
	for _, r := range h.Rules {
		all = append(all, Rule{Candidate: r, Level: noLevel})
	}
	for _, w := range h.Weaks {
		all = append(all, Rule(w))
	}
	return all
}

func unpacked(all Hypothesis) rules.Hypothesis {
	var h rules.Hypothesis
	for _, r := range all {
		if r.Level == noLevel {
			h.Rules = append(h.Rules, r.Candidate)
		} else {
			h.Weaks = append(h.Weaks, rules.Weak(r))
		}
	}
	return h
}
