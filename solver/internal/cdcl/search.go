package cdcl

import (
	"context"
	"math"
)

// Outcome is the answer to one query.
type Outcome int

// A query is Undecided if its budget ran out, or if it ended in an error.
const (
	Undecided Outcome = iota
	Satisfiable
	Unsatisfiable
)

// Unlimited is a budget that never runs out.
const Unlimited = math.MaxInt64 / 2

// Solve looks for a model in which the assumptions hold, and gives up after so
// much work. If it finds one it calls found, in which Value reads it.
// After an error, which is that of ctx, Meter or Verify, the Solver can be used again.
func (s *Solver) Solve(ctx context.Context, assumptions []Lit, budget int64, found func()) (Outcome, error) {
	outcome, err := s.search(ctx, assumptions, s.work+budget)
	if outcome == Satisfiable && found != nil {
		found()
	}
	s.backtrack(0)
	if err == nil {
		err = s.Report(ctx)
	}
	if err != nil {
		return Undecided, err
	}
	return outcome, nil
}

// Core returns, after Solve found no model, some of its assumptions that cannot
// hold together. It need not be minimal, and is empty only if there is no model
// at all. It is valid until the next search.
func (s *Solver) Core() []Lit { return s.core }

// search extends the assignment to a model. Assumption i is decided on level
// i+1. With a floor, Unsatisfiable means that the levels up to it lead to no model.
func (s *Solver) search(ctx context.Context, assumptions []Lit, lastWork int64) (Outcome, error) {
	s.core = s.core[:0]
	s.order.dropTarget()
	for !s.refuted {
		if err := s.Poll(ctx); err != nil {
			return Undecided, err
		}
		if !s.propagate() {
			if !s.resolveConflict() {
				break
			}
			continue
		}
		if s.level() < len(assumptions) {
			next := assumptions[s.level()]
			if s.values[next] == IsFalse {
				s.findCore(next)
				break
			}
			s.decide(next)
			continue
		}
		if s.work > lastWork {
			return Undecided, nil
		}
		if s.keepSchedule(max(len(assumptions), s.floor)) {
			continue
		}
		if s.branch() {
			continue
		}
		accepted, err := s.verify(ctx)
		if err != nil {
			return Undecided, err
		}
		if accepted {
			s.order.settled = true
			return Satisfiable, nil
		}
		if !s.resolveConflict() {
			break
		}
	}
	return Unsatisfiable, nil
}

// keepSchedule restarts from a level, and tidies the constraints, if either is
// due. It reports whether the search must propagate again.
func (s *Solver) keepSchedule(restartLevel int) bool {
	if len(s.sums.busy) > 0 && s.floor == 0 {
		s.backtrack(0)
		s.encodeBusySums()
		return true
	}
	if !s.order.settled && s.schedule.conflicts >= shuffleAfter {
		s.backtrack(restartLevel)
		s.order.shuffle()
	}
	if s.schedule.takeRestart() {
		s.backtrack(restartLevel)
		if !s.schedule.stable {
			s.order.dropTarget()
		}
	}
	if s.schedule.takeReduction() {
		s.reduce()
	}
	return false
}

// branch makes a decision, or reports that the assignment is total.
func (s *Solver) branch() bool {
	if len(s.trail) == len(s.variables) {
		return false
	}
	decision, found, skipped := s.order.pick(s.values)
	s.work += int64(1+skipped) * workPerDecision
	if found {
		s.decide(decision)
	}
	return found
}

// verify reports whether a total assignment is a model, and if not, sets the conflict.
func (s *Solver) verify(ctx context.Context) (bool, error) {
	if s.Verify == nil {
		return true, nil
	}
	violated, err := s.Verify(ctx)
	s.conflict = append(s.conflict[:0], violated...)
	return violated == nil, err
}

// resolveConflict learns from the conflict and jumps back, or reports that it
// lies at or below the floor. The search is then left on the conflict's level.
func (s *Solver) resolveConflict() bool {
	level := s.conflictLevel()
	if level == 0 {
		s.refuted = true
	}
	s.backtrack(level)
	if level <= s.floor {
		return false
	}
	if s.schedule.stable {
		s.order.aimAt(s.trail[:s.levels[level-1].trail])
	}
	s.learn()
	return true
}
