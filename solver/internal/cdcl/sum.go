package cdcl

import (
	"cmp"
	"math"
	"slices"

	"github.com/loas/loas/internal/grow"
	"github.com/loas/loas/solver/internal/totalizer"
)

// Term adds Weight to a sum when Lit holds.
type Term struct {
	Weight int64
	Lit    Lit
}

// Sum names a weighted sum of literals in a Solver.
//
// A sum constrains in one direction only: each of its thresholds is a literal
// that must hold when the sum reaches a bound. So a false threshold limits the
// sum from above. The other direction is a second sum, over the negated terms.
// However many thresholds there are, the terms are counted once.
type Sum int32

type sum struct {
	total   int64 // the weight of the true terms
	limit   int32 // the false threshold with the least bound, or none
	counted int32 // how many terms are true
	scanned int32 // the terms before this one are all assigned
	from    int32 // its terms, heaviest first, are sumStore.terms[from:to]
	to      int32
	lowest  int64   // the least bound of a threshold
	ladder  []int32 // its thresholds, by rising bound

	explanations int64                     // how often it has explained something
	counter      *totalizer.Totalizer[Lit] // the clauses that have taken its place, or nil
}

type term struct {
	weight int64
	lit    Lit
	sum    Sum
}

type threshold struct {
	bound int64
	lit   Lit
	sum   Sum
}

const none = -1

// sumUpdate is what a sum was before a literal changed it.
type sumUpdate struct {
	total   int64
	sum     Sum
	limit   int32
	counted int32
	scanned int32
}

// implication is enough to make the reason of a literal that a sum implied:
// the earliest true terms that weigh as much as needed, and one more literal.
type implication struct {
	needed int64
	sum    Sum
	also   Lit
}

type sumStore struct {
	sums         []sum
	offsets      []int64 // by sum: the weight that was true from the start, which bounds leave out
	terms        []term
	trueTerms    []int32 // beside each sum's terms: those that are true, earliest first
	thresholds   []threshold
	updates      []sumUpdate
	implications []implication

	busy    []Sum // those to turn into counters
	encoded bool  // some have been
}

func (st *sumStore) reset() {
	*st = sumStore{
		sums:         st.sums[:0],
		offsets:      st.offsets[:0],
		terms:        st.terms[:0],
		trueTerms:    st.trueTerms[:0],
		thresholds:   st.thresholds[:0],
		updates:      st.updates[:0],
		implications: st.implications[:0],
	}
}

// NewSum adds a sum of terms with positive weights, on distinct variables.
func (s *Solver) NewSum(terms []Term) Sum {
	st := &s.sums
	id := Sum(len(st.sums))
	added := sum{limit: none, from: int32(len(st.terms)), lowest: math.MaxInt64}
	var offset int64
	st.terms = grow.Doubling(st.terms, len(terms))
	st.trueTerms = grow.Doubling(st.trueTerms, len(terms))
	for _, t := range terms {
		switch s.values[t.Lit] {
		case IsTrue:
			offset += t.Weight
		case Unknown:
			st.terms = append(st.terms, term{t.Weight, t.Lit, id})
			st.trueTerms = append(st.trueTerms, 0)
		}
	}
	added.to = int32(len(st.terms))
	added.scanned = added.from
	slices.SortStableFunc(st.terms[added.from:], func(a, b term) int { return cmp.Compare(b.weight, a.weight) })
	for i := added.from; i < added.to; i++ {
		s.watch(st.terms[i].lit.Not(), watch{False, makeReason(onTerm, int(i))})
	}
	st.sums = append(st.sums, added)
	st.offsets = append(st.offsets, offset)
	s.work += int64(len(terms)) * workPerAddedLiteral
	return id
}

// AddThreshold requires that l holds if the sum is at least bound. The literal
// must not be on a variable of the sum, and the sum must have no other
// threshold with that bound.
//
// It also requires l to imply the thresholds with lower bounds, and to follow
// from those with higher ones, as it does where it means "the sum is at least
// bound" and nothing else.
func (s *Solver) AddThreshold(id Sum, bound int64, l Lit) {
	st := &s.sums
	bound -= st.offsets[id]
	added := int32(len(st.thresholds))
	st.thresholds = append(st.thresholds, threshold{bound, l, id})
	sum := &st.sums[id]
	at := st.reached(sum, bound)
	sum.ladder = slices.Insert(sum.ladder, at, added)
	sum.lowest = min(sum.lowest, bound)
	switch {
	case sum.counter != nil:
		s.linkThreshold(st.thresholds[added])
	case s.values[l] == Unknown:
		s.watch(l, watch{False, makeReason(onThreshold, int(added))})
	case s.values[l] == IsFalse && !s.refuted:
		s.refuted = !s.imposeThreshold(added) || !s.propagateUnits()
	}
	if sum.total >= bound {
		s.Add(l)
	}
	if at > 0 {
		s.Add(l.Not(), st.thresholds[sum.ladder[at-1]].lit)
	}
	if at+1 < len(sum.ladder) {
		s.Add(l, st.thresholds[sum.ladder[at+1]].lit.Not())
	}
}

// Reaches returns a literal that holds if the sum is at least bound. It is for
// assuming false, and for use as a term of further sums. The search does not
// branch on it, so it may be Unknown in a model, which then stands for false.
func (s *Solver) Reaches(id Sum, bound int64) Lit {
	st := &s.sums
	sum := &st.sums[id]
	if at := st.reached(sum, bound-st.offsets[id]); at > 0 {
		if known := st.thresholds[sum.ladder[at-1]]; known.bound == bound-st.offsets[id] {
			return known.lit
		}
	}
	l := s.newAuxiliary()
	s.AddThreshold(id, bound, l)
	return l
}

// reached returns how many thresholds of a sum have a bound of at most total.
func (st *sumStore) reached(sum *sum, total int64) int {
	low, high := 0, len(sum.ladder)
	for low < high {
		middle := (low + high) / 2
		if st.thresholds[sum.ladder[middle]].bound <= total {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func (st *sumStore) remember(id Sum) *sum {
	sum := &st.sums[id]
	st.updates = append(grow.Doubling(st.updates, 1), sumUpdate{
		total:   sum.total,
		sum:     id,
		limit:   sum.limit,
		counted: sum.counted,
		scanned: sum.scanned,
	})
	return sum
}

func (st *sumStore) undo(start levelStart) {
	for i := len(st.updates) - 1; i >= int(start.updates); i-- {
		before := &st.updates[i]
		sum := &st.sums[before.sum]
		sum.total = before.total
		sum.limit = before.limit
		sum.counted = before.counted
		sum.scanned = before.scanned
	}
	st.updates = st.updates[:start.updates]
	st.implications = st.implications[:start.implications]
}

// countTerm takes in that a term has become true.
func (s *Solver) countTerm(index int32) bool {
	st := &s.sums
	t := st.terms[index]
	sum := st.remember(t.sum)
	sum.total += t.weight
	st.trueTerms[sum.from+sum.counted] = index
	sum.counted++
	s.work += workPerTerm
	if sum.limit != none && !s.enforceLimit(t.sum) {
		return false
	}
	if sum.total < sum.lowest {
		return true
	}
	// The highest threshold that is reached implies the others by clauses.
	highest := st.thresholds[sum.ladder[st.reached(sum, sum.total)-1]]
	why := implication{highest.bound, t.sum, False}
	switch s.values[highest.lit] {
	case Unknown:
		s.implyBySum(highest.lit, why)
	case IsFalse:
		why.also = highest.lit
		s.conflict = st.explain(s.conflict[:0], why)
		return false
	}
	return true
}

// imposeThreshold takes in that a threshold has become false.
func (s *Solver) imposeThreshold(index int32) bool {
	st := &s.sums
	imposed := st.thresholds[index]
	if limit := st.sums[imposed.sum].limit; limit != none && st.thresholds[limit].bound <= imposed.bound {
		return true
	}
	st.remember(imposed.sum).limit = index
	return s.enforceLimit(imposed.sum)
}

// enforceLimit makes false each term that would take the sum to its limit.
func (s *Solver) enforceLimit(id Sum) bool {
	st := &s.sums
	sum := &st.sums[id]
	limit := st.thresholds[sum.limit]
	room := limit.bound - sum.total
	if room <= 0 {
		s.conflict = st.explain(s.conflict[:0], implication{limit.bound, id, limit.lit})
		return false
	}
	from := sum.scanned
	for _, t := range st.terms[from:sum.to] {
		if t.weight < room {
			break
		}
		sum.scanned++
		if s.values[t.lit] == Unknown {
			s.implyBySum(t.lit.Not(), implication{limit.bound - t.weight, id, limit.lit})
		}
	}
	s.work += int64(sum.scanned-from) * workPerWatch
	return true
}

func (s *Solver) implyBySum(l Lit, why implication) {
	s.assign(l, makeReason(bySum, len(s.sums.implications)))
	s.sums.implications = append(grow.Doubling(s.sums.implications, 1), why)
}

// explain appends the false literals behind an implication. The earliest true
// terms were all there when it was made; of those, it leaves out what it can.
func (st *sumStore) explain(lits []Lit, why implication) []Lit {
	st.noteExplanation(why.sum)
	trueTerms := st.trueTerms[st.sums[why.sum].from:]
	surplus := -why.needed
	taken := 0
	for surplus < 0 {
		surplus += st.terms[trueTerms[taken]].weight
		taken++
	}
	for _, index := range slices.Backward(trueTerms[:taken]) {
		if t := &st.terms[index]; t.weight <= surplus {
			surplus -= t.weight
		} else {
			lits = append(lits, t.lit.Not())
		}
	}
	if why.also != False {
		lits = append(lits, why.also)
	}
	return lits
}
