package ground

import (
	"cmp"
	"slices"
)

// offered is an atom of a choice.
type offered struct {
	atom      value
	place     int32 // of the first offer of this atom
	condition conjunction
}

// offer adds an atom with its condition to the choice in hand.
func (w *worker) offer(atom value, condition []Lit) {
	c := certain
	if !w.dry {
		c = w.conjoin(condition)
	}
	if atom != undefined && c != impossible {
		if len(w.choices) > maxTupleWords {
			refuseSize()
		}
		w.choices = append(w.choices, offered{atom: atom, condition: c})
	}
}

// concludeChoice makes a choice rule of each atom, and a constraint of each bound.
func (w *worker) concludeChoice(c conclusion, body conjunction) {
	w.choices = w.choices[:0]
	for i := range c.head.atoms {
		w.offer(w.eval(&c.head.atoms[i]), nil)
	}
	for _, condition := range c.head.conditions {
		w.visitInner(condition)
	}
	for _, o := range w.choices {
		head := w.deriveHead(o.atom, c)
		if o.condition == certain || w.dry {
			w.addInstance(choiceHead, head, body, c.group)
		} else {
			w.counted = w.appendConjunction(w.counted[:0], o.condition)
			w.addInstance(choiceHead, head, w.conjoinWith(w.counted...), c.group)
		}
	}
	if w.dry || len(c.limits) == 0 {
		return
	}
	facts := w.countChoices()
	for _, l := range c.limits {
		if l.upper {
			w.forbidAtLeast(int64(l.count)+1-facts, 1, body, l.group)
		} else {
			w.forbidAtLeast(facts+int64(len(w.counted))+1-int64(l.count), -1, body, l.group)
		}
	}
}

// countChoices returns how many atoms of the choice in hand count for certain,
// and sets w.counted to an ascending literal for each of the others.
func (w *worker) countChoices() (facts int64) {
	w.tuples.reset()
	for i, o := range w.choices {
		place, _ := w.tuples.add([]value{o.atom}, i)
		w.choices[i].place = int32(place)
	}
	if w.tuples.count < len(w.choices) {
		slices.SortFunc(w.choices, func(a, b offered) int {
			return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.condition, b.condition))
		})
	}
	w.counted = w.counted[:0]
	for rest := slices.Compact(w.choices); len(rest) > 0; {
		n := leadingRun(rest, func(o offered) int32 { return o.place })
		if l := w.counts(rest[:n]); l == always {
			facts++
		} else {
			w.counted = append(w.counted, l)
		}
		rest = rest[n:]
	}
	slices.Sort(w.counted)
	return facts
}

// counts returns a literal for "the atom holds, and so does the condition of one of its offers".
func (w *worker) counts(offers []offered) Lit {
	atom := w.state[offers[0].atom/2]
	if offers[0].condition == certain {
		return atom
	}
	from := len(w.alternatives)
	for _, o := range offers {
		end := len(w.body)
		w.body = w.appendConjunction(w.body, o.condition)
		if atom != always {
			w.body = append(w.body, atom)
		}
		if both := w.conjoin(w.body[end:]); both != impossible {
			w.alternatives = append(w.alternatives, value(both))
		}
		w.body = w.body[:end]
	}
	result := w.atomForAny(w.alternatives[from:])
	w.alternatives = w.alternatives[:from]
	return result
}

// forbidAtLeast adds the constraint that, with the body in hand, fewer than n of
// the counted literals are true, or with a sign of -1, false.
func (w *worker) forbidAtLeast(n int64, sign Lit, body conjunction, group int32) {
	if n > int64(len(w.counted)) {
		return
	}
	if n > 0 {
		from := len(w.parts)
		for _, l := range w.counted {
			w.parts = append(w.parts, sign*l)
		}
		if lits := w.parts[from:]; n == int64(len(lits)) {
			body = w.conjoinWith(lits...)
		} else {
			body = w.conjoinWith(w.atomForAtLeast(n, lits))
		}
		w.parts = w.parts[:from]
	}
	w.addInstance(noHead, 0, body, group)
}

func (w *worker) atomForAtLeast(n int64, lits []Lit) Lit {
	from := len(w.stack)
	for _, l := range lits {
		w.stack = append(w.stack, value(l))
	}
	atom, added := w.sharedAuxiliary(int(n), from)
	if added {
		w.emit(Rule{Head: []Atom{atom.Atom()}, Body: lits, Weights: slices.Repeat([]int64{1}, len(lits)), Bound: n})
	}
	return atom
}
