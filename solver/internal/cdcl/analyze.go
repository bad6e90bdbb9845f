package cdcl

// mark is what the analysis of one conflict knows of a variable.
type mark uint8

const (
	unmarked  mark = iota
	inClause       // it is in the learned clause, or was resolved away
	redundant      // the learned clause implies it
	essential      // the learned clause is not known to imply it
)

// analysis is the working memory for learning from a conflict.
type analysis struct {
	marks     []mark  // by variable
	marked    []int32 // the variables to unmark
	learned   []Lit
	explained []Lit // a stack of reasons that are made on demand

	pending     []int64 // by variable: equal to stamp while shrinking has yet to resolve it
	levelStamps []int64 // by level: equal to stamp if the clause in hand has a literal there
	stamp       int64
}

func (a *analysis) reset() { a.marks = a.marks[:0] }

func (a *analysis) mark(v int32, m mark) {
	a.marks[v] = m
	a.marked = append(a.marked, v)
}

func (a *analysis) unmarkAll() {
	for _, v := range a.marked {
		a.marks[v] = unmarked
	}
	a.marked = a.marked[:0]
}

// conflictLevel returns the highest level of a literal of the conflict.
func (s *Solver) conflictLevel() int {
	level := 0
	for _, l := range s.conflict {
		level = max(level, s.Level(l))
	}
	return level
}

// learn derives a clause from a conflict on the current level, jumps back to
// where that clause implies a literal, and assigns it.
func (s *Solver) learn() {
	learned := s.resolveToFirstUIP()
	s.countLevels(learned)
	learned = s.shrink(s.minimize(learned))
	s.bumpReasons(learned[1:])
	s.analysis.unmarkAll()
	glue := s.countLevels(learned)
	s.schedule.noteConflict(glue)
	s.order.decay(s.schedule.decay())
	s.clauses.decay()

	level := 0
	why := noReason
	if len(learned) > 1 {
		level = s.Level(learned[1])
		why = s.attach(learned, glue)
	}
	s.backtrack(max(level, s.floor))
	if level < s.floor {
		s.late = append(s.late, lateLiteral{learned[0], level})
	}
	s.assign(learned[0], why)
}

// resolveToFirstUIP resolves the conflict with reasons, latest first, until one
// literal of the current level is left. That literal comes first in the result.
func (s *Solver) resolveToFirstUIP() []Lit {
	a := &s.analysis
	learned := append(a.learned[:0], False)
	level := int32(s.level())
	open := 0 // marked literals of the current level
	at := len(s.trail)
	for antecedents := s.conflict; ; {
		s.work += int64(len(antecedents)) * workPerResolvedLiteral
		for _, l := range antecedents {
			v := l.Var()
			if a.marks[v] != unmarked || s.variables[v].level == 0 {
				continue
			}
			a.mark(v, inClause)
			s.order.bump(v)
			if s.variables[v].level == level {
				open++
			} else {
				learned = append(learned, l)
			}
		}
		at--
		for a.marks[s.trail[at].Var()] == unmarked {
			at--
		}
		open--
		if open == 0 {
			break
		}
		v := s.trail[at].Var()
		a.explained = a.explained[:0]
		antecedents = s.explain(v)
		if why := s.variables[v].reason; why.kind() == byClause {
			s.noteUse(why.index())
		}
	}
	learned[0] = s.trail[at].Not()
	a.learned = learned
	return learned
}

// bumpReasons counts what implied the literals of a learned clause as involved too.
func (s *Solver) bumpReasons(lits []Lit) {
	a := &s.analysis
	for _, l := range lits {
		if s.variables[l.Var()].reason == noReason {
			continue
		}
		a.explained = a.explained[:0]
		antecedents := s.explain(l.Var())
		s.work += int64(len(antecedents)) * workPerResolvedLiteral
		for _, antecedent := range antecedents {
			if v := antecedent.Var(); a.marks[v] != inClause && s.variables[v].level > 0 {
				a.mark(v, inClause)
				s.order.bump(v)
			}
		}
	}
}

// noteUse keeps a learned clause that took part in a conflict from deletion for a while.
func (s *Solver) noteUse(place int) {
	glue := &s.clauses.words[place+glueWord]
	if *glue <= coreGlue {
		return
	}
	s.clauses.bump(place)
	if *glue <= maxImprovableGlue {
		*glue = min(*glue, Lit(s.countLevels(s.clauses.literals(place))))
	}
}

// countLevels stamps the levels of the literals, and returns their number.
func (s *Solver) countLevels(lits []Lit) int {
	a := &s.analysis
	for len(a.levelStamps) <= s.level() {
		a.levelStamps = append(a.levelStamps, 0)
	}
	a.stamp++
	count := 0
	for _, l := range lits {
		if level := s.Level(l); a.levelStamps[level] != a.stamp {
			a.levelStamps[level] = a.stamp
			count++
		}
	}
	return count
}

// findCore sets s.core to a false assumption and those that made it false.
func (s *Solver) findCore(failed Lit) {
	s.core = append(s.core[:0], failed)
	if s.Level(failed) == 0 {
		return
	}
	a := &s.analysis
	a.mark(failed.Var(), inClause)
	for at, open := len(s.trail)-1, 1; open > 0; at-- {
		l := s.trail[at]
		if a.marks[l.Var()] == unmarked {
			continue
		}
		open--
		if s.variables[l.Var()].reason == noReason {
			s.core = append(s.core, l)
			continue
		}
		a.explained = a.explained[:0]
		for _, antecedent := range s.explain(l.Var()) {
			if v := antecedent.Var(); a.marks[v] == unmarked && s.variables[v].level > 0 {
				a.mark(v, inClause)
				open++
			}
		}
	}
	s.work += int64(len(a.marked)) * workPerResolvedLiteral
	a.unmarkAll()
}
