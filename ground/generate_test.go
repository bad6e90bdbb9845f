package ground_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// generated is a random program as text.
type generated struct {
	statements []generatedStatement
	showsAll   bool
	constructs []string // those that it uses
}

// generatedStatement is before + body + after. With nothing before, it has no body.
type generatedStatement struct {
	before string
	body   []string
	after  string
}

// text returns the program, with extra literals in every body.
func (g generated) text(extra ...string) string {
	var b strings.Builder
	for _, s := range g.statements {
		body := strings.Join(s.body, "; ")
		if s.before != "" {
			body = strings.Join(slices.Concat(s.body, extra), "; ")
		}
		if body == "" && s.before != " :- " {
			s.before = strings.TrimSuffix(s.before, ":- ")
		}
		b.WriteString(s.before + body + s.after + "\n")
	}
	return b.String()
}

// generator writes safe programs that have a finite grounding, with each
// variable bound from left to right.
type generator struct {
	*rand.Rand
	prefix  string // of every predicate and constant name
	tiny    bool   // only tinyAtoms are derived, and the twin knows every construct
	used    map[string]bool
	offered map[string]bool // every construct that it had the choice of
	inside  int             // how many conditions are open
}

var tinyAtoms = []string{"a", "b", "-a", "p(1)", "p(2)", "q(1)", "q(2)"}

var predicates = []struct {
	sign, name string
	arity      int
}{
	{"", "a", 0}, {"", "b", 0}, {"-", "a", 0}, {"", "p", 1}, {"", "q", 1},
	{"", "c", 0}, {"", "r", 2}, {"-", "p", 1}, {"", "d", 1}, {"", "t", 1},
}

func newGenerator(seed uint64, tiny bool) *generator {
	return &generator{
		Rand:    rand.New(rand.NewPCG(seed, 1)),
		tiny:    tiny,
		used:    map[string]bool{},
		offered: map[string]bool{},
	}
}

// choose picks a construct. A name may be repeated, and "" is the plain case.
func (g *generator) choose(names ...string) string {
	for _, name := range names {
		g.offered[name] = true
	}
	name := g.pick(names...)
	g.used[name] = true
	return name
}

func (g *generator) maybe(oneIn int, construct string) bool {
	return g.choose(append(make([]string, oneIn-1), construct)...) != ""
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

func (g *generator) several(least, most int, separator string, one func() string) string {
	parts := make([]string, least+g.IntN(most-least+1))
	for i := range parts {
		parts[i] = one()
	}
	return strings.Join(parts, separator)
}

func (g *generator) value() string {
	if g.tiny || g.IntN(6) > 0 {
		return g.pick("1", "2")
	}
	switch g.choose("three", "three", "symbol", "string", "function", "tuple", "negative", "#const") {
	case "symbol":
		return g.pick("k", "-k")
	case "string":
		return g.pick(`"s"`, `"\"é\\"`)
	case "function":
		return g.pick("f(1)", "f(2)", "g(k,1)")
	case "tuple":
		return g.pick("(1,2)", "(1,)", "()")
	case "negative":
		return "-1"
	case "#const":
		return g.prefix + "n"
	}
	return "3"
}

func (g *generator) simple(bound []string) string {
	if len(bound) > 0 && g.IntN(4) > 0 {
		return g.pick(bound...)
	}
	return g.value()
}

// term returns any term over the bound variables.
func (g *generator) term(bound []string) string {
	if g.IntN(3) > 0 {
		return g.simple(bound)
	}
	a, b := g.simple(bound), g.simple(bound)
	op := g.choose("+", "-", "*", "/", `\`, "**", "&", "?", "^", "~", "|X|", "minus", "interval", "pool", "compound")
	switch op {
	case "*":
		return a + "*" + g.pick("2", "(-2)") // clingo reads 1*X as X even where X is no number
	case "/", `\`:
		return a + op + "(" + b + "-1)"
	case "**":
		return g.pick("2", "(-1)", "0") + "**(" + g.pick("0", "-1", "2", b+`\4`) + ")"
	case "~":
		return "~" + a
	case "|X|":
		return "|" + a + "-2|"
	case "minus":
		return "-" + a
	case "interval":
		return "(" + g.pick("1", "2", a+`\3`) + "..2)"
	case "pool":
		return "(" + a + ";" + b + ")"
	case "compound":
		return g.pick("f("+a+")", "("+a+","+b+")")
	default:
		return a + op + "(" + b + ")"
	}
}

func (g *generator) variable(bound *[]string) string {
	// Few names, so that local variables of different elements collide.
	name := fmt.Sprint("X", len(*bound))
	if g.inside > 0 {
		name = fmt.Sprint("L", len(*bound))
	}
	*bound = append(slices.Clip(*bound), name)
	return name
}

// atom returns an atom of one of the first few predicates.
func (g *generator) atom(among int, argument func() string) string {
	if g.tiny {
		among = 5
	}
	p := predicates[g.IntN(among)]
	if g.IntN(3) == 0 {
		p = predicates[3+g.IntN(2)]
	}
	g.offered["classical negation"] = true
	g.used["classical negation"] = g.used["classical negation"] || p.sign != ""
	if p.arity == 0 {
		return p.sign + g.prefix + p.name
	}
	return p.sign + g.prefix + p.name + "(" + g.several(p.arity, p.arity, ",", argument) + ")"
}

// ordinary is how many predicates any rule may read and derive. Of the others,
// d is for conditions, and t holds any term and so could grow without end.
var ordinary = len(predicates) - 2

func (g *generator) binder(among int, bound *[]string) string {
	before := *bound
	return g.atom(among, func() string {
		switch {
		case g.maybe(10, "_"):
			return "_"
		case !g.tiny && g.maybe(12, "pattern"):
			return fmt.Sprintf(g.pick("f(%s)", "(%s,_)", "-%s"), g.variable(bound))
		case g.IntN(3) > 0:
			return g.variable(bound)
		case g.IntN(2) > 0:
			return g.simple(*bound)
		}
		return g.term(before)
	})
}

func (g *generator) relation() string { return g.choose("<", "<=", ">", ">=", "=", "!=") }

func (g *generator) sign() string {
	return map[string]string{"not": "not ", "not not": "not not "}[g.choose("", "", "", "", "not", "not", "not not")]
}

// test returns a literal that binds nothing.
func (g *generator) test(bound []string) string {
	switch g.choose("", "", "", "", "", "", "comparison", "comparison", "_ under not", "boolean") {
	case "comparison":
		return g.sign() + g.term(bound) + " " + g.relation() + " " + g.term(bound)
	case "_ under not":
		atom := g.atom(ordinary, func() string { return g.pick("_", "_", g.simple(bound)) })
		return g.pick("not ", "not ", "not not ") + strings.TrimPrefix(atom, "-") // clingo finds "not -p(_)" unsafe
	case "boolean":
		return g.sign() + g.pick("#true", "#false")
	}
	return g.sign() + g.atom(ordinary, func() string { return g.term(bound) })
}

func (g *generator) condition(least int, bound *[]string) string {
	g.inside++
	defer func() { g.inside-- }()
	return g.several(least, 2, ", ", func() string {
		if g.IntN(3) > 0 {
			return g.binder(ordinary, bound)
		}
		return g.test(*bound)
	})
}

func conditioned(text, condition string) string {
	if condition == "" {
		return text
	}
	return text + " : " + condition
}

func (g *generator) guarded(aggregate string, bound []string) string {
	limit := func() string { return g.pick("0", "1", "1", "2", "2", "3", "-1", g.term(bound)) }
	switch g.choose("lower bound", "upper bound", "both bounds", "left guard", "right guard", "right guard",
		"two guards") {
	case "lower bound":
		return limit() + " " + aggregate
	case "upper bound":
		return aggregate + " " + limit()
	case "both bounds":
		return g.pick("0", "1") + " " + aggregate + " " + limit()
	case "left guard":
		return limit() + " " + g.relation() + " " + aggregate
	case "right guard":
		return aggregate + " " + g.relation() + " " + limit()
	}
	return limit() + " " + g.relation() + " " + aggregate + " " + g.relation() + " " + limit()
}

func (g *generator) tuple(bound []string) string {
	return g.pick("1", "-1", "2", g.term(bound), g.term(bound), g.simple(bound)) +
		g.several(0, 1, "", func() string { return "," + g.simple(bound) })
}

func (g *generator) aggregate(bound []string) string {
	function := g.choose("{}", "#count", "#count", "#sum", "#sum", "#sum+", "#min", "#max")
	return strings.TrimPrefix(function, "{}") + "{ " + g.several(1, 3, "; ", func() string {
		local := bound
		if function == "{}" {
			condition := g.condition(0, &local)
			return conditioned(g.sign()+g.atom(ordinary, func() string { return g.term(local) }), condition)
		}
		condition := g.condition(1, &local)
		return conditioned(g.tuple(local), condition)
	}) + " }"
}

// body returns literals and the variables that they bind.
func (g *generator) body(least, among int) (body, bound []string) {
	for range least + g.IntN(4-least) {
		switch g.choose("", "", "", "", "", "test", "test", "test", "aggregate", "aggregate",
			"conditional literal", "assignment", "aggregate assignment", "solved term") {
		case "test":
			body = append(body, g.test(bound))
		case "aggregate":
			body = append(body, g.sign()+g.guarded(g.aggregate(bound), bound))
		case "conditional literal":
			local := bound
			condition := g.condition(1, &local)
			body = append(body, conditioned(g.test(local), condition))
		case "assignment":
			body = append(body, g.assign(g.term(bound), &bound)...)
		case "aggregate assignment":
			body = append(body, g.assign(g.aggregate(bound), &bound)...)
		case "solved term":
			if !g.tiny {
				v := g.variable(&bound)
				linear := fmt.Sprintf(g.pick("%s+1", "2*%s", "3-%s", "2*%s-1"), v)
				body = append(body, g.prefix+"p("+linear+")", "|"+v+"| < 4")
			}
		default:
			body = append(body, g.binder(among, &bound))
		}
	}
	return body, bound
}

// assign binds a new variable, and keeps it to a few values.
func (g *generator) assign(value string, bound *[]string) []string {
	v := g.variable(bound)
	if g.tiny {
		return []string{v + " = " + value, v + " >= 1", v + " <= 2"}
	}
	return []string{v + " = " + value, "|" + v + "| < 4"}
}
