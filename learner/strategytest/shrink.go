package strategytest

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner"
)

// shrink simplifies a failing task for as long as it goes on failing.
func (a auditor) shrink(ctx context.Context, t testTask, fault error) (testTask, error) {
	for shrunk := true; shrunk && !errors.Is(fault, errHangs); {
		shrunk = false
		for smaller := range t.simplifications() {
			_, err := a.audit(ctx, smaller, true)
			if ctx.Err() != nil {
				return t, fault
			}
			if err != nil && !errors.Is(err, learner.ErrDeclined) && !errors.Is(err, errTooLarge) {
				t = smaller
				fault = err
				shrunk = true
				break
			}
		}
	}
	return t, fault
}

// simplifications yields tasks that are each one step simpler, boldest first.
func (t *task) simplifications() iter.Seq[testTask] {
	var edits []func(*task)
	edits = removals(edits, t, func(t *task) *[]ordering { return &t.orderings })
	edits = removals(edits, t, func(t *task) *[]weak { return &t.candidates })
	for i := range t.examples {
		ordered := slices.ContainsFunc(t.orderings, func(o ordering) bool { return o.first == i || o.second == i })
		if !ordered && len(t.examples) > 1 {
			edits = append(edits, func(t *task) { t.removeExample(i) })
		}
	}
	edits = removals(edits, t, func(t *task) *[]weak { return &t.background })
	edits = removals(edits, t, func(t *task) *[]rule { return &t.rules })
	if t.scoreBelow > 0 {
		edits = append(edits, func(t *task) { t.scoreBelow = 0 })
	}
	if t.multiWC {
		edits = append(edits, func(t *task) { t.multiWC = false })
	}
	for i, e := range t.examples {
		edits = removals(edits, t, func(t *task) *[]rule { return &t.examples[i].rules })
		for atom := range (e.facts | e.wanted.positive | e.wanted.negative).all() {
			edits = append(edits, func(t *task) {
				e := &t.examples[i]
				e.facts &^= 1 << atom
				e.wanted.positive &^= 1 << atom
				e.wanted.negative &^= 1 << atom
			})
		}
	}
	for i, w := range t.candidates {
		if len(w.levels) > 1 {
			for at := range w.levels {
				edits = append(edits, func(t *task) {
					t.candidates[i].levels = slices.Concat(w.levels[:at], w.levels[at+1:])
				})
			}
		}
	}
	for i, o := range t.orderings {
		if o.penalty > 1 {
			edits = append(edits, func(t *task) { t.orderings[i].penalty /= 2 })
		}
	}
	return func(yield func(testTask) bool) {
		for _, edit := range edits {
			smaller := t.clone()
			edit(smaller)
			if !yield(smaller) {
				return
			}
		}
	}
}

// part is what the lists of a task hold.
type part interface {
	ordering | weak | rule | *syntax.Term | syntax.Term | syntax.Rule | syntax.Weak |
		syntax.Example | syntax.Ordering | syntax.Mode | syntax.Candidate | syntax.RuleCandidate
}

// removals adds edits that cut runs out of a list: long ones, then ever shorter.
func removals[T task | ruleTask, E part](edits []func(*T), t *T, list func(*T) *[]E) []func(*T) {
	all := *list(t)
	for size := len(all); size > 0; size /= 2 {
		for from := 0; from+size <= len(all); from += size {
			edits = append(edits, func(t *T) { *list(t) = slices.Concat(all[:from], all[from+size:]) })
		}
	}
	return edits
}

// removeExample drops an example that no ordering names.
func (t *task) removeExample(index int) {
	t.examples = slices.Delete(t.examples, index, index+1)
	for i := range t.orderings {
		for _, e := range []*int{&t.orderings[i].first, &t.orderings[i].second} {
			if *e > index {
				*e--
			}
		}
	}
}
