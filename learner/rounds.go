package learner

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/loas/loas/learner/rules"
)

// A space is first searched without its longer rules once its size is fewRules, and again
// each time that it has grown by the factor. Tests lower it.
var fewRules = 200

const (
	ruleGrowth = 3

	// dependentSize is what a rule that needs another adds to the size of a space. It is ground
	// on all that any candidate could derive, and not on facts, which is mostly far more.
	dependentSize = 50

	// roundWork limits a round, so that a space which is too large is still refused soon.
	roundWork = 1_000_000_000

	// workPerRule limits one that only looks for some theory.
	workPerRule = 20_000
)

// round is the part of a space that a hypothesis of some score can use.
type round struct {
	listed *rules.Problem
	kept   []int // places in its rules
	size   int
	next   int64 // the least score that needs another rule, or Infinite
}

// search runs the strategy on ever more rules, until no other can be in a better hypothesis.
func (l *ruleLearner) search(ctx context.Context, strategy RuleStrategy, run *Run) error {
	tried := fewRules / ruleGrowth
	for score := int64(0); !run.Closed(); {
		r, err := l.roundFor(ctx, score)
		if err != nil {
			return err
		}
		if r.next >= run.Target() {
			return r.search(ctx, strategy, run, run.Target(), math.MaxInt64)
		}
		if r.size >= ruleGrowth*tried {
			tried = r.size
			if err := r.try(ctx, strategy, run); err != nil {
				return err
			}
		}
		score = r.next
	}
	return nil
}

func (l *ruleLearner) roundFor(ctx context.Context, score int64) (*round, error) {
	p, err := l.upTo(ctx, int(min(score, math.MaxInt32)))
	if err != nil {
		return nil, err
	}
	r := &round{listed: p, next: Infinite}
	if longer, isLeft := l.rules.NextLength(); isLeft {
		r.next = int64(longer)
	}
	if all := l.problem.Load().Rules; len(all) > len(p.Rules) { // a subproblem has listed further
		r.next = int64(all[len(p.Rules)].Length)
	}
	for i, needed := range p.LengthsNeeded(r.next) {
		least := int64(p.Rules[i].Length) + needed
		if least > score {
			r.next = min(r.next, least)
			continue
		}
		r.kept = append(r.kept, i)
		r.size++
		if needed > 0 {
			r.size += dependentSize
		}
	}
	return r, nil
}

// try looks for a hypothesis so good that no other rule could be part of a better one. In a large
// noisy task it takes a worse one too, so that a run which is stopped among the long rules has one to show.
func (r *round) try(ctx context.Context, strategy RuleStrategy, run *Run) error {
	requirements := r.listed.Requirements
	isNoisy := slices.ContainsFunc(requirements, func(r rules.Requirement) bool { return !r.Hard() })
	limit := r.next + 1
	work := int64(roundWork)
	if isNoisy && len(r.kept) >= 4*fewRules {
		limit = Infinite
		work = min(work, workPerRule*int64(len(r.kept)+len(requirements)))
	}
	err := r.search(ctx, strategy, run, limit, work)
	if errors.Is(err, ErrOutOfWork) && run.WorkLeft() > 0 {
		return nil
	}
	return err
}

// search looks for a score below limit, and passes on to run what holds for the whole space.
func (r *round) search(ctx context.Context, strategy RuleStrategy, run *Run, limit, work int64) error {
	var part *Run
	part = run.Fork(func(work int64) bool {
		goOn := run.Spend(work)
		part.lowerTarget(run.Target()) // a subproblem may just have improved it
		return goOn
	})
	part.Threads = run.Threads
	part.best = nil // its rules have other numbers here
	part.lowerTarget(limit)
	part.workLeft.Store(min(run.WorkLeft(), work))
	part.onChange = func(best Hypothesis, score, bound int64) {
		if best != nil {
			run.Offer(renumbered(best, r.kept), score)
		}
		run.Prove(min(bound, r.next))
	}
	err := strategy.SearchRules(ctx, withRulesAt(r.listed, r.kept), &RuleRun{part})
	if part.credited != "" {
		run.credited = part.credited
	}
	return err
}

// withRulesAt returns p with only the rules at some places, which are ascending.
func withRulesAt(p *rules.Problem, places []int) *rules.Problem {
	if len(places) == len(p.Rules) {
		return p
	}
	return p.WithSpace(rules.Space{Rules: pick(p.Rules, places), Weaks: p.Weaks, MultiWC: p.MultiWC})
}

// renumbered turns a packed hypothesis of withRulesAt into one of the whole problem. A rule
// that is out of range stays so, for the audit to refuse.
func renumbered(h Hypothesis, places []int) Hypothesis {
	h = slices.Clone(h)
	for i, r := range h {
		switch {
		case r.Level != noLevel:
		case r.Candidate >= 0 && r.Candidate < len(places):
			h[i].Candidate = places[r.Candidate]
		default:
			h[i].Candidate = -1
		}
	}
	return h
}
