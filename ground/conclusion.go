package ground

import (
	"cmp"
	"slices"

	"github.com/loas/loas/internal/grow"
)

// Until a grounding is packed, the guard of a rule is the first literal of its
// body, and is numbered apart from all atoms.
const (
	firstGuard         Lit = 1 << 30            // plus the number of an exotic candidate
	firstInstanceGuard Lit = firstGuard + 1<<29 // plus the number of an instance
)

// conjunction is an interned set of literals.
type conjunction int32

const (
	certain    conjunction = 0 // the empty set
	impossible conjunction = -1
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

// offered is an atom of a choice.
type offered struct {
	atom      value
	place     int32 // of the first offer of this atom
	condition conjunction
}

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

// concludeAll notes the instances of candidates for the match in hand.
func (w *worker) concludeAll(conclusions []conclusion) {
	body := certain
	if !w.dry {
		if body = w.conjoin(w.body); body == impossible {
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
