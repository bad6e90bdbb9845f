package space

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

// shape is a literal with its constants filled in and a gap for each variable.
type shape struct {
	kind    syntax.ModeKind
	literal syntax.Literal
	atom    int    // the same for both signs
	binds   []bool // by gap: whether a variable there is made safe
}

// template is a shape with a type for each gap.
type template struct {
	shape     int
	types     []string
	distinct  bool  // its two variables must differ
	reflexive bool  // its two variables must be the same
	modes     []int // the declarations whose recall it uses up
}

// takes reports whether the next gap may hold a variable of its type, given those in the earlier gaps.
func (t *template) takes(earlier []uint8, v int) bool {
	if len(earlier) != 1 {
		return true
	}
	if int(earlier[0]) == v {
		return !t.distinct
	}
	return !t.reflexive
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

	shapeIndex    map[shapeKey]int
	templateIndex map[string]int
}

type shapeKey struct {
	kind syntax.ModeKind
	text string
}

// gap is a variable that no task can name.
var gap = syntax.Var("#")

func isGap(t syntax.Term) bool { return t.Kind == syntax.Variable && t.Name == gap.Name }

func newLanguage(ctx context.Context, task *syntax.Task, kinds ...syntax.ModeKind) (*language, error) {
	l := &language{
		constants: map[string][]syntax.Term{}, shapeIndex: map[shapeKey]int{}, templateIndex: map[string]int{},
	}
	evaluator, err := ground.Compile(ctx, syntax.Program{Consts: task.Background.Consts})
	if err != nil {
		return nil, err
	}
	if slices.Contains(kinds, syntax.WeakMode) {
		if err := l.addWeights(ctx, task, evaluator); err != nil {
			return nil, err
		}
	}
	if err := l.addConstants(ctx, task, evaluator); err != nil {
		return nil, err
	}
	for _, kind := range kinds {
		for _, mode := range task.ModesOf(kind) {
			if err := l.declare(ctx, kind, mode); err != nil {
				return nil, err
			}
		}
	}
	l.splitReflexive()
	l.sort()
	return l, nil
}

// splitReflexive gives p(V,V) a template of its own where it would use up the recall of an anti_reflexive mode.
func (l *language) splitReflexive() {
	isDistinct := func(mode int) bool { return l.modes[mode].distinct }
	for i, t := range l.templates {
		kind := l.shapes[t.shape].kind
		hasRecall := kind == syntax.BodyMode || kind == syntax.WeakMode
		if hasRecall && !t.distinct && slices.ContainsFunc(t.modes, isDistinct) {
			l.templates[i].distinct = true
			t.reflexive = true
			t.modes = slices.DeleteFunc(slices.Clone(t.modes), isDistinct)
			l.templates = append(l.templates, t)
		}
	}
}

func (l *language) templatesOf(kind syntax.ModeKind) []template {
	return slices.DeleteFunc(slices.Clone(l.templates), func(t template) bool { return l.shapes[t.shape].kind != kind })
}

// addReferences adds the predicates, names and types that the modes and weights use.
func (l *language) addReferences(r *references, task *syntax.Task, opts Options) {
	byMode := slices.SortedStableFunc(slices.Values(l.templates), func(a, b template) int {
		return cmp.Compare(a.modes[0], b.modes[0])
	})
	for _, t := range byMode {
		if mode := l.modes[t.modes[0]]; !isHead(mode.kind) {
			r.addBody(mode.pos, mode.name(), l.shapes[t.shape].literal)
		}
	}
	r.constants = l.constants
	l.addTypes(r, opts)
	if !opts.StrictTypes && len(l.weightTypes) > 0 { // or else a variable could take its values from its type alone
		l.addWeightTypes(r, task)
	}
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
	key := shapeKey{l.modes[len(l.modes)-1].kind, literal.String()}
	if at, known := l.shapeIndex[key]; known {
		return at
	}
	s := shape{kind: key.kind, literal: literal, atom: len(l.shapes), binds: make([]bool, gaps)}
	opposite, isNegated := strings.CutPrefix(key.text, "not ")
	if !isNegated {
		opposite = "not " + key.text
	}
	if at, known := l.shapeIndex[shapeKey{key.kind, opposite}]; known {
		s.atom = at
	}
	if literal.IsPositiveAtom() {
		s.binds = bindingGaps(nil, *literal.Atom, true)
	}
	l.shapeIndex[key] = len(l.shapes)
	l.shapes = append(l.shapes, s)
	return len(l.shapes) - 1
}

// bindingGaps appends, for each gap of t, whether matching t gives it a value.
// Arithmetic can be undone only if it is linear in a single variable.
func bindingGaps(binds []bool, t syntax.Term, matchable bool) []bool {
	switch t.Kind {
	case syntax.Variable:
		if isGap(t) {
			return append(binds, matchable)
		}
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
