package cnf

import (
	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver/sat"
)

// noRule stands in the place of a candidate for an empty level.
const noRule = -1

// test says how a level may treat an ordering that reaches it in a tie.
type test struct {
	right   sat.Lit // the costs differ in an accepted way
	allowed sat.Lit // they do that, or tie
}

func lit(value bool) sat.Lit {
	if value {
		return sat.True
	}
	return sat.False
}

func strict(accept learner.Relation) learner.Relation { return accept &^ learner.Equal }

// sumTest is the exact test of a difference between two costs.
func (s *Space) sumTest(gap sat.Sum, accept learner.Relation) test {
	atMost := s.f.Thresholds(gap)
	less, greater := atMost(-1), atMost(0).Not()
	switch strict(accept) {
	case learner.Less:
		return test{less, greater.Not()}
	case learner.Greater:
		return test{greater, less.Not()}
	case 0:
		return test{sat.False, s.f.Or(less, greater).Not()}
	}
	return test{s.f.Or(less, greater), sat.True}
}

// Chain encodes a comparison from the highest level down. Where a level's need
// holds, the level must not get the ordering wrong, and must either get it right
// or pass the need on; level adds those clauses.
func Chain(f *sat.Formula, levels int, when sat.Lit, accept learner.Relation, level func(l int, need, next sat.Lit)) {
	tie := lit(accept.Has(learner.Equal))
	if levels == 0 {
		f.Add(when.Not(), tie)
	}
	need := when
	for l := range levels {
		next := tie
		if l < levels-1 {
			next = f.NewLit()
		}
		level(l, need, next)
		need = next
	}
}

// requireOfRules is Chain for one rule on each level.
func (s *Space) requireOfRules(when sat.Lit, accept learner.Relation, testOf func(level, c int) test) {
	var clause []sat.Lit
	Chain(s.f, len(s.p.Levels), when, accept, func(l int, need, next sat.Lit) {
		clause = append(clause[:0], need.Not(), next)
		add := func(c int, chosen sat.Lit) {
			t := testOf(l, c)
			s.f.Add(need.Not(), chosen.Not(), t.allowed)
			if t.right == sat.True {
				clause = append(clause, chosen)
			} else if t.right != sat.False {
				clause = append(clause, s.f.And(chosen, t.right))
			}
		}
		add(noRule, s.empty[l])
		for c, chosen := range s.Chosen[l] {
			if chosen != sat.False {
				add(c, chosen)
			}
		}
		s.f.Add(clause...)
	})
}

// requireOfLevels is Chain for any number of rules on each level.
func (s *Space) requireOfLevels(when sat.Lit, accept learner.Relation, testOf func(level int) test) {
	Chain(s.f, len(s.p.Levels), when, accept, func(l int, need, next sat.Lit) {
		t := testOf(l)
		s.f.Add(need.Not(), t.allowed)
		s.f.Add(need.Not(), t.right, next)
	})
}

// RequireSigns makes when imply that the gaps let the costs compare in an
// accepted way. That is exact for a pair with one rule per level. Otherwise it
// is only necessary: where rules on a level pull both ways, it allows anything.
func (s *Space) RequireSigns(when sat.Lit, accept learner.Relation, g Gaps) {
	if !s.p.MultiWC {
		s.requireOfRules(when, accept, func(level, c int) test {
			possible := g.alone(level, c)
			return test{lit(possible.Has(strict(accept))), lit(possible.Has(accept | learner.Equal))}
		})
		return
	}
	s.requireOfLevels(when, accept, func(l int) test {
		some := func(is func(learner.Range) bool) sat.Lit {
			lits := []sat.Lit{lit(is(g.Background[l]))}
			for c, gap := range g.Candidates {
				if is(gap) {
					lits = append(lits, s.Chosen[l][c])
				}
			}
			return s.f.Or(lits...)
		}
		mayFall := some(func(r learner.Range) bool { return r.Low < 0 })
		mayRise := some(func(r learner.Range) bool { return r.High > 0 })
		acceptedFall := s.f.And(mayFall, lit(accept.Has(learner.Less)))
		acceptedRise := s.f.And(mayRise, lit(accept.Has(learner.Greater)))
		t := test{right: s.f.Or(acceptedFall, acceptedRise), allowed: sat.True}
		if !accept.Has(learner.Less) {
			t.allowed = s.f.Or(mayRise, some(func(r learner.Range) bool { return r.High < 0 }).Not())
		}
		if !accept.Has(learner.Greater) {
			t.allowed = s.f.And(t.allowed, s.f.Or(mayFall, some(func(r learner.Range) bool { return r.Low > 0 }).Not()))
		}
		return t
	})
}

// RequirePair makes when imply that two answer sets, given by their PairGaps,
// compare in an accepted way.
func (s *Space) RequirePair(when sat.Lit, accept learner.Relation, g Gaps) {
	if !s.p.MultiWC {
		s.RequireSigns(when, accept, g)
		return
	}
	s.requireOfLevels(when, accept, func(l int) test {
		gap := sat.Sum{Constant: g.Background[l].Low}
		for c, r := range g.Candidates {
			gap.Terms = append(gap.Terms, sat.Term{Weight: r.Low, Lit: s.Chosen[l][c]})
		}
		return s.sumTest(gap, accept)
	})
}
