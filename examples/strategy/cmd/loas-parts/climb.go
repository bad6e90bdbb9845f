package main

import (
	"cmp"
	"context"
	"slices"

	"github.com/loas/loas/learner"
)

// climb replaces the rule of one level at a time, for as long as that helps. It proves nothing.
type climb struct{}

func (climb) Name() string { return "climb" }

func (climb) Accepts(*learner.Problem) error { return nil }

func (climb) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	checker := p.NewChecker()
	meter := run.NewMeter(ctx)
	var at learner.Hypothesis
	best, err := checker.Grade(ctx, at)
	for improved := err == nil; improved; {
		improved = false
		for _, h := range neighbours(p, at) {
			meter.Spend(int64(len(p.Orderings)))
			grade, err := checker.Grade(ctx, h)
			if err != nil || meter.Stopped() {
				return cmp.Or(err, meter.Err())
			}
			if grade.Compare(best) < 0 {
				at = h
				best = grade
				improved = true
				run.Offer(h, grade.Score()) // ignored while a hard ordering fails
			}
		}
	}
	return err
}

// neighbours returns h with any one level emptied, or given another rule.
func neighbours(p *learner.Problem, h learner.Hypothesis) (all []learner.Hypothesis) {
	for level := range p.Levels {
		rest := slices.DeleteFunc(slices.Clone(h), func(r learner.Rule) bool { return r.Level == level })
		all = append(all, rest)
		for c, candidate := range p.Candidates {
			if candidate.Allows(level) {
				all = append(all, append(slices.Clip(rest), learner.Rule{Candidate: c, Level: level}))
			}
		}
	}
	return all
}
