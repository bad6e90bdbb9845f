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
	strictTypes bool
	variables   []syntax.Term
	rendered    map[string]renderedLiteral
}

type renderedLiteral struct {
	literal syntax.Literal
	text    string
	shape   int
}

func newRenderer(l *language, strictTypes bool) *renderer {
	return &renderer{language: l, strictTypes: strictTypes, rendered: map[string]renderedLiteral{}}
}

// candidates returns each body with each of its weights.
func (r *renderer) candidates(ctx context.Context, bodies []body, levels []int) ([]Candidate, error) {
	count := 0
	for _, b := range bodies {
		count += len(r.weights) + 2*bits.OnesCount64(b.weighted)
		if count > MaxCandidates {
			return nil, errTooLarge
		}
		for len(r.variables) < len(b.types) {
			r.variables = append(r.variables, syntax.Var("V"+strconv.Itoa(len(r.variables)+1)))
		}
	}
	candidates := make([]Candidate, 0, count)
	var weights []syntax.Term
	for _, b := range bodies {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rule := syntax.Weak{Body: r.literals(b), Terms: slices.Clip(r.variables[:len(b.types)])}
		weights = r.appendWeights(weights[:0], b)
		for _, weight := range weights {
			rule.Weight = weight
			candidates = append(candidates, Candidate{Length: len(b.literals), Rule: rule, Levels: levels})
		}
	}
	return candidates, nil
}

// modesIn reports for each mode whether it gives a literal of these candidates.
func (r *renderer) modesIn(candidates []Candidate) []bool {
	literals := map[syntax.Literal]bool{}
	for _, c := range candidates {
		for _, literal := range c.Rule.Body {
			literals[literal] = true
		}
	}
	shapes := make([]bool, len(r.shapes))
	for _, rendered := range r.rendered {
		if literals[rendered.literal] {
			shapes[rendered.shape] = true
		}
	}
	modes := make([]bool, len(r.modes))
	for _, t := range r.templates {
		for _, mode := range t.modes {
			modes[mode] = modes[mode] || shapes[t.shape]
		}
	}
	return modes
}

func (r *renderer) appendWeights(weights []syntax.Term, b body) []syntax.Term {
	for _, w := range r.weights {
		weights = append(weights, syntax.Int(w))
	}
	for v, variable := range r.variables[:len(b.types)] {
		if b.weighted&(1<<v) != 0 {
			weights = append(weights, variable, syntax.Negate(variable))
		}
	}
	return weights
}

// literals returns the body as ILASP prints it: types first, the rest by their text.
func (r *renderer) literals(b body) []syntax.Literal {
	sorted := make([]renderedLiteral, len(b.literals))
	for i, f := range b.literals {
		sorted[i] = r.literal(f)
	}
	slices.SortFunc(sorted, func(a, b renderedLiteral) int { return strings.Compare(a.text, b.text) })
	literals := make([]syntax.Literal, 0, len(sorted))
	if r.strictTypes {
		for v, typeName := range b.types {
			literals = append(literals, syntax.Atom(syntax.Fun(typeName, r.variables[v])))
		}
	}
	for _, s := range sorted {
		literals = append(literals, s.literal)
	}
	return literals
}

func (r *renderer) literal(f filled) renderedLiteral {
	key := string(f.appendKey(nil))
	s, known := r.rendered[key]
	if !known {
		s.literal = rewrite(r.shapes[f.shape].literal, func(t syntax.Term) (syntax.Term, bool) {
			if t.Kind != syntax.Variable {
				return t, false
			}
			next := r.variables[f.variables[0]]
			f.variables = f.variables[1:]
			return next, true
		})
		s.shape = f.shape
		s.text = s.literal.String()
		r.rendered[key] = s
	}
	return s
}
