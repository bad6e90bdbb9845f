package strategytest

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// vocabulary has the atoms that rules can derive. All others hold only as facts.
type vocabulary struct {
	open   []syntax.Term
	values int // terms run from 1 to this
}

// groundAtom has up to two arguments, and 0 for each that is missing.
type groundAtom struct {
	name string
	args [2]int
}

// interpreter gives rules their meaning among some facts, by trying every value of every variable.
// It knows only as much of the language as the random tasks use.
type interpreter struct {
	values  int
	atoms   map[groundAtom]*formula // any other is false
	binding map[string]int
}

func (v vocabulary) interpreter(facts ...[]*syntax.Term) *interpreter {
	in := &interpreter{values: v.values, atoms: map[groundAtom]*formula{}, binding: map[string]int{}}
	for _, fact := range slices.Concat(facts...) {
		in.atoms[in.ground(*fact)] = &truth
	}
	for a, atom := range v.open {
		in.atoms[in.ground(atom)] = &atomFormulas[a]
	}
	return in
}

func (in *interpreter) value(t syntax.Term) int {
	switch t.Kind {
	case syntax.Variable:
		return in.binding[t.Name]
	case syntax.Unary:
		return -in.value(t.Args[0])
	}
	return t.Int
}

func (in *interpreter) ground(atom syntax.Term) groundAtom {
	g := groundAtom{name: atom.Name}
	for i, arg := range atom.Args {
		g.args[i] = in.value(arg)
	}
	return g
}

func (in *interpreter) atom(atom syntax.Term) formula {
	return *cmp.Or(in.atoms[in.ground(atom)], &falsity)
}

// instances binds, in every way, the unbound variables of the positive atoms among some
// literals. It yields the conjunction of the literals each time.
func (in *interpreter) instances(literals []syntax.Literal) iter.Seq[formula] {
	var free []string
	for _, l := range literals {
		if !l.IsPositiveAtom() {
			continue
		}
		for _, arg := range l.Atom.Args {
			if arg.Kind == syntax.Variable && in.binding[arg.Name] == 0 && !slices.Contains(free, arg.Name) {
				free = append(free, arg.Name)
			}
		}
	}
	return func(yield func(formula) bool) { in.bind(free, literals, yield) }
}

func (in *interpreter) bind(free []string, literals []syntax.Literal, yield func(formula) bool) bool {
	if len(free) == 0 {
		all := truth
		for _, l := range literals {
			all = all.and(in.literal(l))
		}
		return yield(all)
	}
	defer delete(in.binding, free[0])
	for value := 1; value <= in.values; value++ {
		in.binding[free[0]] = value
		if !in.bind(free[1:], literals, yield) {
			return false
		}
	}
	return true
}

func (in *interpreter) literal(l syntax.Literal) formula {
	f := truth
	switch l.Kind {
	case syntax.AtomLiteral:
		f = in.atom(*l.Atom)
	case syntax.ComparisonLiteral:
		f = fixed(l.Relation.Holds(cmp.Compare(in.value(*l.Left), in.value(*l.Right))))
	case syntax.AggregateLiteral:
		f = in.aggregate(l.Aggregate)
	case syntax.ConditionalLiteral:
		for condition := range in.instances(l.Conditional.Condition) {
			f = f.and(condition.implies(in.literal(*l.Conditional.Literal)))
		}
	}
	switch l.Sign {
	case syntax.Negative:
		return f.not()
	case syntax.Doubled:
		return f.not().not()
	}
	return f
}

// tuples has the condition of each distinct tuple, whose first argument is its weight.
type tuples map[groundAtom]formula

func (t tuples) add(tuple groundAtom, condition formula) { t[tuple] = t[tuple].or(condition) }

func (in *interpreter) aggregate(a *syntax.Aggregate) formula {
	set := tuples{}
	for _, e := range a.Elements {
		for condition := range in.instances(e.Condition) {
			if e.Literal != nil {
				set.add(in.ground(*e.Literal.Atom), condition.and(in.literal(*e.Literal)))
			} else {
				set.add(in.ground(syntax.Tuple(e.Terms...)), condition)
			}
		}
	}
	var terms []weighted
	for tuple, condition := range maps.All(set) {
		terms = append(terms, weighted{condition, 1})
		if a.Func == syntax.Sum {
			terms[len(terms)-1].weight = tuple.args[0]
		}
	}
	f := truth
	for _, guard := range a.Guards {
		bound := in.value(guard.Term)
		reaches, passes := atLeast(terms, bound), atLeast(terms, bound+1)
		if !guard.Relation.Holds(-1) {
			f = f.and(reaches)
		}
		if !guard.Relation.Holds(0) {
			f = f.and(reaches.implies(passes))
		}
		if !guard.Relation.Holds(1) {
			f = f.and(passes.not())
		}
	}
	return f
}

func (in *interpreter) head(r syntax.Rule) formula {
	if r.Choice == nil {
		f := falsity
		for _, e := range r.Head {
			for condition := range in.instances(e.Condition) {
				f = f.or(condition.implies(in.literal(*e.Literal)).and(condition.not().not()))
			}
		}
		return f
	}
	f := in.aggregate(r.Choice).not().not()
	for _, e := range r.Choice.Elements {
		for condition := range in.instances(e.Condition) {
			atom := in.literal(*e.Literal)
			f = f.and(condition.implies(atom.or(atom.not())))
		}
	}
	return f
}

func (in *interpreter) rule(r syntax.Rule) formula {
	f := truth
	for body := range in.instances(r.Body) {
		if body != falsity {
			f = f.and(body.implies(in.head(r)))
		}
	}
	return f
}

func (in *interpreter) program(p syntax.Program) formula {
	f := truth
	for _, fact := range p.Facts {
		f = f.and(in.atom(*fact))
	}
	for _, r := range p.Rules {
		f = f.and(in.rule(r))
	}
	return f
}

// costs returns what a weak constraint costs in each set of atoms.
func (in *interpreter) costs(w syntax.Weak) (costs [worldCount]int64) {
	type tuple struct{ weight, terms int }
	conditions := map[tuple]formula{}
	for body := range in.instances(w.Body) {
		t := tuple{weight: in.value(w.Weight)}
		for _, term := range w.Terms {
			t.terms = t.terms*(in.values+1) + in.value(term)
		}
		conditions[t] = conditions[t].or(body)
	}
	for t, condition := range conditions {
		for world := range costs {
			if condition[world].has(world) {
				costs[world] += int64(t.weight)
			}
		}
	}
	return costs
}

// fitting returns the sets of atoms that have an example's inclusions and none of its exclusions.
func (in *interpreter) fitting(e syntax.Example) (sets worlds) {
	f := truth
	for _, atom := range e.Inclusions {
		f = f.and(in.atom(atom))
	}
	for _, atom := range e.Exclusions {
		f = f.and(in.atom(atom).not())
	}
	for world := range f {
		sets |= f[world] & (1 << world)
	}
	return sets
}
