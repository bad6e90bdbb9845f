// Package encode writes a learner.Problem as clauses. It is shared by the
// SAT-based strategies and the WCNF export, and uses only the public API.
package encode

import (
	"context"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver"
)

// Space is the choice of a hypothesis, as variables of a formula.
type Space struct {
	// Chosen holds, by level and candidate, when that rule is in the hypothesis.
	Chosen [][]solver.Lit

	// Covered, by ordering, claims that the ordering holds. It is True for a
	// hard one. Nothing checks the claim until the ordering is encoded.
	Covered []solver.Lit

	// Score is the hypothesis's length plus the penalties of unclaimed orderings.
	Score solver.Sum

	f          *solver.Formula
	p          *learner.Problem
	empty      []solver.Lit // by level
	background []bool       // by level: whether it has any costs of its own
}

// NewSpace adds to f the variables for a hypothesis of p. Of hypotheses that
// differ only in where they leave levels empty, it keeps the highest.
func NewSpace(ctx context.Context, f *solver.Formula, p *learner.Problem) (*Space, error) {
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
	s.Covered = Claims(f, p, &s.Score)
	return s, nil
}

// Claims returns a literal for each ordering that says it is covered, and adds
// to score the penalty for not saying so.
func Claims(f *solver.Formula, p *learner.Problem, score *solver.Sum) []solver.Lit {
	claims := make([]solver.Lit, len(p.Orderings))
	for i, o := range p.Orderings {
		claims[i] = solver.True
		if !o.Hard() {
			claims[i] = f.NewLit()
			score.Terms = append(score.Terms, solver.Term{Weight: o.Penalty, Lit: claims[i].Not()})
		}
	}
	return claims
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
	chosen := make([]solver.Lit, len(s.p.Candidates))
	var rules []solver.Term
	var lits []solver.Lit
	for c := range chosen {
		chosen[c] = solver.False
		if candidate := &s.p.Candidates[c]; candidate.Allows(l) {
			chosen[c] = s.f.NewLit()
			lits = append(lits, chosen[c])
			rules = append(rules, solver.Term{Weight: candidate.Length, Lit: chosen[c]})
		}
	}
	s.Chosen = append(s.Chosen, chosen)
	if s.p.MultiWC {
		s.Score.Terms = append(s.Score.Terms, rules...)
		s.empty = append(s.empty, s.f.Or(lits...).Not())
		return
	}
	s.f.AtMostOne(lits)
	s.empty = append(s.empty, s.chargeByLength(rules).Not())
}

// chargeByLength makes a level of one rule pay for each length that the rule
// reaches, and returns when there is a rule. So the objective has a few terms
// for a level, where it would have thousands, and cores are small.
func (s *Space) chargeByLength(rules []solver.Term) solver.Lit {
	byLength := map[int64][]solver.Lit{}
	lengths := []int64{0}
	for _, r := range rules {
		if byLength[r.Weight] == nil && r.Weight > 0 {
			lengths = append(lengths, r.Weight)
		}
		byLength[r.Weight] = append(byLength[r.Weight], r.Lit)
	}
	slices.Sort(lengths)
	reached := solver.False
	for i, length := range slices.Backward(lengths) {
		reached = s.f.Or(append(byLength[length], reached)...)
		if i > 0 {
			s.Score.Terms = append(s.Score.Terms, solver.Term{Weight: length - lengths[i-1], Lit: reached})
		}
	}
	return reached
}

// MayMoveUp reports whether any rules on level l would do the same one level
// higher, were that one empty. It takes the result of BackgroundLevels.
func MayMoveUp(p *learner.Problem, background []bool, l int) bool {
	stuck := func(c learner.Candidate) bool { return c.Allows(l) && !c.Allows(l-1) }
	return l > 0 && !background[l-1] && !background[l] && !slices.ContainsFunc(p.Candidates, stuck)
}

// Hypothesis reads the hypothesis from a model.
func (s *Space) Hypothesis(value func(solver.Lit) bool) learner.Hypothesis {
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
