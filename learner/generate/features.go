package generate

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

const (
	categories  = 5
	tableLevels = 5
)

// item is a row of a table.
type item struct {
	state
	category int
	values   []int
}

func tableSize(orderings int) (examples, features int) {
	return max(orderings/10, min(100, orderings+2)), min(max(orderings/500, 24), 200)
}

// table writes the feature/value bias and draws the rows. As in tables of
// ingredients, most columns are mostly zero.
func (b *builder) table(examples, features, levels int) []item {
	b.line("#maxv(1).\n#maxp(%d).", levels)
	b.write(`#modeo(1, value(const(val), var(val))).
#modeo(1, category(const(group)), (positive)).
#weight(val).
#weight(1).
#weight(-1).
`)
	b.line("#constant(group, 1..%d).", categories)
	density := make([]float64, features)
	top := make([]int, features)
	for f := range features {
		b.line("#constant(val, f%d).", f)
		density[f] = 0.15 + 0.5*b.Float64()
		top[f] = b.between(2, 8)
		if f%8 == 7 {
			density[f] = 1
			top[f] = b.between(3, 60)
		}
	}
	b.write("\n")
	items := make([]item, examples)
	for i := range items {
		row := item{category: b.between(1, categories), values: make([]int, features)}
		var context strings.Builder
		fmt.Fprintf(&context, "category(%d).", row.category)
		for f := range features {
			if b.chance(density[f]) {
				row.values[f] = b.between(1, top[f])
			}
			fmt.Fprintf(&context, " value(f%d,%d).", f, row.values[f])
		}
		row.id = b.example("", "", context.String())
		items[i] = row
	}
	return items
}

// hideValue hides a rule on a feature, for one category or, if that is 0, for
// all. It returns what the rule costs.
func (b *builder) hideValue(feature, category, sign, level int) func(item) int {
	body := []string{fmt.Sprintf("value(f%d,V)", feature)}
	if category > 0 {
		body = append(body, fmt.Sprintf("category(%d)", category))
	}
	b.hide(body, strings.Repeat("-", count(sign < 0))+"V", level, "V")
	return func(it item) int { return sign * it.values[feature] * count(category == 0 || category == it.category) }
}

func (b *builder) sign() int { return 2*b.IntN(2) - 1 }

func (b *builder) pairOf(items []item) func() (first, second *state) {
	return func() (first, second *state) {
		i, j := b.two(len(items))
		return &items[i].state, &items[j].state
	}
}

func features(b *builder, orderings int) {
	examples, features := tableSize(orderings)
	items := b.table(examples, features, tableLevels)
	for rank, feature := range b.Perm(features)[:tableLevels] {
		// Rules for one category come first, which leaves the lower levels pairs to decide.
		cost := b.hideValue(feature, b.between(1, categories)*count(rank < 2), b.sign(), tableLevels-rank)
		for i := range items {
			items[i].costs = append(items[i].costs, cost(items[i]))
		}
	}
	b.label(orderings, labelling{penalty: 1, noise: 0.1, ties: true}, b.pairOf(items))
}

// tastes labels pairs as a fitted model does. The hidden theory is only a rough
// fit: the weightiest features, in order.
func tastes(b *builder, orderings int) {
	const falloff = 0.85 // of the weights, from one feature to the next
	examples, features := tableSize(orderings)
	items := b.table(examples, features, tableLevels)
	dislike := make([]float64, examples)
	for rank, feature := range b.Perm(features) {
		sign := b.sign()
		top := 1
		for _, it := range items {
			top = max(top, it.values[feature])
		}
		// Rounding keeps the labels the same on processors that fuse operations.
		weight := float64(sign) * math.Round(1e6*math.Pow(falloff, float64(rank))/float64(top))
		for i, it := range items {
			dislike[i] += weight * float64(it.values[feature])
		}
		if rank < tableLevels {
			cost := b.hideValue(feature, 0, sign, tableLevels-rank)
			for i := range items {
				items[i].costs = append(items[i].costs, cost(items[i]))
			}
		}
	}
	for range orderings {
		i, j := b.two(examples)
		b.claim(labelling{penalty: 1}, &items[i].state, &items[j].state, cmp.Compare(dislike[i], dislike[j]))
	}
}

func scorecard(b *builder, orderings int) {
	b.task.MultiWC = true
	examples, features := tableSize(orderings)
	items := b.table(examples, features/2, 1)
	for i := range items {
		items[i].costs = []int{0}
	}
	for _, feature := range b.Perm(features / 2)[:4] {
		cost := b.hideValue(feature, 0, b.sign(), 1)
		for _, it := range items {
			it.costs[0] += cost(it)
		}
	}
	b.label(orderings, labelling{penalty: 2, noise: 0.05, ties: true}, b.pairOf(items))
}
