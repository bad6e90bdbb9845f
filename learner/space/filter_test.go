package space

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/loas/loas/ground/syntax"
)

func TestCircuitAgreesWithGrounding(t *testing.T) {
	for text, isCircuit := range map[string]bool{
		":- body(X), body(X+1).":                                                                               true,
		":- head(X), not body(X). :- not body(_).":                                                             true,
		"a(X) :- body(X), not head(X). b :- not a(1), not a(2). :- b.":                                         true,
		":- 2 #count { X : body(X); X : head(X) } 3.":                                                          true,
		":- #sum { X : body(X); -2*X : head(X) } > 2. :- not not head(3).":                                     true,
		"all :- body(X) : head(X). :- all.":                                                                    true,
		"-a :- body(1). a :- head(1). :- M = #max { X : body(X) }, head(M).":                                   true,
		"r(X) :- head(X). r(X+1) :- r(X), body(X). :- body(X), not r(X).":                                      true,
		"r(X) :- head(X). r(Y) :- r(X), body(X), body(Y). :- not r(2).":                                        true,
		"{ a }. :- a, body(1). :- not a, body(2).":                                                             false,
		"r(X) :- r(Y), e(Y,X). r(X) :- head(X). e(X,1..4) :- body(X). :- r(1), not r(2).":                      true,
		"a :- b. b :- a. a :- body(1), not head(1). c :- d. d :- c. c :- not b, body(2). :- d. :- a, body(3).": true,
		":- not body(9). :- head(1).":                                                                          true,
		"a :- body(1), not a.":                                                                                 false,
		"a :- not b, body(1). b :- not a, body(2). :- a, head(1). :- not a.":                                   false,
	} {
		task, err := syntax.ParseTask(t.Context(), "t.las", `#bias("`+text+`").`)
		if err != nil {
			t.Fatal(err)
		}
		filter, err := newBiasFilter(t.Context(), task.Bias, ruleDescriptions)
		if err != nil {
			t.Fatal(err)
		}
		var facts []*biasFact
		for n := 1; n <= 4; n++ {
			facts = append(facts, filter.fact(syntax.Fun("body", syntax.Int(n))))
			facts = append(facts, filter.fact(syntax.Fun("head", syntax.Int(n))))
		}
		filter.circuit, err = newCircuit(t.Context(), task.Bias, filter.matter)
		if (err == nil) != isCircuit {
			t.Errorf("%s: got %v", text, err)
		}
		random := rand.New(rand.NewPCG(1, 2))
		for range 100 {
			some := slices.DeleteFunc(slices.Clone(facts), func(*biasFact) bool { return random.IntN(3) > 0 })
			want, err := filter.groundAlone(t.Context(), some)
			if err != nil {
				t.Fatal(err)
			}
			some = slices.DeleteFunc(some, func(f *biasFact) bool { return !f.matters })
			if got, err := filter.holds(t.Context(), some); got != want || err != nil {
				t.Fatalf("%s: got %v, %v", text, got, err)
			}
		}
	}
}
