package ground

import (
	"cmp"
	"slices"
)

// disjunct is an atom of a head, which is there only if its condition holds.
type disjunct struct {
	atom      value
	literal   Lit
	condition Lit
}

// concludeAny emits the disjunction of w.disjuncts for the match in hand.
func (w *worker) concludeAny() {
	if len(w.disjuncts) == 1 && w.disjuncts[0].condition == always {
		w.conclude(w.disjuncts[0].atom, false)
		return
	}
	for _, d := range w.disjuncts {
		if d.condition == always && (d.atom == undefined || stateOf(w.state, d.atom) == always) {
			return
		}
	}
	for i, d := range w.disjuncts {
		w.tick(1)
		w.disjuncts[i].literal = always // as in clingo, an undefined atom satisfies the head
		if d.atom != undefined {
			w.disjuncts[i].literal = w.derive(d.atom)
		}
	}
	slices.SortStableFunc(w.disjuncts, func(a, b disjunct) int {
		w.tick(1)
		return cmp.Compare(a.literal, b.literal)
	})
	var room [8]Atom
	head := room[:0]
	for rest := w.disjuncts; len(rest) > 0; {
		atom := rest[0].literal
		condition := never
		for ; len(rest) > 0 && rest[0].literal == atom; rest = rest[1:] {
			condition = w.some(condition, rest[0].condition)
		}
		if condition != always {
			atom = w.conditioned(atom, condition)
		}
		head = append(head, atom.Atom())
	}
	w.emit(Rule{Head: head, Body: w.body})
}

// conditioned returns an atom for a head that stands for "atom and condition",
// and that can derive the atom but not the condition.
func (w *worker) conditioned(atom, condition Lit) Lit {
	both := w.auxiliary()
	if atom == always {
		w.define(both, condition)
	} else {
		w.define(both, atom, condition)
		w.define(atom, both, condition)
	}
	w.emit(Rule{Body: []Lit{both, -condition}})
	return both
}
