// Package asp translates between tables and ASP: items to facts, rules to weak
// constraints and back. It grounds the theories that rules cannot stand for.
package asp

import (
	"context"
	"slices"
	"strconv"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/naming"
	"github.com/loas/loas/learner/table/rule"
)

// ValuePredicate names the fact of a numeric cell, as in value(price,1250).
const ValuePredicate = "value"

// Weaks numbers the rules that share a level, since clingo counts equal tuples
// only once.
func Weaks(rules []rule.Rule, encodings encoding.List) []syntax.Weak {
	perLevel := rule.PerLevel(rules)
	weaks := make([]syntax.Weak, len(rules))
	for i, r := range rules {
		if r.Source != nil {
			weaks[i] = *r.Source
			continue
		}
		weaks[i] = Weak(r, encodings)
		if perLevel[r.Level] > 1 {
			weaks[i].Terms = slices.Insert(weaks[i].Terms, 0, syntax.Int(i+1))
		}
	}
	return weaks
}

// Weak writes one rule as a weak constraint.
func Weak(r rule.Rule, encodings encoding.List) syntax.Weak {
	w := syntax.Weak{Weight: syntax.Int(r.Weight), Level: syntax.Int(r.Level)}
	var bound []string
	variable := func(column string) syntax.Term {
		if i := slices.Index(bound, column); i >= 0 {
			return w.Terms[i]
		}
		bound = append(bound, column)
		v := syntax.Var("V" + strconv.Itoa(len(bound)))
		w.Terms = append(w.Terms, v)
		w.Body = append(w.Body, syntax.Atom(valueAtom(encodings.Of(column), v)))
		return v
	}
	for _, c := range r.Conditions {
		e := encodings.Of(c.Column)
		number := syntax.Int(int(e.Integer(c.Number)))
		var l syntax.Literal
		switch {
		case c.Op == rule.Present:
			variable(c.Column)
			continue
		case c.Op == rule.AtLeast:
			l = syntax.Comparison(variable(c.Column), syntax.GreaterEqual, number)
		case c.Op == rule.AtMost:
			l = syntax.Comparison(variable(c.Column), syntax.LessEqual, number)
		case c.Op == rule.Empty:
			l = syntax.Not(valueAtom(e, syntax.Var("_")))
		case c.Op == rule.OneOf:
			pool := syntax.Term{Kind: syntax.Pool}
			for _, name := range c.Categories {
				pool.Args = append(pool.Args, syntax.Fun(e.Atom, namedCategoryTerm(e, name)))
			}
			l = syntax.Atom(pool)
		case c.Categorical():
			l = syntax.Atom(syntax.Fun(e.Atom, namedCategoryTerm(e, c.Category)))
		default:
			l = syntax.Atom(valueAtom(e, number))
		}
		if c.Op == rule.IsNot {
			l.Sign = syntax.Negative
		}
		w.Body = append(w.Body, l)
	}
	if r.Times == "" {
		return w
	}
	v := variable(r.Times)
	end := func(x *float64) int { return int(encodings.Of(r.Times).Integer(*x)) }
	switch {
	case r.From != nil && r.To != nil:
		w.Weight = product(r.Weight, twiceClamped(v, end(r.From), end(r.To)), 2*int(r.Denominator()))
	case r.From != nil:
		w.Body = append(w.Body, syntax.Comparison(v, syntax.Greater, syntax.Int(end(r.From))))
		w.Weight = product(r.Weight, minus(v, end(r.From)), r.Divisor)
	case r.To != nil:
		w.Body = append(w.Body, syntax.Comparison(v, syntax.Less, syntax.Int(end(r.To))))
		w.Weight = product(r.Weight, minus(v, end(r.To)), r.Divisor)
	default:
		w.Weight = product(r.Weight, v, r.Divisor)
	}
	return w
}

func minus(v syntax.Term, n int) syntax.Term {
	switch {
	case n < 0:
		return syntax.Arith(v, syntax.Add, syntax.Int(-n))
	case n > 0:
		return syntax.Arith(v, syntax.Subtract, syntax.Int(n))
	}
	return v
}

// twiceClamped is 0 up to low, and then rises by two for each step up to high.
// ASP has no least or greatest of two terms, but it has absolute values.
func twiceClamped(v syntax.Term, low, high int) syntax.Term {
	distance := func(n int) syntax.Term {
		return syntax.Term{Kind: syntax.Unary, Op: syntax.Absolute, Args: []syntax.Term{minus(v, n)}}
	}
	return minus(syntax.Arith(distance(low), syntax.Subtract, distance(high)), low-high)
}

func product(weight int, v syntax.Term, divisor int) syntax.Term {
	if weight == -1 {
		v = syntax.Negate(v)
	} else if weight != 1 {
		v = syntax.Arith(syntax.Int(weight), syntax.Multiply, v)
	}
	if divisor > 1 {
		v = syntax.Arith(v, syntax.Divide, syntax.Int(divisor))
	}
	return v
}

func valueAtom(e encoding.Encoding, value syntax.Term) syntax.Term {
	return syntax.Fun(ValuePredicate, syntax.Fun(e.Atom), value)
}

func namedCategoryTerm(e encoding.Encoding, name string) syntax.Term {
	if i := slices.IndexFunc(e.Categories, func(k encoding.Category) bool { return k.Name == name }); i >= 0 {
		return CategoryTerm(e.Categories[i])
	}
	if !naming.IsConstant(name) {
		return syntax.Str(name)
	}
	return CategoryTerm(encoding.Category{Term: name})
}

// CategoryTerm is an integer or a constant where possible, and otherwise a string.
func CategoryTerm(k encoding.Category) syntax.Term {
	if n, err := strconv.Atoi(k.Term); err == nil {
		return syntax.Int(n)
	}
	if naming.IsIdentifier(k.Term) {
		return syntax.Fun(k.Term)
	}
	return syntax.Str(k.Name)
}

// Facts returns the context of each item. Equal facts share one term, which
// saves memory here and work in the grounder.
func Facts(ctx context.Context, features encoding.Features, items int) ([]syntax.Program, error) {
	contexts := make([]syntax.Program, items)
	for _, f := range features {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		atoms := map[int32]*syntax.Term{}
		for item, v := range f.Values {
			if v == body.Absent {
				continue
			}
			if atoms[v] == nil {
				atoms[v] = new(fact(&f, v))
			}
			contexts[item].Facts = append(contexts[item].Facts, atoms[v])
		}
	}
	return contexts, nil
}

func fact(f *encoding.Feature, v int32) syntax.Term {
	if f.Categorical {
		return syntax.Fun(f.Atom, CategoryTerm(f.Categories[v]))
	}
	return valueAtom(f.Encoding, syntax.Int(int(v)))
}
