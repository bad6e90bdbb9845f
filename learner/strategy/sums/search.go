package sums

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/loas/loas/learner/bitset"
)

// maxMemoBytes limits the subproblems that are remembered. At the limit they are all forgotten.
const maxMemoBytes = 200 << 20

// The methods differ in how many sums they list on a level.
const (
	listAll = math.MaxFloat64
	listFew = 3000 // about the work of setting up a linear program and solving it a few times
)

// A search solves subproblems by one method.
type search struct {
	*shared
	listUpTo float64 // how many sums it lists, rather than relaxing them
	stages   []stage // by level
	key      []byte

	// If pause is set, it is called once the meter has reached pauseAt, and may abandon the search.
	pause     func() (goOn bool)
	pauseAt   int64
	abandoned bool
}

// An answer is what is known of a subproblem: the least that the levels from one down can cost,
// in lengths and in penalties of the rows that tie on all levels above.
type answer struct {
	cost     int64 // a lower bound
	exact    bool
	settings []setting // if exact, what reaches it
}

// A stage is the subproblem that is being solved on a level.
type stage struct {
	*search
	level
	index int
	last  bool

	open  []int32 // the rows that reach this level
	spent int64   // at least so much has been paid above
	best  answer  // the best so far, or the limit that was asked for
	point []setting

	ties       []int32
	enumerator enumerator
}

func newSearch(shared *shared, listUpTo float64) *search {
	s := &search{shared: shared, listUpTo: listUpTo}
	for l, level := range s.levels {
		s.stages = append(s.stages, stage{search: s, level: level, index: l, last: l == len(s.levels)-1})
	}
	return s
}

// proceed charges some work, and reports whether the search may go on.
func (s *search) proceed(work int) bool {
	if s.shared.proceed(work) && s.pause != nil && s.meter.Total() >= s.pauseAt && !s.abandoned {
		s.abandoned = !s.pause()
	}
	return !s.stopped()
}

func (s *search) stopped() bool { return s.abandoned || s.shared.stopped() }

// solve returns the exact answer to a subproblem if that is below the limit and, with what was
// spent above, beats the target. If the search has stopped, the answer means nothing.
func (s *search) solve(level int, open []int32, spent, limit int64) answer {
	if len(open) == 0 {
		return answer{exact: true}
	}
	s.readTarget()
	known := s.memo[string(s.keyOf(level, open))]
	if known.exact || known.cost >= min(limit, s.target-spent) {
		return known
	}
	st := &s.stages[level]
	st.open = append(st.open[:0], open...)
	st.spent = spent
	st.best = answer{cost: limit}
	if st.worthRelaxing() {
		st.relax()
	} else {
		st.enumerate()
	}
	found := st.best
	if st.limit() < found.cost {
		found = answer{cost: st.limit()}
	}
	if !s.stopped() {
		s.remember(s.keyOf(level, st.open), found)
	}
	return found
}

// keyOf names a subproblem. The result is valid until the next call.
func (s *search) keyOf(level int, open []int32) []byte {
	s.key = append(s.key[:0], make([]byte, (len(s.rows)+7)/8)...)
	for _, r := range open {
		s.key[r/8] |= 1 << (r % 8)
	}
	s.key = binary.AppendUvarint(s.key, uint64(level))
	s.meter.Count(int64(100 + 2*len(open) + len(s.key)))
	return s.key
}

func (s *search) remember(key []byte, a answer) {
	const entryBytes, settingBytes = 100, 24
	s.memoBytes += entryBytes + len(key) + settingBytes*len(a.settings)
	if s.memoBytes > maxMemoBytes {
		clear(s.memo)
		s.memoBytes = 0
	}
	s.memo[string(key)] = a
}

// limit is the cost below which the subproblem's solutions are of interest. It only falls.
func (st *stage) limit() int64 { return min(st.best.cost, st.target-st.spent) }

// complete takes st.point, which costs so much on this level and leaves st.ties to the levels
// below, and keeps its best completion if that is the best so far.
func (st *stage) complete(cost int64) {
	if cost >= st.limit() {
		return
	}
	rest := answer{exact: true}
	switch {
	case st.last:
	case st.alike && len(st.point) == 0:
		// Rules below an empty level could all move up, and are tried there.
		for _, r := range st.ties {
			if st.rows[r].fails(0, true) {
				rest.cost = plus(rest.cost, st.rows[r].penalty)
			}
		}
	default:
		rest = st.below(cost)
	}
	if !rest.exact || cost+rest.cost >= st.limit() {
		return
	}
	st.best = answer{cost: cost + rest.cost, exact: true, settings: slices.Concat(st.point, rest.settings)}
	settings := slices.Clone(st.best.settings)
	for above := range st.index {
		settings = append(settings, st.stages[above].point...)
	}
	st.offer(settings)
}

// below solves the levels below for st.ties, after at least so much on this one.
func (st *stage) below(cost int64) answer {
	return st.solve(st.index+1, st.ties, st.spent+cost, st.limit()-cost)
}

// openCores returns the cores whose rows all reach this level.
func (st *stage) openCores() []core {
	if len(st.cores) == 0 {
		return nil
	}
	open := bitset.New(len(st.rows))
	for _, r := range st.open {
		open.Add(int(r))
	}
	var cores []core
	for _, c := range st.cores {
		if !slices.ContainsFunc(c.members, func(r int32) bool { return !open.Has(int(r)) }) {
			cores = append(cores, c)
		}
	}
	st.meter.Count(int64(50 + 2*len(st.open) + 10*len(st.cores)))
	return cores
}

// worthRelaxing reports whether the linear program fits, and the sums within the limit are too many to list.
func (st *stage) worthRelaxing() bool {
	if st.listUpTo == listAll || len(st.variables) == 0 || len(st.variables)*len(st.open) > maxTableau {
		return false
	}
	terms := st.termList()
	room := st.limit() - 1
	sums := 1.0
	for size := int64(1); size <= int64(len(st.variables)) && sums < st.listUpTo; size++ {
		if size*terms.all[0].price > room {
			break
		}
		sums *= float64(terms.within(room/size)) / float64(size)
	}
	return sums >= st.listUpTo
}
