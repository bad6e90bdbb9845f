package space

import (
	"context"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/ground/syntax"
)

// renderer turns bodies into syntax, sharing each distinct literal.
type renderer struct {
	*language
	variables []syntax.Term
	rendered  map[string]spelled
}

type spelled struct {
	literal syntax.Literal
	text    string
}

// candidates returns each body with each of its weights.
func (l *language) candidates(ctx context.Context, bodies []body, levels []int, strictTypes bool) ([]Candidate, error) {
	r := renderer{language: l, rendered: map[string]spelled{}}
	count := 0
	for _, b := range bodies {
		count += len(l.weights) + 2*bits.OnesCount64(b.weighted)
		for len(r.variables) < len(b.types) {
			r.variables = append(r.variables, syntax.Var("V"+strconv.Itoa(len(r.variables)+1)))
		}
	}
	if count > MaxCandidates {
		return nil, errTooLarge
	}
	candidates := make([]Candidate, 0, count)
	var weights []syntax.Term
	for _, b := range bodies {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rule := syntax.Weak{Body: r.literals(b, strictTypes), Terms: slices.Clip(r.variables[:len(b.types)])}
		weights = r.appendWeights(weights[:0], b)
		for _, rule.Weight = range weights {
			candidates = append(candidates, Candidate{len(b.literals), rule, levels})
		}
	}
	return candidates, nil
}

func (r *renderer) appendWeights(weights []syntax.Term, b body) []syntax.Term {
	for _, w := range r.weights {
		weights = append(weights, syntax.Int(w))
	}
	for v, variable := range r.variables[:len(b.types)] {
		if b.weighted>>v&1 == 1 {
			weights = append(weights, variable, syntax.Negate(variable))
		}
	}
	return weights
}

// literals returns the body as ILASP prints it: types first, the rest by their text.
func (r *renderer) literals(b body, strictTypes bool) []syntax.Literal {
	sorted := make([]spelled, len(b.literals))
	for i, f := range b.literals {
		sorted[i] = r.literal(f)
	}
	slices.SortFunc(sorted, func(a, b spelled) int { return strings.Compare(a.text, b.text) })
	literals := make([]syntax.Literal, 0, len(sorted))
	if strictTypes {
		for v, typeName := range b.types {
			literals = append(literals, syntax.Atom(syntax.Fun(typeName, r.variables[v])))
		}
	}
	for _, s := range sorted {
		literals = append(literals, s.literal)
	}
	return literals
}

func (r *renderer) literal(f filled) spelled {
	key := string(f.appendKey(nil))
	s, known := r.rendered[key]
	if !known {
		s.literal = rewrite(r.shapes[f.shape].literal, func(t syntax.Term) (syntax.Term, bool) {
			if t.Kind != syntax.Variable {
				return t, false
			}
			t, f.variables = r.variables[f.variables[0]], f.variables[1:]
			return t, true
		})
		s.text = s.literal.String()
		r.rendered[key] = s
	}
	return s
}
