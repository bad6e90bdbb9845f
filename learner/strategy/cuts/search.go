package cuts

import (
	"context"
	"math"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/cuts/internal/simplex"
)

const (
	tolerance = 1e-6 // values this close to an integer count as one

	// A round of cuts that gains less than slowGain is slow. A node branches
	// after so many slow rounds; later if its point is integral, since branching
	// then has nothing to go by.
	slowGain     = 0.2
	slowAtRoot   = 20
	slowBelow    = 1
	slowIntegral = 1000

	idleRounds = 3       // a clause that is loose for so long leaves the relaxation
	workChunk  = 1 << 24 // between looks at the context: about 10 ms

	// branchNear is the value at which giving up an ordering is best branched on.
	branchNear = 0.65
)

type search struct {
	p           *learner.Problem
	run         *learner.Run
	meter       *learner.Meter
	checker     *learner.Checker
	formulation *formulation
	cutter      *cutter
	lp          *simplex.LP
	x           []float64 // the relaxation's last optimum
	held        []int     // the variables fixed on the way to this node
}

func newSearch(ctx context.Context, p *learner.Problem, run *learner.Run) *search {
	var costs []float64
	for _, c := range p.Candidates {
		costs = append(costs, float64(c.Length))
	}
	for _, o := range p.Orderings {
		costs = append(costs, float64(o.Penalty))
	}
	s := &search{
		p:           p,
		run:         run,
		meter:       run.NewMeter(ctx),
		checker:     p.NewChecker(),
		formulation: newFormulation(p),
		lp:          simplex.New(costs),
	}
	s.cutter = newCutter(p, s.formulation)
	for i, o := range p.Orderings {
		if o.Hard() {
			s.lp.Fix(len(p.Candidates)+i, 0)
		}
	}
	return s
}

// cutoff is the bound above which a node holds nothing better than the best.
func (s *search) cutoff() float64 { return float64(s.run.Target() - 1) }

// explore searches below the present fixings. Outside them, what is still to be
// searched scores at least elsewhere.
func (s *search) explore(ctx context.Context, root bool, elsewhere float64) error {
	bound, err := s.tighten(ctx, root, elsewhere)
	if err != nil || bound > s.cutoff() {
		return err
	}
	defer s.release(len(s.held))
	for v := range s.x {
		if rise, value := s.lp.Rise(v); !s.lp.Fixed(v) && bound+rise > s.cutoff() {
			s.hold(v, value)
		}
	}
	v := s.branchVariable()
	if v < 0 {
		list, _ := s.formulation.arrange(s.lp.Point())
		return s.offer(ctx, list)
	}
	s.hold(v, 1)
	if err := s.explore(ctx, false, min(elsewhere, bound)); err != nil {
		return err
	}
	s.lp.Fix(v, 0)
	return s.explore(ctx, false, elsewhere)
}

func (s *search) hold(v int, value float64) {
	s.lp.Fix(v, value)
	s.held = append(s.held, v)
}

func (s *search) release(keep int) {
	for _, v := range s.held[keep:] {
		s.lp.Free(v)
	}
	s.held = s.held[:keep]
}

// tighten adds clauses for as long as that pays, and returns the node's bound.
func (s *search) tighten(ctx context.Context, root bool, elsewhere float64) (bound float64, err error) {
	for before, slow := math.Inf(-1), 0; ; before = bound {
		bound, err = s.solve()
		if err != nil || bound > s.cutoff() {
			return bound, err
		}
		if bound > 0 {
			s.run.Prove(int64(math.Ceil(min(bound, elsewhere))))
		}
		s.x = append(s.x[:0], s.lp.Point()...)
		s.lp.DropIdle(idleRounds)
		if err := s.round(ctx); err != nil {
			return bound, err
		}
		if !(bound > before+slowGain) {
			slow++
		}
		if bound > s.cutoff() || slow >= s.patience(root) {
			return bound, nil
		}
		rows := s.cutter.violated(s.x)
		if len(rows) == 0 {
			return bound, nil
		}
		s.lp.Add(rows...)
	}
}

func (s *search) patience(root bool) int {
	switch {
	case !slices.ContainsFunc(s.x, fractional):
		return slowIntegral
	case root:
		return slowAtRoot
	}
	return slowBelow
}

func fractional(x float64) bool { return min(x, 1-x) > tolerance }

func (s *search) solve() (float64, error) {
	for {
		bound, done := s.lp.Solve(s.cutoff(), workChunk)
		s.meter.Count(s.lp.Work/4 + s.formulation.work/2)
		s.lp.Work = 0
		s.formulation.work = 0
		s.meter.Flush()
		if done || s.meter.Stopped() {
			return bound, s.meter.Err()
		}
	}
}

// branchVariable returns a free variable, or -1. Orderings come first: a rule
// that is ruled out has near twins to take its place.
func (s *search) branchVariable() int {
	best, highest := -1, 0.0
	for v, x := range s.x {
		merit := min(x, 1-x)
		if v >= len(s.p.Candidates) && fractional(x) {
			merit = 2 - math.Abs(x-branchNear)
		}
		if !s.lp.Fixed(v) && (best < 0 || merit > highest) {
			best, highest = v, merit
		}
	}
	return best
}
