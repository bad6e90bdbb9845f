package cnf

import (
	"context"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver/sat"
)

// side is some answer set of an example, left for the solver to choose.
type side struct {
	p       *learner.Problem
	example int
	copy    *sat.Copy // nil for an example in the matrix
}

func (s *Space) newSide(example int) (side, error) {
	d := side{p: s.p, example: example}
	sets := s.p.AnswerSets(example)
	if sets == nil {
		return d, nil
	}
	var err error
	d.copy, err = s.f.AddProgram(sets.Program)
	if err != nil {
		return d, err
	}
	for _, l := range sets.Assumed {
		s.f.Add(d.copy.Lit(l))
	}
	return d, nil
}

func (d side) sum(cost ground.Cost) sat.Sum {
	if d.copy == nil {
		return sat.Sum{Constant: cost.Constant}
	}
	return d.copy.Sum(cost)
}

func (d side) cost(c int) sat.Sum { return d.sum(CandidateCost(d.p, d.example, c)) }

func (d side) background(level int) sat.Sum { return d.sum(BackgroundCost(d.p, d.example, level)) }

// RequireBrave makes when imply that some answer sets of o's examples compare in
// an accepted way. Each example with many gets its own copy of their program.
// After sat.ErrHeadCycle, the formula says no more about when than before.
func (s *Space) RequireBrave(ctx context.Context, when sat.Lit, o learner.Ordering) error {
	first, err := s.newSide(o.First)
	if err != nil {
		return err
	}
	second, err := s.newSide(o.Second)
	if err != nil {
		return err
	}
	accept := o.Accept
	gap := func(c int) sat.Sum {
		if c == noRule || ctx.Err() != nil { // once cancelled, only finishing fast matters
			return sat.Sum{}
		}
		return first.cost(c).Minus(second.cost(c))
	}
	background := func(l int) sat.Sum { return first.background(l).Minus(second.background(l)) }
	if s.p.MultiWC {
		s.requireOfLevels(when, accept, func(l int) test {
			total := background(l)
			for c, chosen := range s.Chosen[l] {
				if chosen == sat.False {
					continue
				}
				part := gap(c)
				total.Terms = append(total.Terms, sat.Term{Weight: part.Constant, Lit: chosen})
				for _, t := range part.Terms {
					total.Terms = append(total.Terms, sat.Term{Weight: t.Weight, Lit: s.f.And(chosen, t.Lit)})
				}
			}
			return s.sumTest(total, accept)
		})
		return ctx.Err()
	}
	plain := map[int]test{} // by candidate: one circuit serves all levels without a background
	s.requireOfRules(when, accept, func(l, c int) test {
		if s.background[l] {
			return s.sumTest(gap(c).Plus(background(l)), accept)
		}
		if _, built := plain[c]; !built {
			plain[c] = s.sumTest(gap(c), accept)
		}
		return plain[c]
	})
	return ctx.Err()
}

// CopySize returns how many rules and cost tuples a copy of the example has.
func CopySize(p *learner.Problem, example int) int {
	sets := p.AnswerSets(example)
	if sets == nil {
		return 0
	}
	size := len(sets.Program.Rules)
	for _, cost := range sets.Candidates {
		size += len(cost.Tuples)
	}
	return size
}
