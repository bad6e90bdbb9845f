package cdcl

import (
	"cmp"
	"math"
	"slices"
)

const (
	// coreGlue is the glue up to which a learned clause is kept for good
	// (Audemard and Simon, 2009).
	coreGlue = 2

	// maxImprovableGlue spares recounting the levels of clauses that will never get there.
	maxImprovableGlue = 6

	deleted = math.MaxUint32 // in place of a glue
)

func (c *clauseStore) activity(place int) float32 {
	return math.Float32frombits(uint32(c.words[place+activityWord]))
}

func (c *clauseStore) setActivity(place int, activity float32) {
	c.words[place+activityWord] = Lit(math.Float32bits(activity))
}

func (c *clauseStore) bump(place int) { c.setActivity(place, c.activity(place)+c.increment) }

// decay ages all activities, by making later bumps count for more.
func (c *clauseStore) decay() {
	const factor, ceiling = 0.999, 1e20
	c.increment /= factor
	if c.increment < ceiling {
		return
	}
	c.increment /= ceiling
	for _, place := range c.learned {
		c.setActivity(int(place), c.activity(int(place))/ceiling)
	}
}

// reduce deletes the less active three quarters of the learned clauses, and all
// clauses that hold at the root.
func (s *Solver) reduce() {
	c := &s.clauses
	candidates := slices.DeleteFunc(c.learned, func(place int32) bool {
		return c.words[place+glueWord] <= coreGlue || s.isReason(int(place))
	})
	slices.SortFunc(candidates, func(a, b int32) int { return cmp.Compare(c.activity(int(a)), c.activity(int(b))) })
	for _, place := range candidates[:len(candidates)*3/4] {
		c.words[place+glueWord] = deleted
	}
	s.compact()
}

func (s *Solver) isReason(place int) bool {
	first := s.clauses.literals(place)[0]
	return s.values[first] == IsTrue && s.variables[first.Var()].reason == makeReason(byClause, place)
}

func (s *Solver) holdsAtRoot(l Lit) bool { return s.values[l] == IsTrue && s.Level(l) == 0 }

// compact moves the live clauses to a new array, and points watches and reasons at them.
func (s *Solver) compact() {
	const forwardWord = resumeWord // of an old clause: its new place, or 0
	c := &s.clauses
	old := c.words
	words := append(c.spare[:0], 0)
	c.learned = c.learned[:0]
	for place := 1; place < len(old); {
		clause := old[place : place+headerWords+int(old[place+sizeWord])]
		place += len(clause)
		if clause[glueWord] == deleted || slices.ContainsFunc(clause[headerWords:], s.holdsAtRoot) {
			clause[forwardWord] = 0
			continue
		}
		moved := len(words)
		if clause[glueWord] > 0 {
			c.learned = append(c.learned, int32(moved))
		}
		words = append(words, clause...)
		clause[forwardWord] = Lit(moved)
	}
	c.words = words
	c.spare = old

	forward := func(r reason) reason {
		if r == noReason || r.kind() != byClause {
			return r
		}
		return makeReason(byClause, int(old[r.index()+forwardWord]))
	}
	for _, l := range s.trail {
		why := &s.variables[l.Var()].reason
		*why = forward(*why)
	}
	for l, watches := range s.watches {
		kept := watches[:0]
		for _, w := range watches {
			w.target = forward(w.target)
			if w.target != noReason && !s.holdsAtRoot(w.blocker) {
				kept = append(kept, w)
			}
		}
		s.watches[l] = kept
		s.work += int64(len(watches)) * workPerWatch
	}
	s.work += int64(len(old))
}
