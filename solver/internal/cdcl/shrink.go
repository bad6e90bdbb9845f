package cdcl

import (
	"cmp"
	"slices"

	"github.com/loas/loas/internal/grow"
)

// minimize drops the literals that the others imply (Sörensson and Biere, 2009).
// The levels of the clause must be stamped.
func (s *Solver) minimize(learned []Lit) []Lit {
	kept := learned[:1]
	for _, l := range learned[1:] {
		if !s.followsFromClause(l.Var(), 0) {
			kept = append(kept, l)
		}
	}
	return kept
}

// followsFromClause reports whether every path back through the reasons of v
// ends in the learned clause.
func (s *Solver) followsFromClause(v int32, depth int) bool {
	const maxDepth = 200
	if s.variables[v].reason == noReason || depth > maxDepth {
		return false
	}
	a := &s.analysis
	height := len(a.explained)
	antecedents := s.explain(v)
	s.work += int64(len(antecedents)) * workPerMinimizedLiteral
	follows := true
	for _, l := range antecedents {
		u := l.Var()
		if s.clauseCovers(u) {
			continue
		}
		// A level with no literal of the clause leads back to its decision.
		if a.marks[u] == essential || a.levelStamps[s.Level(l)] != a.stamp {
			follows = false
			break
		}
		if !s.followsFromClause(u, depth+1) {
			a.mark(u, essential)
			follows = false
			break
		}
		a.mark(u, redundant)
	}
	a.explained = a.explained[:height]
	return follows
}

// shrink replaces the literals that a learned clause has on one level by a single
// one, where that brings in no literal of another level (Fleury and Biere, 2021).
// It leaves the clause in order of falling level, which is ready for watching.
func (s *Solver) shrink(learned []Lit) []Lit {
	kept := learned[:1]
	rest := learned[1:]
	slices.SortFunc(rest, func(a, b Lit) int { return cmp.Compare(s.Level(b), s.Level(a)) })
	for len(rest) > 0 {
		n := 1
		for n < len(rest) && s.Level(rest[n]) == s.Level(rest[0]) {
			n++
		}
		if uip, found := s.findUIP(rest[:n]); found {
			s.order.bump(uip.Var())
			kept = append(kept, uip.Not())
		} else {
			kept = append(kept, rest[:n]...)
		}
		rest = rest[n:]
	}
	return kept
}

// findUIP looks for one literal that, with the rest of the learned clause, makes
// false several literals of one level.
func (s *Solver) findUIP(block []Lit) (uip Lit, found bool) {
	level := s.Level(block[0])
	if len(block) == 1 || level <= s.floor { // a level up to the floor may hold several decisions
		return False, false
	}
	a := &s.analysis
	a.stamp++
	a.pending = grow.ToLength(a.pending, len(s.variables))
	for _, l := range block {
		a.pending[l.Var()] = a.stamp
	}
	open := len(block)
	for at := s.levels[level].trail - 1; ; at-- {
		s.work++
		l := s.trail[at]
		if a.pending[l.Var()] != a.stamp {
			continue
		}
		if open == 1 {
			return l, true
		}
		open--
		a.explained = a.explained[:0]
		antecedents := s.explain(l.Var())
		s.work += int64(len(antecedents)) * workPerMinimizedLiteral
		for _, antecedent := range antecedents {
			v := antecedent.Var()
			if s.Level(antecedent) < level && !s.clauseCovers(v) {
				return False, false
			}
			if s.Level(antecedent) == level && a.pending[v] != a.stamp {
				a.pending[v] = a.stamp
				open++
			}
		}
	}
}

// clauseCovers reports whether the learned clause is known to need no literal on v added to it.
func (s *Solver) clauseCovers(v int32) bool {
	mark := s.analysis.marks[v]
	return mark == inClause || mark == redundant || s.variables[v].level == 0
}
