package ground_test

import (
	"maps"
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// This file is the slow, obvious twin of the grounder and of queries. It grounds
// nothing: it reads rules from left to right over sets of atoms, and tries every
// set against the definition of an answer set in the logic of here-and-there.

type (
	binding map[string]syntax.Term
	atomSet []syntax.Term
)

func same(a, b syntax.Term) bool { return syntax.Compare(a, b) == 0 }

func (s atomSet) has(atom syntax.Term) bool {
	return slices.ContainsFunc(s, func(t syntax.Term) bool { return same(t, atom) })
}

// tuples returns every value of a list of terms.
func (b binding) tuples(terms []syntax.Term) [][]syntax.Term {
	all := [][]syntax.Term{nil}
	for _, t := range terms {
		var longer [][]syntax.Term
		for _, prefix := range all {
			for _, v := range b.values(t) {
				longer = append(longer, append(slices.Clip(prefix), v))
			}
		}
		all = longer
	}
	return all
}

func (b binding) values(t syntax.Term) (values []syntax.Term) {
	switch t.Kind {
	case syntax.Variable:
		if v, ok := b[t.Name]; ok {
			t = v
		}
		return []syntax.Term{t}
	case syntax.Pool:
		for _, alternative := range t.Args {
			values = append(values, b.values(alternative)...)
		}
		return values
	}
	for _, args := range b.tuples(t.Args) {
		switch {
		case t.Kind != syntax.Unary && t.Kind != syntax.Binary && t.Kind != syntax.Interval:
			t.Args = args
			values = append(values, t)
		case t.Kind == syntax.Unary && t.Op == syntax.Minus && args[0].Kind == syntax.Function:
			values = append(values, syntax.Negate(args[0]))
		case args[0].Kind != syntax.Integer || args[len(args)-1].Kind != syntax.Integer:
		case t.Kind == syntax.Interval:
			for i := args[0].Int; i <= args[1].Int; i++ {
				values = append(values, syntax.Int(i))
			}
		default:
			if n, ok := calculate(args[0].Int, t.Op, args[len(args)-1].Int); ok {
				values = append(values, syntax.Int(n))
			}
		}
	}
	return values
}

func calculate(x int, op syntax.Op, y int) (int, bool) {
	switch {
	case y == 0 && (op == syntax.Divide || op == syntax.Modulo):
		return 0, false
	case op == syntax.Divide:
		return x / y, true
	case op == syntax.Modulo:
		return x % y, true
	case op == syntax.Power && y < 0:
		return 0, x != 0
	}
	return map[syntax.Op]int{
		syntax.Add: x + y, syntax.Subtract: x - y, syntax.Multiply: x * y,
		syntax.Power:  int(math.Pow(float64(x), float64(y))),
		syntax.BitAnd: x & y, syntax.BitOr: x | y, syntax.BitXor: x ^ y,
		syntax.Minus: -x, syntax.BitNot: ^x, syntax.Absolute: max(x, -x),
	}[op], true
}

// unify returns b extended so that pattern is v, or nil.
func (b binding) unify(pattern, v syntax.Term) binding {
	if pattern.Kind == syntax.Variable {
		if known, ok := b[pattern.Name]; ok && !same(known, v) {
			return nil
		}
		b = maps.Clone(b)
		if pattern.Name != "_" {
			b[pattern.Name] = v
		}
		return b
	}
	if syntax.CompareOutermost(pattern, len(pattern.Args), v, len(v.Args)) != 0 {
		return nil
	}
	for i := 0; i < len(v.Args) && b != nil; i++ {
		b = b.unify(pattern.Args[i], v.Args[i])
	}
	return b
}

// interpretation is a candidate answer set, there, and a subset of it, here.
type interpretation struct{ here, there atomSet }

func total(atoms atomSet) interpretation { return interpretation{atoms, atoms} }

func (ht interpretation) solutions(b binding, body ...syntax.Literal) (all []binding) {
	if len(body) == 0 {
		return []binding{b}
	}
	for _, next := range ht.extend(b, body[0]) {
		all = append(all, ht.solutions(next, body[1:]...)...)
	}
	return all
}

func (ht interpretation) holds(b binding, body ...syntax.Literal) bool {
	return len(ht.solutions(b, body...)) > 0
}

// extend returns the ways to make l true.
func (ht interpretation) extend(b binding, l syntax.Literal) (all []binding) {
	// found is the ways to make one instance of l true, leaving aside its sign.
	instance := func(found ...binding) {
		found = slices.DeleteFunc(found, func(b binding) bool { return b == nil })
		if l.Sign == syntax.Positive {
			all = append(all, found...)
		} else if (len(found) > 0) == (l.Sign == syntax.Doubled) {
			all = append(all, b)
		}
	}
	if l.Sign != syntax.Positive {
		ht = total(ht.there)
	}
	switch l.Kind {
	case syntax.TrueLiteral:
		instance(b)
	case syntax.FalseLiteral:
		instance()
	case syntax.AtomLiteral:
		for _, pattern := range b.values(*l.Atom) {
			var found []binding
			for _, atom := range ht.here {
				found = append(found, b.unify(pattern, atom))
			}
			instance(found...)
		}
	case syntax.ComparisonLiteral:
		for _, sides := range b.tuples([]syntax.Term{*l.Left, *l.Right}) {
			instance(b.relate(sides[1], l.Relation.Flip(), sides[0]))
		}
	case syntax.AggregateLiteral:
		var limits []syntax.Term
		for _, g := range l.Aggregate.Guards {
			limits = append(limits, g.Term)
		}
		for _, limits := range b.tuples(limits) {
			next := b
			for _, v := range []syntax.Term{total(ht.there).aggregate(b, l.Aggregate), ht.aggregate(b, l.Aggregate)} {
				for i := 0; i < len(limits) && next != nil; i++ {
					next = next.relate(v, l.Aggregate.Guards[i].Relation, limits[i])
				}
			}
			instance(next)
		}
	case syntax.ConditionalLiteral:
		if ht.implies(b, l.Conditional) && total(ht.there).implies(b, l.Conditional) {
			instance(b)
		}
	}
	return all
}

// relate returns b, extended if limit is a new variable, or nil if v is not so related to limit.
func (b binding) relate(v syntax.Term, r syntax.Relation, limit syntax.Term) binding {
	if r == syntax.Equal {
		return b.unify(limit, v)
	}
	if r.Holds(syntax.Compare(v, limit)) {
		return b
	}
	return nil
}

func (ht interpretation) implies(b binding, e *syntax.Element) bool {
	fails := func(b binding) bool { return !ht.holds(b, *e.Literal) }
	return !slices.ContainsFunc(ht.solutions(b, e.Condition...), fails)
}

// members returns the distinct tuples of elements.
func (ht interpretation) members(b binding, elements ...syntax.Element) map[string][]syntax.Term {
	set := map[string][]syntax.Term{}
	for _, e := range elements {
		for _, b := range ht.solutions(b, e.Condition...) {
			if e.Terms == nil {
				for _, atom := range b.values(*e.Literal.Atom) {
					if l := (syntax.Literal{Sign: e.Literal.Sign, Atom: &atom}); ht.holds(b, l) {
						set[l.String()] = []syntax.Term{atom}
					}
				}
			} else if e.Literal == nil || ht.holds(b, *e.Literal) {
				for _, tuple := range b.tuples(e.Terms) {
					set[syntax.Tuple(tuple...).String()] = tuple
				}
			}
		}
	}
	return set
}

func (ht interpretation) aggregate(b binding, a *syntax.Aggregate) syntax.Term {
	sum := 0
	firsts := []syntax.Term{}
	for _, tuple := range ht.members(b, a.Elements...) {
		firsts = append(firsts, tuple[0])
		if a.Func == syntax.Sum || tuple[0].Int > 0 {
			sum += tuple[0].Int
		}
	}
	switch a.Func {
	case syntax.Min:
		return slices.MinFunc(append(firsts, syntax.Term{Kind: syntax.Supremum}), syntax.Compare)
	case syntax.Max:
		return slices.MaxFunc(append(firsts, syntax.Term{Kind: syntax.Infimum}), syntax.Compare)
	case syntax.Sum, syntax.SumPlus:
		return syntax.Int(sum)
	}
	return syntax.Int(len(firsts))
}

func (ht interpretation) satisfies(r syntax.Rule) bool {
	return !slices.ContainsFunc(ht.solutions(binding{}, r.Body...), func(b binding) bool {
		if r.Choice != nil {
			return !ht.satisfiesChoice(b, r.Choice)
		}
		return !slices.ContainsFunc(r.Head, func(e syntax.Element) bool { return ht.satisfiesDisjunct(b, e) })
	})
}

func (ht interpretation) satisfiesDisjunct(b binding, e syntax.Element) bool {
	return slices.ContainsFunc(total(ht.there).solutions(b, e.Condition...), func(b binding) bool {
		return !slices.ContainsFunc(b.values(*e.Literal.Atom), func(atom syntax.Term) bool {
			return !ht.holds(b, syntax.Literal{Sign: e.Literal.Sign, Atom: &atom})
		})
	})
}

func (ht interpretation) satisfiesChoice(b binding, a *syntax.Aggregate) bool {
	chosen := ht.choosable(b, a)
	broken := syntax.Literal{Kind: syntax.AggregateLiteral, Sign: syntax.Negative, Aggregate: a}
	dropped := func(atom syntax.Term) bool { return ht.there.has(atom) && !ht.here.has(atom) }
	return !ht.holds(b, broken) && !slices.ContainsFunc(chosen, dropped)
}

func (ht interpretation) choosable(b binding, a *syntax.Aggregate) (atoms atomSet) {
	for _, g := range a.Guards {
		if len(b.values(g.Term)) == 0 {
			return nil
		}
	}
	for _, e := range a.Elements {
		for _, b := range ht.solutions(b, e.Condition...) {
			if len(b.tuples(e.Terms)) > 0 {
				atoms = append(atoms, b.values(*e.Literal.Atom)...)
			}
		}
	}
	return atoms
}

// twinAnswerSets returns the answer sets of a program that derives only the given atoms.
func twinAnswerSets(p syntax.Program, atoms atomSet) (answers []atomSet) {
	subset := func(mask int) (s atomSet) {
		for i, atom := range atoms {
			if mask>>i&1 != 0 {
				s = append(s, atom)
			}
		}
		return s
	}
	model := func(ht interpretation) bool {
		return !slices.ContainsFunc(p.Facts, func(fact *syntax.Term) bool { return !ht.here.has(*fact) }) &&
			!slices.ContainsFunc(ht.here, func(atom syntax.Term) bool { return ht.here.has(syntax.Negate(atom)) }) &&
			!slices.ContainsFunc(p.Rules, func(r syntax.Rule) bool { return !ht.satisfies(r) })
	}
	for there := range 1 << len(atoms) {
		stable := model(total(subset(there)))
		for here := there; stable && here != 0; {
			here = (here - 1) & there // the next smaller subset
			stable = !model(interpretation{subset(here), subset(there)})
		}
		if stable {
			answers = append(answers, subset(there))
		}
	}
	return answers
}

// twinCosts returns what weak constraints, taken together, put on each level.
func twinCosts(atoms atomSet, weaks ...syntax.Weak) map[int]int64 {
	var elements []syntax.Element
	for _, w := range weaks {
		tuple := append([]syntax.Term{w.Weight, w.Level}, w.Terms...)
		elements = append(elements, syntax.Element{Terms: tuple, Condition: w.Body})
	}
	costs := map[int]int64{}
	for _, tuple := range total(atoms).members(binding{}, elements...) {
		if tuple[1].Kind == syntax.Integer {
			costs[tuple[1].Int] += int64(tuple[0].Int)
		}
	}
	return costs
}
