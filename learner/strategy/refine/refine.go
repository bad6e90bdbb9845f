// Package refine is the exact search for tasks that learn rules.
//
// It keeps a master problem with only some of the task's requirements, tests its
// best hypothesis on the others, and adds those that fail. A requirement enters as a
// copy of its examples' programs under all candidates. One that forbids a witness,
// where there may be many answer sets, enters once for each witness that turns up.
// The two ways follow the algorithms 2i and 4 of ILASP.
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
