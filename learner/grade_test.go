package learner_test

import (
	"testing"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/problemtest"
)

func TestAGradeAddsUpTheVerdicts(t *testing.T) {
	severalHard := 0
	for seed := range uint64(100) {
		p := problemtest.Matrix(seed, seed%2 == 0)
		checker := p.NewChecker()
		for _, h := range problemtest.Hypotheses(p) {
			want := learner.Grade{Soft: p.Length(h)}
			for i, o := range p.Orderings {
				switch verdict, _ := checker.CheckKnown(h, i); {
				case verdict.Covered:
				case o.Hard():
					want.FailedHard++
				default:
					want.Soft += o.Penalty
				}
			}
			if got, err := checker.Grade(t.Context(), h); got != want || err != nil {
				t.Fatalf("seed %d, %v: got %+v, %v, want %+v", seed, h, got, err, want)
			}
			if score, err := checker.Score(t.Context(), h); score != want.Score() || err != nil {
				t.Fatalf("seed %d, %v: got the score %d, %v, for %+v", seed, h, score, err, want)
			}
			if want.FailedHard > 1 {
				severalHard++
			}
		}
	}
	if severalHard == 0 {
		t.Error("no hypothesis failed several hard orderings")
	}
}

func TestHardOrderingsOutweighAnyPenalty(t *testing.T) {
	rising := []learner.Grade{{Soft: 1}, {Soft: 900}, {FailedHard: 1, Soft: 5}, {FailedHard: 2}}
	for i, worse := range rising[1:] {
		if rising[i].Compare(worse) >= 0 || worse.Compare(rising[i]) <= 0 {
			t.Errorf("%+v does not come before %+v", rising[i], worse)
		}
	}
}
