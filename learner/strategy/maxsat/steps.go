package maxsat

import (
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
	"github.com/loas/loas/solver/sat"
)

// steps is a decision list as variables of a formula. The list is built in as many steps as it has
// levels. A step may add several rules, if they can stand in any order.
type steps struct {
	f *sat.Formula
	p *learner.Problem

	listed  [][]sat.Lit // by step and candidate: it is added in that step or before
	givenUp []sat.Lit   // by ordering
	atMost  func(rules int64) sat.Lit
}

func newSteps(f *sat.Formula, p *learner.Problem, meter *learner.Meter) *steps {
	s := &steps{f: f, p: p}
	for step := range p.Levels {
		s.listed = append(s.listed, f.NewLits(len(p.Candidates)))
		for c, listed := range s.listed[step] {
			f.Add(s.listedBefore(step, c).Not(), listed)
		}
	}
	outcomes := p.Outcomes(0)
	for i := 0; i < len(p.Orderings) && !meter.Stopped(); i++ {
		s.addOrdering(i, outcomes)
		meter.Spend(int64(cellWork * len(p.Candidates) * len(p.Levels)))
	}
	s.countRules(outcomes)
	return s
}

// cellWork is the cost of encoding what one candidate does to one ordering in one step.
const cellWork = 10

// used says, by candidate, whether it is in the list.
func (s *steps) used() []sat.Lit { return s.listed[len(s.listed)-1] }

func (s *steps) listedBefore(step, c int) sat.Lit {
	if step == 0 {
		return sat.False
	}
	return s.listed[step-1][c]
}

// addOrdering requires that an ordering is given up or covered. While it is open no rule may get
// it wrong, and it stays open until one gets it right.
func (s *steps) addOrdering(i int, outcomes []learner.Outcome) {
	o := s.p.Orderings[i]
	open := sat.True
	if !o.Hard() {
		open = s.f.NewLit()
	}
	s.givenUp = append(s.givenUp, open.Not())
	for step, listed := range s.listed {
		next := sat.True
		if step < len(s.listed)-1 {
			next = s.f.NewLit()
		} else if !o.Accept.Has(learner.Equal) {
			next = sat.False
		}
		rightOrNext := []sat.Lit{open.Not(), next}
		for c, outcome := range outcomes {
			if outcome.Wrong.Has(i) {
				s.f.Add(open.Not(), listed[c].Not())
			} else if outcome.Decided.Has(i) {
				rightOrNext = append(rightOrNext, listed[c])
			}
		}
		s.f.Add(rightOrNext...)
		open = next
	}
}

// countRules allows no more rules than levels. Of rules that decide the same orderings it allows
// one, since any after the first would decide nothing.
func (s *steps) countRules(outcomes []learner.Outcome) {
	var groups [][]sat.Lit
	for c, used := range s.used() {
		decidesTheSame := func(o learner.Outcome) bool { return o.Decided.Equal(outcomes[c].Decided) }
		first := slices.IndexFunc(outcomes, decidesTheSame)
		groups = append(groups, nil)
		groups[first] = append(groups[first], used)
	}
	var count sat.Sum
	for _, group := range groups {
		s.f.AtMostOne(group)
		count.Terms = append(count.Terms, sat.Term{Weight: 1, Lit: s.f.Or(group...)})
	}
	s.atMost = s.f.Thresholds(count)
	s.f.Add(s.atMost(int64(len(s.listed))))
}

// requirePrefix makes the first steps follow a path through layers, with one rule each.
func (s *steps) requirePrefix(table *decisionlist.Table, layers [][]prefix) {
	parents := []sat.Lit{sat.True}
	for step, layer := range layers {
		chosen := s.f.NewLits(len(layer))
		children := make([][]sat.Lit, len(parents))
		endingIn := make([][]sat.Lit, len(s.p.Candidates))
		for i, p := range layer {
			c := table.Moves[p.moves[step]].Candidate
			endingIn[c] = append(endingIn[c], chosen[i])
			children[p.parent] = append(children[p.parent], chosen[i])
			s.f.Add(chosen[i].Not(), parents[p.parent])
		}
		for i, parent := range parents {
			s.f.Add(append(children[i], parent.Not())...)
		}
		var added []sat.Lit
		for c, listed := range s.listed[step] {
			added = append(added, s.f.Or(endingIn[c]...))
			s.f.Add(added[c].Not(), listed)
			s.f.Add(listed.Not(), s.listedBefore(step, c), added[c])
		}
		s.f.AtMostOne(added)
		parents = chosen
	}
}

// requireSingleRule lets a step add one rule at most.
func (s *steps) requireSingleRule(step int) {
	var added []sat.Lit
	for c, listed := range s.listed[step] {
		added = append(added, s.f.And(listed, s.listedBefore(step, c).Not()))
	}
	s.f.AtMostOne(added)
}

// hypothesis reads the list from a model.
func (s *steps) hypothesis(value func(sat.Lit) bool) learner.Hypothesis {
	h := learner.Hypothesis{}
	for step := range s.listed {
		for c, listed := range s.listed[step] {
			if value(listed) && !value(s.listedBefore(step, c)) {
				h = append(h, learner.Rule{Candidate: c, Level: len(h)})
			}
		}
	}
	return h
}
