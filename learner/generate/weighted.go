package generate

import (
	"fmt"
	"slices"

	"github.com/loas/loas/learner"
)

// These families need several rules on a level, with weights that must be found together.

// hideOptions writes a bias over on-or-off options, and returns a source of products with random ones.
// The hidden theory has the given weights, by level from the highest and then by option.
func hideOptions(b *builder, weights [][]int) (product func() *state) {
	b.task.MultiWC = true
	b.task.MaxLength = 1
	b.line("#modeo(1, has(const(option)), (positive)).")
	b.line("#constant(option, 0..%d).", len(weights[0])-1)
	b.line("#maxp(%d).", len(weights))
	for l, level := range weights {
		for option, weight := range level {
			if weight != 0 {
				b.hide([]string{fmt.Sprintf("has(%d)", option)}, fmt.Sprint(weight), len(weights)-l)
			}
		}
	}
	return func() *state {
		s := &state{costs: make([]int, len(weights))}
		for option := range weights[0] {
			if b.chance(0.5) {
				s.context += fmt.Sprintf("has(%d). ", option)
				for l, level := range weights {
					s.costs[l] += level[option]
				}
			}
		}
		return s
	}
}

func (b *builder) allowWeights(weights ...int) {
	for _, weight := range weights {
		b.line("#weight(%d).", weight)
	}
}

// options has 8 options up to 50 orderings, 12 up to 200, and then 16 with no noise.
func options(b *builder, orderings int) {
	count := 8
	noise := 0.1
	if orderings > 50 {
		count = 12
	}
	if orderings > 200 {
		count = 16
		noise = 0
	}
	weights := make([]int, count)
	for option := range weights {
		weights[option] = b.sign() * b.between(1, 3)
	}
	b.allowWeights(-3, -2, -1, 1, 2, 3)
	product := hideOptions(b, [][]int{weights})
	b.label(orderings, labelling{penalty: 5, noise: noise}, func() (*state, *state) { return product(), product() })
}

// coarse is labelled by weights of up to 9, and allows only 1 and -1 on two levels. Its orderings
// are hard, so with enough of them it has no solution.
func coarse(b *builder, orderings int) {
	weights := make([]int, 20)
	for option := range weights {
		weights[option] = b.sign() * b.between(1, 9)
	}
	b.allowWeights(-1, 1)
	product := hideOptions(b, [][]int{weights, make([]int, len(weights))})
	b.label(orderings, labelling{}, func() (*state, *state) { return product(), product() })
	b.task.Hidden = ""
	b.task.HiddenScore = learner.Infinite
}

var legFeatures = []string{"stairs", "ramp", "lift", "wet", "busy"}

// votes has 100 votes on each pair of routes, split at random. Its hidden theory is the empty one.
func votes(b *builder, orderings int) {
	b.task.MultiWC = true
	for _, feature := range legFeatures {
		b.line("#modeo(1, %s(var(leg))).", feature)
	}
	b.allowWeights(1, 2)
	b.line("#maxp(2).")
	routes := make([]*state, max(orderings*3/7, 4))
	for r := range routes {
		routes[r] = &state{}
		for _, feature := range legFeatures {
			for leg := 1; leg <= 3; leg++ {
				if b.chance(0.4) {
					routes[r].context += fmt.Sprintf("%s(%d). ", feature, leg)
				}
			}
		}
	}
	var asked [][2]int
	for b.pairs < orderings {
		i, j := b.two(len(routes))
		pair := [2]int{min(i, j), max(i, j)}
		if slices.Contains(asked, pair) {
			continue
		}
		asked = append(asked, pair)
		yes := b.between(20, 80)
		b.claim(labelling{penalty: yes}, routes[i], routes[j], -1)
		if b.pairs < orderings {
			b.claim(labelling{penalty: 100 - yes}, routes[j], routes[i], -1)
		}
	}
}
