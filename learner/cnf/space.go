// Package cnf writes a learner.Problem as clauses, for strategies on a SAT solver
// and for the WCNF export.
//
// [NewSpace] encodes the choice of a hypothesis and its score. An ordering is then
// encoded whole, by [Space.RequirePair] or [Space.RequireBrave], or a clause at a
// time as hypotheses fail it, by [Refuter.Refute]. [Space.Minimize] runs the search.
package cnf

import (
	"context"
	"maps"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver/sat"
)

// Space is the choice of a hypothesis, as variables of a formula.
type Space struct {
	// Chosen holds, by level and candidate, when that rule is in the hypothesis.
	Chosen [][]sat.Lit

	// Covered, by ordering, claims that the ordering holds. It is True for a
	// hard one. Nothing checks the claim until the ordering is encoded.
	Covered []sat.Lit

	// The score, which is the hypothesis's length plus the penalties of the
	// unclaimed orderings, is Score plus Counts.
	Score  sat.Sum
	Counts []sat.Count

	f          *sat.Formula
	p          *learner.Problem
	empty      []sat.Lit // by level
	background []bool    // by level: whether it has any costs of its own
}

// NewSpace adds to f the variables for a hypothesis of p. Of hypotheses that
// differ only in where they leave levels empty, it keeps the highest.
func NewSpace(ctx context.Context, f *sat.Formula, p *learner.Problem) (*Space, error) {
	s := &Space{f: f, p: p, background: BackgroundLevels(p)}
	for l := range p.Levels {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.addLevel(l)
		if MayMoveUp(p, s.background, l) {
			f.Add(s.empty[l-1].Not(), s.empty[l])
		}
	}
	if p.MultiWC {
		s.Counts = slices.DeleteFunc(s.byLength(s.Chosen...), func(c sat.Count) bool { return c.Weight == 0 })
	}
	for _, o := range p.Orderings {
		claim := sat.True
		if !o.Hard() {
			claim = f.NewLit()
			s.Score.Terms = append(s.Score.Terms, sat.Term{Weight: o.Penalty, Lit: claim.Not()})
		}
		s.Covered = append(s.Covered, claim)
	}
	return s, nil
}

// BackgroundLevels reports, by level, whether the background has costs there.
func BackgroundLevels(p *learner.Problem) []bool {
	has := make([]bool, len(p.Levels))
	for l, level := range p.Levels {
		has[l] = level.Background != nil || slices.ContainsFunc(p.Many, func(sets *learner.AnswerSets) bool {
			return sets != nil && (sets.Background[l].Constant != 0 || len(sets.Background[l].Tuples) > 0)
		})
	}
	return has
}

func (s *Space) addLevel(l int) {
	chosen := slices.Repeat([]sat.Lit{sat.False}, len(s.p.Candidates))
	var allowed []sat.Lit
	for c := range chosen {
		if s.p.Candidates[c].Allows(l) {
			chosen[c] = s.f.NewLit()
			allowed = append(allowed, chosen[c])
		}
	}
	s.Chosen = append(s.Chosen, chosen)
	if s.p.MultiWC {
		s.empty = append(s.empty, s.f.Or(allowed...).Not())
		return
	}
	s.f.AtMostOne(allowed)

	// The level pays for each length that its rule reaches. So the score has a
	// few terms where it would have thousands, and cores are small.
	reached := sat.False
	groups := s.byLength(chosen)
	for i, group := range slices.Backward(groups) {
		reached = s.f.Or(append(group.Lits, reached)...)
		if i > 0 {
			group.Weight -= groups[i-1].Weight
		}
		s.Score.Terms = append(s.Score.Terms, sat.Term{Weight: group.Weight, Lit: reached})
	}
	s.empty = append(s.empty, reached.Not())
}

// byLength groups the variables of some levels by length, shortest first.
func (s *Space) byLength(levels ...[]sat.Lit) (groups []sat.Count) {
	lits := map[int64][]sat.Lit{}
	for c, candidate := range s.p.Candidates {
		for _, level := range levels {
			if level[c] != sat.False {
				lits[candidate.Length] = append(lits[candidate.Length], level[c])
			}
		}
	}
	for _, length := range slices.Sorted(maps.Keys(lits)) {
		groups = append(groups, sat.Count{Weight: length, Lits: lits[length]})
	}
	return groups
}

// MayMoveUp reports whether any rules on level l would do the same one level
// higher, were that one empty. It takes the result of BackgroundLevels.
func MayMoveUp(p *learner.Problem, background []bool, l int) bool {
	stuck := func(c learner.Candidate) bool { return c.Allows(l) && !c.Allows(l-1) }
	return l > 0 && !background[l-1] && !background[l] && !slices.ContainsFunc(p.Candidates, stuck)
}

// Hypothesis reads the hypothesis from a model.
func (s *Space) Hypothesis(value func(sat.Lit) bool) learner.Hypothesis {
	h := learner.Hypothesis{}
	for l, level := range s.Chosen {
		for c, lit := range level {
			if value(lit) {
				h = append(h, learner.Rule{Candidate: c, Level: l})
			}
		}
	}
	return h
}
