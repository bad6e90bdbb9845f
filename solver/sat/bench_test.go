package sat

import (
	"testing"

	"github.com/loas/loas/ground"
)

// timetable lets any of its slots be booked. Its costs count some of the slots,
// and the pairs booked on one day.
func timetable(days, periods int) (p *ground.Program, some, clashes ground.Cost) {
	p = &ground.Program{Atoms: days * periods}
	for a := range ground.Lit(p.Atoms) {
		p.Rules = append(p.Rules, ground.Rule{Head: []ground.Atom{(a + 1).Atom()}, Choice: true})
		if a%3 == 0 {
			some.Tuples = append(some.Tuples, ground.Tuple{Weight: -1, Bodies: [][]ground.Lit{{a + 1}}})
		}
		for b := a - a%ground.Lit(periods); b < a; b++ {
			clashes.Tuples = append(clashes.Tuples, ground.Tuple{Weight: 2, Bodies: [][]ground.Lit{{a + 1, b + 1}}})
		}
	}
	return p, some, clashes
}

func BenchmarkMinimize(b *testing.B) {
	p, some, clashes := timetable(5, 7)
	s := New()
	c := s.AddProgram(p, True)
	sums, assumed := []Sum{c.Sum(some), c.Sum(clashes)}, c.Lits([]ground.Lit{2, -4, 9, 20})
	for b.Loop() {
		if found, err := s.Minimize(b.Context(), sums, assumed...); !found {
			b.Fatal(err)
		}
	}
}

func BenchmarkAnswerSets(b *testing.B) {
	p, _, _ := timetable(4, 4)
	for b.Loop() {
		for range AnswerSets(b.Context(), p) {
		}
	}
}

func BenchmarkPropagate(b *testing.B) {
	p, _, _ := timetable(5, 7)
	for a := range ground.Lit(p.Atoms - 1) {
		p.Rules = append(p.Rules, ground.Rule{Body: []ground.Lit{a + 1, -a - 2}})
	}
	var e Propagator
	for b.Loop() {
		if e.Propagate(p, 1) != Unique {
			b.Fatal("not pinned")
		}
	}
}
