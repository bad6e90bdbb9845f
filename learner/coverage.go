package learner

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/audit"
)

// Coverage is how a theory fares on a task's examples.
type Coverage struct {
	Length    int64
	Penalty   int64    // of the noisy examples in Uncovered
	Uncovered []string // ids, hard ones included
	Hard      []string // the hard ones among them

	Orderings, Covered int // how many orderings there are, and how many hold

	// Likewise for #pos and #neg. A Problem has none.
	Examples, CoveredExamples int
}

// Score returns Length + Penalty, or Infinite if a hard example is uncovered.
func (c *Coverage) Score() int64 {
	if len(c.Hard) > 0 {
		return Infinite
	}
	return c.Length + c.Penalty
}

func (c *Coverage) addUncovered(id string, penalty int64) {
	c.Uncovered = append(c.Uncovered, id)
	c.Penalty += penalty
	if penalty == 0 {
		c.Hard = append(c.Hard, id)
	}
}

// Coverage scores h straight from the definition. It shares nothing with a
// Checker, so it can audit a search; Checker.Score is the fast one.
func (p *Problem) Coverage(ctx context.Context, h Hypothesis) (*Coverage, error) {
	return p.coverage(ctx, h, Options{}.threads())
}

func (p *Problem) coverage(ctx context.Context, h Hypothesis, threads int) (*Coverage, error) {
	if err := p.admits(h); err != nil {
		return nil, err
	}
	examples, err := p.auditExamples(ctx, h)
	if err != nil {
		return nil, err
	}
	orderings := make([]audit.Ordering, len(p.Orderings))
	for i, o := range p.Orderings {
		orderings[i] = audit.Ordering{
			First:    &examples[o.First],
			Second:   &examples[o.Second],
			Less:     o.Accept.Has(Less),
			Equal:    o.Accept.Has(Equal),
			Greater:  o.Accept.Has(Greater),
			Cautious: o.Cautious,
		}
	}
	holds, err := audit.Orderings(ctx, orderings, threads)
	if err != nil {
		return nil, err
	}
	coverage := &Coverage{Length: p.Length(h), Orderings: len(p.Orderings)}
	for i, o := range p.Orderings {
		switch {
		case holds[i]:
			coverage.Covered++
		case o.ID == "":
			coverage.addUncovered(strconv.Itoa(i+1), o.Penalty)
		default:
			coverage.addUncovered(o.ID, o.Penalty)
		}
	}
	return coverage, nil
}

// auditExamples returns the answer sets of each example, with their costs under h.
func (p *Problem) auditExamples(ctx context.Context, h Hypothesis) ([]audit.Example, error) {
	examples := make([]audit.Example, p.Examples)
	store := make(audit.Costs, p.Examples*len(p.Levels))
	var finder audit.Finder
	programs := map[*CostedProgram]*ground.Program{}
	for e := range examples {
		if sets := p.AnswerSets(e); sets != nil {
			if programs[sets.CostedProgram] == nil {
				programs[sets.CostedProgram] = p.programWith(sets, h)
			}
			solved, err := finder.Solve(ctx, programs[sets.CostedProgram], sets.Assumed, sets.Hints.All())
			if err != nil {
				return nil, err
			}
			if solved == nil {
				return nil, fmt.Errorf("example %d is in Problem.Many, but has no answer set", e)
			}
			examples[e] = *solved
			continue
		}
		costs := store[e*len(p.Levels):][:len(p.Levels)]
		for l, level := range p.Levels {
			costs[l].Priority = level.Priority
			if level.Background != nil {
				costs[l].Cost = level.Background[e]
			}
		}
		for _, r := range h {
			costs[r.Level].Cost += p.Candidates[r.Candidate].Costs[e]
		}
		examples[e].Costs = costs
	}
	return examples, nil
}

// programWith returns an example's program with the weak constraints of h and the background.
func (p *Problem) programWith(sets *AnswerSets, h Hypothesis) *ground.Program {
	program := *sets.Program
	program.Levels = make([]ground.Level, len(p.Levels))
	for l, level := range p.Levels {
		program.Levels[l] = ground.Level{Priority: level.Priority, Cost: sets.Background[l]}
	}
	for _, r := range h {
		total := &program.Levels[r.Level].Cost
		total.Constant += sets.Candidates[r.Candidate].Constant
		total.Tuples = slices.Concat(total.Tuples, sets.Candidates[r.Candidate].Tuples)
	}
	return &program
}
