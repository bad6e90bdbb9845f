package solver

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// facts returns n facts, each with the arguments that draw gives for its index.
func facts(predicate string, n int, draw func(i int) []int) string {
	var text strings.Builder
	for i := range n {
		arguments := strings.ReplaceAll(strings.Trim(fmt.Sprint(draw(i)), "[]"), " ", ",")
		fmt.Fprintf(&text, "%s(%s). ", predicate, arguments)
	}
	return text.String()
}

type benchmarkProgram struct {
	name string
	text string
	all  bool // list every answer set, and not only the first or the best
}

func benchmarkPrograms() []benchmarkProgram {
	rng := rand.New(rand.NewPCG(1, 1))
	edges := func(nodes, n int) string {
		return facts("edge", n, func(int) []int { return rng.Perm(nodes)[:2] })
	}
	items := func(n, largest int) string {
		return facts("item", n, func(i int) []int { return []int{i, 1 + rng.IntN(largest), 1 + rng.IntN(largest)} })
	}
	const colouring = "1 { has(X,1..k) } 1 :- edge(X,_;_,X). :- edge(X,Y), has(X,C), has(Y,C)."
	return []benchmarkProgram{
		{name: "colouring", text: edges(110, 540) + "#const k=4." + colouring},
		{name: "colourings", text: edges(16, 20) + "#const k=3." + colouring, all: true},
		{name: "cycle", text: edges(1000, 3000) + `edge(X,(X+1)\1000) :- X = 0..999.
			1 { go(X,Y) : edge(X,Y) } 1 :- X = 0..999.
			1 { go(X,Y) : edge(X,Y) } 1 :- Y = 0..999.
			seen(Y) :- go(0,Y). seen(Y) :- seen(X), go(X,Y).
			:- X = 0..999, not seen(X).`},
		{name: "cover", text: edges(80, 300) + `{ in(0..79) }.
			:- edge(X,Y), not in(X), not in(Y).
			#minimize { 1,X : in(X) }.`},
		{name: "knapsack", text: items(30, 999) + `{ take(I) } :- item(I,_,_).
			:- #sum { W,I : take(I), item(I,W,_) } > 5000.
			#maximize { V,I : take(I), item(I,_,V) }.`},
		{name: "totals", all: true, text: items(12, 99) + `{ take(I) } :- item(I,_,_).
			total(S) :- S = #sum { W,I : take(I), item(I,W,_) }.`},
		{name: "assignment", text: assignment(20, "(W*W*7+J*J*13+W*J*31)\\97")},
		{name: "saturation", text: facts("term", 200, func(int) []int { return rng.Perm(40)[:3] }) + `
			on(X); off(X) :- X = 0..39.
			on(X) :- valid, X = 10..39. off(X) :- valid, X = 10..39.
			valid :- term(X,Y,Z), on(X), off(Y), on(Z), (X+Y)\2 = 0.
			valid :- term(X,Y,Z), off(X), on(Y), off(Z), (X+Y)\2 = 1.
			:- not valid.`},
	}
}

// BenchmarkPrograms times each program from its ground form to the answer.
func BenchmarkPrograms(b *testing.B) {
	for _, program := range benchmarkPrograms() {
		b.Run(program.name, func(b *testing.B) {
			p := groundText(b, program.text)
			for b.Loop() {
				for _, err := range OptimalAnswerSets(b.Context(), p) {
					if err != nil {
						b.Fatal(err)
					}
					if !program.all {
						break
					}
				}
			}
		})
	}
}
