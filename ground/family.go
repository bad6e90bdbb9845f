package ground

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/loas/loas/ground/syntax"
)

// family is the candidates whose heads are in one component, or all candidate
// constraints. They are ground together, by one walk through a tree of joins.
type family struct {
	c        *Candidates
	literals *literalTable
	rules    []variants
	reads    map[functor]readKind
	own      map[functor]bool // the predicates of its component
	wants    bool             // the atoms that can matter are known for some head

	mu    sync.Mutex
	trees [origins]*tree
}

// readKind is a set of ways in which a predicate is read.
type readKind uint8

const (
	plainRead  readKind = 1 << iota // by an atom or its negation
	nestedRead                      // under "not not", or in an aggregate or a condition
)

// origin says where the joins of a tree start.
type origin uint8

const (
	fromBody   origin = iota
	fromDemand        // with the head atoms that can matter, where those are known
	fromNewest        // with the atoms of the last round
	origins
)

func (f *family) noteReads(predicates []functor, kind readKind) {
	for _, predicate := range predicates {
		f.reads[predicate] |= kind
	}
}

func (f *family) noteBody(body *candidateBody) {
	for _, l := range body.literals {
		if l.notedBy == f {
			continue
		}
		l.notedBy = f
		if isNested(l.Literal) || l.Sign == syntax.Doubled {
			f.noteReads(l.reads, nestedRead)
		} else {
			f.noteReads(l.reads, plainRead)
		}
	}
}

// mergeFamilies leaves one family in each component, and finds the predicates that depend on candidates.
func (c *Candidates) mergeFamilies(statements []*statement) (merged []*statement) {
	for _, s := range statements {
		if s.family != nil {
			for _, predicate := range slices.Sorted(maps.Keys(s.family.reads)) {
				s.reads = append(s.reads, read{predicate: predicate, literal: -1})
			}
		}
	}
	c.dependent = map[functor]bool{}
	for _, component := range dependencyOrder(statements) {
		var first *statement
		dependent := false
		for _, s := range component.statements {
			dependent = dependent || s.family != nil || s.guard != 0 ||
				slices.ContainsFunc(s.reads, func(r read) bool { return c.dependent[r.predicate] })
			if s.family != nil && first != nil {
				first.absorb(s)
				continue
			}
			merged = append(merged, s)
			if s.family != nil {
				first = s
				s.family.own = map[functor]bool{}
				include(s.family.own, component.defines...)
				c.families = append(c.families, s.family)
			}
		}
		if dependent {
			include(c.dependent, component.defines...)
		}
	}
	return merged
}

// absorb adds the family of other to that of s.
func (s *statement) absorb(other *statement) {
	s.defines = append(s.defines, other.defines...)
	s.reads = append(s.reads, other.reads...)
	s.family.rules = append(s.family.rules, other.family.rules...)
	other.family.rules = nil
	for predicate, kind := range other.family.reads {
		s.family.reads[predicate] |= kind
	}
}

// tree returns the joins with an origin, which it plans when they are first needed.
func (f *family) tree(m *machine, from origin) *tree {
	if from == fromDemand && !f.wants {
		from = fromBody
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.trees[from] == nil {
		// Planning is not charged to the context that happens to come first.
		steps, untilCheck := m.stepsLeft, m.untilCheck
		m.stepsLeft = math.MaxInt64
		f.trees[from] = planTree(f, m, from)
		m.stepsLeft, m.untilCheck = steps, untilCheck
	}
	return f.trees[from]
}

// progress is how far the families of the component in hand have been ground.
//
// In a recursive component, they are walked whenever the other statements have
// nothing more to derive. A walk takes the atoms so far for all that there are,
// and notes what it looked up. If later atoms change none of these lookups, the
// walk stands. Otherwise it is thrown away and done again.
type progress struct {
	firstRule int // of the component
	walks     int
	stale     bool // there must be another walk, whatever the lookups say
	complete  bool // the last walk was not dry
}

// watches is the lookups of a walk into relations that are still growing.
type watches struct {
	watching bool
	watched  tupleMap // a shape and its keys, to the newest entry that was found
}

func (w *worker) watch(ix *index, key []value, entry int) {
	from := len(w.stack)
	w.stack = append(append(w.stack, value(ix.shape.id)), key...)
	w.watched.add(w.pop(from), entry)
}

func (w *worker) lookupsChanged() bool {
	for lookup, entry := range w.watched.all {
		w.tick(1)
		if _, now := w.index(w.indexes[lookup[0]].shape).find(lookup[1:]); now != entry {
			return true
		}
	}
	return false
}

// advanceFamilies walks the families of a recursive component, unless their last walk stands.
func (w *worker) advanceFamilies(families []*family) (walked bool) {
	if families == nil || !w.stale && !w.lookupsChanged() {
		return false
	}
	w.walks++
	w.stale = false
	w.watching = true
	w.watched.reset()
	w.bytes -= ruleBytes * (len(w.rules) - w.firstRule)
	w.rules = w.rules[:w.firstRule]
	w.nonMonotone = w.nonMonotone[:0]
	// A nested literal can hold just because of an atom that it lets its rule
	// derive. Only a dry run allows for that.
	w.dry = slices.ContainsFunc(families, w.nestsGrowing)
	w.walkFamilies(families)
	w.complete = !w.dry
	w.dry = true
	w.watching = false
	return true
}

func (w *worker) nestsGrowing(f *family) bool {
	for predicate, kind := range f.reads {
		if kind&nestedRead != 0 && int(predicate) < len(w.relations) {
			if r := w.relations[predicate]; r != nil && r.growing {
				return true
			}
		}
	}
	return false
}

// abandonWalk is for a walk that has derived an atom which its own bodies may
// read. It will most likely be done again, so the rest of it only derives atoms.
func (w *worker) abandonWalk() {
	w.stale = true
	w.dry = true
	w.watching = false
}

// maxPlainWalks is how many walks it takes to suspect a long chain of atoms, of
// which each walk would find only one more link.
const maxPlainWalks = 6

// followChains derives what candidates conclude from the atoms of the last round.
func (w *worker) followChains(families []*family) {
	if w.walks < maxPlainWalks {
		return
	}
	w.chasing = true
	w.delta = 0
	w.aggregates.reset()
	w.partResults.reset()
	for _, f := range families {
		w.walkTree(f.tree(&w.machine, fromNewest))
	}
}

func (w *worker) walkFamilies(families []*family) {
	w.aggregates.reset()
	w.partResults.reset()
	w.resetInstances()
	for _, f := range families {
		w.walkTree(f.tree(&w.machine, w.origin))
	}
}

// emitFamilies emits the rules of the families of a component, once its atoms are all known.
func (w *worker) emitFamilies(families []*family) {
	w.chasing = false
	if !w.complete {
		w.walkFamilies(families)
	}
	w.emitInstances()
}
