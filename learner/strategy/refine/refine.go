// Package refine is the exact search for tasks that learn rules.
//
// It keeps a master problem with only some of the task's requirements, tests its
// best hypothesis on the others, and adds those that fail. A requirement enters as a
// copy of its examples' programs under all candidates. One that forbids a witness,
// where there may be many answer sets, enters once for each witness that turns up.
// After Law, Russo and Broda (2016) and Law (2022).
package refine

import (
	"context"
	"errors"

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
	for i := range p.Requirements {
		s.absent = append(s.absent, i)
	}
	return s.refine(ctx)
}

type search struct {
	*encoder
	run    *learner.RuleRun
	master *master

	stated  []statement // by requirement
	present []int       // the requirements that the master has
	absent  []int       // the others, in the order in which to test them
}

// statement is what the master has of a requirement.
type statement struct {
	isPresent bool
	isWhole   bool
	met       ground.Lit // in the master's models, if it has a penalty
	paid      ground.Lit // in the circuit, if it is not whole
}

// proposal is a hypothesis with the model of the master that it came from, if any.
type proposal struct {
	rules.Hypothesis
	model ground.Model
}

// expectsToMeet reports whether the master has charged nothing for a requirement.
func (p proposal) expectsToMeet(s statement) bool { return s.met == 0 || p.model.Holds(s.met) }

func (s *search) refine(ctx context.Context) error {
	var next proposal
	for !s.run.Closed() {
		began := s.meter.Total()
		failed, err := s.test(ctx, next)
		if err != nil || s.run.Closed() {
			return err
		}
		if len(failed) > 0 || next.model == nil {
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

// patience is the least work that the master spends on improving a hypothesis before it is tested.
const patience = 2_000_000

// propose returns a hypothesis that the master holds to be better than the best so far, unless
// the run is closed. It need not be the master's best, once that takes longer than a test.
func (s *search) propose(ctx context.Context, testWork int64) (proposal, error) {
	m := s.master.minimizer
	m.RaiseLower(s.run.LowerBound())
	lastWork := s.meter.Total() + patience + 2*testWork
	for {
		limit := s.run.Target()
		if err := m.Improve(ctx, limit); err != nil {
			return proposal{}, err
		}
		s.run.Prove(min(m.Lower(), limit))
		if s.run.Closed() {
			return proposal{}, nil
		}
		if m.Upper() < limit && (m.Upper() <= m.Lower() || s.meter.Total() >= lastWork) {
			return proposal{s.options.hypothesis(s.master.picked(m.Best())), m.Best()}, nil
		}
	}
}

var errNoWitness = errors.New("a requirement failed, but its ground program has no witness of that")

// add states requirements in the master. Of one that cannot be stated whole, it rules out h's witness.
func (s *search) add(ctx context.Context, requirements []int, h rules.Hypothesis) error {
	if err := s.prepare(ctx, requirements, s.run.Threads); err != nil {
		return err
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
		s.master.require(s.circuit.or(-s.witnessLike(r, witness), s.stated[i].paid))
		s.meter.Spend(work)
		if s.meter.Stopped() {
			return s.meter.Err()
		}
	}
	return s.master.update(ctx, s.run.Target())
}

func (s *search) enter(i int) {
	r := s.problem.Requirements[i]
	stated := statement{isPresent: true, isWhole: s.statesWhole(r), paid: never}
	met := always
	switch {
	case stated.isWhole:
		exists, guessed := s.anyWitness(r)
		s.master.includeGuesses(guessed)
		met = exists
		if !r.Wanted {
			met = -exists
		}
	case !r.Hard():
		stated.paid = s.circuit.newChoice().Pos()
		met = -stated.paid
	}
	if r.Hard() {
		s.master.require(met)
	} else {
		stated.met = s.master.charge(met, r.Penalty)
	}
	s.stated[i] = stated
	s.present = append(s.present, i)
}
