package asp

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/rule"
)

// Rules returns the program's weak constraints as rules, in reading order.
// Unless they are all that it has, and have known shapes whose costs simply add
// up, the theory needs the grounder, and background is the rest of the program.
func Rules(program syntax.Program, encodings encoding.List) (rules []rule.Rule, background *syntax.Program, err error) {
	byAtom := map[string]encoding.Encoding{}
	for _, e := range encodings {
		byAtom[e.Atom] = e
	}
	weaks := program.Weaks
	program.Weaks = nil
	program.Shows = nil
	needsGrounder := !program.Empty()
	derived := derivedPredicates(program)
	isDerived := func(l syntax.Literal) bool {
		return l.Kind == syntax.AtomLiteral && derived[predicateOf(*l.Atom)]
	}
	for i, w := range weaks {
		if w.Level.Kind != syntax.Integer {
			return nil, nil, syntax.Errorf(w.Pos, "the level of a theory's rule must be an integer, not %s", w.Level)
		}
		r, known := ruleOf(w, byAtom)
		if !known || len(program.Consts) > 0 || slices.ContainsFunc(w.Body, isDerived) {
			r = rule.Rule{Level: w.Level.Int, Text: w.String()}
			needsGrounder = true
		}
		mergesWith := func(earlier syntax.Weak) bool { return mayMerge(earlier, w) }
		needsGrounder = needsGrounder || slices.ContainsFunc(weaks[:i], mergesWith)
		rules = append(rules, r)
	}
	if needsGrounder || mixesKinds(rules) {
		background = &program
		for i := range rules {
			rules[i].Source = &weaks[i]
		}
	}
	rule.Sort(rules)
	return rules, background, nil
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
			names[predicateOf(*e.Literal.Atom)] = true
		}
	}
	return names
}

func predicateOf(atom syntax.Term) string {
	if atom.Kind == syntax.Pool {
		return atom.Args[0].Name
	}
	return atom.Name
}

// mixesKinds reports whether some column is used for both numbers and categories.
func mixesKinds(rules []rule.Rule) bool {
	categorical := map[string]bool{}
	for _, r := range rules {
		for _, c := range r.Conditions {
			categorical[c.Column] = categorical[c.Column] || c.Categorical()
		}
	}
	return slices.ContainsFunc(rules, func(r rule.Rule) bool {
		numeric := r.ColumnsWhere(func(c rule.Condition) bool { return !c.Categorical() })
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
