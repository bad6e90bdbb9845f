package space

import (
	"fmt"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// match is a literal that someone wrote, laid over a mode of the same form.
type match struct {
	mode      syntax.Mode
	variables []typed
	constants []typed
	faults    []string // why the mode does not generate the literal all the same
}

// typed is what stands in a placeholder.
type typed struct {
	term     syntax.Term
	typeName string
}

// matches returns the modes of one kind that have the form of a literal, whichever way round a comparison is.
func (l *language) matches(task *syntax.Task, kind syntax.ModeKind, literal syntax.Literal) []match {
	forms := []syntax.Literal{literal}
	if literal.Kind == syntax.ComparisonLiteral {
		forms = append(forms, literal.Flipped())
	}
	var found []match
	for _, mode := range task.ModesOf(kind) {
		for _, form := range forms {
			m := match{mode: mode}
			if mode.Literal.Kind == form.Kind && mode.Literal.Relation == form.Relation &&
				slices.EqualFunc(mode.Literal.AppendTerms(nil), form.AppendTerms(nil), m.lay) {
				m.check(l, kind, form)
				found = append(found, m)
			}
		}
	}
	return found
}

// lay notes what stands in each placeholder of a pattern, and reports whether all else is equal.
func (m *match) lay(pattern, t syntax.Term) bool {
	switch isVar, ok := placeholder(pattern); {
	case ok && isVar:
		m.variables = append(m.variables, typed{t, pattern.Args[0].String()})
	case ok:
		m.constants = append(m.constants, typed{t, pattern.Args[0].String()})
	default:
		return pattern.Kind == t.Kind && pattern.Op == t.Op && pattern.Negated == t.Negated &&
			pattern.Int == t.Int && pattern.Name == t.Name && slices.EqualFunc(pattern.Args, t.Args, m.lay)
	}
	return true
}

func (m *match) check(l *language, kind syntax.ModeKind, literal syntax.Literal) {
	name := fmt.Sprintf("the %v%s", kind, m.mode.Pos.At())
	fault := func(text string) { m.faults = append(m.faults, name+" "+text) }
	for _, v := range m.variables {
		if v.term.Kind != syntax.Variable {
			fault(fmt.Sprintf("has var(%s) in the place of %v", v.typeName, v.term))
		}
	}
	for _, c := range m.constants {
		if c.term.Contains(syntax.Variable) {
			fault(fmt.Sprintf("has const(%s) in the place of %v", c.typeName, c.term))
		} else if !l.hasConstant(c) {
			fault(fmt.Sprintf("needs #constant(%s, %v)", c.typeName, c.term))
		}
	}
	isAtom := literal.Kind == syntax.AtomLiteral
	switch {
	case literal.Sign == syntax.Doubled || literal.Sign == syntax.Negative && (!isAtom || isHead(kind)):
		fault("never gives it with that sign")
	case isHead(kind):
	case literal.Sign == syntax.Negative && m.mode.Positive:
		fault("is (positive)")
	case literal.Sign == syntax.Positive && m.mode.Negative:
		fault("is (negative)")
	}
	for _, both := range [][]typed{m.variables, m.constants} {
		isSame := len(both) == 2 && both[0].term.String() == both[1].term.String() && both[0].term.Name != "_"
		if isSame && len(m.variables)+len(m.constants) == 2 && (m.mode.AntiReflexive || !isAtom) {
			fault("is anti_reflexive")
		}
	}
	for _, d := range l.modes {
		if d.kind == kind && d.literal == m.mode.Literal && d.whySkipped != nil && m.faults == nil {
			fault("generates nothing: " + d.whySkipped())
		}
	}
}

func (l *language) hasConstant(c typed) bool {
	text := c.term.String()
	return slices.ContainsFunc(l.constants[c.typeName], func(t syntax.Term) bool { return t.String() == text })
}

// maxTypings limits the ways to pick a mode for each literal that are tried.
const maxTypings = 100_000

// someTyping reports whether accept takes some way to give the variables one type each, or there are too many to try.
func someTyping(byLiteral [][]match, accept func(types map[string]string) bool) bool {
	ways := 1
	for _, matches := range byLiteral {
		if len(matches) > maxTypings/ways {
			return true
		}
		ways *= len(matches)
	}
	return typeInTurn(byLiteral, map[string]string{}, accept)
}

func typeInTurn(byLiteral [][]match, types map[string]string, accept func(types map[string]string) bool) bool {
	if len(byLiteral) == 0 {
		return accept(types)
	}
	return slices.ContainsFunc(byLiteral[0], func(m match) bool {
		for _, v := range m.variables {
			known, isKnown := types[v.term.Name]
			if isKnown && known != v.typeName {
				return false
			}
			if !isKnown && v.term.Name != "_" {
				types[v.term.Name] = v.typeName
				defer delete(types, v.term.Name)
			}
		}
		return typeInTurn(byLiteral[1:], types, accept)
	})
}
