package space

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/spelling"
)

// vocabulary is the names in some programs, and the predicates that they might
// derive. It ignores arguments and negation, and takes all the programs as one,
// so a predicate that it finds underivable is in no answer set of any of them.
type vocabulary struct {
	names     map[string]bool // of predicates, symbols, functions and quoted strings
	derivable map[syntax.Signature]bool
	numeric   map[argument]bool // some fact or head may have an integer there
	consts    map[string]bool

	heads   map[syntax.Signature]*derivation   // the first rule for each predicate
	waiting map[syntax.Signature][]*derivation // by the first of their needs
	facts   map[*syntax.Term]bool              // already added
	named   map[*syntax.Term]bool              // atoms of rules whose names have been added
}

// argument is a place in the atoms of a predicate.
type argument struct {
	predicate syntax.Signature
	index     int
}

// derivation is the body of a rule, or one atom of its head with its condition.
type derivation struct {
	pos   syntax.Pos
	needs []syntax.Signature // of positive atoms, from the first that is not known to be derivable

	atoms []*derivation // of a body

	body       *derivation // of an atom
	predicates []syntax.Signature
}

func newVocabulary() *vocabulary {
	return &vocabulary{
		names:     map[string]bool{},
		derivable: map[syntax.Signature]bool{},
		numeric:   map[argument]bool{},
		consts:    map[string]bool{},
		heads:     map[syntax.Signature]*derivation{},
		waiting:   map[syntax.Signature][]*derivation{},
		facts:     map[*syntax.Term]bool{},
		named:     map[*syntax.Term]bool{},
	}
}

func (v *vocabulary) add(ctx context.Context, program syntax.Program) error {
	for _, c := range program.Consts {
		v.names[c.Name] = true
		v.consts[c.Name] = true
		v.addNames(&c.Value)
	}
	for _, fact := range program.Facts {
		if v.facts[fact] {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		v.facts[fact] = true
		v.addNames(fact)
		v.addArguments(fact)
		v.advance(&derivation{predicates: predicatesOf(fact)})
	}
	for _, rule := range program.Rules {
		if err := ctx.Err(); err != nil {
			return err
		}
		v.addRule(rule)
	}
	return nil
}

func (v *vocabulary) addNames(t *syntax.Term) {
	eachName(t, func(name string) { v.names[name] = true })
}

// addOwnNames leaves out the literals nested in l.
func (v *vocabulary) addOwnNames(l syntax.Literal) {
	if l.Kind == syntax.AtomLiteral {
		if !v.named[l.Atom] {
			v.named[l.Atom] = true
			v.addNames(l.Atom)
		}
		return
	}
	terms := l.AppendTerms(nil)
	for _, e := range l.Elements() {
		terms = append(terms, e.Terms...)
	}
	for i := range terms {
		v.addNames(&terms[i])
	}
}

func (v *vocabulary) addArguments(head *syntax.Term) {
	for _, atom := range head.Alternatives() {
		for i, arg := range atom.Args {
			if v.mayBeInteger(arg) {
				v.numeric[argument{atom.Signature(), i}] = true
			}
		}
	}
}

func (v *vocabulary) mayBeInteger(t syntax.Term) bool {
	switch t.Kind {
	case syntax.String:
		return false
	case syntax.Function:
		return len(t.Args) == 0 && v.consts[t.Name]
	case syntax.Pool:
		return slices.ContainsFunc(t.Args, v.mayBeInteger)
	}
	return true
}

func (v *vocabulary) addRule(rule syntax.Rule) {
	eachLiteral(literalsOf(rule), v.addOwnNames)
	body := &derivation{pos: rule.Pos, needs: needsOf(rule.Body)}
	for _, e := range rule.HeadElements() {
		if !e.Literal.IsPositiveAtom() {
			continue
		}
		v.addArguments(e.Literal.Atom)
		atom := &derivation{pos: rule.Pos, needs: needsOf(e.Condition), body: body}
		atom.predicates = predicatesOf(e.Literal.Atom)
		for _, predicate := range atom.predicates {
			if v.heads[predicate] == nil {
				v.heads[predicate] = atom
			}
		}
		body.atoms = append(body.atoms, atom)
	}
	v.advance(body)
}

func needsOf(body []syntax.Literal) []syntax.Signature {
	needs := make([]syntax.Signature, 0, len(body))
	for _, l := range body {
		// A pool needs only one of its alternatives, which may differ in arity.
		if l.IsPositiveAtom() && l.Atom.Kind != syntax.Pool {
			needs = append(needs, l.Atom.Signature())
		}
	}
	return needs
}

// advance derives all that follows from d, or leaves it waiting.
func (v *vocabulary) advance(d *derivation) {
	for stack := []*derivation{d}; len(stack) > 0; {
		d := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for len(d.needs) > 0 && v.derivable[d.needs[0]] {
			d.needs = d.needs[1:]
		}
		if len(d.needs) > 0 {
			v.waiting[d.needs[0]] = append(v.waiting[d.needs[0]], d)
			continue
		}
		stack = append(stack, d.atoms...)
		for _, predicate := range d.predicates {
			v.derivable[predicate] = true
			stack = append(stack, v.waiting[predicate]...)
			delete(v.waiting, predicate)
		}
	}
}

// whyUnderivable follows the rules of a predicate back to the cause.
func (v *vocabulary) whyUnderivable(predicate syntax.Signature) string {
	why := "nothing derives it"
	cause := predicate
	var place string
	for visited := map[syntax.Signature]bool{}; v.heads[cause] != nil; {
		if visited[cause] {
			return fmt.Sprintf("%s: it depends on %.80s%s, which needs itself", why, cause, place)
		}
		visited[cause] = true
		blocked := v.heads[cause]
		if len(blocked.body.needs) > 0 {
			blocked = blocked.body
		}
		// The condition of an atom is only looked at once its body is derivable.
		cause = blocked.needs[0]
		place = blocked.pos.At()
	}
	if cause != predicate {
		why += fmt.Sprintf(": it depends on %.80s%s, which no fact or rule defines", cause, place)
	}
	return why + suggestPredicate(cause, slices.Collect(maps.Keys(v.derivable)))
}

// suggestPredicate offers a known predicate of the same name, or else of a similar one.
func suggestPredicate(predicate syntax.Signature, known []syntax.Signature) string {
	arityGap := func(s syntax.Signature) int { return max(s.Arity-predicate.Arity, predicate.Arity-s.Arity) }
	byName := map[string]syntax.Signature{}
	for _, s := range known {
		best, seen := byName[s.Name]
		if !seen || arityGap(s) < arityGap(best) || arityGap(s) == arityGap(best) && s.String() < best.String() {
			byName[s.Name] = s
		}
	}
	nearest, ok := byName[predicate.Name]
	if !ok {
		var sameArity, others []string
		for _, name := range slices.Sorted(maps.Keys(byName)) {
			if byName[name].Arity == predicate.Arity {
				sameArity = append(sameArity, name)
			} else {
				others = append(others, name)
			}
		}
		name, found := spelling.Nearest(predicate.Name, append(sameArity, others...))
		if !found {
			return ""
		}
		nearest = byName[name]
	}
	return spelling.Offer(nearest.String())
}
