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

// biasTest runs a #bias program on facts that describe one rule.
type biasTest struct {
	grounder   *ground.Grounder
	predicates []string // for body literals: ILASP's name, and its older one
	literals   map[literalKey][]*syntax.Term
	others     map[string]*syntax.Term
}

// literalKey identifies a rendered literal, whose terms every body shares.
type literalKey struct {
	atom, left *syntax.Term
	sign       syntax.Sign
}

// admitted returns the candidates, and their levels, for which the bias has an answer set.
func admitted(ctx context.Context, bias syntax.Program, candidates []Candidate) ([]Candidate, error) {
	// What the bias never mentions cannot matter to it, so one answer serves for all.
	text := bias.String()
	seesWeight, seesLevel := strings.Contains(text, "weight("), strings.Contains(text, "priority(")
	t := biasTest{predicates: []string{"weak_body", "body"}, literals: map[literalKey][]*syntax.Term{}, others: map[string]*syntax.Term{}}
	var sample []syntax.Term
	for _, name := range append([]string{"weight", "priority"}, t.predicates...) {
		sample = append(sample, syntax.Fun(name, syntax.Int(0)))
	}
	var err error
	if t.grounder, err = ground.Compile(ctx, bias, syntax.Facts(sample...)); err != nil {
		return nil, err
	}
	var kept []Candidate
	var levels []int
	for i, c := range candidates {
		sameBody := i > 0 && &c.Rule.Body[0] == &candidates[i-1].Rule.Body[0]
		if !sameBody || seesWeight {
			if levels, err = t.admittedLevels(ctx, c, seesLevel); err != nil {
				return nil, err
			}
		}
		if c.Levels = levels; len(levels) > 0 {
			kept = append(kept, c)
		}
	}
	return kept, nil
}

func (t *biasTest) admittedLevels(ctx context.Context, c Candidate, seesLevel bool) ([]int, error) {
	facts := []*syntax.Term{t.fact("weight", quoted(c.Rule.Weight))}
	for _, literal := range c.Rule.Body[len(c.Rule.Body)-c.Length:] { // less the atoms of --strict-types
		facts = append(facts, t.bodyFacts(literal)...)
	}
	var levels []int
	for _, level := range c.Levels {
		ok, err := t.holds(ctx, append(slices.Clip(facts), t.fact("priority", syntax.Int(level))))
		switch {
		case err != nil || !ok && !seesLevel:
			return nil, err
		case !seesLevel:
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
			description = syntax.Fun("naf", quoted(*l.Atom))
		default:
			description = quoted(*l.Atom)
		}
		for _, name := range t.predicates {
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
