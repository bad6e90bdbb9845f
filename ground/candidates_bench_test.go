package ground_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

// spaceOf returns each head with each set of literals up to a size in which positive atoms bind all variables.
func spaceOf(t testing.TB, heads string, literals []string, size int) (rules []syntax.Rule) {
	pool := parse(t, ":- "+strings.Join(literals, "; ")+".").Rules[0].Body
	variables := func(text string) (set int) {
		for _, c := range text {
			if 'A' <= c && c <= 'Z' {
				set |= 1 << (c - 'A')
			}
		}
		return set
	}
	headRules := parse(t, heads).Rules
	var extend func(body []syntax.Literal, from, bound, used int)
	extend = func(body []syntax.Literal, from, bound, used int) {
		for _, r := range headRules {
			if r.Body = nil; len(body) > 0 && (used|variables(r.String()))&^bound == 0 {
				r.Body = body
				rules = append(rules, r)
			}
		}
		for i := from; i < len(pool) && len(body) < size; i++ {
			binds := 0
			if pool[i].IsPositiveAtom() {
				binds = variables(literals[i])
			}
			extend(append(body[:len(body):len(body)], pool[i]), i+1, bound|binds, used|variables(literals[i]))
		}
	}
	extend(nil, 0, 0, 0)
	return rules
}

// fillings returns the patterns with each $ replaced by each of some arguments.
func fillings(arguments []string, patterns ...string) (filled []string) {
	for _, pattern := range patterns {
		if !strings.Contains(pattern, "$") {
			filled = append(filled, pattern)
			continue
		}
		for _, a := range arguments {
			filled = append(filled, fillings(arguments, strings.Replace(pattern, "$", a, 1))...)
		}
	}
	return filled
}

func numerals(n int) (all []string) {
	for i := range n {
		all = append(all, fmt.Sprint(i))
	}
	return all
}

// BenchmarkCandidates compiles spaces of several shapes, and grounds a context under each.
func BenchmarkCandidates(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	some := func(n int, atoms []string) string {
		r.Shuffle(len(atoms), func(i, j int) { atoms[i], atoms[j] = atoms[j], atoms[i] })
		return strings.Join(atoms[:n], ". ") + ". "
	}
	abc, abcd := strings.Fields("A B C"), strings.Fields("A B C D")
	for _, shape := range []struct {
		name, background, context, heads, observed string
		literals                                   []string
		size                                       int
	}{{
		name: "constants", heads: "h(A).", size: 3,
		literals: fillings(numerals(90), "tag($,A)", "next($,A)"),
		context:  some(200, fillings(numerals(90), "tag($,$)", "next($,$)")),
		observed: some(20, fillings(numerals(90), "h($)")),
	}, {
		name: "relations", heads: "h(A,B).", size: 4,
		literals: fillings(abcd, "e($,$)", "f($,$)", "not e($,$)", "p($)", "not p($)"),
		context:  some(120, fillings(numerals(30), "e($,$)", "f($,$)")) + some(15, fillings(numerals(30), "p($)")),
		observed: some(20, fillings(numerals(30), "h($,$)")),
	}, {
		name: "inertia", heads: "starts(A,T). stops(A,T).", size: 4,
		background: "time(0..19). on(X,T+1) :- starts(X,T), time(T). " +
			"on(X,T+1) :- on(X,T), not stops(X,T), time(T).",
		literals: append(fillings(numerals(15), "event($,A,T)", "not event($,A,T)"), "on(A,T)", "not on(A,T)"),
		context:  some(600, fillings(numerals(15), "event($,$,$)")),
		observed: some(20, fillings(numerals(15), "on($,$)")),
	}, {
		name: "recursion", heads: "h(A,B). g(A,B).", size: 3,
		literals: fillings(abc, "e($,$)", "h($,$)", "g($,$)"),
		context:  some(12, fillings(numerals(8), "e($,$)")),
		observed: some(20, fillings(numerals(8), "h($,$)")),
	}, {
		name: "choices", size: 3,
		heads:    "0 { p(A); q(A) } 1. 1 { p(A); q(A) } 1. 1 { p(A); q(A) } 2. 1 { p(A); q(B) } 1.",
		literals: fillings(abc, "e($,$)", "not e($,$)", "p($)", "q($)", "not q($)"),
		context:  some(12, fillings(numerals(8), "e($,$)")),
		observed: some(4, fillings(numerals(8), "p($)")),
	}} {
		background, context := parse(b, shape.background), parse(b, shape.context)
		rules := spaceOf(b, shape.heads, shape.literals, shape.size)
		var observed []syntax.Term
		for _, atom := range parse(b, shape.observed).Facts {
			observed = append(observed, *atom)
		}
		compile := func() *ground.Candidates {
			c, err := ground.CompileCandidates(b.Context(), background, rules, nil, context)
			check(err)
			return c
		}
		b.Run(shape.name+"/compile", func(b *testing.B) {
			for b.Loop() {
				compile()
			}
			b.ReportMetric(float64(len(rules)), "rules")
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(rules)), "ns/rule")
		})
		b.Run(shape.name+"/ground", func(b *testing.B) {
			c := compile()
			b.ReportAllocs()
			for b.Loop() {
				_, err := c.Ground(b.Context(), context, observed)
				check(err)
			}
		})
	}
}
