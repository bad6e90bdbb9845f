package cuts

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/learner"
)

// Relaxation is what the linear relaxation knows before any branching, for another search to
// start from.
//
// Its variables are indexes into Problem.Candidates, and say that the candidate is used. Counting
// on from there they are indexes into Problem.Orderings, and say that the ordering is given up.
// Its prices are only advice, since they come from floating-point arithmetic.
type Relaxation struct {
	Clauses    []Clause
	Fixed      []Fixing
	LevelPrice float64 // what one more level would save
}

// Clause lists variables of which every hypothesis has one.
type Clause struct {
	Vars  []int32
	Price float64 // its share in the bound
}

// Fixing is the value of a variable in every hypothesis that beats the run's target.
type Fixing struct {
	Var   int
	Value bool
}

// Relax solves the relaxation of a problem that Accepts takes, for about so much work at most.
// It tells run of its bound and of the hypotheses that it meets. It also probes for variables
// to fix, until it has failed with so many in a row.
func Relax(ctx context.Context, p *learner.Problem, run *learner.Run, work int64, misses int) (*Relaxation, error) {
	s := newSearch(ctx, p, run)
	r := &Relaxation{}
	var err error
	s.meter.Within(work, func() { err = s.relax(ctx, r, misses) })
	if err == nil || errors.Is(err, learner.ErrOutOfWork) {
		err = s.meter.Err()
	}
	return r, err
}

// relax keeps r up to date, so that it is of use whenever the work runs out.
func (s *search) relax(ctx context.Context, r *Relaxation, misses int) error {
	for {
		bound, err := s.tighten(ctx, true, float64(learner.Infinite))
		s.readPrices(r)
		if err != nil {
			return err
		}
		if bound > s.cutoff() {
			s.run.Exhausted()
			return nil
		}
		before := len(r.Fixed)
		if err := s.probeFractional(ctx, r, misses); err != nil || len(r.Fixed) == before {
			return err
		}
	}
}

func (s *search) readPrices(r *Relaxation) {
	r.Clauses = nil
	r.LevelPrice = 0
	for row, price := range s.lp.Prices() {
		if row == s.cutter.limit {
			r.LevelPrice = price
		} else {
			r.Clauses = append(r.Clauses, Clause{Vars: row.Vars, Price: price})
		}
	}
}

// probeFractional probes the variables that the last optimum leaves undecided: orderings before
// candidates, and high values first.
func (s *search) probeFractional(ctx context.Context, r *Relaxation, misses int) error {
	var vars []int
	merits := slices.Clone(s.x)
	for v, x := range s.x {
		if fractional(x) {
			vars = append(vars, v)
		}
		if v >= len(s.p.Candidates) {
			merits[v]++
		}
	}
	slices.SortStableFunc(vars, func(a, b int) int { return cmp.Compare(merits[b], merits[a]) })
	for left := misses; left > 0 && len(vars) > 0; vars = vars[1:] {
		if err := s.probe(ctx, r, vars[0]); err != nil {
			return err
		}
		left--
		if s.lp.Fixed(vars[0]) {
			left = misses
		}
	}
	return nil
}

// probe fixes a free variable if the bound with one of its values reaches the target.
func (s *search) probe(ctx context.Context, r *Relaxation, v int) error {
	for _, value := range []float64{0, 1} {
		s.lp.Fix(v, value)
		bound, err := s.tighten(ctx, false, 0)
		s.lp.Free(v)
		if err != nil {
			return err
		}
		if bound > s.cutoff() {
			s.lp.Fix(v, 1-value)
			r.Fixed = append(r.Fixed, Fixing{Var: v, Value: value == 0})
			return nil
		}
	}
	return nil
}
