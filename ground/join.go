package ground

import (
	"cmp"
	"math"

	"github.com/loas/loas/ground/syntax"
)

type stepKind uint8

const (
	matchStep     stepKind = iota // each atom of shape with the keys args
	absentStep                    // not, or not not, any such atom
	compareStep                   // args[0] relation args[1]
	assignStep                    // match args[0] to the value of args[1]
	intervalStep                  // args[0] in args[1]..args[2]
	aggregateStep                 // with the guards' terms as args
	forAllStep                    // a conditional literal
)

// node is one step of a join. A rule is a chain of nodes, and queries form a
// tree, in which bodies that begin alike share nodes.
type node struct {
	kind     stepKind
	sign     syntax.Sign
	relation syntax.Relation
	literal  int32 // place in the rule's body; -1 inside a condition
	from, to int32 // the slots that the step binds
	counter  int32 // the total of an Evaluator that counts matches up to here, or 0
	shape    *shape
	args     []expr
	nested   *nested

	children []*node
	done     []func(*worker) // called on each match up to here
}

func (n *node) onMatch(action func(*worker)) { n.done = append(n.done, action) }

// visit goes on from a match of n.
func (w *worker) visit(n *node) {
	w.tick(1 + len(n.children))
	if n.counter != 0 {
		w.totals[n.counter]++
	}
	for _, action := range n.done {
		action(w)
	}
	for _, child := range n.children {
		switch child.kind {
		case matchStep:
			w.tryMatch(child)
		case absentStep:
			w.tryAbsent(child)
		case compareStep:
			if w.holds(w.eval(&child.args[0]), child.relation, w.eval(&child.args[1])) {
				w.visit(child)
			}
		case assignStep:
			if v := w.eval(&child.args[1]); v != undefined && w.bind(child, v) {
				w.visit(child)
			}
		case intervalStep:
			w.tryInterval(child)
		case aggregateStep:
			w.tryAggregate(child)
		case forAllStep:
			w.visitIf(w.tentative(child, w.forAll(child.nested)), child)
		}
	}
}

// visitIf goes on from a match of n that depends on l.
func (w *worker) visitIf(l Lit, n *node) {
	switch l {
	case never:
	case always:
		w.visit(n)
	default:
		w.body = append(w.body, l)
		w.visit(n)
		w.body = w.body[:len(w.body)-1]
	}
}

// visitInner runs the join of a condition, within the match in hand.
func (w *worker) visitInner(root *node) {
	outer := w.inner
	w.inner = len(w.body)
	w.visit(root)
	w.inner = outer
}

// condition returns a literal for the innermost condition's match.
func (w *worker) condition() Lit { return w.all(w.body[w.inner:]...) }

// bind matches n's first argument to v, binding n's slots afresh.
func (w *worker) bind(n *node, v value) bool {
	clear(w.slots[n.from:n.to])
	return w.match(&n.args[0], v, w.slots)
}

func (m *machine) holds(a value, r syntax.Relation, b value) bool {
	switch {
	case a == undefined || b == undefined:
		return false
	case r == syntax.Equal || r == syntax.NotEqual:
		return (a == b) == (r == syntax.Equal)
	case (a & b).small(): // both are, and they are ordered as their integers
		return r.Holds(cmp.Compare(int32(a), int32(b)))
	}
	return r.Holds(m.compareCounted(a, b))
}

// compareCounted is compare with its work counted.
func (m *machine) compareCounted(a, b value) int {
	m.tick(2 + min(m.size(a), m.size(b)))
	return m.compare(a, b)
}

// lookup returns the newest entry with n's keys, or 0, or -1 if a key is undefined.
func (w *worker) lookup(ix *index, n *node) int {
	key := w.key[:len(n.args)]
	for i := range n.args {
		arg := &n.args[i]
		v := arg.value
		if arg.kind != constantExpr {
			v = w.eval(arg)
		}
		if v == undefined {
			return -1
		}
		key[i] = v
	}
	_, entry := ix.find(key)
	if ix.relation.growing && w.watching {
		w.watch(ix, key, entry)
	}
	return entry
}

func (w *worker) tryMatch(n *node) {
	ix := w.index(n.shape)
	e := w.lookup(ix, n)
	if e <= 0 {
		return
	}
	if n.done == nil && len(n.children) == 0 {
		w.totals[n.counter] += int64(ix.entries[e+entryCount])
		return
	}
	r := ix.relation
	first, end := w.rows(r, int(n.literal))
	for ; e != 0 && !w.enough; e = int(ix.entries[e+entryNext]) {
		row := int(ix.entries[e+entryRow])
		if row < first {
			return
		}
		if row >= end {
			w.tick(1)
			continue
		}
		for i := range int(n.to - n.from) {
			w.slots[int(n.from)+i] = ix.entries[e+entryColumns+i]
		}
		if r.open {
			w.visitIf(w.state[r.atoms[row]/2], n)
		} else {
			w.visit(n)
		}
	}
}

// rows returns the atoms that a body literal may take. Each combination of atoms
// is met once: when the first literal that takes one of the newest is the delta.
func (w *worker) rows(r *relation, literal int) (first, end int) {
	switch {
	case !r.growing || literal < 0:
		return 0, math.MaxInt
	case literal < w.delta:
		return 0, r.old
	case literal == w.delta:
		return r.old, r.known
	}
	return 0, r.known
}

func (w *worker) tryAbsent(n *node) {
	ix := w.index(n.shape)
	e := w.lookup(ix, n)
	if e < 0 {
		return
	}
	from := len(w.body)
	present := false
	for ; e != 0 && !present; e = int(ix.entries[e+entryNext]) {
		w.tick(1)
		state := w.state[ix.relation.atoms[ix.entries[e+entryRow]]/2]
		present = state == always
		if !present && state != never {
			w.body = append(w.body, -state)
		}
	}
	if ix.relation.growing && w.dry {
		w.body = append(w.body, undetermined)
	}
	if n.sign == syntax.Doubled {
		some := always
		if !present {
			some = w.negate(w.all(w.body[from:]...))
		}
		w.body = w.body[:from]
		w.visitIf(some, n)
	} else if !present {
		w.visit(n)
	}
	w.body = w.body[:from]
}

func (w *worker) tryInterval(n *node) {
	low, okLow := w.integer(w.eval(&n.args[1]))
	high, okHigh := w.integer(w.eval(&n.args[2]))
	switch {
	case !okLow || !okHigh:
	case n.from == n.to:
		if i, ok := w.integer(w.eval(&n.args[0])); ok && low <= i && i <= high {
			w.visit(n)
		}
	case high-low >= MaxInterval:
		w.at = n.args[0].pos
		refuse("the interval %d..%d has more than %d values", low, high, MaxInterval)
	default:
		for i := low; i <= high; i++ {
			w.slots[n.from] = w.number(i)
			w.visit(n)
		}
	}
}
