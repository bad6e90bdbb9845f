package learner

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/learner/internal/presolve"
	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/space"
)

// Simplified returns a smaller problem with the same optimum, which is what
// strategies are given. Equal orderings are merged, those that always hold are
// gone, and so are candidates that some optimal hypothesis does without; the
// rest are shortest first. A hypothesis of it scores the same as its Original
// does on p.
func (p *Problem) Simplified(ctx context.Context) (*Problem, error) {
	return p.simplified(ctx, Options{}.threads())
}

func (p *Problem) simplified(ctx context.Context, threads int) (*Problem, error) {
	if err := p.validate(ctx); err != nil {
		return nil, err
	}
	distinct, err := p.presolveSpace().Distinct(ctx, p.MultiWC)
	if err != nil {
		return nil, err
	}
	orderings := presolve.MergeOrderings(exportOrderings(p.Orderings), p.Many)
	merged := p.keeping(distinct, importOrderings(orderings))
	merged.describe = p.Rules
	if !merged.IsDecisionList() {
		return merged, nil
	}
	return merged.withoutDominated(ctx, orderings, threads)
}

func (p *Problem) presolveSpace() presolve.Space {
	candidates := make([]presolve.Candidate, len(p.Candidates))
	for i, c := range p.Candidates {
		candidates[i] = presolve.Candidate(c)
	}
	return presolve.Space{Candidates: candidates, Levels: len(p.Levels), Many: p.Many}
}

// withoutDominated shrinks a decision-list problem, and keeps the outcomes that it took to do so.
func (p *Problem) withoutDominated(ctx context.Context, orderings []costmodel.Ordering, threads int) (*Problem, error) {
	outcomes, err := p.outcomes(ctx, plainLevel, threads)
	if err != nil {
		return nil, err
	}
	list := presolve.DecisionList{
		Space:     p.presolveSpace(),
		Orderings: orderings,
		Outcomes:  make([]presolve.Outcome, len(outcomes)),
	}
	for c, outcome := range outcomes {
		list.Outcomes[c] = presolve.Outcome(outcome)
	}
	for l, level := range p.Levels {
		if level.Background != nil {
			list.BackgroundLevels = append(list.BackgroundLevels, l)
		}
	}
	kept, err := list.Undominated(ctx, threads)
	if err != nil {
		return nil, err
	}
	q := p.keeping(kept, p.Orderings)
	q.origin = pick(p.origin, kept)
	q.describe = p.describe
	q.cache.put(plainLevel, pick(outcomes, kept))
	return q, nil
}

// contradiction returns the indexes of hard orderings that no costs at all can satisfy, or nil.
func (p *Problem) contradiction(ctx context.Context) ([]int, error) {
	if !slices.ContainsFunc(p.Orderings, Ordering.Hard) {
		return nil, nil
	}
	examples := presolve.Examples{Count: p.Examples, Many: p.Many}
	for _, c := range p.Candidates {
		examples.Columns = append(examples.Columns, c.Costs)
	}
	for _, level := range p.Levels {
		if level.Background != nil {
			examples.Columns = append(examples.Columns, level.Background)
		}
	}
	return examples.Contradiction(ctx, exportOrderings(p.Orderings))
}

// Original translates a hypothesis of a simplified problem into one of the
// problem that it was made from.
func (p *Problem) Original(h Hypothesis) Hypothesis {
	h = slices.Clone(h)
	if p.origin != nil {
		for i := range h {
			h[i].Candidate = p.origin[h[i].Candidate]
		}
	}
	return h
}

// surviving is the inverse of Original, less the rules that were dropped.
func (p *Problem) surviving(original Hypothesis) Hypothesis {
	var h Hypothesis
	for _, r := range original {
		if c := slices.Index(p.origin, r.Candidate); c >= 0 {
			h = append(h, Rule{c, r.Level})
		}
	}
	return h
}

// keeping returns p with only the given candidates, and with other orderings.
func (p *Problem) keeping(candidates []int, orderings []Ordering) *Problem {
	q := p.Clone()
	q.Candidates = pick(p.Candidates, candidates)
	q.Orderings = orderings
	q.Many = nil
	q.origin = append([]int{}, candidates...)
	programs := map[*CostedProgram]*CostedProgram{}
	for _, o := range orderings {
		for _, e := range [2]int{o.First, o.Second} {
			sets := p.AnswerSets(e)
			if sets == nil {
				continue
			}
			if q.Many == nil {
				q.Many = make([]*AnswerSets, p.Examples)
			}
			if programs[sets.CostedProgram] == nil {
				narrowed := *sets.CostedProgram
				narrowed.Candidates = pick(sets.Candidates, candidates)
				programs[sets.CostedProgram] = &narrowed
			}
			q.Many[e] = new(*sets)
			q.Many[e].CostedProgram = programs[sets.CostedProgram]
		}
	}
	return q
}

// indexed is what a problem holds by number.
type indexed interface {
	Candidate | Ordering | Outcome | ground.Cost | space.Rule | rules.Requirement | int
}

func pick[S ~[]E, E indexed](from S, indexes []int) S {
	picked := make(S, len(indexes))
	for i, index := range indexes {
		picked[i] = from[index]
	}
	return picked
}
