package cdcl

import (
	"slices"

	"github.com/loas/loas/internal/grow"
)

// A clause of three or more literals lies in one array with all the others:
// these words, and then its literals. The first two literals are watched, and
// a clause that is a reason has the implied literal first.
const (
	activityWord = iota // a float32: how much recent conflicts used it
	glueWord            // over how many decision levels it was spread, or 0 if it was given
	resumeWord          // where the last search for a literal to watch ended
	sizeWord
	headerWords
)

// clauseStore holds the long clauses. Binary ones live in the watch lists alone.
type clauseStore struct {
	words     []Lit
	spare     []Lit   // the array before the last compaction
	learned   []int32 // places
	increment float32
}

func (c *clauseStore) reset() {
	c.words = append(c.words[:0], 0) // the place 0 means no clause
	c.learned = c.learned[:0]
	c.increment = 1
}

func (c *clauseStore) literals(place int) []Lit {
	from := place + headerWords
	return c.words[from : from+int(c.words[place+sizeWord])]
}

// watch is an entry of a literal's watch list.
type watch struct {
	blocker Lit    // if it is true, there is nothing to do
	target  reason // a clause, or an index into sumStore.terms or sumStore.thresholds
}

// The kinds of watch beyond byClause and byBinary.
const (
	onTerm      = bySum
	onThreshold = byStored
)

func (s *Solver) addWatchList() {
	const room, listsPerAllocation = 4, 1024
	n := len(s.watches)
	if n < cap(s.watches) && s.watches[:n+1][n] != nil {
		s.watches = s.watches[:n+1]
		s.watches[n] = s.watches[n][:0]
		return
	}
	if len(s.spare) == 0 {
		s.spare = make([]watch, room*min(n+16, listsPerAllocation))
	}
	s.watches = append(s.watches, s.spare[:0:room])
	s.spare = s.spare[room:]
}

func (s *Solver) watch(l Lit, w watch) { s.watches[l] = append(s.watches[l], w) }

// Add requires that one of the literals holds.
func (s *Solver) Add(clause ...Lit) {
	s.work += int64(len(clause)) * workPerAddedLiteral
	open, satisfied := s.openLiterals(clause)
	switch {
	case satisfied || s.refuted:
	case len(open) == 0:
		s.refuted = true
	case len(open) == 1:
		s.assign(open[0], noReason)
		s.refuted = !s.propagateUnits()
	default:
		s.attach(open, 0)
	}
}

// openLiterals returns the distinct unassigned literals of a clause, or reports
// that the clause always holds.
func (s *Solver) openLiterals(clause []Lit) (open []Lit, satisfied bool) {
	open = s.scratch[:0]
	for _, l := range clause {
		switch s.values[l] {
		case IsTrue:
			return nil, true
		case Unknown:
			open = append(open, l)
		}
	}
	s.scratch = open
	if len(open) == 2 && open[0].Var() != open[1].Var() {
		return open, false
	}
	slices.Sort(open)
	open = slices.Compact(open)
	for i := 1; i < len(open); i++ {
		if open[i] == open[i-1].Not() {
			return nil, true
		}
	}
	return open, false
}

// attach stores a clause of two or more literals, and returns it as a reason
// for the first.
func (s *Solver) attach(clause []Lit, glue int) reason {
	first, second := clause[0], clause[1]
	if len(clause) == 2 {
		s.watch(first, watch{second, makeReason(byBinary, int(first))})
		s.watch(second, watch{first, makeReason(byBinary, int(second))})
		return makeReason(byBinary, int(second))
	}
	c := &s.clauses
	place := len(c.words)
	c.words = grow.Doubling(c.words, headerWords+len(clause))
	c.words = append(c.words, 0, Lit(glue), 2, Lit(len(clause)))
	c.words = append(c.words, clause...)
	if glue > 0 {
		c.learned = append(c.learned, int32(place))
		c.bump(place)
	}
	target := makeReason(byClause, place)
	s.watch(first, watch{second, target})
	s.watch(second, watch{first, target})
	return target
}
