package solver

import (
	"context"
	"iter"
)

// Question asks for an answer set of each of two operands such that the costs of
// the first stand to those of the second in one of the ways that are set.
type Question struct {
	Levels               int // at least one
	First, Second        Operand
	Less, Equal, Greater bool
	Ties                 *TieFinder // needed only if Equal is set alone
}

// Operand is some answer sets, of which there is at least one, with their costs.
type Operand struct {
	Least    Side
	Greatest Side // with negated objectives
	Costed   func() Costed
}

// Budgets yields budgets that grow up to a limit, the first of which is about a
// millisecond. Trying several questions at each in turn answers the easy ones first.
func Budgets(limit int64) iter.Seq[int64] {
	const first, growth = 1_000_000, 4
	return func(yield func(int64) bool) {
		for budget := int64(first); yield(min(budget, limit)) && budget < limit; {
			budget = min(budget, Unlimited/growth+1) * growth
		}
	}
}

// Answer looks for the pair, whose Low is of the first operand. It starts no more
// work on a Minimizer that has had the budget, in this call or an earlier one.
func (q *Question) Answer(ctx context.Context, budget int64) (Pair, Outcome, error) {
	if q.Equal && !q.Less && !q.Greater {
		return q.findTie(ctx, budget)
	}
	less := Unsatisfiable
	if q.Less {
		pair, outcome, err := FindCheaper(ctx, budget, q.Levels, q.First.Least, q.Second.Greatest, q.Equal)
		if outcome == Satisfiable || err != nil {
			return pair, outcome, err
		}
		less = outcome
	}
	if q.Greater {
		pair, outcome, err := FindCheaper(ctx, budget, q.Levels, q.Second.Least, q.First.Greatest, q.Equal)
		if outcome != Unsatisfiable {
			return Pair{pair.High, pair.Low}, outcome, err
		}
	}
	return Pair{}, less, nil
}

// findTie first asks whether each operand can be as cheap as the other. Bounds on
// each alone refute most ties far sooner than a search over both could.
func (q *Question) findTie(ctx context.Context, budget int64) (Pair, Outcome, error) {
	for _, sides := range [2][2]Side{{q.First.Least, q.Second.Greatest}, {q.Second.Least, q.First.Greatest}} {
		_, outcome, err := FindCheaper(ctx, budget, q.Levels, sides[0], sides[1], true)
		if outcome == Unsatisfiable || err != nil {
			return Pair{}, outcome, err
		}
	}
	return q.Ties.Find(ctx, budget, q.First.Costed(), q.Second.Costed())
}

// Decide is Answer with no budget.
func (q *Question) Decide(ctx context.Context) (pair Pair, found bool, err error) {
	outcome := Undecided
	for budget := range Budgets(Unlimited) {
		pair, outcome, err = q.Answer(ctx, budget)
		if outcome != Undecided || err != nil {
			break
		}
	}
	return pair, outcome == Satisfiable, err
}

// Operand returns the operand for answer sets of the loaded program. It keeps its
// Minimizers, so a Question can take it up again.
func (s *Solver) Operand(costed Costed) Operand {
	least := make([]*Objective, len(costed.Levels))
	greatest := make([]*Objective, len(costed.Levels))
	for level, costs := range costed.Levels {
		least[level] = s.NewObjective(costs...)
		greatest[level] = least[level].Negated()
	}
	keeping := func(objectives []*Objective) Side {
		side := s.Side(objectives, costed.Assumed...)
		kept := make([]*Minimizer, len(objectives))
		return func(level int, above *Minimizer) *Minimizer {
			if kept[level] == nil {
				kept[level] = side(level, above)
			}
			return kept[level]
		}
	}
	return Operand{Least: keeping(least), Greatest: keeping(greatest), Costed: func() Costed { return costed }}
}
