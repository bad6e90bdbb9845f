package refine

import (
	"context"
	"slices"

	"github.com/loas/loas/learner/rules"
)

// verdict is what the tests of a proposal have shown so far.
type verdict struct {
	score      int64
	failsHard  bool
	unexpected []int // requirements that fail at no charge in the master
}

// test offers a proposal with its true score, if that can be the best so far. It
// returns requirements for the master to add, which has at least one if it is wrong.
func (s *search) test(ctx context.Context, p proposal) ([]int, error) {
	trial := s.problem.Try(p.Hypothesis, s.run.Threads)
	v := verdict{score: s.problem.Length(p.Hypothesis)}
	doubtful := slices.DeleteFunc(slices.Clone(s.present), func(i int) bool {
		return s.stated[i].isWhole && !p.charged[i]
	})
	if err := s.judge(ctx, trial, p, doubtful, &v); err != nil {
		return nil, err
	}
	s.absent = slices.DeleteFunc(s.absent, func(i int) bool { return s.stated[i].isPresent })
	tested := 0
	for tested < len(s.absent) && !s.isRejected(v) {
		batch := s.absent[tested:min(2*tested+2, len(s.absent))]
		if err := s.judge(ctx, trial, p, batch, &v); err != nil {
			return nil, err
		}
		tested += len(batch)
	}
	// Those that were met are likely to be met again.
	s.absent = slices.Concat(s.absent[tested:], s.absent[:tested])
	if tested == len(s.absent) && !v.failsHard {
		s.run.Offer(p.Hypothesis, v.score)
	}
	return s.worthAdding(v.unexpected), nil
}

func (s *search) isRejected(v verdict) bool {
	return len(v.unexpected) > 0 && (v.failsHard || v.score >= s.run.Target())
}

func (s *search) judge(ctx context.Context, trial *rules.Trial, p proposal, requirements []int, v *verdict) error {
	met, err := trial.Meets(ctx, requirements)
	if err != nil {
		return err
	}
	for k, i := range requirements {
		if met[k] {
			continue
		}
		r := s.problem.Requirements[i]
		v.score += r.Penalty
		v.failsHard = v.failsHard || r.Hard()
		if !p.charged[i] {
			v.unexpected = append(v.unexpected, i)
		}
	}
	s.meter.Spend(trial.Work)
	trial.Work = 0
	return s.meter.Err()
}

// worthAdding keeps only a few of the new hard requirements, since a few mostly
// imply the rest. Their number grows with the master, so that the rounds stay few.
func (s *search) worthAdding(failed []int) []int {
	room := 1 + len(s.present)/4
	var kept []int
	for _, i := range failed {
		if !s.stated[i].isPresent && s.problem.Requirements[i].Hard() {
			room--
			if room < 0 {
				continue
			}
		}
		kept = append(kept, i)
	}
	return kept
}

// likelyToFail returns the other requirements with a penalty, once enough of those have failed.
// Later hypotheses would fail them a few at a time, and each time reload the master, which
// is slow if it has many options.
func (s *search) likelyToFail(failed []int) []int {
	isFailed := map[int]bool{}
	for _, i := range failed {
		isFailed[i] = true
	}
	var others []int
	noisy := 0
	for i, r := range s.problem.Requirements {
		if !r.Hard() {
			noisy++
			if !s.stated[i].isPresent && !isFailed[i] {
				others = append(others, i)
			}
		}
	}
	enough := noisy / 2
	if len(s.master.offered) >= manyOptions {
		enough = noisy / 16
	}
	if noisy-len(others) < enough {
		return nil
	}
	return others
}
