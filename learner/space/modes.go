package space

import (
	"context"
	"maps"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// declaration is what became of a mode.
type declaration struct {
	kind                 syntax.ModeKind
	literal              syntax.Literal
	pos                  syntax.Pos
	recall               int // 0 means no cap
	varTypes, constTypes []string
	binds                bool          // it can be a positive atom
	distinct             bool          // it has two variables, which must differ
	oddType              string        // of a variable, if one is not a plain name
	whySkipped           func() string // set if it has no literal
}

func (d declaration) name() string { return "this " + d.kind.String() }

func (d declaration) distinctTypes() []string {
	return slices.Compact(slices.Sorted(slices.Values(d.varTypes)))
}

func isHead(kind syntax.ModeKind) bool { return kind == syntax.HeadMode || kind == syntax.ChoiceMode }

// placeholder recognises var(type) and const(type).
func placeholder(t syntax.Term) (isVar, ok bool) {
	ok = t.Kind == syntax.Function && len(t.Args) == 1 && (t.Name == "var" || t.Name == "const")
	return t.Name == "var", ok
}

// rewrite applies Term.Replace to the terms of a literal, from left to right.
func rewrite(l syntax.Literal, swap func(syntax.Term) (syntax.Term, bool)) syntax.Literal {
	if l.Kind == syntax.AtomLiteral {
		l.Atom = new(l.Atom.Replace(swap))
	} else {
		l.Left = new(l.Left.Replace(swap))
		l.Right = new(l.Right.Replace(swap))
	}
	return l
}

// declare adds a template for each sign and each choice of constants.
func (l *language) declare(ctx context.Context, kind syntax.ModeKind, mode syntax.Mode) error {
	isAtom := mode.Literal.Kind == syntax.AtomLiteral
	if !isAtom && mode.Literal.Kind != syntax.ComparisonLiteral {
		return syntax.Errorf(mode.Pos, "a mode is an atom or one comparison, which %.60s is not", mode.Literal)
	}
	if isHead(kind) {
		if !isAtom {
			return syntax.Errorf(mode.Pos, "a %v is an atom, which %.60s is not", kind, mode.Literal)
		}
		mode.Positive, mode.Negative = true, false
	}
	d := declaration{kind: kind, literal: mode.Literal, pos: mode.Pos, recall: mode.Recall}
	d.binds = isAtom && !mode.Negative && !isHead(kind)
	var fillers [][]syntax.Term // by placeholder
	count := 1
	rewrite(mode.Literal, func(t syntax.Term) (syntax.Term, bool) {
		isVar, ok := placeholder(t)
		if !ok {
			return t, false
		}
		typeName := t.Args[0].String()
		values := []syntax.Term{gap}
		if isVar {
			d.varTypes = append(d.varTypes, typeName)
			if name := t.Args[0]; !name.IsAtom() || len(name.Args) > 0 {
				d.oddType = typeName
			}
		} else {
			d.constTypes = append(d.constTypes, typeName)
			values = l.constants[typeName]
		}
		fillers = append(fillers, values)
		count = int(min(int64(count)*int64(len(values)), MaxLiterals+1))
		return t, true
	})
	// ILASP applies anti_reflexive to any two placeholders, and always to a comparison's.
	distinct := len(fillers) == 2 && (mode.AntiReflexive || !isAtom)
	distinctConstants := distinct && len(d.varTypes) == 0
	d.distinct = distinct && len(d.varTypes) == 2
	d.whySkipped = l.whySkipped(mode, d)
	if distinctConstants && count == 1 && syntax.Compare(fillers[0][0], fillers[1][0]) == 0 {
		d.whySkipped = saying("its two constants must differ, and there is only one")
	}
	l.modes = append(l.modes, d)
	if d.whySkipped != nil {
		return ctx.Err()
	}
	if len(l.templates)+count > MaxLiterals {
		return syntax.Errorf(mode.Pos, "with %s, the modes make more than the limit of %d literals",
			d.name(), MaxLiterals)
	}
	t := template{types: d.varTypes, distinct: d.distinct}
	chosen := make([]syntax.Term, len(fillers))
	for n := range count {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, values := range slices.Backward(fillers) { // the digits of n, in mixed radix
			chosen[i] = values[n%len(values)]
			n /= len(values)
		}
		if distinctConstants && syntax.Compare(chosen[0], chosen[1]) == 0 {
			continue
		}
		literal := fillPlaceholders(mode.Literal, chosen)
		if isAtom && !literal.Atom.IsAtom() {
			return syntax.Errorf(mode.Pos, "%s gives %v, which is not an atom", d.name(), literal)
		}
		if !mode.Negative {
			l.add(literal, t)
		}
		if isAtom && !mode.Positive {
			l.add(syntax.Not(*literal.Atom), t)
		}
	}
	return nil
}

// whySkipped returns nil if a mode can generate literals.
func (l *language) whySkipped(mode syntax.Mode, d declaration) func() string {
	for _, name := range d.constTypes {
		if len(l.constants[name]) == 0 {
			return func() string {
				return "there is no #constant of type " + name + suggestType(name, maps.Keys(l.constants))
			}
		}
	}
	isAtom := mode.Literal.Kind == syntax.AtomLiteral
	switch {
	case slices.Contains(d.varTypes, "any"):
		return saying("as in ILASP, var(any) matches no variable; give the type a name")
	case isAtom && mode.Literal.Atom.Negated && d.kind == syntax.WeakMode:
		return saying("as in ILASP, classical negation is left out; define a predicate for it in the background")
	case mode.Negative && (mode.Positive || !isAtom):
		return saying("its options leave it no sign")
	}
	return nil
}

func fillPlaceholders(l syntax.Literal, values []syntax.Term) syntax.Literal {
	return rewrite(l, func(t syntax.Term) (syntax.Term, bool) {
		if _, ok := placeholder(t); !ok {
			return t, false
		}
		next := values[0]
		values = values[1:]
		return next, true
	})
}
