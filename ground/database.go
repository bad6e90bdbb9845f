package ground

import (
	"math"

	"github.com/loas/loas/internal/grow"
)

// Grounding treats the two truth values as literals, so that negating either
// gives the other. Neither reaches a Program.
const (
	always Lit = math.MaxInt32
	never  Lit = -always
)

// database holds the atoms derived so far. Those of the background stay, with
// their indexes, while each context's are laid on top and taken off again.
type database struct {
	state     []Lit       // by value/2: what makes the atom true, or 0 if it is not derived
	trail     []value     // the atoms on top, in order
	relations []*relation // by predicate
	touched   []*relation // those with atoms on top
	indexes   []*index    // by shape
	key       []value     // room for the key of any of them
	classical bool        // some predicate is classically negated
}

// relation is the atoms of one predicate, in the order they were derived.
type relation struct {
	predicate functor
	atoms     []value
	kept      int  // how many stay
	open      bool // some may not be facts
	indexes   []*index

	// While a recursive component derives the relation, atoms[old:known] are
	// those that the last round added.
	growing    bool
	old, known int
}

func (w *worker) relation(predicate functor) *relation {
	if int(predicate) < len(w.relations) && w.relations[predicate] != nil {
		return w.relations[predicate]
	}
	w.relations = grow.ToLength(w.relations, int(predicate)+1)
	w.relations[predicate] = &relation{predicate: predicate}
	w.classical = w.classical || w.info(predicate).negated
	return w.relations[predicate]
}

func stateOf(state []Lit, atom value) Lit {
	if int(atom/2) < len(state) {
		return state[atom/2]
	}
	return 0
}

// add lays an atom that is not yet derived on top.
func (w *worker) add(atom value, state Lit) {
	w.state = grow.ToLength(w.state, int(atom/2)+1)
	w.state[atom/2] = state
	w.trail = append(w.trail, atom)
	r := w.relation(w.predicate(atom))
	if len(r.atoms) == r.kept {
		w.touched = append(w.touched, r)
	}
	if r.growing && len(r.atoms) == r.known {
		w.grown = append(w.grown, r)
	}
	r.atoms = append(r.atoms, atom)
	r.open = r.open || state != always
}

// keep makes the atoms on top stay.
func (d *database) keep() {
	for _, r := range d.touched {
		r.kept = len(r.atoms)
	}
	d.trail = d.trail[:0]
	d.touched = d.touched[:0]
}

// undo takes the atoms on top off again.
func (d *database) undo() {
	for _, atom := range d.trail {
		d.state[atom/2] = 0
	}
	for _, r := range d.touched {
		r.atoms = r.atoms[:r.kept]
		for _, ix := range r.indexes {
			ix.truncate(r.kept)
		}
	}
	d.trail = d.trail[:0]
	d.touched = d.touched[:0]
}
