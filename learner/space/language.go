package space

import (
	"cmp"
	"context"
	"fmt"
	"maps"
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

// declaration is what became of a #modeo.
type declaration struct {
	pos                  syntax.Pos
	recall               int // 0 means no cap
	varTypes, constTypes []string
	binds                bool          // it can be a positive atom
	whySkipped           func() string // set if it has no literal
}

// language is everything that the declarations let a rule contain.
type language struct {
	shapes      []shape    // in the order in which variables are numbered
	templates   []template // positive atoms first
	modes       []declaration
	weights     []int
	weightTypes []string

	constants      map[string][]syntax.Term // by type
	emptyConstants []syntax.Constant        // those with no value, such as 3..1

	shapeIndex    map[string]int
	templateIndex map[string]int
}

var gap = syntax.Var("_")

func newLanguage(ctx context.Context, task *syntax.Task) (*language, error) {
	l := &language{constants: map[string][]syntax.Term{}, shapeIndex: map[string]int{}, templateIndex: map[string]int{}}
	l.addWeights(task.Weights)
	if err := l.addConstants(ctx, task); err != nil {
		return nil, err
	}
	for _, mode := range task.Modes {
		if err := l.declare(ctx, mode); err != nil {
			return nil, err
		}
	}
	l.sort()
	return l, nil
}

func (l *language) addWeights(weights []syntax.Term) {
	seen := map[string]bool{}
	for _, w := range weights {
		text := w.String()
		switch {
		case seen[text]:
		case w.Kind == syntax.Integer:
			l.weights = append(l.weights, w.Int)
		default:
			l.weightTypes = append(l.weightTypes, text)
		}
		seen[text] = true
	}
}

// addReferences adds the predicates, names and types that the modes use.
func (l *language) addReferences(r *references, opts Options) {
	byMode := slices.SortedStableFunc(slices.Values(l.templates), func(a, b template) int {
		return cmp.Compare(a.modes[0], b.modes[0])
	})
	for _, t := range byMode {
		r.addBody(l.modes[t.modes[0]].pos, "this #modeo", l.shapes[t.shape].literal)
	}
	r.constants = l.constants
	l.addTypes(r, opts)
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
func (l *language) declare(ctx context.Context, mode syntax.Mode) error {
	isAtom := mode.Literal.Kind == syntax.AtomLiteral
	if !isAtom && mode.Literal.Kind != syntax.ComparisonLiteral {
		return syntax.Errorf(mode.Pos, "a mode is an atom or one comparison, which %.60s is not", mode.Literal)
	}
	d := declaration{pos: mode.Pos, recall: mode.Recall, binds: isAtom && !mode.Negative}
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
	d.whySkipped = l.whySkipped(mode, d)
	if distinctConstants && count == 1 && syntax.Compare(fillers[0][0], fillers[1][0]) == 0 {
		d.whySkipped = saying("its two constants must differ, and there is only one")
	}
	l.modes = append(l.modes, d)
	if d.whySkipped != nil {
		return ctx.Err()
	}
	if len(l.templates)+count > MaxLiterals {
		return syntax.Errorf(mode.Pos, "with this #modeo, the modes make more than the limit of %d literals",
			MaxLiterals)
	}
	t := template{types: d.varTypes, distinct: distinct && len(d.varTypes) == 2}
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
			return syntax.Errorf(mode.Pos, "this #modeo gives %v, which is not an atom", literal)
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
	case isAtom && mode.Literal.Atom.Negated:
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

// add records that the latest declaration generates a literal.
func (l *language) add(literal syntax.Literal, t template) {
	t.shape = l.shapeOf(literal, len(t.types))
	key := fmt.Sprint(t.shape, " ", strings.Join(t.types, " "))
	at, known := l.templateIndex[key]
	if !known {
		at = len(l.templates)
		l.templateIndex[key] = at
		l.templates = append(l.templates, t)
	}
	stored := &l.templates[at]
	stored.distinct = stored.distinct && t.distinct
	if mode := len(l.modes) - 1; !known || stored.modes[len(stored.modes)-1] != mode {
		stored.modes = append(stored.modes, mode)
	}
}

// shapeOf returns the index of a literal's shape, which it adds if it is new.
func (l *language) shapeOf(literal syntax.Literal, gaps int) int {
	text := literal.String()
	if at, known := l.shapeIndex[text]; known {
		return at
	}
	s := shape{literal: literal, binds: make([]bool, gaps)}
	if literal.IsPositiveAtom() {
		s.binds = bindingGaps(nil, *literal.Atom, true)
	}
	l.shapeIndex[text] = len(l.shapes)
	l.shapes = append(l.shapes, s)
	return len(l.shapes) - 1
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
	sorted := make([]shape, len(order))
	position := make([]int, len(order))
	for to, from := range order {
		sorted[to] = l.shapes[from]
		position[from] = to
	}
	l.shapes = sorted
	var binding, others []template
	for _, t := range l.templates {
		t.shape = position[t.shape]
		if slices.Contains(sorted[t.shape].binds, true) {
			binding = append(binding, t)
		} else {
			others = append(others, t)
		}
	}
	l.templates = append(binding, others...)
}
