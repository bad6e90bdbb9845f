package ground_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
)

// biasedBackgrounds read the learned predicates h and k in each way that decides how candidates are ground.
var biasedBackgrounds = []string{
	"{ o(1..2) }.",
	"o(X) :- d(X), not m(X). m(X) :- d(X), not o(X), X < 3.",
	"o(X) :- d(X), not h(X).",
	"o(X) :- e(X,Y), k(X,Y+1), Y < 3.",
	"o(Y) :- h(X), e(X,Y).",
	"d(Y) :- h(X), e(X,Y).",
	"e(Y,X) :- k(X,Y).",
	"m(X) :- k(X,_).",
	"m(1) :- 2 { h(X) : d(X) }.",
	":- e(X,X), not h(X).",
	":- h(1), k(1,2).",
	"z :- h(2), not z.",
	"h(3) ; m(3) :- d(1).",
	"h(X) :- m(X).",
	"h(1) :- not m(7). m(7) :- k(9,9).",
	"-h(2).",
	"1 { h(2); o(3) } 1.",
}

// bias writes candidates as a mode bias does: many small bodies over few literals.
type bias struct {
	*generator
	predicates []string // with a $ for each argument
}

func (b bias) fill(pattern string, argument func() string) string {
	for strings.Contains(pattern, "$") {
		pattern = strings.Replace(pattern, "$", argument(), 1)
	}
	return pattern
}

// withConstants returns rules for several values of the first @ in their body, which is ground by an index.
func (b bias) withConstants(rules string) (all string) {
	constants := strings.Fields("1 2 3 4 5 f(1)")
	b.Shuffle(len(constants), reflect.Swapper(constants))
	if !strings.Contains(rules, "@") || b.IntN(2) == 0 {
		return strings.ReplaceAll(rules, "@", constants[0])
	}
	for _, constant := range constants[1:] {
		for rule := range strings.Lines(rules) {
			all += strings.ReplaceAll(strings.Replace(rule, "@", constant, 1), "@", constants[0])
		}
	}
	return all
}

func (b bias) body() (literals, bound []string) {
	var limits []string
	for range b.IntN(4) {
		literals = append(literals, b.fill(b.pick(b.predicates...), func() string {
			if b.IntN(16) == 0 {
				return b.pick("_", "1", "1..2")
			}
			bound = append(bound, b.pick("A", "A", "B", "B", "C", "D"))
			name := bound[len(bound)-1]
			if b.IntN(16) > 0 {
				return name
			}
			limits = append(limits, name+" > 0")
			return name + "+1"
		}))
	}
	literals = append(literals, limits...)
	for range b.IntN(3) {
		atom := b.pick(b.predicates...)
		pattern := b.pick(atom, atom, "not "+atom, "not "+atom, "not "+atom, "not "+atom, "$ != $", "$ < $",
			"not not "+atom,
			atom+" : e($,L), not o(L)", "1 { h(L) : e($,L) }", "#count { L : d(L), not h(L) } < 2")
		literals = append(literals, b.fill(pattern, func() string { return b.simple(bound) }))
	}
	b.Shuffle(len(literals), reflect.Swapper(literals))
	return literals, bound
}

func (b bias) rules(kinds int) string {
	literals, bound := b.body()
	body := " :- " + strings.Join(append(literals, "#true")[:max(1, len(literals))], "; ") + ".\n"
	atom := func() string {
		return b.fill(b.pick("h($)", "h($)", "k($,$)"), func() string { return b.simple(bound) })
	}
	return b.several(1, 3, "", func() (text string) {
		switch b.IntN(kinds) {
		case 3:
			return body
		case 4:
			return atom() + "; " + atom() + body
		case 5, 6:
			elements := b.several(1, 3, "; ", func() string {
				return b.pick(atom(), atom(), atom(), "h(L) : e(L,_)", atom()+" : o(L)", "h(L) : d(L), not h(L+1)")
			})
			return b.several(1, 4, "", func() string {
				return fmt.Sprint(b.IntN(3), " { ", elements, " } ", 1+b.IntN(3), body)
			})
		}
		return atom() + body
	})
}

func biasedCandidates(t testing.TB, g *generator) (c candidateTask) {
	b := bias{g, []string{"d($)", "e($,$)", "e($,$)", "o($)", "m($)", "c(@,$)", "c(@,$)", "h($)", "k($,$)"}}
	b.predicates = b.predicates[:3+g.IntN(7)]
	if g.IntN(4) == 0 {
		b.predicates = []string{"c(@,$)", "e($,$)", "d($)"}
	}
	var parts [2]string
	for _, fact := range strings.Fields("d(1) d(2) d(3) e(1,1) e(1,2) e(2,1) e(2,3) e(3,2) c(1,1) c(1,2) c(2,2) " +
		"c(3,1) c(4,2) c(5,3) c(f(1),1) m(2)") {
		if g.IntN(4) > 0 {
			parts[g.IntN(2)] += fact + ". "
		}
	}
	for range g.IntN(4) {
		parts[g.IntN(4)/3] += g.pick(biasedBackgrounds...) + " "
	}
	c.background = parse(t, parts[0]+g.pick("", "", "", ":~ h(X).[X@1, X]", ":~ o(X), m(X).[1@1]"))
	c.context = parse(t, parts[1])
	c.weaks = parse(t, g.pick("", "", "", ":~ k(X,Y).[1, X]", ":~ 2 { o(X) }.[1]")).Weaks
	kinds := []int{1, 1, 4, 7}[g.IntN(4)]
	c.rules = parse(t, b.several(3, 24, "", func() string { return b.withConstants(b.rules(kinds)) })).Rules
	for i := 1; i < len(c.rules); i++ {
		if reflect.DeepEqual(c.rules[i].Body, c.rules[i-1].Body) {
			c.rules[i].Body = c.rules[i-1].Body
		}
	}
	for _, atom := range strings.Fields("h(1) h(2) h(3) k(1,1) k(1,2) k(2,1) k(2,3) o(1) o(2) m(1)") {
		c.observed = append(c.observed, parseTerm(t, atom))
	}
	c.observed = slices.DeleteFunc(c.observed, func(syntax.Term) bool { return g.IntN(2) == 0 })
	return c
}
