// Package syntax holds the terms, rules and task statements of loas, with their
// parser and printer.
//
// Values are treated as immutable, so they share their parts freely. Every
// String method gives text that parses back to the same meaning.
package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// TermKind says which fields of a Term are in use.
type TermKind uint8

// The kinds of term.
const (
	Integer  TermKind = iota // Int
	Function                 // Name, Args, Negated; a symbol has no Args and a tuple no Name
	String                   // Name, the text without quotes or escapes
	Variable                 // Name; "_" is anonymous
	Unary                    // Op, one of Args
	Binary                   // Op, two Args
	Interval                 // Args[0]..Args[1]
	Pool                     // any one of Args; f(1;2) is the pool of f(1) and f(2)
	Infimum                  // #inf
	Supremum                 // #sup
)

// Op is an arithmetic operator.
type Op uint8

// The binary operators, then the unary ones.
const (
	Add Op = iota
	Subtract
	Multiply
	Divide
	Modulo
	Power
	BitAnd
	BitOr
	BitXor
	Minus
	BitNot
	Absolute
)

// Term is an ASP term. An atom is a Function term with a name.
type Term struct {
	Kind    TermKind
	Op      Op
	Negated bool // classical negation, as in -p(1)
	Int     int
	Name    string
	Args    []Term
}

// Int returns an integer term. Grounding refuses one outside 32 bits.
func Int(n int) Term { return Term{Kind: Integer, Int: n} }

// Fun returns name(args...), or the bare symbol if there are no args. The name
// must be valid in ASP; use Str for anything that users supply.
func Fun(name string, args ...Term) Term { return Term{Kind: Function, Name: name, Args: args} }

// Tuple returns (args...).
func Tuple(args ...Term) Term { return Fun("", args...) }

// Var returns the variable with the given name.
func Var(name string) Term { return Term{Kind: Variable, Name: name} }

// Str returns a string term, which prints safely whatever the text. A NUL,
// which no ASP string can hold, becomes U+FFFD.
func Str(text string) Term {
	return Term{Kind: String, Name: strings.ReplaceAll(text, "\x00", "\uFFFD")}
}

// Arith returns left op right for a binary operator.
func Arith(left Term, op Op, right Term) Term {
	return Term{Kind: Binary, Op: op, Args: []Term{left, right}}
}

// Range returns the interval low..high.
func Range(low, high Term) Term { return Term{Kind: Interval, Args: []Term{low, high}} }

// Negate returns -t.
func Negate(t Term) Term {
	switch {
	case t.Kind == Integer:
		t.Int = -t.Int
	case t.Kind == Function:
		t.Negated = !t.Negated
	case t.Kind == Pool && t.IsAtom():
		t.Args = slices.Clone(t.Args)
		for i, alternative := range t.Args {
			t.Args[i] = Negate(alternative)
		}
	default:
		return Term{Kind: Unary, Op: Minus, Args: []Term{t}}
	}
	return t
}

// IsAtom reports whether t can stand as an atom: a named function, or a pool of
// functions with one name and sign.
func (t Term) IsAtom() bool {
	if t.Kind != Pool || len(t.Args) == 0 {
		return t.Kind == Function && t.Name != ""
	}
	first := t.Args[0]
	return first.Name != "" && !slices.ContainsFunc(t.Args, func(a Term) bool {
		return a.Kind != Function || a.Name != first.Name || a.Negated != first.Negated
	})
}

// Signature returns the predicate of an atom that is no pool.
func (t Term) Signature() Signature {
	return Signature{Name: t.Name, Arity: len(t.Args), Negated: t.Negated}
}

// Alternatives returns the members of a pool, at any depth, or else t itself.
func (t Term) Alternatives() []Term {
	if t.Kind != Pool {
		return []Term{t}
	}
	var members []Term
	for _, member := range t.Args {
		members = append(members, member.Alternatives()...)
	}
	return members
}

// Contains reports whether t or any term inside it is of the given kind.
func (t Term) Contains(kind TermKind) bool {
	if t.Kind == kind {
		return true
	}
	for i := range t.Args {
		if t.Args[i].Contains(kind) {
			return true
		}
	}
	return false
}

// IsValue reports whether t is fully evaluated: it has no variable, arithmetic,
// interval or pool.
func (t Term) IsValue() bool {
	switch t.Kind {
	case Variable, Unary, Binary, Interval, Pool:
		return false
	}
	for i := range t.Args {
		if !t.Args[i].IsValue() {
			return false
		}
	}
	return true
}

// Replace returns t with each outermost subterm that swap accepts replaced.
// Untouched parts are shared with t.
func (t Term) Replace(swap func(Term) (Term, bool)) Term {
	t, _ = t.replace(swap)
	return t
}

func (t Term) replace(swap func(Term) (Term, bool)) (_ Term, changed bool) {
	if other, ok := swap(t); ok {
		return other, true
	}
	for i, arg := range t.Args {
		if other, ok := arg.replace(swap); ok {
			if !changed {
				t.Args = slices.Clone(t.Args)
				changed = true
			}
			t.Args[i] = other
		}
	}
	return t, changed
}

// Compare orders values as clingo does: #inf, integers, symbols, strings,
// compound terms (by sign, arity, name and arguments), #sup. Terms that are not
// values come last, in a fixed order. It returns 0 only for identical terms.
func Compare(a, b Term) int {
	if c := CompareOutermost(a, len(a.Args), b, len(b.Args)); c != 0 {
		return c
	}
	return slices.CompareFunc(a.Args, b.Args, Compare)
}

// CompareOutermost is Compare short of the arguments, for callers that keep
// those elsewhere.
func CompareOutermost(a Term, arityA int, b Term, arityB int) int {
	return cmp.Or(
		cmp.Compare(a.rank(arityA), b.rank(arityB)),
		cmp.Compare(a.Int, b.Int),
		cmp.Compare(a.Op, b.Op),
		cmp.Compare(arityA, arityB),
		strings.Compare(a.Name, b.Name),
	)
}

func (t Term) rank(arity int) int {
	sign := 0
	if t.Negated {
		sign = 1
	}
	switch {
	case t.Kind == Infimum:
		return 0
	case t.Kind == Integer:
		return 1
	case t.Kind == Function && arity == 0:
		return 2 + sign
	case t.Kind == String:
		return 4
	case t.Kind == Function:
		return 5 + sign
	case t.Kind == Supremum:
		return 7
	}
	return 8 + int(t.Kind)
}
