package ground

import (
	"slices"
)

// conjunction is an interned set of literals.
type conjunction int32

const (
	certain    conjunction = 0 // the empty set
	impossible conjunction = -1
)

// conjoin interns the conjunction of lits.
func (w *worker) conjoin(lits []Lit) conjunction {
	if len(lits) == 0 {
		return certain
	}
	sorted := append(w.scratch[:0], lits...)
	slices.Sort(sorted)
	w.scratch = sorted
	from := len(w.stack)
	for i, l := range sorted {
		if l < 0 && slices.Contains(sorted[i:], -l) {
			w.pop(from)
			return impossible
		}
		if i == 0 || l != sorted[i-1] {
			w.stack = append(w.stack, value(l))
		}
	}
	w.tick(len(lits))
	offset, _ := w.conjunctions.add(w.pop(from), len(w.conjunctions.words))
	return conjunction(offset)
}

func (w *worker) appendConjunction(lits []Lit, c conjunction) []Lit {
	for _, l := range w.conjunctions.tuple(uint32(c)) {
		lits = append(lits, Lit(l))
	}
	return lits
}

// conjoinWith interns the conjunction of the body in hand and more.
func (w *worker) conjoinWith(more ...Lit) conjunction {
	w.body = append(w.body, more...)
	c := w.conjoin(w.body)
	w.body = w.body[:len(w.body)-len(more)]
	return c
}

// sharedAuxiliary returns the atom for a tag and the key on the stack, and whether it still needs its rules.
func (w *worker) sharedAuxiliary(tag, from int) (_ Lit, added bool) {
	w.stack = append(w.stack, value(tag))
	atom, added := w.auxiliaries.add(w.pop(from), int(w.firstAtom)+len(w.names))
	if added {
		w.auxiliary()
	}
	return Lit(atom), added
}

// anyOf returns a conjunction that holds when one of the given ones, which ascend, does.
func (w *worker) anyOf(conjunctions []value) conjunction {
	switch len(conjunctions) {
	case 0:
		return impossible
	case 1:
		return conjunction(conjunctions[0])
	}
	return w.conjoin([]Lit{w.atomForAny(conjunctions)})
}

func (w *worker) atomForAny(conjunctions []value) Lit {
	from := len(w.stack)
	w.stack = append(w.stack, conjunctions...)
	atom, added := w.sharedAuxiliary(0, from)
	if added {
		for _, c := range conjunctions {
			w.scratch = w.appendConjunction(w.scratch[:0], conjunction(c))
			w.define(atom, w.scratch...)
		}
	}
	return atom
}
