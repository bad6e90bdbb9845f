package cdcl

// reason says why a literal holds. Its two low bits are its kind, and the rest
// is an index whose meaning depends on that.
type reason uint32

const (
	byClause reason = iota // the index is the clause's place in the store
	byBinary               // the index is the clause's other literal
	bySum                  // the index is into sumStore.implications
	byStored               // the index is into assignment.stored

	kindBits = 2

	// noReason marks decisions and facts. No clause has the place 0.
	noReason = byClause
)

func makeReason(kind reason, index int) reason { return reason(index)<<kindBits | kind }

func (r reason) kind() reason { return r & (1<<kindBits - 1) }
func (r reason) index() int   { return int(r >> kindBits) }

type variable struct {
	level  int32
	reason reason
}

// levelStart holds the heights of the stacks when a decision level began.
type levelStart struct {
	trail        int32
	stored       int32
	updates      int32
	implications int32
}

// assignment is the literals that hold, in the order in which they came to.
type assignment struct {
	values    []Truth // by literal
	variables []variable
	trail     []Lit
	levels    []levelStart
	stored    []Lit // the Propagator's reasons, each after its length

	propagated int // how much of the trail the clauses and sums have seen
	reported   int // and how much the Propagator has

	// floor is the level below which no conflict or restart may jump, because
	// the levels up to it record what an enumeration has already visited.
	floor int
	late  []lateLiteral
}

func (a *assignment) reset() {
	*a = assignment{
		values:    a.values[:0],
		variables: a.variables[:0],
		trail:     a.trail[:0],
		levels:    a.levels[:0],
		stored:    a.stored[:0],
	}
}

// Value returns the value of l: between searches, what holds in every model.
func (a *assignment) Value(l Lit) Truth { return a.values[l] }

// Level returns the decision level at which l or its negation was assigned.
func (a *assignment) Level(l Lit) int { return int(a.variables[l.Var()].level) }

// Trail returns the literals that hold, until the assignment changes.
func (a *assignment) Trail() []Lit { return a.trail }

// Decisions returns how many decisions the assignment rests on, assumptions included.
func (a *assignment) Decisions() int { return len(a.levels) }

func (a *assignment) level() int { return len(a.levels) }

func (a *assignment) assign(l Lit, why reason) {
	a.values[l] = IsTrue
	a.values[l.Not()] = IsFalse
	a.variables[l.Var()] = variable{int32(len(a.levels)), why}
	a.trail = append(a.trail, l)
}

// decide opens a level, on which l is assigned unless it holds already.
func (s *Solver) decide(l Lit) {
	s.levels = append(s.levels, levelStart{
		trail:        int32(len(s.trail)),
		stored:       int32(len(s.stored)),
		updates:      int32(len(s.sums.updates)),
		implications: int32(len(s.sums.implications)),
	})
	if s.values[l] == Unknown {
		s.assign(l, noReason)
	}
}

// backtrack undoes all levels above the given one.
func (s *Solver) backtrack(level int) {
	if level < s.level() {
		s.order.release(s.trail[s.levels[level].trail:])
		s.unassign(level)
	}
}

// unassign is backtrack for levels on which the order made no decision.
func (s *Solver) unassign(level int) {
	start := s.levels[level]
	undone := s.trail[start.trail:]
	for _, l := range undone {
		s.values[l] = Unknown
		s.values[l.Not()] = Unknown
	}
	s.work += int64(len(undone)) * workPerUndo
	s.sums.undo(start)
	s.trail = s.trail[:start.trail]
	s.stored = s.stored[:start.stored]
	s.levels = s.levels[:level]
	s.propagated = min(s.propagated, len(s.trail))
	s.reported = min(s.reported, len(s.trail))
}

// Imply makes each of implied true, because all of antecedents are false. Then
// it propagates clauses and sums, and reports whether there was no conflict.
// Only a Propagator may call it.
func (s *Solver) Imply(implied, antecedents []Lit) bool {
	why := makeReason(byStored, len(s.stored))
	s.stored = append(s.stored, Lit(len(antecedents)))
	s.stored = append(s.stored, antecedents...)
	for _, l := range implied {
		switch s.values[l] {
		case IsFalse:
			s.conflict = append(s.conflict[:0], l)
			s.conflict = append(s.conflict, antecedents...)
			return false
		case Unknown:
			s.assign(l, why)
		}
	}
	return s.propagateUnits()
}

// explain returns the false literals that forced the true literal of v. It may
// push them on analysis.explained, which the caller pops.
func (s *Solver) explain(v int32) []Lit {
	why := s.variables[v].reason
	from := len(s.analysis.explained)
	switch why.kind() {
	case byClause:
		return s.clauses.literals(why.index())[1:]
	case byBinary:
		s.analysis.explained = append(s.analysis.explained, Lit(why.index()))
	case bySum:
		s.analysis.explained = s.sums.explain(s.analysis.explained, s.sums.implications[why.index()])
	case byStored:
		return s.stored[why.index()+1:][:s.stored[why.index()]]
	}
	return s.analysis.explained[from:]
}
