package strategytest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
)

type predicate struct {
	name  string
	arity int
}

// signature has the predicates that rules derive, which have six atoms in all.
type signature struct {
	derived []predicate
	values  int
}

var signatures = []signature{
	{[]predicate{{"p", 0}, {"q", 0}, {"r", 0}, {"s", 0}, {"t", 0}, {"u", 0}}, 2},
	{[]predicate{{"p", 0}, {"q", 0}, {"r", 0}, {"s", 0}}, 1},
	{[]predicate{{"p", 1}, {"q", 1}, {"r", 0}, {"s", 0}}, 2},
	{[]predicate{{"p", 1}, {"q", 1}, {"r", 1}}, 2},
	{[]predicate{{"p", 1}, {"q", 1}}, 3},
	{[]predicate{{"p", 2}, {"q", 1}}, 2},
}

// given are the predicates that only the facts of contexts define.
var given = []predicate{{"a", 0}, {"b", 0}, {"f", 1}, {"g", 1}, {"e", 2}}

// atomsOf returns all ground atoms of some predicates.
func (s signature) atomsOf(predicates []predicate) (atoms []syntax.Term) {
	for _, p := range predicates {
		partial := []syntax.Term{syntax.Fun(p.name)}
		for range p.arity {
			var longer []syntax.Term
			for _, atom := range partial {
				for value := range s.values {
					longer = append(longer, syntax.Fun(p.name, append(slices.Clip(atom.Args), syntax.Int(value+1))...))
				}
			}
			partial = longer
		}
		atoms = append(atoms, partial...)
	}
	return atoms
}

// ruleWriter writes random safe rules as text.
type ruleWriter struct {
	*rand.Rand
	signature

	// Each is the chance of a feature, and is 0 in many tasks.
	recursion, negation, constraints, choices, disjunctions, aggregates float64

	variables []string // the global ones of the rule in hand
}

func (w *ruleWriter) chance(p float64) bool { return w.Float64() < p }

func (w *ruleWriter) oneOf(texts ...string) string { return texts[w.IntN(len(texts))] }

func (w *ruleWriter) predicate(from []predicate) predicate { return from[w.IntN(len(from))] }

// atom takes each argument from a list, or else a value or a global variable.
func (w *ruleWriter) atom(p predicate, arguments ...string) string {
	args := make([]string, p.arity)
	for i := range args {
		switch {
		case len(arguments) > 0:
			args[i] = w.oneOf(arguments...)
		case w.chance(0.25):
			args[i] = fmt.Sprint(1 + w.IntN(w.values))
		default:
			args[i] = w.oneOf("X", "X", "Y")
			if !slices.Contains(w.variables, args[i]) {
				w.variables = append(w.variables, args[i])
			}
		}
	}
	return p.name + either(p.arity > 0, "("+strings.Join(args, ",")+")", "")
}

// readable returns a predicate for the body of a rule whose head is at a place among the derived ones.
func (w *ruleWriter) readable(head int) predicate {
	switch {
	case w.chance(w.recursion):
		return w.predicate(w.derived)
	case head > 0 && w.chance(0.55):
		return w.predicate(w.derived[:head])
	}
	return w.predicate(given)
}

func (w *ruleWriter) sign() string {
	return either(w.chance(w.negation), either(w.chance(0.1), "not not ", "not "), "")
}

// condition binds the local variable Z.
func (w *ruleWriter) condition(head int) string {
	return "d(Z), " + w.sign() + w.atom(w.readable(head), "Z")
}

func (w *ruleWriter) literal(head int) string {
	switch {
	case !w.chance(w.aggregates):
		return w.sign() + w.atom(w.readable(head))
	case w.chance(0.3):
		return w.sign() + w.atom(w.readable(head), "Z") + " : d(Z), " + w.atom(w.predicate(given), "Z")
	}
	sign := either(w.chance(0.2), "not ", "")
	return fmt.Sprintf("%s%s { Z,1 : %s; 1,2 : %s } %s %d", sign, w.oneOf("#count", "#sum"),
		w.condition(head), w.atom(w.readable(head), "1"), w.oneOf(">=", ">=", ">", "<", "<=", "="), 1+w.IntN(2))
}

// body ends a rule: it binds all the variables so far.
func (w *ruleWriter) body(head, size int) string {
	var literals []string
	for range size {
		literals = append(literals, w.literal(head))
	}
	if len(w.variables) == 2 && w.chance(0.4) {
		literals = append(literals, "X "+w.oneOf("!=", "<")+" Y")
	}
	for _, v := range w.variables {
		literals = append(literals, "d("+v+")")
	}
	w.variables = nil
	return strings.Join(literals, "; ")
}

func (w *ruleWriter) choice(head int) string {
	var elements []string
	for range 1 + w.IntN(2) {
		if p := w.derived[head+w.IntN(len(w.derived)-head)]; w.chance(0.4) {
			elements = append(elements, w.atom(p, "Z")+" : "+either(w.chance(0.5), "d(Z)", w.condition(head)))
		} else {
			elements = append(elements, w.atom(p))
		}
	}
	lower := max(w.IntN(5)-2, 0)
	return fmt.Sprintf("%d { %s } %d", lower, strings.Join(elements, "; "), max(lower+w.IntN(3), 1))
}

// rule returns one rule or, for a loop, two.
func (w *ruleWriter) rule() []string {
	at := w.IntN(len(w.derived))
	var head string
	switch {
	case w.chance(w.constraints):
		return []string{":- " + w.sign() + w.atom(w.predicate(w.derived)) + "; " + w.body(len(w.derived), 1) + "."}
	case w.chance(w.choices):
		head = w.choice(at)
	case w.chance(w.recursion / 3):
		return w.loop()
	case w.chance(w.disjunctions):
		head = w.atom(w.derived[at]) + "; " + w.atom(w.predicate(w.derived))
	default:
		head = w.atom(w.derived[at])
	}
	body := w.body(at, w.IntN(3))
	return []string{head + either(body != "", " :- "+body, "") + "."}
}

// loop makes two atoms depend on each other, perhaps through negation or below a disjunction.
func (w *ruleWriter) loop() []string {
	first, second := w.atom(w.predicate(w.derived)), w.atom(w.predicate(w.derived))
	rest := w.body(0, w.IntN(2))
	rest = either(rest != "", "; "+rest, "") + "."
	sign := either(w.chance(2*w.negation), "not ", "")
	rules := []string{first + " :- " + sign + second + rest, second + " :- " + sign + first + rest}
	if w.chance(2 * w.disjunctions) {
		rules = append(rules, first+"; "+second+" :- d(1)"+rest)
	}
	return rules
}

func (w *ruleWriter) rules(count int) (rules []string) {
	for len(rules) < count {
		rules = append(rules, w.rule()...)
	}
	return rules
}

// weak has a tag in its tuples, which keeps them apart from those of other rules.
func (w *ruleWriter) weak(tag string) string {
	first := w.sign() + w.atom(w.predicate(w.derived))
	weight := w.oneOf("1", "1", "-1", "2", "-3")
	if len(w.variables) > 0 && w.chance(0.5) {
		weight = w.oneOf(weight, w.variables[0], "-"+w.variables[0])
		tag += ", " + w.variables[0]
	}
	rest := w.body(len(w.derived), w.IntN(2))
	rest = either(rest != "", "; "+rest, "")
	return fmt.Sprintf(":~ %s%s. [%s@%d, %s]", first, rest, weight, w.IntN(ruleLevels), tag)
}

// mode declares a predicate, as a #modeh or the like.
func (w *ruleWriter) mode(kind string, p predicate) string {
	atom := w.atom(p, "var(d)", "var(d)", "var(d)", "const(d)")
	isPositive := !w.chance(2*w.negation) && !strings.HasPrefix(kind, "h")
	return fmt.Sprintf("#mode%s(1, %s%s).", kind, atom, either(isPositive, ", (positive)", ""))
}

func (w *ruleWriter) bias(hasWeaks bool) []string {
	lines := []string{fmt.Sprintf("#constant(d, 1..%d). #maxv(%d). #maxhl(%d).", w.values, 1+w.IntN(4)/3, 1+w.IntN(2))}
	heads := 1 + w.IntN(2)
	for _, p := range w.derived[:heads] {
		lines = append(lines, w.mode(either(w.chance(w.choices), "ha", "h"), p))
	}
	for range 2 + w.IntN(2) {
		lines = append(lines, w.mode("b", w.readable(1)))
	}
	if w.chance(w.aggregates) {
		lines = append(lines, w.mode("c", w.predicate(given)))
	}
	if w.chance(w.disjunctions) {
		lines = append(lines, `#bias("allow_disjunction.").`)
	}
	if hasWeaks {
		lines = append(lines, fmt.Sprintf("#weight(1). #weight(-1). #maxp(%d).", 1+w.IntN(2)),
			w.mode("o", w.derived[0]), w.mode("o", w.predicate(w.derived[1:])))
	}
	return lines
}
