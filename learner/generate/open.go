package generate

import (
	"iter"
	"slices"
	"strings"
)

// openExample is an example that may have many answer sets.
type openExample struct {
	inclusions, exclusions []string
	context                string
	id                     string

	// The least and the greatest costs, under the hidden theory, of the answer
	// sets observed. Any that bear out a brave ordering prove it. For every other
	// use, the true extremes must be among them.
	best, worst []int
}

// observe notes the costs of one answer set, highest level first.
func (e *openExample) observe(costs ...int) {
	if e.best == nil || slices.Compare(costs, e.best) < 0 {
		e.best = costs
	}
	if e.worst == nil || slices.Compare(costs, e.worst) > 0 {
		e.worst = costs
	}
}

// prefers reports whether the hidden theory prefers some answer set of first to
// some of second or, if cautious, each to each.
func (how labelling) prefers(first, second *openExample) bool {
	if how.cautious {
		return slices.Compare(first.worst, second.best) < 0
	}
	return slices.Compare(first.best, second.worst) < 0
}

// claimPreferred writes that first is preferred to second, which the hidden
// theory pays for if it disagrees.
func (b *builder) claimPreferred(how labelling, first, second *openExample) {
	if !how.prefers(first, second) {
		b.task.HiddenScore += int64(how.penalty)
	}
	b.order(how, b.declareOpen(first), b.declareOpen(second), -1)
}

// declareOpen writes the example, once, and returns its id.
func (b *builder) declareOpen(e *openExample) string {
	if e.id == "" {
		e.id = b.example(strings.Join(e.inclusions, ", "), strings.Join(e.exclusions, ", "), e.context)
	}
	return e.id
}

// labelOpen draws pairs until the hidden theory prefers the first to the second,
// and writes that ordering or, as noise, its reverse.
func (b *builder) labelOpen(how labelling, draw func() (first, second *openExample)) {
	first, second := draw()
	for !how.prefers(first, second) {
		first, second = draw()
	}
	if b.chance(how.noise) {
		first, second = second, first
	}
	b.claimPreferred(how, first, second)
}

// permutations rearranges values in place into each of their orders, and ends
// with the one that they had.
func permutations(values []int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		var arrange func(from int) bool
		arrange = func(from int) bool {
			if from == len(values) {
				return yield(values)
			}
			for i := from; i < len(values); i++ {
				values[from], values[i] = values[i], values[from]
				goOn := arrange(from + 1)
				values[from], values[i] = values[i], values[from]
				if !goOn {
					return false
				}
			}
			return true
		}
		arrange(0)
	}
}
