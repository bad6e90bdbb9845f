package rules

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/parallel"
)

// Trial tests one hypothesis, by grounding it alone with the background. It is not
// safe for concurrent use.
type Trial struct {
	// Work is what the tests so far have cost, in the units of learner.Run.Spend.
	Work int64

	problem  *Problem
	programs *programs
	weaks    []Weak // with their places in the hypothesis as candidates
	finders  []finder
}

// Rough costs of grounding, in units of work.
const (
	workPerCompiledRule = 4000
	workPerContext      = 4000
	workPerContextFact  = 200
)

// Try returns a Trial of h that keeps up to so many goroutines busy.
func (p *Problem) Try(h Hypothesis, threads int) *Trial {
	background := p.background
	background.Rules = slices.Clip(background.Rules)
	for _, r := range h.Rules {
		background.Rules = append(background.Rules, p.Rules[r].Rule)
	}
	t := &Trial{Work: int64(len(background.Rules)) * workPerCompiledRule, problem: p, finders: make([]finder, threads)}
	var weaks []syntax.Weak
	for i, w := range h.Weaks {
		weaks = append(weaks, p.Weaks[w.Candidate].Rule)
		t.weaks = append(t.weaks, Weak{Candidate: i, Level: w.Level})
	}
	t.programs = p.newPrograms(func(ctx context.Context) (*ground.Candidates, error) {
		return ground.CompileCandidates(ctx, background, nil, weaks, p.sample...)
	})
	return t
}

// Meets reports, for each of some places in Requirements, whether the hypothesis meets that one.
func (t *Trial) Meets(ctx context.Context, requirements []int) ([]bool, error) {
	met := make([]bool, len(requirements))
	work := make([]int64, len(requirements))
	threads := parallel.Worth(len(t.finders), len(requirements)*workPerContext*4)
	err := parallel.For(ctx, threads, len(requirements), func(worker, i int) error {
		r := t.problem.Requirements[requirements[i]]
		sides := make([]side, len(r.Examples))
		for k, number := range r.Examples {
			example := t.problem.Examples[number]
			guarded, assumed, err := t.programs.of(ctx, example)
			if err != nil {
				return err
			}
			sides[k] = side{&guarded.Program, assumed, guarded.Costs}
			facts := len(t.problem.contexts[example.Context].program.Facts)
			work[i] += workPerContext + int64(facts)*workPerContextFact
		}
		witness, spent, err := t.finders[worker].find(ctx, sides, r.Costs, t.weaks)
		met[i] = (witness != nil) == r.Wanted
		work[i] += spent
		return err
	})
	for _, w := range work {
		t.Work += w
	}
	return met, err
}

// Score returns the score of h, or false if it fails a hard requirement.
func (p *Problem) Score(ctx context.Context, h Hypothesis) (score int64, feasible bool, err error) {
	trial := p.Try(h, 1)
	score = p.Length(h)
	for i, r := range p.Requirements {
		met, err := trial.Meets(ctx, []int{i})
		if err != nil || !met[0] && r.Hard() {
			return 0, false, err
		}
		if !met[0] {
			score += r.Penalty
		}
	}
	return score, true, nil
}
