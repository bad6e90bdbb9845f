package table

import (
	"slices"
	"strconv"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/naming"
)

const valuePredicate = "value"

// ASP returns each rule as a weak constraint.
func (t *Theory) ASP() []string {
	lines := make([]string, len(t.Rules))
	for i, w := range t.weaks() {
		lines[i] = w.String()
	}
	return lines
}

// weaks numbers the rules that share a level, since clingo counts equal tuples
// only once.
func (t *Theory) weaks() []syntax.Weak {
	perLevel := t.rulesPerLevel()
	weaks := make([]syntax.Weak, len(t.Rules))
	for i, r := range t.Rules {
		if r.source != nil {
			weaks[i] = *r.source
			continue
		}
		weaks[i] = r.weak(t.encodingOf)
		if perLevel[r.Level] > 1 {
			weaks[i].Terms = slices.Insert(weaks[i].Terms, 0, syntax.Int(i+1))
		}
	}
	return weaks
}

func (t *Theory) rulesPerLevel() map[int]int {
	perLevel := map[int]int{}
	for _, r := range t.Rules {
		perLevel[r.Level]++
	}
	return perLevel
}

func (r Rule) weak(encodingOf func(column string) encoding) syntax.Weak {
	w := syntax.Weak{Weight: syntax.Int(r.Weight), Level: syntax.Int(r.Level)}
	var bound []string
	variable := func(column string) syntax.Term {
		i := slices.Index(bound, column)
		if i < 0 {
			i, bound = len(bound), append(bound, column)
			v := syntax.Var("V" + strconv.Itoa(i+1))
			w.Terms = append(w.Terms, v)
			w.Body = append(w.Body, syntax.Atom(encodingOf(column).valueAtom(v)))
		}
		return w.Terms[i]
	}
	for _, c := range r.Conditions {
		e := encodingOf(c.Column)
		number := syntax.Int(int(e.integer(c.Number)))
		var l syntax.Literal
		switch c.Op {
		case Is, IsNot:
			l = syntax.Atom(syntax.Fun(e.Atom, e.categoryTerm(c.Category)))
		case Equal, NotEqual:
			l = syntax.Atom(e.valueAtom(number))
		case AtLeast:
			l = syntax.Comparison(variable(c.Column), syntax.GreaterEqual, number)
		case AtMost:
			l = syntax.Comparison(variable(c.Column), syntax.LessEqual, number)
		case Present:
			variable(c.Column)
			continue
		}
		if c.Op == IsNot || c.Op == NotEqual {
			l.Sign = syntax.Negative
		}
		w.Body = append(w.Body, l)
	}
	if r.Times != "" {
		w.Weight = product(r.Weight, variable(r.Times), r.Divisor)
	}
	return w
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

func (e encoding) valueAtom(value syntax.Term) syntax.Term {
	return syntax.Fun(valuePredicate, syntax.Fun(e.Atom), value)
}

func (e encoding) categoryTerm(name string) syntax.Term {
	if i := slices.IndexFunc(e.Categories, func(k category) bool { return k.Name == name }); i >= 0 {
		return e.Categories[i].term()
	}
	if !naming.IsConstant(name) {
		return syntax.Str(name)
	}
	return category{Term: name}.term()
}

func (k category) term() syntax.Term {
	if n, err := strconv.Atoi(k.Term); err == nil {
		return syntax.Int(n)
	}
	if naming.IsIdentifier(k.Term) {
		return syntax.Fun(k.Term)
	}
	return syntax.Str(k.Name)
}

// facts returns the context of each item. Equal facts share one term, which
// saves memory here and work in the grounder.
func facts(features []*feature, items int) []syntax.Program {
	contexts := make([]syntax.Program, items)
	for _, f := range features {
		atoms := map[int32]*syntax.Term{}
		for item, v := range f.values {
			if v == absent {
				continue
			}
			if atoms[v] == nil {
				atoms[v] = new(f.fact(v))
			}
			contexts[item].Facts = append(contexts[item].Facts, atoms[v])
		}
	}
	return contexts
}

func (f *feature) fact(v int32) syntax.Term {
	if f.categorical {
		return syntax.Fun(f.Atom, f.Categories[v].term())
	}
	return f.valueAtom(syntax.Int(int(v)))
}
