// Package refine is the exact search for tasks that learn rules.
//
// It keeps a master problem with only some of the task's requirements, tests its
// best hypothesis on the others, and adds those that fail. A requirement enters as a
// copy of its examples' programs under all candidates. One that forbids a witness,
// where there may be many answer sets, enters once for each witness that turns up.
// After Law, Russo and Broda (2016) and Law (2022).
package refine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/rules"
)

// Strategy takes every task that learns rules.
type Strategy struct{ learner.RulesOnly }

// Name returns "refine".
func (Strategy) Name() string { return "refine" }

// SearchRules implements learner.RuleStrategy.
func (Strategy) SearchRules(ctx context.Context, p *rules.Problem, run *learner.RuleRun) error {
	encoder := newEncoder(p, run.NewMeter(ctx))
	s := &search{run: run, encoder: encoder, master: newMaster(encoder), stated: make([]statement, len(p.Requirements))}
	s.exchanger = newExchanger(encoder, run.Seed)
	for i := range p.Requirements {
		s.absent = append(s.absent, i)
	}
	return s.refine(ctx)
}

type search struct {
	*encoder
	run       *learner.RuleRun
	master    *master
	exchanger *exchanger

	stated  []statement // by requirement
	present []int       // the requirements that the master has
	goals   []goal      // for those
	absent  []int       // the others, in the order in which to test them
}

// statement is what the master has of a requirement.
type statement struct {
	isPresent bool
	isWhole   bool
	met       ground.Lit // in the circuit
}

// proposal is a hypothesis with the requirements for whose failure the master has charged it.
type proposal struct {
	rules.Hypothesis
	charged map[int]bool
}

func (s *search) refine(ctx context.Context) error {
	var next proposal
	for !s.run.Closed() {
		began := s.meter.Total()
		failed, err := s.test(ctx, next)
		if err != nil || s.run.Closed() {
			return err
		}
		if len(failed) > 0 || s.master.minimizer == nil {
			if err := s.add(ctx, failed, next.Hypothesis); err != nil {
				return err
			}
		}
		next, err = s.propose(ctx, s.meter.Total()-began)
		if err != nil {
			return err
		}
	}
	return nil
}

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

// propose returns a hypothesis that the master holds to be better than the best so far,
// unless the run is closed. It is the master's best, if that is found within a turn.
func (s *search) propose(ctx context.Context, testWork int64) (proposal, error) {
	m := s.master.minimizer
	m.RaiseLower(s.run.LowerBound())
	for {
		limit := s.run.Target()
		turn := max(leastTurn, testWork, s.meter.Total()/turnShare)
		if err := m.RaiseBound(ctx, limit, turn); err != nil {
			return proposal{}, err
		}
		switch {
		case m.Lower() >= min(m.Upper(), limit):
		case s.mayExchange():
			s.exchanger.search(turn / findShare)
			if s.exchanger.best.score < min(m.Upper(), limit, hardPenalty) {
				s.run.Prove(m.Lower())
				return s.proposalOf(s.exchanger.picked(), s.exchanger.holds()), s.meter.Err()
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

var errNoWitness = errors.New("a requirement failed, but its ground program has no witness of that")

// add states requirements in the master. Of one that cannot be stated whole, it rules out h's witness.
func (s *search) add(ctx context.Context, requirements []int, h rules.Hypothesis) error {
	early := s.likelyToFail(requirements)
	if err := s.prepare(ctx, slices.Concat(requirements, early), s.run.Threads); err != nil {
		return err
	}
	for _, i := range early {
		if s.statesWhole(s.problem.Requirements[i]) {
			s.enter(i)
		}
	}
	for _, i := range requirements {
		r := s.problem.Requirements[i]
		if !s.stated[i].isPresent {
			s.enter(i)
		}
		if s.stated[i].isWhole {
			continue
		}
		witness, work, err := s.problem.Witness(ctx, h, r)
		if err != nil {
			return err
		}
		if witness == nil {
			return errNoWitness
		}
		s.master.require(s.circuit.or(-s.witnessLike(r, witness), -s.stated[i].met))
		s.meter.Spend(work)
		if s.meter.Stopped() {
			return s.meter.Err()
		}
	}
	return s.master.update(ctx, s.run.Target())
}

func (s *search) enter(i int) {
	r := s.problem.Requirements[i]
	stated := statement{isPresent: true, isWhole: s.statesWhole(r), met: always}
	switch {
	case stated.isWhole:
		exists, guessed := s.anyWitness(r)
		s.master.includeGuesses(guessed)
		stated.met = exists
		if !r.Wanted {
			stated.met = -exists
		}
	case !r.Hard():
		stated.met = s.circuit.newChoice().Neg()
	}
	if r.Hard() {
		s.master.require(stated.met)
	} else {
		s.master.charge(stated.met, r.Penalty)
	}
	s.stated[i] = stated
	s.present = append(s.present, i)
	s.goals = append(s.goals, goal{stated.met, cmp.Or(r.Penalty, hardPenalty)})
}
