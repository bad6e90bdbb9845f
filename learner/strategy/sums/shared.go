package sums

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/learner"
)

// shared is what all the methods work on, and what they have found.
type shared struct {
	*model
	ctx     context.Context
	run     *learner.Run
	meter   *learner.Meter
	checker *learner.Checker
	rng     *rand.Rand
	err     error // from scoring a hypothesis

	target int64     // the run's, less the model's constant
	cores  []core    // that hold on every level, whatever the weights
	reach  []float64 // by row, more than the size of any gap or bound

	memo      map[string]answer
	memoBytes int

	// activity has, by row, its part in certificates below the first level. Later ones weigh more.
	activity []float64
	bump     float64
}

func newShared(ctx context.Context, p *learner.Problem, run *learner.Run) (*shared, error) {
	meter := run.NewMeter(ctx)
	m, err := newModel(p, run.Target(), meter)
	if err != nil {
		return nil, err
	}
	s := &shared{
		model:    m,
		ctx:      ctx,
		run:      run,
		meter:    meter,
		checker:  p.NewChecker(),
		rng:      rand.New(rand.NewPCG(run.Seed, 0)),
		reach:    make([]float64, len(m.rows)),
		memo:     map[string]answer{},
		activity: make([]float64, len(m.rows)),
		bump:     1,
	}
	for l, level := range m.levels {
		if l == 0 || !m.alike {
			s.addReach(level)
		}
	}
	s.readTarget()
	return s, nil
}

func (s *shared) addReach(level level) {
	sizes := make([]float64, len(s.rows))
	for _, v := range level.variables {
		widest := float64(max(-v.values[0].weight, v.values[len(v.values)-1].weight))
		for r, gap := range v.gaps {
			sizes[r] += math.Abs(float64(gap)) * widest
		}
		s.meter.Count(int64(len(sizes)))
	}
	for r, size := range sizes {
		s.reach[r] = max(s.reach[r], 2+size+math.Abs(float64(level.background[r])))
	}
}

func (s *shared) readTarget() { s.target = s.run.Target() - s.constant }

// proceed charges some work, and reports whether the search may go on.
func (s *shared) proceed(work int) bool {
	s.meter.Spend(int64(work))
	return !s.stopped()
}

func (s *shared) stopped() bool { return s.meter.Stopped() || s.err != nil }

func (s *shared) offer(settings []setting) {
	h := s.hypothesis(settings)
	score, err := s.checker.Score(s.ctx, h)
	if err != nil {
		s.err = err
		return
	}
	s.meter.Count(int64(5 * len(s.rows) * (len(h) + 2)))
	s.run.Offer(h, score)
	s.readTarget()
}

// ageActivity makes the certificates to come weigh more than those so far.
func (s *shared) ageActivity() {
	s.bump *= 1.05
	if s.bump > 1e100 {
		floats.Scale(1/s.bump, s.activity)
		s.bump = 1
	}
}
