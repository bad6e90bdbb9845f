package ground

import (
	"cmp"
	"slices"
)

// costs gathers the tuples of weak constraints. Each has an owner, a level or a
// query, and merges only with the equal tuples of that owner.
type costs struct {
	seen   tupleMap // owner, weight and terms, to a place in costed
	costed []ownedTuple
	bodies arena[[]Lit]
}

type ownedTuple struct {
	owner int
	Tuple // without bodies once it is known to hold
}

func (c *costs) reset() {
	c.seen.reset()
	c.costed = c.costed[:0]
}

// weigh evaluates a weight and its terms, and gives a new tuple the number n.
// An instance with an undefined term, or a weight that is no integer, is not ok.
func (w *worker) weigh(owner int, tuple []expr, n int) (weight int64, number int, ok bool) {
	from := len(w.stack)
	w.stack = append(w.stack, value(owner))
	defined := w.push(tuple)
	key := w.pop(from)
	weight, ok = w.integer(key[1])
	if !ok || !defined {
		return 0, 0, false
	}
	number, _ = w.seen.add(key, n)
	return weight, number, true
}

// addCost makes the match in hand pay for a tuple: its weight, then its terms.
func (w *worker) addCost(owner int, tuple []expr) {
	weight, i, ok := w.weigh(owner, tuple, len(w.costed))
	if !ok {
		return
	}
	switch {
	case i == len(w.costed):
		w.addTuple(owner, weight)
	case len(w.body) == 0:
		w.costed[i].Bodies = nil
	case w.costed[i].Bodies != nil:
		w.charge(atomBytes + wordBytes*len(w.body))
		w.costed[i].Bodies = append(w.costed[i].Bodies, w.lits.clone(w.body))
	}
}

// addTuple adds a new tuple that holds with the match in hand.
func (w *worker) addTuple(owner int, weight int64) {
	w.charge(2*atomBytes + wordBytes*len(w.body))
	t := ownedTuple{owner, Tuple{Weight: weight}}
	if len(w.body) > 0 {
		t.Bodies = append(w.bodies.take(1)[:0], w.lits.clone(w.body))
	}
	w.costed = append(w.costed, t)
}

// addUnmerged is addCost for a query in which each match has a tuple of its own.
func (w *worker) addUnmerged(query int, tuple []expr) {
	switch weight, ok := w.integer(w.eval(&tuple[0])); {
	case !ok || weight == 0:
	case len(w.body) == 0:
		w.addTotal(int32(query), weight)
	default:
		w.addTuple(query, weight)
	}
}

// addLevelled is addCost for a tuple that starts with its level.
func (w *worker) addLevelled(tuple []expr) {
	if level, ok := w.integer(w.eval(&tuple[0])); ok {
		w.addCost(int(level), tuple[1:])
	}
}

func (c *Cost) add(t Tuple) {
	if t.Bodies == nil {
		c.Constant += t.Weight
	} else {
		c.Tuples = append(c.Tuples, t)
	}
}

// levels returns the cost of each owner, highest first.
func (w *worker) levels() (levels []Level) {
	if len(w.costed) == 0 {
		return nil
	}
	places := map[int]int{}
	for _, t := range w.costed {
		w.tick(1)
		place, known := places[t.owner]
		if !known {
			place = len(levels)
			places[t.owner] = place
			levels = append(levels, Level{Priority: t.owner})
		}
		levels[place].Cost.add(t.Tuple)
	}
	slices.SortFunc(levels, func(a, b Level) int {
		w.tick(1)
		return cmp.Compare(b.Priority, a.Priority)
	})
	return levels
}

// byQuery returns the cost of each owner, given what it has paid already.
func (c *costs) byQuery(paid []int64) []Cost {
	counts := make([]int, len(paid))
	all := make([]Cost, len(paid))
	for i, constant := range paid {
		all[i].Constant = constant
	}
	for _, t := range c.costed {
		if t.Bodies != nil {
			counts[t.owner]++
		}
	}
	var room arena[Tuple]
	for _, t := range c.costed {
		if all[t.owner].Tuples == nil && t.Bodies != nil {
			all[t.owner].Tuples = room.take(counts[t.owner])[:0]
		}
		all[t.owner].add(t.Tuple)
	}
	return all
}
