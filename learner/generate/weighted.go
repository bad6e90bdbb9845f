package generate

import (
	"fmt"
	"slices"

	"github.com/loas/loas/learner"
)

// These families need several rules on a level, with weights that must be found together.

// hideOptions writes a bias over on-or-off options, and returns a source of products with those that pick draws.
// The hidden theory has the given weights, by level from the highest and then by option.
func hideOptions(b *builder, weights [][]int, pick func(options int) []int) (product func() *state) {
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
		for _, option := range pick(len(weights[0])) {
			s.context += fmt.Sprintf("has(%d). ", option)
			for l, level := range weights {
				s.costs[l] += level[option]
			}
		}
		return s
	}
}

// aboutHalf draws each number below n with even odds.
func (b *builder) aboutHalf(n int) (drawn []int) {
	for i := range n {
		if b.chance(0.5) {
			drawn = append(drawn, i)
		}
	}
	return drawn
}

// oneToThree draws that many different numbers below n.
func (b *builder) oneToThree(n int) (drawn []int) {
	for range b.between(1, 3) {
		drawn = append(drawn, b.IntN(n))
	}
	slices.Sort(drawn)
	return slices.Compact(drawn)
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
	product := hideOptions(b, [][]int{weights}, b.aboutHalf)
	b.label(orderings, labelling{penalty: 5, noise: noise}, func() (*state, *state) { return product(), product() })
}

// sparse has two options for every three orderings, so few rules touch each ordering. The seed also
// draws the levels, the range of weights and the penalty, since these decide which search is quickest.
func sparse(b *builder, orderings int) {
	allowed := []int{1}
	if widest := []int{0, 1, 2, 3, 9}[b.IntN(5)]; widest > 0 {
		allowed = nil
		for weight := 1; weight <= widest; weight++ {
			allowed = append(allowed, -weight, weight)
		}
	}
	count := max(orderings*2/3, 4)
	weights := make([][]int, b.between(2, 3))
	for l := range weights {
		weights[l] = make([]int, count)
	}
	for option := range count {
		if option == 0 || b.chance(0.7) { // with no rule at all, every pair would tie
			weights[b.IntN(len(weights))][option] = allowed[b.IntN(len(allowed))]
		}
	}
	b.allowWeights(allowed...)
	product := hideOptions(b, weights, b.oneToThree)
	how := labelling{penalty: b.between(1, 5), noise: 0.07}
	b.label(orderings, how, func() (*state, *state) { return product(), product() })
}

// coarse is labelled by weights of up to 9, and allows only 1 and -1 on two levels. Its orderings
// are hard, so with enough of them it has no solution.
func coarse(b *builder, orderings int) {
	weights := make([]int, 20)
	for option := range weights {
		weights[option] = b.sign() * b.between(1, 9)
	}
	b.allowWeights(-1, 1)
	product := hideOptions(b, [][]int{weights, make([]int, len(weights))}, b.aboutHalf)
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
