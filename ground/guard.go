package ground

import "github.com/loas/loas/ground/syntax"

// guard returns a literal for "aggregate relation bound".
//
// Each side of a guard is monotone or antimonotone in each member. The first
// kind become positive literals and the second negative ones, which is clingo's
// meaning unless one positive loop runs through both kinds: see nonMonotoneAtom.
func (w *worker) guard(s *set, relation syntax.Relation, bound value) Lit {
	switch relation {
	case syntax.Equal:
		return w.all(w.guard(s, syntax.GreaterEqual, bound), w.guard(s, syntax.LessEqual, bound))
	case syntax.NotEqual:
		above, below := w.guard(s, syntax.Greater, bound), w.guard(s, syntax.Less, bound)
		result := w.some(above, below)
		if above != never && below != never && result != always && w.recursive {
			members := w.memberLits(s, 0)
			w.addNonMonotone(`an aggregate with "!="`, result, members, members)
		}
		return result
	}
	upward := relation == syntax.Greater || relation == syntax.GreaterEqual
	strict := relation == syntax.Greater || relation == syntax.Less
	if s.extremal() {
		if upward == (s.function == syntax.Max) {
			return w.reaches(s, bound, strict)
		}
		return w.negate(w.reaches(s, bound, !strict))
	}
	n, ok := w.integer(bound)
	if !ok {
		return truth(w.holds(w.number(0), relation, bound)) // all integers compare alike with it
	}
	if upward == strict {
		n++ // the guard is now "at least n" or "below n"
	}
	switch {
	case upward:
		return w.atLeast(s, 1, n)
	case s.low == 0:
		return w.negate(w.atLeast(s, 1, n))
	}
	return w.atLeast(s, -1, 1-n)
}

func truth(holds bool) Lit {
	if holds {
		return always
	}
	return never
}

// reaches returns a literal for "some member is at the bound or, if strict, past it".
func (w *worker) reaches(s *set, bound value, strict bool) Lit {
	least := 0
	if strict {
		least = 1
	}
	if decided := w.beyond(s, s.extreme, bound) >= least; decided || s.from == s.to {
		return truth(decided)
	}
	key := []value{s.id, bound, value(least)}
	if result, ok := w.bounds.get(key); ok {
		return Lit(result)
	}
	from := len(w.parts)
	for _, m := range w.members[s.from:s.to] {
		w.tick(1)
		if w.beyond(s, m.weight, bound) >= least {
			w.parts = append(w.parts, m.holds)
		}
	}
	result := w.some(w.parts[from:]...)
	w.parts = w.parts[:from]
	w.bounds.add(key, int(result))
	return result
}

// atLeast returns a literal for "sign * sum >= bound".
func (w *worker) atLeast(s *set, sign, bound int64) Lit {
	missing := bound - sign*s.fixed - min(sign*s.low, sign*s.high)
	if missing <= 0 || missing > s.high-s.low {
		return truth(missing <= 0)
	}
	if w.dry {
		return undetermined
	}
	key := []value{s.id, value(sign), value(missing), value(missing >> 32)} // in two halves
	if result, ok := w.bounds.get(key); ok {
		return Lit(result)
	}
	from := len(w.parts)
	w.scaled = w.scaled[:0]
	for _, m := range w.members[s.from:s.to] {
		weight, _ := w.integer(m.weight)
		if sign*weight < 0 {
			m.holds = w.negate(m.holds)
		}
		w.parts = append(w.parts, m.holds)
		w.scaled = append(w.scaled, max(weight, -weight))
	}
	result := w.auxiliary()
	w.emit(Rule{Head: []Atom{result.Atom()}, Body: w.parts[from:], Weights: w.scaled, Bound: missing})
	w.parts = w.parts[:from]
	if s.low < 0 && s.high > 0 && w.recursive {
		w.addNonMonotone("a #sum with weights of both signs", result, w.memberLits(s, sign), w.memberLits(s, -sign))
	}
	w.bounds.add(key, int(result))
	return result
}

// memberLits returns the literals of the undecided members whose weights have
// the given sign, or of all of them for 0.
func (w *worker) memberLits(s *set, sign int64) (lits []Lit) {
	for _, m := range w.members[s.from:s.to] {
		if weight, _ := w.integer(m.weight); sign*weight >= 0 {
			lits = append(lits, m.holds)
		}
	}
	return lits
}
