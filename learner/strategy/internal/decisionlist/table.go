// Package decisionlist lays out a decision-list problem for the searches that work on bit sets.
//
// With one rule per level, a hypothesis is a list of moves. Each move decides some
// orderings, rightly or wrongly, and leaves the others open for the levels below.
package decisionlist

import (
	"context"
	"errors"
	"math/bits"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// NoCandidate marks the move that leaves a level to its background costs alone.
const NoCandidate = -1

// Move is one thing that a level can hold.
type Move struct {
	Candidate int
	Length    int64
	Levels    bitset.Set // where it may stand
	Forced    bool       // its one level has background costs, so some move must stand there
}

// Table holds the moves of a problem and what they do to its orderings.
type Table struct {
	Matrices
	Moves  []Move
	Forced []bool // by level: it has background costs

	// Floor is the penalty of the orderings that no hypothesis covers, which are not in the table.
	Floor int64
	// Hard is the weight of a hard ordering. A score of Hard or more is of no interest: either
	// it is no solution, or it does not beat the target that the table was made for.
	Hard int64
	// MeanWeight is that of the orderings in the table.
	MeanWeight int64
}

// Accepts returns nil if p can be laid out, and otherwise the reason.
func Accepts(p *learner.Problem) error {
	switch {
	case p.MultiWC:
		return errors.New("it needs one rule per level")
	case !p.IsMatrix():
		return errors.New("it needs examples whose answer sets all cost the same")
	}
	// Every hard ordering weighs more than all the rest, and sums of weights must not overflow.
	over, total := bits.Mul64(uint64(AboveEveryScore(p)), uint64(hardOrderings(p)+1))
	if over != 0 || total >= uint64(learner.Infinite) {
		return errors.New("its hard orderings and its penalties together overflow 60 bits")
	}
	return nil
}

// AboveEveryScore returns more than any solution with one rule per level can score.
func AboveEveryScore(p *learner.Problem) int64 {
	var longest, penalties int64
	for _, c := range p.Candidates {
		longest = max(longest, c.Length)
	}
	for _, o := range p.Orderings {
		penalties += o.Penalty
	}
	return longest*int64(len(p.Levels)) + penalties + 1
}

func hardOrderings(p *learner.Problem) int {
	n := 0
	for _, o := range p.Orderings {
		if o.Hard() {
			n++
		}
	}
	return n
}

// New lays out a problem that Accepts takes, for a search for scores below the run's target.
func New(ctx context.Context, p *learner.Problem, run *learner.Run) (*Table, error) {
	t := &Table{Forced: make([]bool, len(p.Levels)), Hard: max(1, min(run.Target(), AboveEveryScore(p)))}
	outcomes, err := t.listMoves(ctx, p)
	if err != nil {
		return nil, err
	}
	tieFails := p.TieFails()
	t.Matrices = newMatrices(len(t.Moves), t.weigh(p, outcomes, tieFails), tieFails)
	work := len(t.Moves) * t.Words()
	run.Spend(int64(work))
	return t, parallel.For(ctx, parallel.Worth(run.Threads, 8*work), len(t.Moves), func(_, m int) error {
		t.setRow(m, outcomes[m])
		return nil
	})
}

// listMoves fills in t.Moves and t.Forced, and returns the outcome of each move.
func (t *Table) listMoves(ctx context.Context, p *learner.Problem) ([]learner.Outcome, error) {
	var outcomes []learner.Outcome
	plain := bitset.New(len(p.Levels))
	aPlainLevel := -1
	for l, level := range p.Levels {
		if level.Background == nil {
			plain.Add(l)
			aPlainLevel = l
			continue
		}
		byCandidate, err := p.OutcomesContext(ctx, l)
		if err != nil {
			return nil, err
		}
		t.Forced[l] = true
		only := bitset.New(len(p.Levels))
		only.Add(l)
		t.Moves = append(t.Moves, Move{Candidate: NoCandidate, Levels: only, Forced: true})
		outcomes = append(outcomes, p.EmptyOutcome(l))
		for c, outcome := range byCandidate {
			if p.Candidates[c].Allows(l) {
				move := Move{Candidate: c, Length: p.Candidates[c].Length, Levels: only, Forced: true}
				t.Moves = append(t.Moves, move)
				outcomes = append(outcomes, outcome)
			}
		}
	}
	if aPlainLevel < 0 {
		return outcomes, nil
	}
	byCandidate, err := p.OutcomesContext(ctx, aPlainLevel)
	if err != nil {
		return nil, err
	}
	for c, outcome := range byCandidate {
		levels := plain
		if tied := p.Candidates[c].Levels; tied != nil {
			levels = bitset.New(len(p.Levels))
			for _, l := range tied {
				levels.Add(l)
			}
			levels.And(plain)
		}
		if !levels.Empty() {
			t.Moves = append(t.Moves, Move{Candidate: c, Length: p.Candidates[c].Length, Levels: levels})
			outcomes = append(outcomes, outcome)
		}
	}
	return outcomes, nil
}

// weigh returns the weight of each ordering. One that ends alike under every hypothesis weighs
// nothing and, if it fails, adds to t.Floor.
func (t *Table) weigh(p *learner.Problem, outcomes []learner.Outcome, tieFails bitset.Set) []int64 {
	canFail := tieFails.Clone()
	canHold := bitset.Full(len(p.Orderings))
	canHold.AndNot(tieFails)
	for _, outcome := range outcomes {
		for w, wrong := range outcome.Wrong {
			canHold[w] |= outcome.Decided[w] &^ wrong
			canFail[w] |= wrong
		}
	}
	weights := make([]int64, len(p.Orderings))
	var sum, count int64
	for i, o := range p.Orderings {
		weight := min(o.Penalty, t.Hard)
		if o.Hard() {
			weight = t.Hard
		}
		if !canHold.Has(i) {
			t.Floor += weight
		} else if canFail.Has(i) {
			weights[i] = weight
			sum += weight
			count++
		}
	}
	t.MeanWeight = sum / max(count, 1)
	return weights
}
