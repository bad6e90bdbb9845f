package cdcl

// propagate draws all consequences of the trail, and reports whether there was
// no conflict. Otherwise s.conflict holds the clause that is false.
func (s *Solver) propagate() bool {
	if !s.propagateUnits() {
		return false
	}
	for s.propagator != nil && s.reported < len(s.trail) {
		assigned := s.trail[s.reported:]
		s.reported = len(s.trail)
		if !s.propagator.Propagate(assigned) {
			return false
		}
	}
	return true
}

// propagateUnits is propagate for the clauses and sums alone.
func (s *Solver) propagateUnits() bool {
	for s.propagated < len(s.trail) {
		falsified := s.trail[s.propagated].Not()
		s.propagated++
		if !s.visitWatches(falsified) {
			return false
		}
	}
	return true
}

// visitWatches is the inner loop of the search, which is why it is one piece.
// It closes up the list as clauses leave it for other literals.
func (s *Solver) visitWatches(falsified Lit) bool {
	values := s.values
	words := s.clauses.words
	watches := s.watches[falsified]
	work := workPerAssignment + len(watches)*workPerWatch
	kept := 0
	next := 0
	consistent := true
	for next < len(watches) {
		w := watches[next]
		next++
		watches[kept] = w
		kept++
		blocker := values[w.blocker]
		if blocker == IsTrue {
			continue
		}
		if w.target.kind() != byClause {
			if w.target.kind() == byBinary && blocker == Unknown {
				s.assign(w.blocker, w.target)
				continue
			}
			consistent = s.visitOther(falsified, w)
			if !consistent {
				break
			}
			continue
		}

		work += workPerClause
		clause := words[w.target.index():]
		lits := clause[headerWords:][:clause[sizeWord]]
		other := lits[0] ^ lits[1] ^ falsified // of the two watched literals
		watches[kept-1].blocker = other
		if values[other] == IsTrue {
			continue
		}
		lits[0] = other
		lits[1] = falsified
		if at := findUnfalsified(lits, values, int(clause[resumeWord])); at > 0 {
			replacement := lits[at]
			clause[resumeWord] = Lit(at)
			lits[1] = replacement
			lits[at] = falsified
			s.watch(replacement, watch{other, w.target})
			kept--
			continue
		}
		if values[other] == IsFalse {
			s.conflict = append(s.conflict[:0], lits...)
			s.clauses.bump(w.target.index())
			consistent = false
			break
		}
		s.assign(other, w.target)
	}
	if kept < next {
		kept += copy(watches[kept:], watches[next:])
		s.watches[falsified] = s.watches[falsified][:kept]
	}
	s.work += int64(work)
	return consistent
}

// findUnfalsified returns the position of an unwatched literal that is not
// false, or 0. Going round from where the last search ended keeps a long clause
// from being read again and again (Gent, 2013).
func findUnfalsified(lits []Lit, values []Truth, resume int) int {
	for at := resume; at < len(lits); at++ {
		if values[lits[at]] != IsFalse {
			return at
		}
	}
	for at := 2; at < resume; at++ {
		if values[lits[at]] != IsFalse {
			return at
		}
	}
	return 0
}

// visitOther handles a watch on a sum, or on a binary clause that is false.
func (s *Solver) visitOther(falsified Lit, w watch) bool {
	switch w.target.kind() {
	case onTerm:
		return s.countTerm(int32(w.target.index()))
	case onThreshold:
		return s.imposeThreshold(int32(w.target.index()))
	}
	s.conflict = append(s.conflict[:0], falsified, w.blocker)
	return false
}

// Probe assumes the literals, draws their consequences with no search, and
// reports whether there was no conflict. If so, it calls inspect, in which
// Value reads those consequences.
func (s *Solver) Probe(assumptions []Lit, inspect func(consequences []Lit)) bool {
	if !s.propagateRoot() {
		return false
	}
	defer s.unassign(0) // a probe is no experience to take phases from
	from := len(s.trail)
	s.decide(True)
	for _, l := range assumptions {
		switch s.values[l] {
		case IsFalse:
			return false
		case Unknown:
			s.assign(l, noReason)
		}
	}
	if !s.propagate() {
		return false
	}
	if inspect != nil {
		inspect(s.trail[from:])
	}
	return true
}

func (s *Solver) propagateRoot() bool {
	if !s.refuted && !s.propagate() {
		s.refuted = true
	}
	return !s.refuted
}
