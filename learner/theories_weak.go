package learner

import (
	"context"
	"slices"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/internal/kbest"
	"github.com/loas/loas/learner/internal/theory"
)

// weakParts makes a Problem of each part of a space of weak constraints.
//
// A rule is required by a hard ordering between two further examples that only it tells
// apart. So the levels stay alike, and a strategy needs to know nothing of parts.
type weakParts struct {
	*compiledTask
	useful []int // the candidates that are not constant, shortest first
	free   []kbest.Rule
	alike  bool

	// padded has each column of costs, by its first cell, with zeros for the further examples.
	padded map[*int64][]int64
}

func (c *compiledTask) listTheories(ctx context.Context, task *Task, result *Result, opts Options) error {
	p := c.problem
	useful, err := p.presolveSpace().Distinct(ctx, true)
	if cancel.Only(ctx, err) {
		return nil
	}
	if err != nil {
		return err
	}
	parts := &weakParts{
		compiledTask: c,
		useful:       slices.DeleteFunc(useful, func(c int) bool { return p.Candidates[c].Length == 0 }),
		alike:        p.LevelsAlike() && len(task.Background.Weaks) == 0,
		padded:       map[*int64][]int64{},
	}
	for i, candidate := range p.Candidates {
		if candidate.Length == 0 {
			parts.free = append(parts.free, parts.placements(i, len(p.Levels))...)
		}
	}
	return task.listTheories(ctx, parts, job{admits: p.admits, print: p.Rules, audit: c.audit}, result, opts)
}

func (w *weakParts) RequiresAnyLevel() bool    { return true }
func (w *weakParts) Length(r kbest.Rule) int64 { return w.problem.Candidates[r.Candidate].Length }
func (w *weakParts) Free() []kbest.Rule        { return w.free }

func (w *weakParts) priority(level int) int                  { return w.problem.Levels[level].Priority }
func (w *weakParts) printOrder(sorted Hypothesis) Hypothesis { return sorted }

func (w *weakParts) ruleName(r kbest.Rule) string {
	return theory.WeakName(w.space.Candidates[r.Candidate].Rule)
}

func (w *weakParts) searchPart(ctx context.Context, q *kbest.Query, opts Options, run *Run) (Hypothesis, error) {
	choices, levels := w.choices(q)
	simple, err := w.problemOf(q, choices, levels).simplified(ctx, opts.threads())
	if err != nil {
		return nil, err
	}
	if err := startAndSearch(ctx, simple, opts, run); err != nil {
		return nil, err
	}
	best, _ := run.incumbent()
	h := simple.Original(best)
	for i := range h {
		h[i].Candidate = choices[h[i].Candidate].Candidate
	}
	return h, nil
}

// placements returns a candidate on each of so many top levels that allows it.
func (w *weakParts) placements(candidate, levels int) []kbest.Rule {
	var rules []kbest.Rule
	for level := range levels {
		if w.problem.Candidates[candidate].Allows(level) {
			rules = append(rules, kbest.Rule{Candidate: candidate, Level: level})
		}
	}
	return rules
}

// choices returns what stands for a candidate in the problem of q, and how many levels that has.
func (w *weakParts) choices(q *kbest.Query) (choices []kbest.Rule, levels int) {
	levels = len(w.problem.Levels)
	if q.Exactly != nil {
		levels = w.levelsFor(q)
		for _, r := range q.Exactly {
			choices = append(choices, w.placements(r.Candidate, levels)...)
		}
		isOut := func(r kbest.Rule) bool { return !q.Allows(r) || w.isPricedOut(q, r) }
		return slices.DeleteFunc(choices, isOut), levels
	}
	choices = slices.Clone(q.Required)
	spare := q.Below
	for _, r := range q.Required {
		spare -= q.Length(r, w.Length(r))
	}
	add := func(r kbest.Rule) {
		if q.Allows(r) && !q.Requires(r) && !w.isPricedOut(q, r) && q.Length(r, w.Length(r)) < spare {
			choices = append(choices, r)
		}
	}
	for _, r := range slices.CompactFunc(slices.Clone(w.free), sameCandidate) {
		add(r.Anywhere())
	}
	for _, c := range w.useful {
		add(kbest.Rule{Candidate: c, Level: kbest.AnyLevel})
	}
	return choices, levels
}

func sameCandidate(a, b kbest.Rule) bool { return a.Candidate == b.Candidate }

// isPricedOut reports whether a rule's length in q is one that no Problem can hold.
func (w *weakParts) isPricedOut(q *kbest.Query, r kbest.Rule) bool {
	length := q.Length(r, w.Length(r))
	return length < 0 || length > MaxPenalty
}

// levelsFor returns how many levels the candidates of q.Exactly need.
//
// If the levels are alike, every theory has a form with no empty level above a rule. And with
// more levels than candidates, some level is a linear combination of those above it. It then
// decides nothing, so its rules are needless, unless they have no length.
func (w *weakParts) levelsFor(q *kbest.Query) int {
	isFree := func(r kbest.Rule) bool { return w.Length(r) == 0 }
	if !w.alike || slices.ContainsFunc(q.Exactly, isFree) {
		return len(w.problem.Levels)
	}
	return min(len(w.problem.Levels), len(q.Exactly))
}

func (w *weakParts) problemOf(q *kbest.Query, choices []kbest.Rule, levels int) *Problem {
	required := slices.Concat(q.Required, q.Exactly)
	origins := make([]int, len(choices))
	for i, r := range choices {
		origins[i] = r.Candidate
	}
	p := w.problem.keeping(origins, slices.Clone(w.problem.Orderings))
	p.origin = nil
	neutral := p.Examples
	p.Examples += 1 + len(required)
	if p.Many != nil {
		p.Many = append(p.Many, make([]*AnswerSets, 1+len(required))...)
	}
	p.Levels = slices.Clone(p.Levels[:levels])
	for l, level := range p.Levels {
		if level.Background != nil {
			p.Levels[l].Background = w.pad(level.Background, p.Examples)
		}
	}
	for i := range p.Orderings {
		p.Orderings[i].Penalty = q.Penalty(p.Orderings[i].Penalty)
	}
	for k := range required {
		p.Orderings = append(p.Orderings, Ordering{First: neutral, Second: neutral + 1 + k, Accept: Less})
	}
	for i, r := range choices {
		c := &p.Candidates[i]
		c.Length = q.Length(r, c.Length)
		c.Costs = w.pad(c.Costs, p.Examples)
		if r.Level != kbest.AnyLevel {
			c.Levels = []int{r.Level}
		}
		for k, wanted := range required {
			if wanted == r || wanted == r.Anywhere() {
				c.Costs = slices.Clone(c.Costs)
				c.Costs[neutral+1+k] = 1
			}
		}
	}
	return p
}

func (w *weakParts) pad(costs []int64, examples int) []int64 {
	if len(costs) == 0 {
		return make([]int64, examples)
	}
	if len(w.padded[&costs[0]]) < examples {
		const spare = 8 // so that it seldom has to grow
		w.padded[&costs[0]] = append(slices.Clip(costs), make([]int64, examples-len(costs)+spare)...)
	}
	return w.padded[&costs[0]][:examples:examples]
}
