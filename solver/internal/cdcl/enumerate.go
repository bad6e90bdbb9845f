package cdcl

import (
	"context"
	"slices"
)

// lateLiteral was implied on a lower level than the floor let it be assigned on.
type lateLiteral struct {
	lit   Lit
	level int
}

// Enumerate calls visit on each model in which the assumptions hold, until visit
// returns false. In visit, Value reads the model, and the Solver must not be changed.
// Unless onto is nil, it visits one model for each way in which those literals can hold.
//
// It adds no clause against a model. It flips the model's last decision, and lets
// nothing jump back over that, so the decisions are the record of what has been
// visited (Gebser, Kaufmann and Schaub, 2009).
func (s *Solver) Enumerate(ctx context.Context, assumptions, onto []Lit, visit func() bool) error {
	// A flipped literal must never land on the root, where it would stay.
	assumptions = append(slices.Clip(assumptions), True)
	defer s.lowerFloor(0)
	for {
		outcome, err := s.search(ctx, assumptions, Unlimited)
		if err != nil {
			return err
		}
		if outcome == Satisfiable {
			if !visit() {
				break
			}
			fixed := max(s.floor, len(assumptions))
			if onto != nil {
				s.decideOnly(onto, fixed)
			} else if s.sums.encoded && s.level() > fixed {
				s.decideOnly(s.trail[s.levels[fixed].trail:], fixed)
			}
		}
		if s.refuted || s.level() <= len(assumptions) {
			break
		}
		decision := s.trail[s.levels[s.level()-1].trail]
		s.lowerFloor(s.level() - 1)
		s.assign(decision.Not(), noReason)
	}
	return s.Report(ctx)
}

// decideOnly replaces the decisions above a level by decisions on the given
// literals, with the values that they have in the model. It leaves out auxiliary ones.
func (s *Solver) decideOnly(onto []Lit, level int) {
	held := s.scratch[:0]
	for _, l := range onto {
		if s.values[l] == IsFalse {
			l = l.Not()
		}
		if !s.auxiliary[l.Var()] {
			held = append(held, l)
		}
	}
	s.scratch = held
	s.backtrack(level)
	for _, l := range held {
		if s.values[l] == Unknown {
			s.decide(l)
			s.propagate() // the model shows that there is no conflict
		}
	}
}

// lowerFloor backtracks to a level and makes it the floor. The late literals
// that belong there or below are assigned again.
func (s *Solver) lowerFloor(level int) {
	s.backtrack(level)
	s.floor = level
	kept := s.late[:0]
	for _, late := range s.late {
		if late.level > level {
			continue
		}
		if s.values[late.lit] == Unknown {
			s.assign(late.lit, s.variables[late.lit.Var()].reason)
		}
		if late.level < level {
			kept = append(kept, late)
		}
	}
	s.late = kept
	if level == 0 {
		s.propagateRoot()
	}
}
