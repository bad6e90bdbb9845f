package sat

import (
	"errors"
	"iter"
	"slices"
	"testing"

	"github.com/loas/loas/ground"
)

func collect(t *testing.T, models iter.Seq2[ground.Model, error]) (all []ground.Model) {
	t.Helper()
	for m, err := range models {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, m)
	}
	return all
}

// eachProgram calls check on random programs and assumptions, with the answer
// sets that the definition gives.
func eachProgram(check func(seed int, p *ground.Program, assumed []ground.Lit, want []ground.Model)) {
	for seed := range 3000 {
		rng := seeded(seed)
		p := randomProgram(rng)
		var assumed []ground.Lit
		for range rng.IntN(3) {
			assumed = append(assumed, ground.Lit(1+rng.IntN(p.Atoms))*ground.Lit(constant(rng.IntN(2) == 0)))
		}
		check(seed, p, assumed, stableModels(p, assumed...))
	}
}

func TestAnswerSetsMatchTheDefinition(t *testing.T) {
	eachProgram(func(seed int, p *ground.Program, assumed []ground.Lit, want []ground.Model) {
		got := collect(t, AnswerSets(t.Context(), p, assumed...))
		if !slices.Equal(projected(got, allAtoms(p)), projected(want, allAtoms(p))) {
			t.Fatalf("seed %d: %+v under %v: got %v, want %v", seed, p, assumed, got, want)
		}
	})
}

func TestConditionalCopiesAndProjection(t *testing.T) {
	eachProgram(func(seed int, p *ground.Program, assumed []ground.Lit, want []ground.Model) {
		s := New()
		s.AddProgram(randomProgram(seeded(-seed)), s.NewLit())
		when := s.NewLit()
		c := s.AddProgram(p, when)
		for _, onto := range [][]ground.Atom{allAtoms(p)[:p.Atoms/2], allAtoms(p)} {
			got := collect(t, s.Projections(t.Context(), c, onto, append(c.Lits(assumed), when)...))
			if !slices.Equal(projected(got, onto), slices.Compact(projected(want, onto))) {
				t.Fatalf("seed %d: %+v under %v: got %v, want %v", seed, p, assumed, got, want)
			}
		}
		if !solve(t, s, when.Not()) || slices.Contains(s.Model(c), true) {
			t.Fatalf("seed %d: a copy that is switched off has an effect", seed)
		}
	})
}

func TestStaticEncodingNeedsNoCheck(t *testing.T) {
	refused := 0
	eachProgram(func(seed int, p *ground.Program, assumed []ground.Lit, want []ground.Model) {
		s := New()
		c, err := s.AddStaticProgram(p, True)
		if errors.Is(err, ErrHeadCycle) {
			refused++
			return
		}
		got := collect(t, s.Projections(t.Context(), c, allAtoms(p), c.Lits(assumed)...))
		if !slices.Equal(projected(got, allAtoms(p)), projected(want, allAtoms(p))) {
			t.Fatalf("seed %d: %+v under %v: got %v, want %v", seed, p, assumed, got, want)
		}
	})
	if refused == 0 || refused > 1000 {
		t.Errorf("%d programs were refused for head cycles", refused)
	}
}

func TestPropagationIsSound(t *testing.T) {
	var e Propagator
	verdicts := map[Verdict]int{}
	eachProgram(func(seed int, p *ground.Program, assumed []ground.Lit, want []ground.Model) {
		verdict := e.Propagate(p, assumed...)
		verdicts[verdict]++
		if verdict == Conflict && len(want) != 0 || verdict == Unique && len(want) != 1 {
			t.Fatalf("seed %d: verdict %v with %d answer sets", seed, verdict, len(want))
		}
		for _, m := range want {
			for _, a := range allAtoms(p) {
				if v := e.Value(a.Pos()); v != Unknown && (v == IsTrue) != m[a] {
					t.Fatalf("seed %d: atom %d is %v against %v", seed, a, v, m)
				}
			}
		}
	})
	if len(verdicts) != 3 {
		t.Errorf("verdicts seen: %v", verdicts)
	}
}

func TestPropagationPinsAMove(t *testing.T) {
	// 1 { 1; 2; 3 } 1.  4 :- 2.  4 :- 5.  5 :- 4.
	moves := []ground.Lit{1, 2, 3}
	p := &ground.Program{Atoms: 5, Rules: []ground.Rule{
		{Head: []ground.Atom{1, 2, 3}, Choice: true},
		{Body: moves, Weights: []int64{1, 1, 1}, Bound: 2},
		{Body: []ground.Lit{-1, -2, -3}},
		{Head: []ground.Atom{4}, Body: []ground.Lit{2}},
		{Head: []ground.Atom{4}, Body: []ground.Lit{5}},
		{Head: []ground.Atom{5}, Body: []ground.Lit{4}},
	}}
	var e Propagator
	for _, move := range moves {
		if e.Propagate(p, move) != Unique || e.Model()[5] != (move == 2) {
			t.Errorf("move %d gives %v", move, e.Model())
		}
	}
}

func TestSumEqualsCost(t *testing.T) {
	eachProgram(func(seed int, p *ground.Program, _ []ground.Lit, _ []ground.Model) {
		cost := ground.Cost{Constant: 2}
		for i, r := range p.Rules {
			cost.Tuples = append(cost.Tuples, ground.Tuple{Weight: int64(i - 3), Bodies: [][]ground.Lit{r.Body, p.Rules[i/2].Body}})
		}
		s := New()
		c := s.AddProgram(p, True)
		sum := c.Sum(cost)
		for m := range s.Projections(t.Context(), c, allAtoms(p)) {
			if s.Eval(sum) != cost.Of(m) {
				t.Fatalf("seed %d: got %d, want %d", seed, s.Eval(sum), cost.Of(m))
			}
		}
	})
}
