package learner_test

import (
	"context"
	"errors"
	"testing"

	"github.com/loas/loas/learner"
)

// meteredSearch is a strategy that does nothing but use a meter.
type meteredSearch func(*learner.Meter)

func (meteredSearch) Name() string                   { return "metered" }
func (meteredSearch) Accepts(*learner.Problem) error { return nil }

func (use meteredSearch) Search(ctx context.Context, _ *learner.Problem, run *learner.Run) error {
	meter := run.NewMeter(ctx)
	meter.Batch = 100
	use(meter)
	return meter.Err()
}

func solveMetered(ctx context.Context, t *testing.T, budget int64, use meteredSearch) {
	t.Helper()
	p := &learner.Problem{
		Examples:   2,
		Levels:     []learner.Level{{Priority: 1}},
		Candidates: []learner.Candidate{{Length: 1, Costs: []int64{0, 1}}},
		Orderings:  []learner.Ordering{{First: 0, Second: 1, Accept: learner.Less, Penalty: 5}},
	}
	result, err := learner.Solve(ctx, p, learner.Options{Strategy: use, Work: budget})
	if err != nil || result.Score != 5 || result.Status == learner.Optimal {
		t.Fatalf("got %+v, %v; want the empty hypothesis, unproven", result, err)
	}
}

func spendUntilStopped(m *learner.Meter) {
	for !m.Stopped() {
		m.Spend(10)
	}
}

func TestMeterStopsAtTheBudget(t *testing.T) {
	solveMetered(t.Context(), t, 950, func(m *learner.Meter) {
		spendUntilStopped(m)
		if m.Total() != 1000 || !errors.Is(m.Err(), learner.ErrOutOfWork) {
			t.Errorf("it stopped after %d with %v", m.Total(), m.Err())
		}
	})
}

func TestMeterStopsWithinABatchOfCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	solveMetered(ctx, t, 0, func(m *learner.Meter) {
		cancel()
		spendUntilStopped(m)
		if m.Total() != m.Batch || !errors.Is(m.Err(), context.Canceled) {
			t.Errorf("it stopped after %d with %v", m.Total(), m.Err())
		}
	})
}

func TestMeterGoesOnAfterWithin(t *testing.T) {
	solveMetered(t.Context(), t, 0, func(m *learner.Meter) {
		m.Within(300, func() {
			m.Within(learner.Infinite, func() { spendUntilStopped(m) })
			if !m.Stopped() {
				t.Error("the end of the inner job lifted the outer limit")
			}
		})
		if m.Total() != 300 || m.Stopped() {
			t.Errorf("after %d it has the error %v", m.Total(), m.Err())
		}
	})
}
