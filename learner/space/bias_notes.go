package space

import (
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

const derivedDescription = "a #bias that derives %v, and so adds to a rule, is not supported: " +
	"declare the addition and require it with a constraint, or rename the predicate"

// refuseDerivedDescriptions refuses a #bias that derives what describes a rule.
// ILASP then changes the rule, so merely testing it would give another space.
func refuseDerivedDescriptions(bias syntax.Program, descriptions []syntax.Signature) error {
	rules := slices.Clip(bias.Rules)
	for _, fact := range bias.Facts {
		rules = append(rules, syntax.NewRule(*fact))
	}
	for _, rule := range rules {
		for _, e := range rule.HeadElements() {
			if !e.Literal.IsPositiveAtom() {
				continue
			}
			for _, predicate := range predicatesOf(e.Literal.Atom) {
				if slices.Contains(descriptions, predicate) {
					return syntax.Errorf(rule.Pos, derivedDescription, predicate)
				}
			}
		}
	}
	return nil
}

func constNames(program syntax.Program) map[string]bool {
	names := map[string]bool{}
	for _, c := range program.Consts {
		names[c.Name] = true
	}
	return names
}

// biasNotes tells of the atoms that the #bias tests and that hold for no rule. The facts
// are all that may describe one, and a variable in them stands for any value.
func biasNotes(
	ctx context.Context, bias syntax.Program, descriptions []syntax.Signature, facts []*syntax.Term,
) ([]syntax.Note, error) {
	v := newVocabulary()
	v.advance(&derivation{predicates: descriptions})
	if err := v.add(ctx, bias); err != nil {
		return nil, err
	}
	consts := constNames(bias)
	seen := "weak_body/1, weight/1, priority/1"
	if slices.Contains(descriptions, syntax.Signature{Name: headName, Arity: 1}) {
		seen = "head/1, in_head/1, lb/1, ub/1, body/1, var/2, the kind of rule, " + seen
	}
	var notes noteList
	checked := map[string]bool{}
	for _, rule := range bias.Rules {
		tested := slices.Clip(rule.Body)
		for _, e := range rule.HeadElements() {
			tested = append(tested, e.Condition...)
		}
		eachAtom(tested, func(atom *syntax.Term) {
			if ctx.Err() != nil || checked[atom.String()] {
				return
			}
			checked[atom.String()] = true
			predicate := atom.Signature()
			matches := func(fact *syntax.Term) bool { return mayMatch(atom, fact, consts) }
			if !v.derivable[predicate] {
				notes.add(rule.Pos, func() string {
					return fmt.Sprintf("#bias tests %.80s, but it sees only %s and its own rules, so %s",
						predicate, seen, v.whyUnderivable(predicate))
				})
			} else if slices.Contains(descriptions, predicate) && !slices.ContainsFunc(facts, matches) {
				notes.add(rule.Pos, func() string {
					return fmt.Sprintf("#bias tests %.80s, which holds for no generated rule%s", atom,
						suggestLiteral(atom, facts))
				})
			}
		})
	}
	return notes.all(), ctx.Err()
}

// mayMatch reports whether some instance of a pattern could be the value.
func mayMatch(pattern, value *syntax.Term, consts map[string]bool) bool {
	switch {
	case value.Kind == syntax.Variable:
		return true
	case pattern.Kind == syntax.Pool:
		return slices.ContainsFunc(pattern.Args, func(p syntax.Term) bool { return mayMatch(&p, value, consts) })
	case pattern.Kind == syntax.Interval:
		low, high := pattern.Args[0], pattern.Args[1]
		if low.Kind != syntax.Integer || high.Kind != syntax.Integer {
			return true
		}
		return value.Kind == syntax.Integer && low.Int <= value.Int && value.Int <= high.Int
	case pattern.Kind == syntax.Function && len(pattern.Args) == 0 && consts[pattern.Name]:
		return true
	case pattern.Kind != syntax.Function:
		return !pattern.IsValue() || syntax.Compare(*pattern, *value) == 0
	case value.Kind != syntax.Function || pattern.Signature() != value.Signature():
		return false
	}
	for i := range pattern.Args {
		if !mayMatch(&pattern.Args[i], &value.Args[i], consts) {
			return false
		}
	}
	return true
}

// suggestLiteral offers a predicate of the modes in place of the one in a test of the body.
func suggestLiteral(test *syntax.Term, facts []*syntax.Term) string {
	if len(test.Args) != 1 {
		return ""
	}
	predicateIn := func(description *syntax.Term) syntax.Signature {
		literal := description.Args[0]
		if literal.Name == negationName && len(literal.Args) == 1 {
			literal = literal.Args[0]
		}
		return literal.Signature()
	}
	var known []syntax.Signature
	for _, fact := range facts {
		if fact.Name == test.Name && fact.Args[0].IsAtom() {
			known = append(known, predicateIn(fact))
		}
	}
	if !test.Args[0].IsAtom() || slices.Contains(known, predicateIn(test)) {
		return ""
	}
	return suggestPredicate(predicateIn(test), known)
}
