package space

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
)

// shape is a literal with its constants filled in and a gap for each variable.
type shape struct {
	literal syntax.Literal
	binds   []bool // by gap: whether a variable there is made safe
}

// template is a shape with a type for each gap.
type template struct {
	shape    int
	types    []string
	distinct bool  // its two variables must differ
	modes    []int // the declarations whose recall it uses up
}

// language is everything that the declarations let a rule contain.
type language struct {
	shapes      []shape    // in the order in which variables are numbered
	templates   []template // positive atoms first
	recalls     []int      // by declaration; 0 means no cap
	weights     []int
	weightTypes []string
	notes       []syntax.Note

	shapeIndex    map[string]int
	templateIndex map[string]int
}

var gap = syntax.Var("_")

func newLanguage(ctx context.Context, task *syntax.Task) (*language, error) {
	l := &language{shapeIndex: map[string]int{}, templateIndex: map[string]int{}}
	for _, w := range task.Weights {
		if w.Kind != syntax.Integer {
			l.weightTypes = append(l.weightTypes, w.String())
		} else if !slices.Contains(l.weights, w.Int) {
			l.weights = append(l.weights, w.Int)
		}
	}
	constants, err := constantsByType(ctx, task)
	if err != nil {
		return nil, err
	}
	for _, mode := range task.Modes {
		if err := l.declare(ctx, mode, constants); err != nil {
			return nil, err
		}
	}
	l.sort()
	return l, nil
}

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
func (l *language) declare(ctx context.Context, mode syntax.Mode, constants map[string][]syntax.Term) error {
	l.recalls = append(l.recalls, mode.Recall)
	skip := func(why string) error {
		l.notes = append(l.notes, syntax.Note{Pos: mode.Pos, Message: "this #modeo generates nothing: " + why})
		return nil
	}
	var varTypes []string
	var fillers [][]syntax.Term // by placeholder
	count, missing := 1, ""
	rewrite(mode.Literal, func(t syntax.Term) (syntax.Term, bool) {
		isVar, ok := placeholder(t)
		if !ok {
			return t, false
		}
		typeName, values := t.Args[0].String(), []syntax.Term{gap}
		if isVar {
			varTypes = append(varTypes, typeName)
		} else if values = constants[typeName]; len(values) == 0 {
			missing = typeName
		}
		fillers, count = append(fillers, values), min(count*len(values), MaxLiterals+1)
		return t, true
	})
	isAtom := mode.Literal.Kind == syntax.AtomLiteral
	switch {
	case missing != "":
		return skip("there is no #constant of type " + missing)
	case slices.Contains(varTypes, "any"):
		return skip("as in ILASP, var(any) matches no variable; give the type a name")
	case isAtom && mode.Literal.Atom.Negated:
		return skip("as in ILASP, classical negation is left out; define a predicate for it in the background")
	case mode.Negative && (mode.Positive || !isAtom):
		return skip("its options leave it no sign")
	case len(l.templates)+count > MaxLiterals:
		return syntax.Errorf(mode.Pos, "with this #modeo, the modes make more than the limit of %d literals", MaxLiterals)
	}
	// ILASP applies anti_reflexive to any two placeholders, and always to a comparison's.
	distinct := len(fillers) == 2 && (mode.AntiReflexive || !isAtom)
	chosen := make([]syntax.Term, len(fillers))
	for n := range count {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, values := range slices.Backward(fillers) {
			chosen[i], n = values[n%len(values)], n/len(values)
		}
		if distinct && len(varTypes) == 0 && syntax.Compare(chosen[0], chosen[1]) == 0 {
			continue
		}
		literal := fillPlaceholders(mode.Literal, chosen)
		if isAtom && !literal.Atom.IsAtom() {
			return syntax.Errorf(mode.Pos, "this #modeo gives %v, which is not an atom", literal)
		}
		t := template{types: varTypes, distinct: distinct && len(varTypes) == 2}
		if !mode.Negative {
			l.add(literal, t)
		}
		if isAtom && !mode.Positive {
			l.add(syntax.Not(*literal.Atom), t)
		}
	}
	return nil
}

func fillPlaceholders(l syntax.Literal, values []syntax.Term) syntax.Literal {
	return rewrite(l, func(t syntax.Term) (value syntax.Term, ok bool) {
		if _, ok = placeholder(t); ok {
			value, values = values[0], values[1:]
		}
		return value, ok
	})
}

// add records that the latest declaration generates a literal.
func (l *language) add(literal syntax.Literal, t template) {
	text := literal.String()
	var known bool
	if t.shape, known = l.shapeIndex[text]; !known {
		t.shape, l.shapeIndex[text] = len(l.shapes), len(l.shapes)
		s := shape{literal, make([]bool, len(t.types))}
		if literal.Kind == syntax.AtomLiteral && literal.Sign == syntax.Positive {
			s.binds = bindingGaps(nil, *literal.Atom, true)
		}
		l.shapes = append(l.shapes, s)
	}
	key := fmt.Sprint(t.shape, " ", strings.Join(t.types, " "))
	at, known := l.templateIndex[key]
	if !known {
		at, l.templateIndex[key] = len(l.templates), len(l.templates)
		l.templates = append(l.templates, t)
	}
	stored, mode := &l.templates[at], len(l.recalls)-1
	stored.distinct = stored.distinct && t.distinct
	if !slices.Contains(stored.modes, mode) {
		stored.modes = append(stored.modes, mode)
	}
}

// bindingGaps appends, for each gap of t, whether matching t gives it a value.
// Arithmetic can be undone only if it is linear in a single variable.
func bindingGaps(binds []bool, t syntax.Term, matchable bool) []bool {
	switch t.Kind {
	case syntax.Variable:
		return append(binds, matchable)
	case syntax.Function:
	case syntax.Unary:
		matchable = matchable && t.Op == syntax.Minus
	case syntax.Binary:
		oneSided := !t.Args[0].Contains(syntax.Variable) || !t.Args[1].Contains(syntax.Variable)
		isZero := func(t syntax.Term) bool { return t.Kind == syntax.Integer && t.Int == 0 }
		scales := t.Op == syntax.Multiply && !slices.ContainsFunc(t.Args, isZero)
		matchable = matchable && oneSided && (t.Op == syntax.Add || t.Op == syntax.Subtract || scales)
	default:
		matchable = false
	}
	for _, arg := range t.Args {
		binds = bindingGaps(binds, arg, matchable)
	}
	return binds
}

// sort orders the shapes so that variables mostly get the numbers that ILASP
// gives them, and the templates so that those that bind variables come first.
func (l *language) sort() {
	rank := func(s shape) (arity int, name string) {
		switch {
		case s.literal.Kind != syntax.AtomLiteral:
			return 3, ""
		case s.literal.Sign != syntax.Positive:
			return -1, ""
		}
		return len(s.literal.Atom.Args), s.literal.Atom.Name
	}
	order := make([]int, len(l.shapes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		arityA, nameA := rank(l.shapes[a])
		arityB, nameB := rank(l.shapes[b])
		return cmp.Or(cmp.Compare(arityB, arityA), cmp.Compare(nameB, nameA))
	})
	sorted, position := make([]shape, len(order)), make([]int, len(order))
	for to, from := range order {
		sorted[to], position[from] = l.shapes[from], to
	}
	l.shapes = sorted
	var binding, others []template
	for _, t := range l.templates {
		if t.shape = position[t.shape]; slices.Contains(sorted[t.shape].binds, true) {
			binding = append(binding, t)
		} else {
			others = append(others, t)
		}
	}
	l.templates = append(binding, others...)
}
