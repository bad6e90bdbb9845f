// Package strategytest checks and benchmarks a [learner.Strategy].
//
// [Check] runs it on seeded random tasks and holds every claim that it makes
// against an exhaustive search, which shares no code with the learner.
// [CheckRules] does so for a [learner.RuleStrategy].
package strategytest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/loas/loas/learner"
)

// Config adjusts a check. The zero value suits an exact strategy.
type Config struct {
	// Heuristic excuses the strategy from finding and proving the optimum.
	// What it does claim must still be true. It runs under a work budget.
	Heuristic bool

	Tasks int    // how many random tasks; 0 means 2,000
	Seed  uint64 // another seed gives other tasks

	// Patience is how long a cancelled search may take to return. The default
	// of five seconds allows for a busy machine; aim at a tenth of that.
	Patience time.Duration
}

const (
	defaultTasks    = 2000
	defaultPatience = 5 * time.Second

	// heuristicWork is ample for tasks that exhaustive search ends at once.
	heuristicWork     = 200_000
	heuristicRuleWork = 20_000_000

	// searchLimit tells a search that hangs from one that is only slow.
	searchLimit = time.Minute
)

// Tally counts the tasks of a check that passed.
type Tally struct {
	Accepted, Declined int
	Solved             int // accepted tasks on which it reached the optimum, proven or not
}

// Failure is a fault in a strategy.
type Failure struct {
	Fault string
	Task  string // a task that shows it, as a .las file; empty if there is none
}

func (f *Failure) Error() string { return f.Fault + "\n\n" + f.Task }

// Check fails the test if [Verify] finds a fault.
func Check(t testing.TB, s learner.Strategy, config Config) {
	t.Helper()
	tally, err := Verify(t.Context(), s, config)
	report(t, s, tally, err)
}

// CheckRules fails the test if [VerifyRules] finds a fault. Under -short it draws a tenth of the tasks.
func CheckRules(t testing.TB, s learner.RuleStrategy, config Config) {
	t.Helper()
	if testing.Short() {
		config.Tasks = max(cmp.Or(config.Tasks, defaultTasks)/10, 1)
	}
	tally, err := VerifyRules(t.Context(), s, config)
	report(t, s, tally, err)
}

func report(t testing.TB, s learner.Strategy, tally Tally, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("strategy %s: %v", s.Name(), err)
	}
	t.Logf("strategy %s reached the optimum on %d of %d tasks, and declined %d more",
		s.Name(), tally.Solved, tally.Accepted, tally.Declined)
}

// Verify returns a [*Failure] unless the strategy takes some of the random
// tasks and, on all that it takes:
//
//   - finds and proves the optimum, or that there is none, if it is exact;
//   - claims no false status, score or bound, be it at the end, in a progress
//     report, under a work budget or when cancelled;
//   - gives the same theory on every run and at any thread count;
//   - returns soon after its context ends.
func Verify(ctx context.Context, s learner.Strategy, config Config) (Tally, error) {
	a := newAuditor(s, config, heuristicWork)
	tally, err := a.auditAll(ctx, func(n int) (testTask, string, error) {
		t := randomTask(config.Seed, n)
		return t, either(t.asText, "text", "Go values"), nil
	})
	if err != nil {
		return tally, err
	}
	if err := a.auditCancellation(ctx); err != nil {
		return tally, err
	}
	return tally, cmp.Or(a.auditThreads(ctx, false), a.auditThreads(ctx, true))
}

// VerifyRules is [Verify] on tasks that learn rules, many of them with weak constraints too. They have
// explicit or generated candidates of every kind, recursion, invented predicates, and noise.
func VerifyRules(ctx context.Context, s learner.RuleStrategy, config Config) (Tally, error) {
	a := newAuditor(s, config, heuristicRuleWork)
	tally, err := a.auditAll(ctx, func(n int) (testTask, string, error) {
		t, err := randomRuleTask(ctx, config.Seed, n)
		return t, "text", err
	})
	if err != nil {
		return tally, err
	}
	return tally, a.auditFamilies(ctx)
}

func newAuditor(s learner.Strategy, config Config, heuristicWork int64) auditor {
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	return auditor{s, config, heuristicWork}
}

// auditAll checks the strategy on the tasks that draw gives by number, each with what it is built from.
func (a auditor) auditAll(ctx context.Context, draw func(n int) (testTask, string, error)) (Tally, error) {
	var tally Tally
	for n := range cmp.Or(a.Tasks, defaultTasks) {
		t, source, err := draw(n)
		if err != nil {
			return tally, fmt.Errorf("drawing task %d of seed %d: %w", n, a.Seed, err)
		}
		solved, err := a.audit(ctx, t, n%4 == 1 || n%64 == 15)
		switch {
		case ctx.Err() != nil:
			return tally, ctx.Err()
		case errors.Is(err, learner.ErrDeclined):
			tally.Declined++
			continue
		case err != nil:
			t, err = a.shrink(ctx, t, err)
			fault := fmt.Sprintf("on task %d of seed %d, built from %s: %v", n, a.Seed, source, err)
			return tally, &Failure{fault, t.String()}
		case solved:
			tally.Solved++
		}
		tally.Accepted++
	}
	if tally.Accepted == 0 {
		return tally, &Failure{Fault: "it declined every task"}
	}
	return tally, nil
}
