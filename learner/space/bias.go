package space

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/ground/syntax"
)

// The names in the facts that describe a weak constraint.
const (
	bodyName     = "weak_body"
	oldBodyName  = "body" // as older tasks have it, and as other rules do
	weightName   = "weight"
	levelName    = "priority"
	negationName = "naf"
)

// descriptions are the predicates of those facts.
var descriptions = []syntax.Signature{
	{Name: bodyName, Arity: 1},
	{Name: oldBodyName, Arity: 1},
	{Name: weightName, Arity: 1},
	{Name: levelName, Arity: 1},
	{Name: weakKindName},
}

// biasTest runs a #bias program on facts that describe one weak constraint.
type biasTest struct {
	*biasFilter
	bodyNames []string
	kind      *biasFact
	literals  map[literalKey][]*biasFact

	// What the bias never mentions cannot matter to it, so one answer serves for all.
	seesWeight, seesLevel bool
}

// literalKey identifies a rendered literal, whose terms every body shares.
type literalKey struct {
	atom, left *syntax.Term
	sign       syntax.Sign
}

// applyBias returns the candidates, and their levels, for which the bias has an
// answer set, with notes on what it tests in vain.
func applyBias(
	ctx context.Context, task *syntax.Task, opts Options, candidates []Candidate,
) ([]Candidate, []syntax.Note, error) {
	t, err := newBiasTest(ctx, task)
	if err != nil {
		return nil, nil, err
	}
	var kept []Candidate
	var levels []int
	for i, c := range candidates {
		sameBody := i > 0 && &c.Rule.Body[0] == &candidates[i-1].Rule.Body[0]
		if !sameBody || t.seesWeight {
			levels, err = t.admittedLevels(ctx, c)
			if err != nil {
				return nil, nil, err
			}
		}
		if len(levels) > 0 {
			c.Levels = levels
			kept = append(kept, c)
		}
	}
	if LearnsRules(task, opts) { // Rules.Notes sees the modes of all kinds
		return kept, nil, nil
	}
	var facts []*syntax.Term
	for _, fact := range t.byText {
		facts = append(facts, &fact.atom)
	}
	notes, err := biasNotes(ctx, task.Bias, descriptions, facts)
	return kept, notes, err
}

func newBiasTest(ctx context.Context, task *syntax.Task) (*biasTest, error) {
	filter, err := newBiasFilter(ctx, task.Bias, descriptions)
	if err != nil {
		return nil, err
	}
	t := &biasTest{
		biasFilter: filter,
		bodyNames:  []string{bodyName},
		kind:       filter.fact(syntax.Fun(weakKindName)),
		literals:   map[literalKey][]*biasFact{},
		seesWeight: mentions(task.Bias, weightName),
		seesLevel:  mentions(task.Bias, levelName),
	}
	if !task.HasRuleModes() {
		t.bodyNames = append(t.bodyNames, oldBodyName)
	}
	return t, nil
}

func (t *biasTest) admittedLevels(ctx context.Context, c Candidate) ([]int, error) {
	facts := []*biasFact{t.kind}
	for _, literal := range c.Rule.Body[len(c.Rule.Body)-c.Length:] { // less the atoms of --strict-types
		facts = append(facts, t.bodyFacts(literal)...)
	}
	facts = append(facts, t.fact(syntax.Fun(weightName, quoted(c.Rule.Weight, infixOperation))))
	var levels []int
	for _, level := range c.Levels {
		described := append(slices.Clip(facts), t.fact(syntax.Fun(levelName, syntax.Int(level))))
		ok, err := t.holds(ctx, slices.DeleteFunc(described, func(f *biasFact) bool { return !f.matters }))
		switch {
		case err != nil || !ok && !t.seesLevel:
			return nil, err
		case !t.seesLevel:
			return c.Levels, nil
		case ok:
			levels = append(levels, level)
		}
	}
	return levels, nil
}

func (t *biasTest) bodyFacts(l syntax.Literal) []*biasFact {
	key := literalKey{l.Atom, l.Left, l.Sign}
	if t.literals[key] == nil {
		for _, name := range t.bodyNames {
			t.literals[key] = append(t.literals[key], t.fact(syntax.Fun(name, describe(l, infixOperation))))
		}
	}
	return t.literals[key]
}

// operationForm writes a comparison or an operation as a value. ILASP has one
// form for weak constraints, and another for all other rules.
type operationForm func(left syntax.Term, operator string, right syntax.Term) syntax.Term

func infixOperation(left syntax.Term, operator string, right syntax.Term) syntax.Term {
	return syntax.Tuple(left, syntax.Str(operator), right)
}

func namedOperation(left syntax.Term, operator string, right syntax.Term) syntax.Term {
	return syntax.Fun(operationName, syntax.Str(operator), left, right)
}

// describe turns a literal into a value.
func describe(l syntax.Literal, operation operationForm) syntax.Term {
	switch {
	case l.Kind != syntax.AtomLiteral:
		return operation(quoted(*l.Left, operation), l.Relation.String(), quoted(*l.Right, operation))
	case l.Sign == syntax.Negative:
		return syntax.Fun(negationName, quoted(*l.Atom, operation))
	}
	return quoted(*l.Atom, operation)
}

// quoted turns a term into a value: V1 becomes var__(1), as in ILASP, and _ becomes var__(0).
func quoted(t syntax.Term, operation operationForm) syntax.Term {
	return t.Replace(func(t syntax.Term) (syntax.Term, bool) {
		switch {
		case t.Kind == syntax.Variable:
			number, _ := strconv.Atoi(strings.TrimPrefix(t.Name, "V"))
			return quotedVariable(number), true
		case t.Kind == syntax.Unary && t.Op == syntax.Minus && t.Args[0].Kind == syntax.Variable:
			return syntax.Negate(quoted(t.Args[0], operation)), true
		case t.Kind == syntax.Unary:
			return syntax.Tuple(syntax.Str(t.Op.String()), quoted(t.Args[0], operation)), true
		case t.Kind == syntax.Binary:
			return operation(quoted(t.Args[0], operation), t.Op.String(), quoted(t.Args[1], operation)), true
		case t.Kind == syntax.Interval:
			return operation(quoted(t.Args[0], operation), "..", quoted(t.Args[1], operation)), true
		case t.Kind == syntax.Pool:
			return syntax.Tuple(syntax.Str(";"), quoted(syntax.Tuple(t.Args...), operation)), true
		}
		return t, false
	})
}

func quotedVariable(number int) syntax.Term { return syntax.Fun(variableMarker, syntax.Int(number)) }
