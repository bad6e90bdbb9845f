package ground

import (
	"slices"

	"github.com/loas/loas/internal/grow"
)

// Until a grounding is packed, the guard of a rule is the first literal of its
// body, and is numbered apart from all atoms.
const (
	firstGuard         Lit = 1 << 30            // plus the number of an exotic candidate
	firstInstanceGuard Lit = firstGuard + 1<<29 // plus the number of an instance
)

// instances gathers the distinct ground rules of the candidates of one component.
type instances struct {
	conjunctions tupleMap // ascending literals, to their offset
	auxiliaries  tupleMap // what an auxiliary atom stands for, to the atom
	distinct     tupleMap // the kind, head and body of an instance, to its number

	// These two run through all components.
	yields  []yield
	emitted int // instances

	firstYield int // of the component
	choices    []offered
	counted    []Lit
	scratch    []Lit
}

// yield says that a group of candidates has an instance.
type yield struct{ instance, group int32 }

// yieldBytes counts toward MaxGroundBytes, with what packing needs.
const yieldBytes = 16

func (w *worker) resetInstances() {
	w.conjunctions.reset()
	w.conjunctions.add(nil, int(certain))
	w.auxiliaries.reset()
	w.bytes -= yieldBytes * (len(w.yields) - w.firstYield)
	w.distinct.reset()
	w.yields = w.yields[:w.firstYield]
}

// concludeAll notes the instances of candidates for the match in hand.
func (w *worker) concludeAll(conclusions []conclusion) {
	body := certain
	if !w.dry {
		body = w.conjoin(w.body)
		if body == impossible {
			return
		}
	}
	w.tick(len(conclusions))
	for _, c := range conclusions {
		switch c.head.kind {
		case normalHead:
			w.concludeAtom(c, body)
		case noHead:
			w.addInstance(noHead, 0, body, c.group)
		case disjunctiveHead:
			w.concludeDisjunction(c, body)
		case choiceHead:
			w.concludeChoice(c, body)
		}
	}
}

// derivedHead is the latest instance of a normal head.
type derivedHead struct {
	clock    int64
	head     Lit
	body     conjunction
	instance int32
}

func (w *worker) concludeAtom(c conclusion, body conjunction) {
	d := &w.derived[c.head.number]
	if d.clock < w.boundAt[c.head.reads] {
		*d = derivedHead{clock: w.clock, head: w.deriveHead(w.eval(&c.head.atoms[0]), c), body: impossible}
	}
	if d.body != body {
		d.body = body
		d.instance = w.instanceOf(normalHead, d.head, body)
	}
	w.addYield(d.instance, c.group)
}

// deriveHead makes an atom possible, and returns its literal. That of an undefined one is always.
func (w *worker) deriveHead(atom value, c conclusion) Lit {
	if atom == undefined {
		return always
	}
	if state := stateOf(w.state, atom); state != 0 {
		return state
	}
	f := w.family
	w.at = &f.c.rules[c.first].Pos
	w.charge(ruleBytes) // now, so that a dry run without end meets the limit early
	if w.watching && f.reads[w.predicate(atom)] != 0 {
		w.abandonWalk()
	}
	return w.derive(atom)
}

// noInstance stands for a ground rule that says nothing.
const noInstance = -1

// instanceOf takes an atom as the head, or for a disjunction the conjunction of its atoms.
func (w *worker) instanceOf(kind headKind, head Lit, body conjunction) int32 {
	if w.dry || head == always || body == impossible {
		return noInstance
	}
	if kind != disjunctiveHead && body != certain && slices.Contains(w.conjunctions.tuple(uint32(body)), value(head)) {
		return noInstance // it can only derive what already holds
	}
	instance, _ := w.distinct.add([]value{value(kind), value(head), value(body)}, w.emitted+w.distinct.count)
	return int32(instance)
}

func (w *worker) addYield(instance, group int32) {
	if instance != noInstance {
		w.charge(yieldBytes)
		w.yields = append(grow.Doubling(w.yields, 1), yield{instance, group})
	}
}

func (w *worker) addInstance(kind headKind, head Lit, body conjunction, group int32) {
	w.addYield(w.instanceOf(kind, head, body), group)
}

func (w *worker) concludeDisjunction(c conclusion, body conjunction) {
	from := len(w.stack)
	defined := w.push(c.head.atoms)
	atoms := w.pop(from)
	if !defined || slices.ContainsFunc(atoms, func(atom value) bool { return stateOf(w.state, atom) == always }) {
		return
	}
	w.counted = w.counted[:0]
	for _, atom := range atoms {
		w.counted = append(w.counted, w.deriveHead(atom, c))
	}
	if !w.dry {
		w.addInstance(disjunctiveHead, Lit(w.conjoin(w.counted)), body, c.group)
	}
}

// emitInstances emits the instances of a component, each with a guard of its own.
func (w *worker) emitInstances() {
	var room [8]Atom
	for instance, number := range w.distinct.all {
		kind := headKind(instance[0])
		head := room[:0]
		if kind == disjunctiveHead {
			for _, atom := range w.conjunctions.tuple(uint32(instance[1])) {
				head = append(head, Atom(atom))
			}
		} else if kind != noHead {
			head = append(head, Atom(instance[1]))
		}
		w.scratch = append(w.scratch[:0], firstInstanceGuard+Lit(number))
		w.scratch = w.appendConjunction(w.scratch, conjunction(instance[2]))
		w.emit(Rule{Head: head, Choice: kind == choiceHead, Body: w.scratch})
	}
	w.emitted += w.distinct.count
	w.firstYield = len(w.yields)
}
