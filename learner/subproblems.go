package learner

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/space"
)

// A long search for rules pauses now and then for easier problems that give it a
// hypothesis or a bound. The first pause comes after this much work, and tests lower it.
var firstPause int64 = 10_000_000

// pauseGrowth is how much later each pause is than the last. A subproblem starts
// anew at each, so the work that it repeats stays a small share.
const pauseGrowth = 4

// subproblems are the easier problems of one run.
type subproblems struct {
	*ruleLearner
	strategy RuleStrategy
	run      *Run

	preferences preferenceProblems
	simple      *subproblem
	simpleRules []int
}

// subproblem is a search on a run of its own, which keeps its best hypothesis and its bound.
type subproblem struct {
	run    *Run
	search searchFunc
}

// searchWithHelp is search with pauses for the subproblems.
func (l *ruleLearner) searchWithHelp(ctx context.Context, strategy RuleStrategy, run *Run) error {
	s := &subproblems{ruleLearner: l, strategy: strategy, run: run}
	var mu sync.Mutex
	var spent int64
	var failure error
	pause := firstPause
	run.onSpend = func(work int64) bool {
		mu.Lock()
		defer mu.Unlock()
		spent += work
		if spent >= pause && failure == nil {
			pause = pauseGrowth * spent
			failure = s.takeTurns(ctx, spent)
		}
		return failure == nil && !run.Closed()
	}
	err := l.search(ctx, strategy, run)
	if failure != nil {
		return failure
	}
	return err
}

func (s *subproblems) takeTurns(ctx context.Context, spent int64) error {
	if len(s.weaks.Candidates) > 0 && len(s.task.Orderings) > 0 {
		// A search for weak constraints alone is by far the better at its job.
		if err := s.learnPreferencesApart(ctx, pauseGrowth*spent); err != nil {
			return err
		}
	}
	if spent < pauseGrowth*pauseGrowth*firstPause {
		return nil
	}
	return s.learnSimpleRules(ctx, spent)
}

// newSubproblem returns one whose hypotheses go to found, if that is not nil.
func (s *subproblems) newSubproblem(search searchFunc, found func(Hypothesis, int64)) *subproblem {
	run := newRun(Options{Threads: s.run.Threads, Seed: s.run.Seed})
	run.onChange = func(best Hypothesis, score, _ int64) {
		if best != nil && found != nil {
			found(best, score)
		}
	}
	return &subproblem{run, search}
}

// advance gives a subproblem some work, in which only scores below limit matter.
func (s *subproblems) advance(ctx context.Context, sub *subproblem, work, limit int64) error {
	sub.run.lowerTarget(limit)
	if sub.run.Closed() || s.run.Closed() {
		return nil
	}
	work = min(work, s.run.WorkLeft())
	sub.run.workLeft.Store(work)
	err := sub.search(ctx, sub.run)
	s.run.workLeft.Add(sub.run.WorkLeft() - work)
	if errors.Is(err, ErrOutOfWork) {
		return nil
	}
	return err
}

// learnSimpleRules searches the constraints, the rules with at most one body literal,
// and those of the best hypothesis. A space of choices can have very many short rules
// that almost work, and then the full search is long in reaching any that do.
func (s *subproblems) learnSimpleRules(ctx context.Context, work int64) error {
	p := s.problem.Load()
	best, found := (&RuleRun{s.run}).Best()
	if found && !slices.ContainsFunc(p.Rules, func(r space.Rule) bool { return r.Rule.Choice != nil }) {
		return nil
	}
	var kept []int
	for i := range p.Rules {
		r := &p.Rules[i].Rule
		if len(r.Body) <= 1 || len(r.HeadElements()) == 0 || slices.Contains(best.Rules, i) {
			kept = append(kept, i)
		}
	}
	if 2*len(kept) > len(p.Rules) {
		return nil
	}
	if s.simple == nil || !slices.Equal(kept, s.simpleRules) {
		s.simpleRules = kept
		s.simple = s.newSubproblem(s.ruleSearch(withRulesAt(p, kept)), func(h Hypothesis, score int64) {
			s.run.Offer(renumbered(h, kept), score)
		})
	}
	return s.advance(ctx, s.simple, work, s.run.Target())
}

func (s *subproblems) ruleSearch(p *rules.Problem) searchFunc {
	return func(ctx context.Context, run *Run) error { return s.strategy.SearchRules(ctx, p, &RuleRun{run}) }
}
