package table

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// setRules leaves the theory to the grounder unless it is only weak constraints
// of known shapes, whose costs simply add up.
func (t *Theory) setRules(program syntax.Program) error {
	byAtom := map[string]encoding{}
	for _, e := range t.encodings {
		byAtom[e.Atom] = e
	}
	weaks := program.Weaks
	program.Weaks, program.Shows = nil, nil
	general, derived := !program.Empty(), derivedPredicates(program)
	isDerived := func(l syntax.Literal) bool { return l.Kind == syntax.AtomLiteral && derived[l.Atom.Name] }
	for i, w := range weaks {
		if w.Level.Kind != syntax.Integer {
			return syntax.Errorf(w.Pos, "the level of a theory's rule must be an integer, not %s", w.Level)
		}
		rule, known := ruleOf(w, byAtom)
		if !known || len(program.Consts) > 0 || slices.ContainsFunc(w.Body, isDerived) {
			rule, general = Rule{Level: w.Level.Int, Text: w.String()}, true
		}
		general = general || slices.ContainsFunc(weaks[:i], func(earlier syntax.Weak) bool { return mayMerge(earlier, w) })
		t.Rules = append(t.Rules, rule)
	}
	if general || t.mixesKinds() {
		t.general = &program
		for i := range t.Rules {
			t.Rules[i].source = &weaks[i]
		}
	}
	slices.SortStableFunc(t.Rules, higherFirst)
	return nil
}

// derivedPredicates returns the names that the program defines itself. A rule
// that uses one does not mean a column by it.
func derivedPredicates(program syntax.Program) map[string]bool {
	names := map[string]bool{}
	for _, fact := range program.Facts {
		names[fact.Name] = true
	}
	for _, r := range program.Rules {
		head := r.Head
		if r.Choice != nil {
			head = r.Choice.Elements
		}
		for _, e := range head {
			if e.Literal == nil || e.Literal.Kind != syntax.AtomLiteral {
				continue
			}
			atom := *e.Literal.Atom
			if atom.Kind == syntax.Pool {
				atom = atom.Args[0]
			}
			names[atom.Name] = true
		}
	}
	return names
}

// mixesKinds reports whether some column is used for both numbers and categories.
func (t *Theory) mixesKinds() bool {
	categorical := map[string]bool{}
	for _, r := range t.Rules {
		for _, c := range r.Conditions {
			categorical[c.Column] = categorical[c.Column] || c.categorical()
		}
	}
	return slices.ContainsFunc(t.Rules, func(r Rule) bool {
		numeric := r.columns(func(c Condition) bool { return !c.categorical() })
		return slices.ContainsFunc(numeric, func(name string) bool { return categorical[name] })
	})
}

// mayMerge reports whether two weak constraints could give the same tuple,
// which clingo would count once.
func mayMerge(a, b syntax.Weak) bool {
	differ := func(x, y syntax.Term) bool { return x.IsValue() && y.IsValue() && syntax.Compare(x, y) != 0 }
	if differ(a.Level, b.Level) || differ(a.Weight, b.Weight) {
		return false
	}
	return slices.EqualFunc(a.Terms, b.Terms, func(x, y syntax.Term) bool { return !differ(x, y) })
}
