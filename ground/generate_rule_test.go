package ground_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

func (g *generator) headAtom(bound []string, several bool) string {
	return g.atom(ordinary, func() string {
		if several && g.maybe(4, "several heads") {
			return g.pick("1..2", "(1;2)", "2..1")
		}
		return g.simple(bound)
	})
}

// headCondition returns a condition. If independent, no other rule derives its atoms.
func (g *generator) headCondition(independent bool, bound *[]string) string {
	if !independent {
		return g.condition(1, bound)
	}
	g.inside++
	defer func() { g.inside-- }()
	return g.prefix + "d(" + g.variable(bound) + ")" + g.pick("", "", ", not "+g.prefix+"d(2)")
}

func (g *generator) choice(bound []string) string {
	function := ""
	if g.maybe(6, "head aggregate") {
		function = g.pick("#count", "#sum", "#min", "#max")
	}
	bounded := g.maybe(3, "choice bounds")
	head := function + "{ " + g.several(1, 2, "; ", func() string {
		local := bound
		condition := ""
		if g.maybe(3, "choice condition") {
			// clingo loses answer sets where a bound needs an atom whose condition that head derives.
			condition = g.headCondition(bounded && !g.tiny, &local)
		}
		if function != "" {
			// And it is erratic about weights in a head that are no numbers.
			weight := g.pick("1", "-1", "2", g.simple(local)+`\3`)
			return weight + "," + g.term(local) + " : " + conditioned(g.headAtom(local, true), condition)
		}
		return conditioned(g.headAtom(local, true), condition)
	}) + " }"
	if bounded {
		return g.guarded(head, bound)
	}
	return head
}

func (g *generator) disjunction(bound []string) string {
	conditions := g.maybe(3, "disjunction condition")
	return g.several(2, 3, "; ", func() string {
		local := bound
		condition := ""
		if conditions && g.IntN(3) > 0 {
			condition = g.headCondition(!g.tiny, &local)
		}
		if conditions && !g.tiny {
			// Where such a rule repeats an atom or lies on a loop, clingo loses
			// answer sets or gives sets that are not even models.
			atom := fmt.Sprintf("%st((%d,%s))", g.prefix, g.IntN(1e6), strings.Join(local[len(bound):], ","))
			return conditioned(atom, condition)
		}
		return conditioned(g.headAtom(local, false), condition)
	})
}

func (g *generator) rule() generatedStatement {
	body, bound := g.body(0, ordinary)
	var head string
	switch g.choose("", "", "", "", "", "choice", "choice", "constraint", "disjunction", "computed head",
		"negated head") {
	case "choice":
		head = g.choice(bound)
	case "constraint":
		body, _ = g.body(2, ordinary)
	case "disjunction":
		head = g.disjunction(bound)
	case "negated head":
		head = g.headAtom(bound, false) + "; " + g.pick("not ", "not not ") + g.headAtom(bound, false)
	case "computed head":
		if !g.tiny {
			head = g.prefix + "t(" + g.term(bound) + ")"
			break
		}
		fallthrough
	default:
		head = g.headAtom(bound, true)
	}
	return generatedStatement{head + " :- ", body, "."}
}

// weak returns a weak constraint with a level from -1 to 2.
func (g *generator) weak() generatedStatement {
	body, bound := g.body(1, len(predicates))
	terms := bound
	if g.maybe(2, "merging tuples") {
		terms = strings.Fields(g.several(0, 2, " ", func() string { return g.term(bound) }))
	}
	weight := g.pick("1", "-1", "3", g.term(bound), g.simple(bound), "-"+g.simple(bound))
	level := g.pick("", "@-1", "@1", "@2", "@"+g.simple(bound)+`\2`)
	return generatedStatement{":~ ", body, ".[" + strings.Join(append([]string{weight + level}, terms...), ", ") + "]"}
}

func (g *generator) program() generated {
	p := generated{showsAll: true}
	add := func(s generatedStatement) { p.statements = append(p.statements, s) }
	if !g.tiny {
		add(generatedStatement{after: "#const " + g.prefix + "n = " + g.pick("2", "1+2", "f(1)") + "."})
		add(generatedStatement{g.prefix + "d(1) :- ", nil, "."})
		add(generatedStatement{fmt.Sprintf(g.pick("%sd(2) :- ", "{ %sd(2) } :- "), g.prefix), nil, "."})
	}
	for range g.IntN(4) {
		add(generatedStatement{g.headAtom(nil, true) + " :- ", nil, "."})
	}
	for range g.IntN(3) {
		add(generatedStatement{g.choice(nil) + " :- ", nil, "."})
	}
	for range 1 + g.IntN(6) {
		add(g.rule())
	}
	if g.maybe(6, "positive loop") {
		add(generatedStatement{g.prefix + "p(X) :- ", []string{g.prefix + "q(X)"}, "."})
		add(generatedStatement{g.prefix + "q(3-X) :- ", []string{g.prefix + "p(X)", "X = 1..2"}, "."})
	}
	for range 2 {
		if g.maybe(2, "weak constraint") {
			add(g.weak())
		}
	}
	if !g.tiny && g.maybe(8, "#minimize") {
		var bound []string
		body := []string{g.binder(ordinary, &bound)}
		directive := g.pick("#minimize", "#maximize")
		add(generatedStatement{after: directive + "{ " + g.term(bound) + "@1 : " + body[0] + " }."})
	}
	if !g.tiny && g.maybe(8, "#show term") {
		body, bound := g.body(1, ordinary)
		add(generatedStatement{"#show shown(" + g.term(bound) + ") : ", body, "."})
	}
	if !g.tiny && g.maybe(8, "#show predicate") {
		p.showsAll = false
		add(generatedStatement{after: "#show " + g.prefix + "p/1. #show -" + g.prefix + "a/0."})
	}
	maps.DeleteFunc(g.used, func(_ string, used bool) bool { return !used })
	p.constructs = slices.Sorted(maps.Keys(g.used))
	return p
}
