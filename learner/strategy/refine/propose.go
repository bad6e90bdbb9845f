package refine

import (
	"context"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/rules"
)

// A turn of the master is at least leastTurn, and at least a share of all the work so far.
// Most of it goes to the lower bound, and a share to finding good hypotheses.
const (
	leastTurn = 5_000_000
	turnShare = 8
	findShare = 3

	// A search that is this short is better off without descents, whose first
	// hypotheses are long and teach the master little.
	shortSearch = 300_000_000
)

// With this many options a turn seldom ends in a proof, so the local search goes first. Tests lower it.
var manyOptions = 1000

// proposal is a hypothesis with the requirements for whose failure the master has charged it.
type proposal struct {
	rules.Hypothesis
	charged map[int]bool
}

// propose returns a hypothesis that the master holds to be better than the best so far,
// unless the run is closed. It is the master's best, if that is found within a turn.
func (s *search) propose(ctx context.Context, testWork int64) (proposal, error) {
	m := s.master.minimizer
	m.RaiseLower(s.run.LowerBound())
	if len(s.master.offered) >= manyOptions && s.mayExchange() && s.exchanger.isFresh {
		if p, found := s.exchange(1); found {
			return p, s.meter.Err()
		}
	}
	for {
		limit := s.run.Target()
		turn := max(leastTurn, testWork, s.meter.Total()/turnShare)
		if err := m.RaiseBound(ctx, limit, turn); err != nil {
			return proposal{}, err
		}
		switch {
		case m.Lower() >= min(m.Upper(), limit):
		case s.mayExchange():
			if p, found := s.exchange(turn / findShare); found {
				s.run.Prove(m.Lower())
				return p, s.meter.Err()
			}
		case s.meter.Total() >= shortSearch:
			if err := m.Descend(ctx, limit, turn/findShare); err != nil {
				return proposal{}, err
			}
		}
		s.run.Prove(min(m.Lower(), limit))
		if s.run.Closed() {
			return proposal{}, nil
		}
		if m.Upper() < s.run.Target() {
			return s.proposalOf(s.master.picked(m.Best()), s.master.holdsIn(m.Best())), nil
		}
	}
}

// exchange runs the local search for at least one descent, and reports whether it has the best hypothesis.
func (s *search) exchange(work int64) (proposal, bool) {
	s.exchanger.search(work)
	if s.exchanger.best.score >= min(s.master.minimizer.Upper(), s.run.Target(), hardPenalty) {
		return proposal{}, false
	}
	return s.proposalOf(s.exchanger.picked(), s.exchanger.holds()), true
}

func (s *search) mayExchange() bool {
	isNoisy := len(s.master.penalties) > 0
	return isNoisy && s.allDetermined() && s.exchanger.update(s.goals, s.master.offered)
}

func (s *search) proposalOf(picked []int32, holds func(ground.Lit) bool) proposal {
	p := proposal{s.options.hypothesis(picked), map[int]bool{}}
	for _, i := range s.present {
		if !s.problem.Requirements[i].Hard() && !holds(s.stated[i].met) {
			p.charged[i] = true
		}
	}
	return p
}
