package strategytest

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner"
)

// ruleTask is a task that learns rules.
type ruleTask struct {
	learner.Task
	vocabulary
	seed uint64
	work int64 // the budget of the run that is cut short

	solution *solution // once it is known
}

type solution struct {
	scorer *ruleScorer
	least  int64
	size   int // the number of rules and weak constraints in a best hypothesis
}

// candidates is a hypothesis space, written out.
type candidates struct {
	rules []syntax.RuleCandidate
	weaks []syntax.Candidate
}

func (t *ruleTask) String() string {
	return fmt.Sprintf("%% flags: --seed=%d %s\n%s", t.seed, strings.Join(t.Flags(), " "), t.Task.Task.String())
}

func (t *ruleTask) candidates(ctx context.Context) (all candidates, _ error) {
	generator, err := t.RuleSpace(ctx)
	if err != nil {
		return all, err
	}
	rules, err := generator.UpTo(ctx, math.MaxInt)
	if err != nil {
		return all, err
	}
	for _, r := range rules {
		all.rules = append(all.rules, syntax.RuleCandidate(r))
	}
	weaks, err := t.Space(ctx)
	if err != nil {
		return all, err
	}
	all.weaks = slices.Collect(weaks.Rules())
	return all, nil
}

func (t *ruleTask) searchAmong(all candidates) error {
	limit, isLimited := t.ScoreLimit()
	if !isLimited {
		limit = infinite
	}
	s := newRuleScorer(t)
	least, size, err := s.optimum(s.options(all), limit)
	if err == nil {
		t.solution = &solution{s, least, size}
	}
	return err
}

func (t *ruleTask) solve(ctx context.Context) (solvedTask, error) {
	if t.solution == nil {
		all, err := t.candidates(ctx)
		if err != nil {
			return solvedTask{}, err
		}
		if err := t.searchAmong(all); err != nil {
			return solvedTask{}, err
		}
	}
	parsed, err := learner.Parse("task.las", t.String())
	if err != nil {
		return solvedTask{}, err
	}
	return solvedTask{
		search:  learning(parsed),
		scoreOf: func(result *learner.Result) (int64, error) { return t.solution.scorer.scoreOf(ctx, result) },
		least:   t.solution.least,
		opts:    learner.Options{Threads: 1, Seed: t.seed},
		work:    t.work,
	}, parsed.SetFlags(t.Flags()...)
}

func learning(task *learner.Task) search {
	return func(ctx context.Context, opts learner.Options) (*learner.Result, error) {
		return learner.Learn(ctx, task, opts)
	}
}

// scoreOf scores the printed theory of a result.
func (s *ruleScorer) scoreOf(ctx context.Context, result *learner.Result) (int64, error) {
	theory, err := syntax.ParseProgram(ctx, "the theory", strings.Join(result.Rules, "\n"))
	if err != nil {
		return 0, err
	}
	options := []*option{s.rules(theory, int(result.Length))}
	for _, w := range theory.Weaks {
		options = append(options, s.weak(w, 0))
	}
	for _, o := range options {
		if !s.fits(o) {
			return infinite, nil
		}
		s.put(o)
		defer s.take(o)
	}
	return s.scoreUpTo(infinite), nil
}

func (t *ruleTask) clone() *ruleTask {
	c := *t
	c.solution = nil
	c.Examples = slices.Clone(t.Examples)
	return &c
}

func (t *ruleTask) simplifications() iter.Seq[testTask] {
	var edits []func(*ruleTask)
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Ordering { return &t.Orderings })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Example { return &t.Examples })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.RuleCandidate { return &t.RuleCandidates })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Candidate { return &t.Candidates })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Mode { return &t.Modes })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Mode { return &t.HeadModes })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Mode { return &t.ChoiceModes })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Mode { return &t.BodyModes })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Mode { return &t.ConditionModes })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Rule { return &t.Background.Rules })
	edits = removals(edits, t, func(t *ruleTask) *[]syntax.Weak { return &t.Background.Weaks })
	for i := range t.Examples {
		edits = removals(edits, t, func(t *ruleTask) *[]syntax.Rule { return &t.Examples[i].Context.Rules })
		edits = removals(edits, t, func(t *ruleTask) *[]*syntax.Term { return &t.Examples[i].Context.Facts })
		edits = removals(edits, t, func(t *ruleTask) *[]syntax.Term { return &t.Examples[i].Inclusions })
		edits = removals(edits, t, func(t *ruleTask) *[]syntax.Term { return &t.Examples[i].Exclusions })
	}
	return func(yield func(testTask) bool) {
		for _, edit := range edits {
			smaller := t.clone()
			edit(smaller)
			if smaller.LearnsRules() && smaller.hasOrderedExamples() && !yield(smaller) {
				return
			}
		}
	}
}

// hasOrderedExamples reports whether every example that an ordering names is there.
func (t *ruleTask) hasOrderedExamples() bool {
	has := func(id string) bool {
		return slices.ContainsFunc(t.Examples, func(e syntax.Example) bool { return e.ID == id })
	}
	return !slices.ContainsFunc(t.Orderings, func(o syntax.Ordering) bool { return !has(o.First) || !has(o.Second) })
}
