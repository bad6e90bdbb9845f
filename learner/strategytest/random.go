package strategytest

import (
	"math/rand/v2"
	"slices"
)

// shape is the size and kind of a random task.
type shape struct {
	features, examples, orderings int
	candidates, levels            int
	choices                       int // atoms that the background leaves open
	multiWC                       bool
	noise                         float64 // share of orderings that ignore the hidden theory
	hard                          float64 // share of orderings with no penalty
	flawed                        bool    // whether examples may be negative or lack answer sets
}

type generator struct {
	*rand.Rand
	shape
	open atomSet
}

func newGenerator(seed, stream uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, stream))}
}

func (g *generator) between(low, high int) int { return low + g.IntN(high-low+1) }
func (g *generator) chance(p float64) bool     { return g.Float64() < p }
func oneOf[T int64 | float64 | string | placement](g *generator, values ...T) T {
	return values[g.IntN(len(values))]
}

// randomTask returns task number n of a seed. Most are tiny. One in sixteen has
// hundreds of orderings, or many candidates, or many levels.
func randomTask(seed uint64, n int) *task {
	g := newGenerator(seed, uint64(n))
	g.shape = shape{
		features: g.between(1, 3), examples: g.between(3, 9), orderings: g.between(0, 20),
		candidates: g.between(2, 8), levels: g.between(1, 3),
		noise: oneOf(g, 0, 0, 0.15, 0.3, 1), hard: oneOf(g, 0, 0, 0, 0.2, 1),
		multiWC: g.chance(0.3), flawed: g.chance(0.15),
	}
	if g.chance(0.3) {
		g.choices = g.between(1, 4)
	}
	if n%16 == 15 {
		g.enlarge()
	}
	if g.multiWC {
		g.candidates = min(g.candidates, 10/g.levels)
	}
	t := g.task()
	t.asText = n%3 == 0
	t.seed = g.Uint64N(4)
	t.work = 1 << g.IntN(16)
	if g.chance(0.1) {
		t.scoreBelow = int64(g.between(1, 12))
	}
	return t
}

func (g *generator) enlarge() {
	g.features = g.between(4, 8)
	g.examples = g.between(10, 30)
	g.choices = 0
	g.noise = oneOf(g, 0, 0.02, 0.1)
	g.hard = oneOf(g, 0, 0, 0.1, 1)
	switch g.IntN(4) {
	case 0:
		g.orderings = g.between(20, 70)
		g.candidates = g.between(70, 100)
		g.levels = g.between(1, 2)
	case 1:
		g.orderings = g.between(20, 70)
		g.candidates = g.between(4, 6)
		g.levels = g.between(4, maxLevels)
	default:
		g.examples = g.between(25, 40)
		g.orderings = g.between(65, 400)
		g.candidates = g.between(5, 12)
		g.levels = g.between(2, 3)
	}
}

func (g *generator) task() *task {
	t := &task{multiWC: g.multiWC}
	for priority := g.IntN(2); len(t.priorities) < g.levels; priority += g.between(1, 2) {
		t.priorities = slices.Insert(t.priorities, 0, priority)
	}
	g.addRules(t)
	if g.chance(0.25) {
		for range g.between(1, 2) {
			w := g.weak()
			w.levels = []int{g.IntN(g.levels)}
			t.background = append(t.background, w)
		}
	}
	g.addCandidates(t)
	for i := range g.examples {
		t.examples = append(t.examples, g.example(t, i))
	}
	g.addOrderings(t)
	return t
}

// atom favours the open atoms, so that choices bear on costs.
func (g *generator) atom() atomSet {
	if g.open != 0 && g.chance(0.6) {
		open := slices.Collect(g.open.all())
		return 1 << open[g.IntN(len(open))]
	}
	return 1 << g.IntN(g.features*valuesPerFeature)
}

func (g *generator) body(literals int) (b body) {
	for range literals {
		if g.chance(0.7) {
			b.positive |= g.atom()
		} else {
			b.negative |= g.atom()
		}
	}
	return b
}

func (g *generator) addRules(t *task) {
	for range g.choices {
		head := atomSet(1) << g.IntN(g.features*valuesPerFeature)
		t.rules = append(t.rules, rule{head: head, choice: true, body: g.body(g.IntN(5) / 4)})
		g.open |= head
	}
	if g.choices == 0 {
		return
	}
	for range g.IntN(3) {
		t.rules = append(t.rules, rule{head: g.atom(), body: body{g.atom(), g.body(1).negative}})
	}
	if g.chance(0.3) {
		t.rules = append(t.rules, rule{body: g.body(2)})
	}
}

func (g *generator) weak() weak {
	w := weak{feature: noFeature, weight: oneOf[int64](g, 1, 1, 1, -1, -1, -1, 2, -2, 3, -7, 0, 100_003)}
	if g.chance(0.5) {
		w.feature = g.IntN(g.features)
		w.body = g.body(g.IntN(2))
	} else {
		w.body = g.body(1 + g.IntN(4)/3)
	}
	return w
}

func (g *generator) addCandidates(t *task) {
	tied := g.chance(0.3)
	lengths := []int64{1, 1, 1, 2, 2, 3}
	if g.chance(0.2) {
		lengths = []int64{0, 0, 1, 5}
	}
	for i := range g.candidates {
		w := g.weak()
		if i > 0 && g.chance(0.25) { // a twin or an opposite, as biases make them
			w = t.candidates[g.IntN(i)]
			w.levels = nil
			w.weight *= oneOf[int64](g, -1, -1, 1, 2)
			w.weight %= 1_000_000
		}
		w.length = oneOf(g, lengths...)
		sure := g.IntN(g.levels)
		for level := range g.levels {
			if !tied || level == sure || g.chance(0.4) {
				w.levels = append(w.levels, level)
			}
		}
		t.candidates = append(t.candidates, w)
	}
}

func (g *generator) example(t *task, index int) (e example) {
	for range 4 {
		e = example{}
		for feature := range g.features {
			for range oneOf[int64](g, 0, 1, 1, 1, 1, 2) {
				atom := feature*valuesPerFeature + g.IntN(valuesPerFeature)
				e.facts |= 1 << atom &^ g.open // an open atom is never a fact
			}
		}
		if index > 0 && g.chance(0.15) {
			e.facts = t.examples[index-1].facts
		}
		if g.open != 0 {
			for atom := range g.open.all() {
				switch g.IntN(4) {
				case 0:
					e.wanted.positive |= 1 << atom
				case 1:
					e.wanted.negative |= 1 << atom
				}
			}
			if g.chance(0.15) {
				e.rules = []rule{{body: g.body(2)}}
			} else if g.chance(0.1) {
				e.rules = []rule{{head: g.atom(), body: g.body(2)}}
			} else if g.chance(0.1) {
				e.rules = []rule{{head: g.atom(), choice: true}}
			}
		}
		if g.flawed && g.chance(0.4) {
			e.wanted = g.body(1)
			e.negative = index > 0 && g.chance(0.4)
			e.penalty = oneOf[int64](g, 0, 1, 1, 2, 2, 3, 4)
			return e
		}
		if len(t.answerSets(e)) > 0 {
			return e
		}
	}
	e.penalty = 1
	return e
}

// addOrderings labels pairs by a hidden theory. Under labels drawn blindly the
// best hypothesis would nearly always be empty, or there would be none.
func (g *generator) addOrderings(t *task) {
	labeller := newScorer(t)
	space := t.space()
	var hidden []placement
	for range 3 * g.levels {
		if p := oneOf(g, space...); t.fits(hidden, p) {
			hidden = append(hidden, p)
			labeller.put(p, 1)
		}
	}
	penalties := [][]int64{{1}, {2}, {5}, {1, 2, 3, 4, 5, 9}, {1, 3, 70, 1000, 1_000_003}}[g.IntN(5)]
	for range g.orderings {
		o := ordering{first: g.positive(t), second: g.positive(t), cautious: g.chance(0.4)}
		truthful := !g.chance(g.noise)
		for try := range 12 {
			o.operator = oneOf(g, operators[:min(2+try, len(operators))]...)
			if g.chance(0.3) {
				o.operator = oneOf(g, operators...)
			}
			o.cautious = o.cautious && try < 8
			if !truthful || labeller.covers(o) {
				break
			}
		}
		if !g.chance(g.hard) {
			o.penalty = oneOf(g, penalties...)
		}
		t.orderings = append(t.orderings, o)
	}
}

// positive draws a #pos example; the first always is one.
func (g *generator) positive(t *task) int {
	for {
		if e := g.IntN(len(t.examples)); !t.examples[e].negative {
			return e
		}
	}
}
