package strategytest

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loas/loas/learner"
)

// stub is a strategy made of functions.
type stub struct {
	accepts func(*learner.Problem) error
	search  searchFunc
}

type searchFunc = func(context.Context, *learner.Problem, *learner.Run) error

func (stub) Name() string { return "stub" }

func (s stub) Accepts(p *learner.Problem) error {
	if s.accepts == nil {
		return nil
	}
	return s.accepts(p)
}

func (s stub) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	return s.search(ctx, p, run)
}

func spaceOf(p *learner.Problem) (space []learner.Rule) {
	for level := range p.Levels {
		for c := range p.Candidates {
			if p.Candidates[c].Allows(level) {
				space = append(space, learner.Rule{Candidate: c, Level: level})
			}
		}
	}
	return space
}

// enumerate offers every hypothesis within space, and calls finished unless it
// is stopped first.
func enumerate(
	ctx context.Context, p *learner.Problem, run *learner.Run, space []learner.Rule, finished func(),
) (err error) {
	checker := p.NewChecker()
	var extend func(h learner.Hypothesis, rest []learner.Rule) bool
	extend = func(h learner.Hypothesis, rest []learner.Rule) bool {
		if p.Length(h) >= run.Target() {
			return true
		}
		var score int64
		score, err = checker.Score(ctx, h)
		if err != nil || ctx.Err() != nil || !run.Spend(100) {
			return false
		}
		run.Offer(h, score)
		for i, r := range rest {
			free := p.MultiWC || len(h) == 0 || h[len(h)-1].Level != r.Level
			if free && !extend(append(h, r), rest[i+1:]) {
				return false
			}
		}
		return true
	}
	if extend(nil, space) {
		finished()
	}
	return err
}

func exact(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	return enumerate(ctx, p, run, spaceOf(p), run.Exhausted)
}

func neverProves(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	return enumerate(ctx, p, run, spaceOf(p), func() {})
}

func forgetsFreeRules(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	space := slices.DeleteFunc(spaceOf(p), func(r learner.Rule) bool { return p.Candidates[r.Candidate].Length == 0 })
	return enumerate(ctx, p, run, space, run.Exhausted)
}

func TestARightStrategyPasses(t *testing.T) { Check(t, stub{search: exact}, Config{}) }

func TestAnHonestHeuristicPasses(t *testing.T) {
	Check(t, stub{search: neverProves}, Config{Heuristic: true, Tasks: 100})
}

func TestWrongStrategiesFail(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for _, c := range []struct {
		name, fault string
		strategy    stub
		heuristic   bool
		patience    time.Duration // if set, the fault shows only on large tasks
	}{
		{name: "misses free rules", fault: "but the optimum is", strategy: stub{search: forgetsFreeRules}},
		{name: "proves nothing", fault: "must prove the optimum", strategy: stub{search: neverProves}},
		{name: "declines all", fault: "declined every task", strategy: stub{
			accepts: func(*learner.Problem) error { return errors.New("no") },
		}},
		{name: "claims a proof when stopped", fault: "but the optimum is", strategy: stub{
			search: func(ctx context.Context, p *learner.Problem, run *learner.Run) error {
				defer run.Exhausted()
				return exact(ctx, p, run)
			}}},
		{name: "guesses a bound", fault: "lower bound", heuristic: true, strategy: stub{
			search: func(_ context.Context, _ *learner.Problem, run *learner.Run) error {
				run.Prove(min(run.Target()-1, 3))
				return nil
			}}},
		{name: "understates a score", fault: "claimed score", heuristic: true, strategy: stub{
			search: func(_ context.Context, _ *learner.Problem, run *learner.Run) error {
				run.Offer(nil, max(run.Target()-1, 0))
				return nil
			}}},
		{name: "depends on threads", fault: "does not repeat", strategy: stub{
			search: func(ctx context.Context, p *learner.Problem, run *learner.Run) error {
				space := spaceOf(p)
				if run.Threads > 1 {
					slices.Reverse(space)
				}
				return enumerate(ctx, p, run, space, run.Exhausted)
			}}},
		{name: "depends on threads when large", fault: "does not repeat on a large task",
			heuristic: true, patience: time.Minute, strategy: stub{
				search: func(ctx context.Context, p *learner.Problem, run *learner.Run) error {
					if run.Threads == 1 || p.Examples < 100 {
						return nil
					}
					for _, r := range spaceOf(p)[:10] {
						if err := enumerate(ctx, p, run, []learner.Rule{r}, func() {}); err != nil {
							return err
						}
					}
					return nil
				}}},
		{name: "panics", fault: "index out of range", strategy: stub{
			search: func(ctx context.Context, p *learner.Problem, run *learner.Run) error {
				_ = p.Candidates[0]
				return exact(ctx, p, run)
			}}},
		{name: "ignores its context", fault: "did not return", patience: 50 * time.Millisecond, strategy: stub{
			search: func(ctx context.Context, p *learner.Problem, run *learner.Run) error {
				if len(p.Orderings) > 1000 {
					<-release
				}
				return exact(context.WithoutCancel(ctx), p, run)
			}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			config := Config{Heuristic: c.heuristic}
			if c.patience > 0 {
				config.Tasks, config.Patience = 1, c.patience
			}
			_, err := Verify(t.Context(), c.strategy, config)
			if failure, ok := errors.AsType[*Failure](err); !ok || !strings.Contains(failure.Fault, c.fault) {
				t.Errorf("got %v, want a failure that says %q", err, c.fault)
			}
		})
	}
}

func TestAFailingTaskIsShrunk(t *testing.T) {
	_, err := Verify(t.Context(), stub{search: forgetsFreeRules}, Config{})
	failure, ok := errors.AsType[*Failure](err)
	if !ok {
		t.Fatalf("got %v, want a failure", err)
	}
	orderings := strings.Count(failure.Task, "_ordering(")
	rules := strings.Count(failure.Task, " ~ ")
	if orderings != 1 || rules != 1 || !strings.Contains(failure.Task, "\n0 ~ ") {
		t.Errorf("one ordering and one rule of length 0 show the fault, but the task is:\n%s", failure.Task)
	}
}

// Agreement with exhaustive search would mean little if the tasks were trivial.
func TestRandomTasksAreVaried(t *testing.T) {
	counts := map[string]int{}
	for n := range defaultTasks {
		task := randomTask(0, n)
		s := newScorer(task)
		optimum := s.optimum()
		learns := optimum < s.scoreUpTo(infinite)
		for kind, is := range map[string]bool{
			"unsatisfiable":         optimum == infinite,
			"best left empty":       optimum < infinite && !learns,
			"MultiWC":               learns && task.multiWC,
			"many answer sets":      learns && len(s.models) > len(task.examples),
			"background costs":      learns && len(task.background) > 0,
			"unavoidable penalties": learns && s.unavoidable > 0,
			"several words":         learns && len(task.orderings) > 128,
		} {
			if is {
				counts[kind]++
			}
		}
	}
	t.Log(counts)
	for kind, count := range counts {
		if count < 25 || count > defaultTasks/2 {
			t.Errorf("%d tasks are of the kind %q", count, kind)
		}
	}
	if len(counts) != 7 {
		t.Errorf("a kind of task is missing from %v", counts)
	}
}
