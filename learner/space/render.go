package space

import (
	"context"
	"math/bits"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/grow"
)

// renderer turns bodies into syntax, sharing each distinct literal.
type renderer struct {
	*language
	strictTypes bool
	variables   []syntax.Term
	rendered    map[string]*renderedLiteral
	atoms       map[string]*syntax.Term
	choices     map[string]*syntax.Aggregate
	guards      map[bounds][]syntax.Guard
	typeAtoms   map[typedVariable]*syntax.Term
	keptBodies  grow.Slab[syntax.Literal]
	lastBody    []syntax.Literal
	key         []byte
}

type renderedLiteral struct {
	id        int
	filled    filled
	variables uint64
	bound     uint64 // the variables that it gives values
	literal   syntax.Literal
	text      string
	asHead    []syntax.Element
	facts     [len(placeNames)]*biasFact // by place; each is set when a #bias first needs it
}

func byText(a, b *renderedLiteral) int { return strings.Compare(a.text, b.text) }

func newRenderer(l *language, strictTypes bool) *renderer {
	return &renderer{
		language: l, strictTypes: strictTypes, rendered: map[string]*renderedLiteral{},
		atoms: map[string]*syntax.Term{}, choices: map[string]*syntax.Aggregate{},
		guards: map[bounds][]syntax.Guard{}, typeAtoms: map[typedVariable]*syntax.Term{},
	}
}

func (r *renderer) variable(v int) syntax.Term {
	for len(r.variables) <= v {
		r.variables = append(r.variables, numberedVariable(len(r.variables)))
	}
	return r.variables[v]
}

// atom returns the one pointer of an atom.
func (r *renderer) atom(atom syntax.Term) *syntax.Term {
	text := atom.String()
	if r.atoms[text] == nil {
		r.atoms[text] = &atom
	}
	return r.atoms[text]
}

// candidates returns each body with each of its weights.
func (r *renderer) candidates(ctx context.Context, bodies []body, levels []int) ([]Candidate, error) {
	count := 0
	for _, b := range bodies {
		count += len(r.weights) + 2*bits.OnesCount64(b.weighted)
		if count > MaxCandidates {
			return nil, errTooLarge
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
			shapes[rendered.filled.shape] = true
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
	sorted := make([]*renderedLiteral, len(b.literals))
	for i, f := range b.literals {
		sorted[i] = r.literal(f)
	}
	slices.SortFunc(sorted, byText)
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

func (r *renderer) literal(f filled) *renderedLiteral {
	r.key = f.appendKey(r.key[:0])
	if known := r.rendered[string(r.key)]; known != nil {
		return known
	}
	shape := r.shapes[f.shape]
	s := &renderedLiteral{id: len(r.rendered), filled: filled{f.shape, slices.Clone(f.variables)}}
	gap := 0
	s.literal = rewrite(shape.literal, func(t syntax.Term) (syntax.Term, bool) {
		if !isGap(t) {
			return t, false
		}
		v := f.variables[gap]
		s.variables |= 1 << v
		if shape.binds[gap] {
			s.bound |= 1 << v
		}
		gap++
		return r.variable(int(v)), true
	})
	s.text = s.literal.String()
	if shape.kind != syntax.WeakMode && s.literal.Kind == syntax.AtomLiteral {
		s.literal.Atom = r.atom(*s.literal.Atom)
	}
	if shape.kind == syntax.HeadMode {
		s.asHead = []syntax.Element{{Literal: &s.literal}}
	}
	r.rendered[string(r.key)] = s
	return s
}
