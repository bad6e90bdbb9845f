// Package strategytest checks and benchmarks a [learner.Strategy].
//
// [Check] runs it on seeded random tasks and holds every claim that it makes
// against an exhaustive search, which shares no code with the learner.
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
	heuristicWork = 200_000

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
	config.Patience = cmp.Or(config.Patience, defaultPatience)
	a := auditor{s, config}
	var tally Tally
	for n := range cmp.Or(config.Tasks, defaultTasks) {
		t := randomTask(config.Seed, n)
		solved, err := a.audit(ctx, t, n%4 == 1 || n%64 == 15)
		switch {
		case ctx.Err() != nil:
			return tally, ctx.Err()
		case errors.Is(err, learner.ErrDeclined):
			tally.Declined++
			continue
		case err != nil:
			t, err = a.shrink(ctx, t, err)
			return tally, &Failure{fmt.Sprintf("on task %d of seed %d, built from %s: %v",
				n, config.Seed, either(t.asText, "text", "Go values"), err), t.String()}
		case solved:
			tally.Solved++
		}
		tally.Accepted++
	}
	if tally.Accepted == 0 {
		return tally, &Failure{Fault: "it declined every task"}
	}
	if err := a.auditCancellation(ctx); err != nil {
		return tally, err
	}
	return tally, cmp.Or(a.auditThreads(ctx, false), a.auditThreads(ctx, true))
}
