package learner_test

import (
	"context"
	"errors"
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/generate"
	"github.com/loas/loas/learner/strategy/deepen"
)

// crowded never holds, but a proof of that would outlast any test.
const pigeonholes = `pigeon(1..15). hole(1..14).
	{ in(P,H) : hole(H) } :- pigeon(P).
	:- in(P,H), in(Q,H), P < Q.
	housed(P) :- in(P,H).
	crowded :- housed(P) : pigeon(P).
	#pos(open, {}, {}).
	#pos(full, {in(1,1)}, {}).
	1 ~ :~ crowded.[-1@1]
`

func TestAWorkBudgetEndsAHardCheck(t *testing.T) {
	task := parse(t, pigeonholes+"#brave_ordering(o@5, open, full).")
	for _, strategy := range auto.All() {
		result, err := learner.Learn(t.Context(), task, learner.Options{Strategy: strategy, Work: 5_000_000})
		if errors.Is(err, learner.ErrDeclined) {
			continue
		}
		if err != nil || result.Status != learner.Feasible || result.Score != 5 {
			t.Errorf("%s: got %+v, %v", strategy.Name(), result, err)
		}
	}
}

func TestAHardHypothesisWaitsForAnEasyOne(t *testing.T) {
	task := parse(t, pigeonholes+"1 ~ :~ housed(1).[1@1] 1 ~ :~ crowded.[1@1] #brave_ordering(o@5, open, full).")
	for _, strategy := range auto.All() {
		if name := strategy.Name(); name != "auto" && name != "deepen" {
			continue
		}
		result, err := learner.Learn(t.Context(), task, learner.Options{Strategy: strategy, Work: 500_000_000})
		if err != nil || result.Status != learner.Optimal || result.Score != 1 {
			t.Errorf("%s: got %+v, %v", strategy.Name(), result, err)
		}
	}
}

func TestAHardOrderingWaitsForAnEasyOne(t *testing.T) {
	task := parse(t, pigeonholes+`#brave_ordering(hard, open, full).
		#cautious_ordering(easy, full, full, !=).`)
	p, err := task.Problem(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	score, err := p.NewChecker().Score(t.Context(), learner.Hypothesis{{Candidate: 0}})
	if err != nil || score != learner.Infinite {
		t.Errorf("got %d, %v", score, err)
	}
}

// interrupted is a strategy that ends the context of deepen once that has charged so much work.
type interrupted struct {
	stepper
	after            int64
	charged, largest int64
}

func (s *interrupted) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	fork := run.Fork(func(work int64) bool {
		s.charged += work
		s.largest = max(s.largest, work)
		if s.charged >= s.after {
			cancel()
		}
		return true
	})
	if err := (deepen.Strategy{}).Search(ctx, p, fork); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// Work stands in for time: a stop must not wait for a load, a listing or an optimum.
func TestChecksStopSoonAfterTheirContext(t *testing.T) {
	const soon = 50_000_000 // a small fraction of a second
	baskets := parse(t, `price(I, 11 + I*I*K\89) :- I = 1..20, shop(K).
		{ take(I) } :- price(I,_).
		total(S) :- S = #sum { P,I : take(I), price(I,P) }.
		:- total(S), S < 200.
		1 ~ :~ total(S).[S@1, S]
		#pos(a, {take(1)}, {}, {shop(7).}).
		#pos(b, {take(2)}, {}, {shop(13).}).
		#pos(c, {take(1), take(2), take(3), take(4), take(5)}, {}, {shop(7).}).
		#brave_ordering(o@5, b, c).
		#cautious_ordering(p@5, a, b).
		#brave_ordering(q@5, c, b).`)
	for i, task := range []*learner.Task{baskets, parse(t, pigeonholes+"#brave_ordering(o@5, open, full).")} {
		for _, after := range []int64{1, 1_000_000, 10_000_000} {
			s := &interrupted{after: after}
			_, err := learner.Learn(t.Context(), task, learner.Options{Strategy: s})
			if err != nil || s.charged == 0 || s.largest > soon || s.charged > after+soon {
				t.Errorf("task %d, stopped after %d: charged %d, up to %d at once; %v",
					i, after, s.charged, s.largest, err)
			}
		}
	}
}

// Each of these has an optimum that a witness proves, and extremes that would take far more work.
func TestHardBackgroundsNeedLittleWork(t *testing.T) {
	for name, orderings := range map[string]int{"assign": 30, "tour": 10, "machines": 12, "basket": 5} {
		family, err := generate.Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		generated := family.Task(orderings, 7)
		task, err := generated.Parse()
		if err != nil {
			t.Fatal(err)
		}
		result, err := learner.Learn(t.Context(), task, learner.Options{Strategy: auto.Strategy{}, Work: 300_000_000})
		if err != nil || result.Status != learner.Optimal || result.Score > generated.HiddenScore {
			t.Errorf("%s: got %+v, %v", name, result, err)
		}
	}
}
