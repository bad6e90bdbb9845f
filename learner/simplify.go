package learner

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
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
	if err := p.validate(); err != nil {
		return nil, err
	}
	merged := p.keeping(p.distinctCandidates(), p.mergedOrderings())
	merged.describe = p.Rules
	if !merged.IsDecisionList() {
		return merged, nil
	}
	return merged.withoutDominated(ctx, threads)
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
	q := &Problem{
		Examples:   p.Examples,
		Candidates: pick(p.Candidates, candidates),
		Levels:     p.Levels,
		Orderings:  orderings,
		MultiWC:    p.MultiWC,
		origin:     append([]int{}, candidates...),
	}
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
				costs := pick(sets.Candidates, candidates)
				programs[sets.CostedProgram] = &CostedProgram{sets.Program, costs, sets.Background}
			}
			q.Many[e] = &AnswerSets{programs[sets.CostedProgram], sets.Assumed}
		}
	}
	return q
}

func pick[S ~[]E, E Candidate | Outcome | ground.Cost | int](from S, indexes []int) S {
	picked := make(S, len(indexes))
	for i, index := range indexes {
		picked[i] = from[index]
	}
	return picked
}

// mergedOrderings puts each ordering in one normal form and joins equal ones.
func (p *Problem) mergedOrderings() []Ordering {
	type key struct {
		first, second int32
		accept        Relation
		cautious      bool
	}
	index := make(map[key]int, len(p.Orderings))
	merged := make([]Ordering, 0, len(p.Orderings))
	for _, o := range p.Orderings {
		if o.First > o.Second {
			o.First, o.Second, o.Accept = o.Second, o.First, o.Accept.Mirror()
		}
		if p.Fixed(o) {
			o.Cautious = false
			if o.First == o.Second {
				if o.Accept.Has(Equal) {
					continue
				}
				o.Accept = 0
			}
		}
		if o.Accept == anyRelation {
			continue
		}
		k := key{int32(o.First), int32(o.Second), o.Accept, o.Cautious}
		switch at, seen := index[k]; {
		case !seen:
			index[k] = len(merged)
			merged = append(merged, o)
		case o.Hard() || merged[at].Hard():
			merged[at].Penalty = 0
		default:
			merged[at].Penalty += o.Penalty
		}
	}
	return merged
}
