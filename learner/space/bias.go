package space

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/solver"
)

// The names in the facts that describe a rule.
const (
	bodyName     = "weak_body"
	oldBodyName  = "body" // as older tasks have it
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
}

// biasTest runs a #bias program on facts that describe one rule.
type biasTest struct {
	grounder *ground.Grounder
	literals map[literalKey][]*syntax.Term
	others   map[string]*syntax.Term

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
func applyBias(ctx context.Context, bias syntax.Program, candidates []Candidate) ([]Candidate, []syntax.Note, error) {
	t, err := newBiasTest(ctx, bias)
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
	notes, err := t.notes(ctx, bias)
	return kept, notes, err
}

func newBiasTest(ctx context.Context, bias syntax.Program) (*biasTest, error) {
	if err := refuseDerivedDescriptions(bias); err != nil {
		return nil, err
	}
	var sample []syntax.Term
	for _, predicate := range descriptions {
		sample = append(sample, syntax.Fun(predicate.Name, syntax.Int(0)))
	}
	grounder, err := ground.Compile(ctx, bias, syntax.Facts(sample...))
	if err != nil {
		return nil, err
	}
	return &biasTest{
		grounder:   grounder,
		literals:   map[literalKey][]*syntax.Term{},
		others:     map[string]*syntax.Term{},
		seesWeight: mentions(bias, weightName),
		seesLevel:  mentions(bias, levelName),
	}, nil
}

func (t *biasTest) admittedLevels(ctx context.Context, c Candidate) ([]int, error) {
	facts := []*syntax.Term{t.fact(weightName, quoted(c.Rule.Weight))}
	for _, literal := range c.Rule.Body[len(c.Rule.Body)-c.Length:] { // less the atoms of --strict-types
		facts = append(facts, t.bodyFacts(literal)...)
	}
	var levels []int
	for _, level := range c.Levels {
		ok, err := t.holds(ctx, append(slices.Clip(facts), t.fact(levelName, syntax.Int(level))))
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

func (t *biasTest) holds(ctx context.Context, facts []*syntax.Term) (bool, error) {
	instance, err := t.grounder.Ground(ctx, syntax.Program{Facts: facts})
	if err != nil || instance.Inconsistent() {
		return false, err
	}
	if instance.Decided() {
		return true, nil
	}
	for _, err := range solver.AnswerSets(ctx, &instance.Program) {
		return err == nil, err
	}
	return false, nil
}

func (t *biasTest) fact(name string, argument syntax.Term) *syntax.Term {
	atom := syntax.Fun(name, argument)
	text := atom.String()
	if t.others[text] == nil {
		t.others[text] = &atom
	}
	return t.others[text]
}

func (t *biasTest) bodyFacts(l syntax.Literal) []*syntax.Term {
	key := literalKey{l.Atom, l.Left, l.Sign}
	if t.literals[key] == nil {
		var description syntax.Term
		switch {
		case l.Kind != syntax.AtomLiteral:
			description = syntax.Tuple(quoted(*l.Left), syntax.Str(l.Relation.String()), quoted(*l.Right))
		case l.Sign == syntax.Negative:
			description = syntax.Fun(negationName, quoted(*l.Atom))
		default:
			description = quoted(*l.Atom)
		}
		for _, name := range []string{bodyName, oldBodyName} {
			t.literals[key] = append(t.literals[key], new(syntax.Fun(name, description)))
		}
	}
	return t.literals[key]
}

// quoted turns a term into a value: V1 becomes var__(1), as in ILASP, and arithmetic a tuple.
func quoted(t syntax.Term) syntax.Term {
	return t.Replace(func(t syntax.Term) (syntax.Term, bool) {
		switch {
		case t.Kind == syntax.Variable:
			number, _ := strconv.Atoi(strings.TrimPrefix(t.Name, "V"))
			return syntax.Fun("var__", syntax.Int(number)), true
		case t.Kind == syntax.Unary && t.Op == syntax.Minus && t.Args[0].Kind == syntax.Variable:
			negated := quoted(t.Args[0])
			negated.Negated = true
			return negated, true
		case t.Kind == syntax.Unary:
			return syntax.Tuple(syntax.Str(t.Op.String()), quoted(t.Args[0])), true
		case t.Kind == syntax.Binary:
			return syntax.Tuple(quoted(t.Args[0]), syntax.Str(t.Op.String()), quoted(t.Args[1])), true
		}
		return t, false
	})
}
