package learner

import (
	"context"
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/internal/kbest"
	"github.com/loas/loas/learner/internal/theory"
	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/space"
)

// ruleParts makes a rules.Problem of each part of a space. What the part requires joins the background.
type ruleParts struct {
	*ruleLearner
	strategy RuleStrategy
}

func (ruleParts) RequiresAnyLevel() bool { return false }
func (ruleParts) priority(level int) int { return level }

func (ruleParts) printOrder(sorted Hypothesis) Hypothesis {
	printed := slices.Clone(sorted)
	slices.Reverse(printed[len(unpacked(printed).Rules):])
	return printed
}

func (l ruleParts) Length(r kbest.Rule) int64 {
	return l.problem.Load().Length(unpacked(Hypothesis{Rule(r)}))
}

func (l ruleParts) Free() []kbest.Rule {
	var free []kbest.Rule
	p := l.problem.Load()
	for i := 0; i < len(p.Rules) && p.Rules[i].Length == 0; i++ {
		free = append(free, kbest.Rule{Candidate: i, Level: kbest.NoLevel})
	}
	for i, c := range p.Weaks {
		for _, level := range c.Levels {
			if c.Length == 0 {
				free = append(free, kbest.Rule{Candidate: i, Level: level})
			}
		}
	}
	return free
}

func (l ruleParts) ruleName(r kbest.Rule) string {
	p := l.problem.Load()
	if r.Level == kbest.NoLevel {
		return theory.RuleName(p.Rules[r.Candidate].Rule)
	}
	return theory.WeakName(p.Weaks[r.Candidate].Rule)
}

func (l ruleParts) searchPart(ctx context.Context, q *kbest.Query, _ Options, run *Run) (Hypothesis, error) {
	var given int64
	for _, r := range q.Required {
		given += q.Length(r, l.Length(r))
	}
	if given >= q.Below || l.problem.Load().Admits(unpacked(importRules(q.Required))) != nil {
		run.Exhausted()
		return nil, nil
	}
	part, err := l.partOf(ctx, q, q.Below-given)
	if err != nil {
		return nil, err
	}
	run.shift(-given)
	defer run.shift(given)
	if err := l.strategy.SearchRules(ctx, part.problem, &RuleRun{run}); err != nil {
		return nil, err
	}
	best, _ := run.incumbent()
	if best == nil {
		return nil, nil
	}
	h := importRules(q.Required)
	for _, r := range best {
		if r.Level == noLevel {
			r.Candidate = part.rules[r.Candidate]
		} else {
			r.Candidate = part.weaks[r.Candidate]
		}
		h = append(h, r)
	}
	return h, nil
}

// shift moves the scores of a run that is not being searched.
func (r *Run) shift(by int64) {
	if r.target < Infinite {
		r.target += by
	}
	if r.bound < Infinite {
		r.bound = max(r.bound+by, 0)
	}
}

// rulePart is a problem, with the places of its candidates in the whole space.
type rulePart struct {
	problem      *rules.Problem
	rules, weaks []int
}

// partOf returns the problem of q, with the candidates that cost less than spare.
func (l ruleParts) partOf(ctx context.Context, q *kbest.Query, spare int64) (*rulePart, error) {
	p := l.problem.Load()
	for {
		length, isLeft := l.rules.NextLength()
		if !isLeft || q.Length(kbest.Rule{Candidate: len(p.Rules), Level: kbest.NoLevel}, int64(length)) >= spare {
			break
		}
		var err error
		p, err = l.upTo(ctx, length)
		if err != nil {
			return nil, err
		}
	}
	price := func(r kbest.Rule) (int, bool) {
		length := q.Length(r, l.Length(r))
		return int(length), q.Allows(r) && !q.Requires(r) && 0 <= length && length < min(spare, math.MaxInt32)
	}
	part := &rulePart{}
	offered := rules.Space{MultiWC: p.MultiWC}
	for i, rule := range p.Rules {
		if length, ok := price(kbest.Rule{Candidate: i, Level: kbest.NoLevel}); ok {
			offered.Rules = append(offered.Rules, space.Rule{Length: length, Rule: rule.Rule})
			part.rules = append(part.rules, i)
		}
	}
	for i, c := range p.Weaks {
		kept := space.Candidate{Rule: c.Rule}
		for _, level := range c.Levels {
			isThere := func(r kbest.Rule) bool { return r.Level == level }
			isTaken := !p.MultiWC && slices.ContainsFunc(q.Required, isThere)
			if length, ok := price(kbest.Rule{Candidate: i, Level: level}); ok && !isTaken {
				kept.Length = length
				kept.Levels = append(kept.Levels, level)
			}
		}
		if kept.Levels != nil {
			offered.Weaks = append(offered.Weaks, kept)
			part.weaks = append(part.weaks, i)
		}
	}
	part.problem = p.Given(programOf(p, unpacked(importRules(q.Required))), offered)
	part.problem.Requirements = slices.Clone(p.Requirements)
	for i, r := range p.Requirements {
		part.problem.Requirements[i].Penalty = q.Penalty(r.Penalty)
	}
	return part, nil
}

func programOf(p *rules.Problem, h rules.Hypothesis) syntax.Program {
	var program syntax.Program
	for _, r := range h.Rules {
		program.Rules = append(program.Rules, p.Rules[r].Rule)
	}
	for _, w := range h.Weaks {
		program.Weaks = append(program.Weaks, p.Weaks[w.Candidate].At(w.Level))
	}
	program.Weaks = theory.KeptApart(program.Weaks)
	return program
}
