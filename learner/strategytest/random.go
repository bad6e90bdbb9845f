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

type dice struct {
	*rand.Rand
	shape
	open atomSet
}

func newDice(seed, stream uint64) *dice { return &dice{Rand: rand.New(rand.NewPCG(seed, stream))} }

func (d *dice) between(low, high int) int { return low + d.IntN(high-low+1) }
func (d *dice) chance(p float64) bool     { return d.Float64() < p }
func oneOf[T int64 | float64 | string | placement](d *dice, values ...T) T {
	return values[d.IntN(len(values))]
}

// randomTask returns task number n of a seed. Most are tiny. One in sixteen has
// hundreds of orderings, or many candidates, or many levels.
func randomTask(seed uint64, n int) *task {
	d := newDice(seed, uint64(n))
	d.shape = shape{
		features: d.between(1, 3), examples: d.between(3, 9), orderings: d.between(0, 20),
		candidates: d.between(2, 8), levels: d.between(1, 3),
		noise: oneOf(d, 0, 0, 0.15, 0.3, 1), hard: oneOf(d, 0, 0, 0, 0.2, 1),
		multiWC: d.chance(0.3), flawed: d.chance(0.15),
	}
	if d.chance(0.3) {
		d.choices = d.between(1, 4)
	}
	if n%16 == 15 {
		d.enlarge()
	}
	if d.multiWC {
		d.candidates = min(d.candidates, 10/d.levels)
	}
	t := d.task()
	t.asText = n%3 == 0
	t.seed, t.work = d.Uint64N(4), 1<<d.IntN(16)
	if d.chance(0.1) {
		t.scoreBelow = int64(d.between(1, 12))
	}
	return t
}

func (d *dice) enlarge() {
	d.features, d.examples, d.choices = d.between(4, 8), d.between(10, 30), 0
	d.noise, d.hard = oneOf(d, 0, 0.02, 0.1), oneOf(d, 0, 0, 0.1, 1)
	switch d.IntN(4) {
	case 0:
		d.orderings, d.candidates, d.levels = d.between(20, 70), d.between(70, 100), d.between(1, 2)
	case 1:
		d.orderings, d.candidates, d.levels = d.between(20, 70), d.between(4, 6), d.between(4, maxLevels)
	default:
		d.examples = d.between(25, 40)
		d.orderings, d.candidates, d.levels = d.between(65, 400), d.between(5, 12), d.between(2, 3)
	}
}

func (d *dice) task() *task {
	t := &task{multiWC: d.multiWC}
	for priority := d.IntN(2); len(t.priorities) < d.levels; priority += d.between(1, 2) {
		t.priorities = slices.Insert(t.priorities, 0, priority)
	}
	d.addRules(t)
	if d.chance(0.25) {
		for range d.between(1, 2) {
			w := d.weak()
			w.levels = []int{d.IntN(d.levels)}
			t.background = append(t.background, w)
		}
	}
	d.addCandidates(t)
	for i := range d.examples {
		t.examples = append(t.examples, d.example(t, i))
	}
	d.addOrderings(t)
	return t
}

// atom favours the open atoms, so that choices bear on costs.
func (d *dice) atom() atomSet {
	if d.open != 0 && d.chance(0.6) {
		open := slices.Collect(d.open.all())
		return 1 << open[d.IntN(len(open))]
	}
	return 1 << d.IntN(d.features*valuesPerFeature)
}

func (d *dice) body(literals int) (b body) {
	for range literals {
		if d.chance(0.7) {
			b.positive |= d.atom()
		} else {
			b.negative |= d.atom()
		}
	}
	return b
}

func (d *dice) addRules(t *task) {
	for range d.choices {
		head := atomSet(1) << d.IntN(d.features*valuesPerFeature)
		t.rules = append(t.rules, rule{head: head, choice: true, body: d.body(d.IntN(5) / 4)})
		d.open |= head
	}
	if d.choices == 0 {
		return
	}
	for range d.IntN(3) {
		t.rules = append(t.rules, rule{head: d.atom(), body: body{d.atom(), d.body(1).negative}})
	}
	if d.chance(0.3) {
		t.rules = append(t.rules, rule{body: d.body(2)})
	}
}

func (d *dice) weak() weak {
	w := weak{feature: noFeature, weight: oneOf[int64](d, 1, 1, 1, -1, -1, -1, 2, -2, 3, -7, 0, 100_003)}
	if d.chance(0.5) {
		w.feature, w.body = d.IntN(d.features), d.body(d.IntN(2))
	} else {
		w.body = d.body(1 + d.IntN(4)/3)
	}
	return w
}

func (d *dice) addCandidates(t *task) {
	tied, lengths := d.chance(0.3), []int64{1, 1, 1, 2, 2, 3}
	if d.chance(0.2) {
		lengths = []int64{0, 0, 1, 5}
	}
	for i := range d.candidates {
		w := d.weak()
		if i > 0 && d.chance(0.25) { // a twin or an opposite, as biases make them
			w = t.candidates[d.IntN(i)]
			w.weight, w.levels = w.weight*oneOf[int64](d, -1, -1, 1, 2), nil
			w.weight %= 1_000_000
		}
		w.length = oneOf(d, lengths...)
		sure := d.IntN(d.levels)
		for level := range d.levels {
			if !tied || level == sure || d.chance(0.4) {
				w.levels = append(w.levels, level)
			}
		}
		t.candidates = append(t.candidates, w)
	}
}

func (d *dice) example(t *task, index int) (e example) {
	for range 4 {
		e = example{}
		for feature := range d.features {
			for range oneOf[int64](d, 0, 1, 1, 1, 1, 2) {
				e.facts |= 1 << (feature*valuesPerFeature + d.IntN(valuesPerFeature)) &^ d.open
			}
		}
		if index > 0 && d.chance(0.15) {
			e.facts = t.examples[index-1].facts
		}
		if d.open != 0 {
			for atom := range d.open.all() {
				switch d.IntN(4) {
				case 0:
					e.wanted.positive |= 1 << atom
				case 1:
					e.wanted.negative |= 1 << atom
				}
			}
			if d.chance(0.15) {
				e.rules = []rule{{body: d.body(2)}}
			} else if d.chance(0.1) {
				e.rules = []rule{{head: d.atom(), body: d.body(2)}}
			} else if d.chance(0.1) {
				e.rules = []rule{{head: d.atom(), choice: true}}
			}
		}
		if d.flawed && d.chance(0.4) {
			e.wanted, e.negative = d.body(1), index > 0 && d.chance(0.4)
			e.penalty = oneOf[int64](d, 0, 1, 1, 2, 2, 3, 4)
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
func (d *dice) addOrderings(t *task) {
	labeller, space := newScorer(t), t.space()
	var hidden []placement
	for range 3 * d.levels {
		if p := oneOf(d, space...); t.fits(hidden, p) {
			hidden = append(hidden, p)
			labeller.put(p, 1)
		}
	}
	penalties := [][]int64{{1}, {2}, {5}, {1, 2, 3, 4, 5, 9}, {1, 3, 70, 1000, 1_000_003}}[d.IntN(5)]
	for range d.orderings {
		o := ordering{first: d.positive(t), second: d.positive(t), cautious: d.chance(0.4)}
		truthful := !d.chance(d.noise)
		for try := range 12 {
			o.operator = oneOf(d, operators[:min(2+try, len(operators))]...)
			if d.chance(0.3) {
				o.operator = oneOf(d, operators...)
			}
			o.cautious = o.cautious && try < 8
			if !truthful || labeller.covers(o) {
				break
			}
		}
		if !d.chance(d.hard) {
			o.penalty = oneOf(d, penalties...)
		}
		t.orderings = append(t.orderings, o)
	}
}

// positive draws a #pos example; the first always is one.
func (d *dice) positive(t *task) int {
	for {
		if e := d.IntN(len(t.examples)); !t.examples[e].negative {
			return e
		}
	}
}
