package learner_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/loas/loas/learner"
)

// These tests run on the simulated clock of package synctest.

// staircase is a problem in which candidate c scores 9 - c, and the empty hypothesis 20.
func staircase() *learner.Problem {
	p := &learner.Problem{Examples: 2, Levels: []learner.Level{{Priority: 1}}, MultiWC: true}
	for c := range int64(9) {
		p.Candidates = append(p.Candidates, learner.Candidate{Length: 9 - c, Costs: []int64{0, 1}})
	}
	p.Orderings = []learner.Ordering{{First: 0, Second: 1, Accept: learner.Less, Penalty: 20}}
	return p
}

// stepper is a strategy that offers the next better candidate after each pause, and then proves the last.
type stepper struct {
	pause time.Duration
	bias  int64 // added to the scores that it claims
}

func (stepper) Name() string                   { return "stepper" }
func (stepper) Accepts(*learner.Problem) error { return nil }

func (s stepper) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	for c := len(p.Candidates) - 1; c >= 0; c-- { // they are shortest first
		if err := sleep(ctx, s.pause); err != nil {
			return err
		}
		run.Offer(learner.Hypothesis{{Candidate: c}}, p.Candidates[c].Length+s.bias)
	}
	run.Exhausted()
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}

func TestAStoppedRunGivesTheBestAuditedTheory(t *testing.T) {
	const s = time.Second
	const none = learner.Infinite
	for name, test := range map[string]struct {
		step, audit, stop time.Duration
		deadline          bool // the run knows when it will be stopped
		deaf              bool // the audit ignores its context
		score             int64
		unchecked         bool
	}{
		"a quick audit":            {step: s, audit: s / 10, stop: 7 * s / 2, score: 7},
		"a slow audit":             {step: 4 * s, audit: s, stop: 17 * s, score: 8, unchecked: true},
		"a known deadline":         {step: 4 * s, audit: s, stop: 19 * s, deadline: true, score: 6},
		"no audit ends":            {step: s, audit: 60 * s, stop: 3 * s, score: none, unchecked: true},
		"an audit that hangs":      {step: s, audit: 60 * s, stop: 3 * s, deaf: true, score: none, unchecked: true},
		"a stop after the proof":   {step: s, audit: 5 * s, stop: 10 * s, score: 20, unchecked: true},
		"no stop before the audit": {step: s, audit: 60 * s, stop: 100 * s, score: 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer time.AfterFunc(test.stop, cancel).Stop()
			if test.deadline {
				ctx, cancel = context.WithTimeout(ctx, test.stop)
				defer cancel()
			}
			status := learner.Feasible
			switch test.score {
			case 1:
				status = learner.Optimal
			case none:
				status = learner.Unknown
			}
			began := time.Now()
			opts := learner.Options{Strategy: stepper{pause: test.step}}
			result, err := learner.SolveAfter(ctx, staircase(), opts, func(ctx context.Context) error {
				if test.deaf {
					ctx = context.Background()
				}
				return sleep(ctx, test.audit)
			})
			if err != nil || result.Status != status || result.Score != test.score {
				t.Errorf("%s: got %+v, %v", name, result, err)
			} else if noted := len(result.Notes) > 0; noted != test.unchecked {
				t.Errorf("%s: the notes are %q", name, result.Notes)
			}
			if overrun := time.Since(began) - test.stop; overrun > s/2 {
				t.Errorf("%s: it went on for %v", name, overrun)
			}
			time.Sleep(test.audit) // for an audit that was left behind
		})
	}
}

func TestAuditsTakeASmallShareOfASearch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var audits atomic.Int32
		opts := learner.Options{Strategy: stepper{pause: 3 * time.Second}}
		result, err := learner.SolveAfter(t.Context(), staircase(), opts, func(ctx context.Context) error {
			audits.Add(1)
			return sleep(ctx, time.Second)
		})
		if err != nil || result.Status != learner.Optimal || audits.Load() != 4 {
			t.Errorf("got %+v, %v, after %d audits; want three in 27 s and the final one", result, err, audits.Load())
		}
	})
}

func TestAStopDoesNotHideAFailedAudit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(17*time.Second, cancel)
		opts := learner.Options{Strategy: stepper{pause: 4 * time.Second, bias: -1}}
		_, err := learner.SolveAfter(ctx, staircase(), opts, func(ctx context.Context) error {
			return sleep(ctx, time.Second)
		})
		if err == nil || !strings.Contains(err.Error(), "claimed score 7 for a hypothesis that scores 8") {
			t.Errorf("got %v", err)
		}
	})
}

func TestDiagnoseStopsWithItsContext(t *testing.T) {
	task := parse(t, twoExamples+"1 ~ :~ p.[1@1] #brave_ordering(a,b).")
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		began := time.Now()
		diagnosis, err := learner.Diagnose(ctx, task, learner.Options{Strategy: waiter{}})
		if err != nil || diagnosis.MultiWC || time.Since(began) != time.Second {
			t.Errorf("got %+v, %v, after %v", diagnosis, err, time.Since(began))
		}
	})
}

// waiter is a strategy that finds nothing until it is stopped.
type waiter struct{ stepper }

func (waiter) Search(ctx context.Context, _ *learner.Problem, _ *learner.Run) error {
	<-ctx.Done()
	return nil
}
