package cdcl

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// formula is a problem over few enough variables to try every assignment.
type formula struct {
	vars    []Lit
	clauses [][]Lit
	limits  []limit
}

// limit requires that its literal holds if its terms reach its bound.
type limit struct {
	terms []Term
	bound int64
	lit   Lit
}

// valuation is an assignment: bit v is the value of variable v.
type valuation uint

func (b valuation) holds(l Lit) bool { return (b>>l.Var()&1 == 1) != l.Negated() }

func (b valuation) holdsAll(lits []Lit) bool {
	return !slices.ContainsFunc(lits, func(l Lit) bool { return !b.holds(l) })
}

func (f *formula) satisfiedBy(b valuation) bool {
	for _, clause := range f.clauses {
		if !slices.ContainsFunc(clause, b.holds) {
			return false
		}
	}
	for _, l := range f.limits {
		var total int64
		for _, t := range l.terms {
			if b.holds(t.Lit) {
				total += t.Weight
			}
		}
		if total >= l.bound && !b.holds(l.lit) {
			return false
		}
	}
	return true
}

func (f *formula) models() (models []valuation) {
	for b := valuation(1); b < 2<<len(f.vars); b += 2 { // variable 0 is the constant
		if f.satisfiedBy(b) {
			models = append(models, b)
		}
	}
	return models
}

// draw returns literals on n distinct variables.
func (f *formula) draw(rng *rand.Rand, n int) []Lit {
	lits := make([]Lit, n)
	for i, at := range rng.Perm(len(f.vars))[:n] {
		lits[i] = f.vars[at] ^ Lit(rng.IntN(2))
	}
	return lits
}

func randomFormula(rng *rand.Rand, s *Solver) *formula {
	f := new(formula)
	for range 8 + rng.IntN(6) {
		f.vars = append(f.vars, s.NewLit())
	}
	for range rng.IntN(5 * len(f.vars)) {
		clause := f.draw(rng, 3+rng.IntN(3)-rng.IntN(8)/7)
		f.clauses = append(f.clauses, clause)
		s.Add(clause...)
	}
	for range rng.IntN(6) {
		lits := f.draw(rng, 5+rng.IntN(4))
		l := limit{lit: []Lit{False, lits[0]}[rng.IntN(2)]}
		least := 1 + rng.Int64N(3)
		spread := []int64{1, 9}[rng.IntN(2)]
		for _, lit := range lits[1:] {
			l.terms = append(l.terms, Term{least + rng.Int64N(spread), lit})
			l.bound += l.terms[len(l.terms)-1].Weight
		}
		l.bound = l.bound/2 + rng.Int64N(l.bound/3)
		f.limits = append(f.limits, l)
		s.AddThreshold(s.NewSum(l.terms), l.bound, l.lit)
	}
	return f
}

func (f *formula) read(s *Solver) valuation {
	b := valuation(1)
	for _, v := range f.vars {
		if s.Value(v) == IsTrue {
			b |= 1 << v.Var()
		}
	}
	return b
}

// hurry brings on at once what a small problem would never last to see.
func hurry(rng *rand.Rand, s *Solver) {
	s.schedule.nextReduction = s.schedule.conflicts + rng.Int64N(3)
	s.schedule.nextSwitch = s.schedule.conflicts + rng.Int64N(3)
	for id := range s.sums.sums {
		sum := &s.sums.sums[id]
		native := sum.counter == nil && !slices.Contains(s.sums.busy, Sum(id))
		if native && s.sums.counterSize(sum) > 0 && rng.IntN(3) == 0 {
			s.sums.busy = append(s.sums.busy, Sum(id))
		}
	}
}

func TestSearchesMatchExhaustiveSearch(t *testing.T) {
	s := New()
	var conflicts, encoded int64
	for seed := range uint64(1500) {
		rng := rand.New(rand.NewPCG(seed, 1))
		s.Reset()
		f := randomFormula(rng, s)
		all := f.models()
		for range 5 {
			assumed := f.draw(rng, rng.IntN(5))
			want := slices.DeleteFunc(slices.Clone(all), func(b valuation) bool { return !b.holdsAll(assumed) })
			hurry(rng, s)
			var model valuation
			outcome, err := s.Solve(t.Context(), assumed, Unlimited, func() { model = f.read(s) })
			if err != nil || (outcome == Satisfiable) != slices.Contains(want, model) || len(want) > 0 && model == 0 {
				t.Fatalf("seed %d: got %v with %b, %v; there are %d models", seed, outcome, model, err, len(want))
			}
			if outcome == Unsatisfiable {
				foreign := slices.ContainsFunc(s.Core(), func(l Lit) bool { return !slices.Contains(assumed, l) })
				if foreign || slices.ContainsFunc(all, func(b valuation) bool { return b.holdsAll(s.Core()) }) {
					t.Fatalf("seed %d: %v is no core of %v", seed, s.Core(), assumed)
				}
			}
			checkEnumeration(t, rng, s, f, assumed, want)
			if t.Failed() {
				t.Fatalf("that was seed %d", seed)
			}
		}
		conflicts += s.Conflicts()
		if s.sums.encoded {
			encoded++
		}
	}
	if conflicts < 5000 || encoded < 200 {
		t.Errorf("the formulas are too easy: %d conflicts, and %d with counters", conflicts, encoded)
	}
}

func checkEnumeration(t *testing.T, rng *rand.Rand, s *Solver, f *formula, assumed []Lit, models []valuation) {
	var onto []Lit
	mask := ^valuation(0)
	if rng.IntN(2) == 0 {
		onto = f.draw(rng, rng.IntN(len(f.vars)))
		mask = 0
		for _, l := range onto {
			mask |= 1 << l.Var()
		}
	}
	var got, want []valuation
	err := s.Enumerate(t.Context(), assumed, onto, func() bool {
		if !f.satisfiedBy(f.read(s)) {
			t.Errorf("%b is no model", f.read(s))
		}
		got = append(got, f.read(s)&mask)
		if rng.IntN(16) == 0 {
			hurry(rng, s)
		}
		return true
	})
	for _, b := range models {
		want = append(want, b&mask)
	}
	slices.Sort(got)
	slices.Sort(want)
	if err != nil || !slices.Equal(got, slices.Compact(want)) {
		t.Errorf("onto %v: got %d models, want %d; %v", onto, len(got), len(slices.Compact(want)), err)
	}
}

// The thresholds come in any order, before and after the sum has become a counter.
func TestThresholdsLimitASum(t *testing.T) {
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 2))
		s := New()
		f := randomFormula(rng, s)
		var terms []Term
		for _, l := range f.draw(rng, 7) {
			terms = append(terms, Term{2 + rng.Int64N(1+4*int64(seed%2)), l})
		}
		sum := s.NewSum(terms)
		for range 8 {
			bound := rng.Int64N(20) - 1
			limited := *f
			limited.limits = append(slices.Clip(f.limits), limit{terms, bound, False})
			below := s.Reaches(sum, bound).Not()
			hurry(rng, s)
			checkEnumeration(t, rng, s, &limited, []Lit{below}, limited.models())
			if t.Failed() {
				t.Fatalf("that was seed %d", seed)
			}
		}
	}
}

// Sixteen choices cannot cover seventeen separate pairs. Reasons that name
// the chosen ones need a clause for each way to choose, and a counter does not.
func TestABusySumBecomesACounter(t *testing.T) {
	const pairs = 17
	s := New()
	var terms []Term
	for range pairs {
		a, b := s.NewLit(), s.NewLit()
		s.Add(a, b)
		terms = append(terms, Term{1, a}, Term{1, b})
	}
	s.AddThreshold(s.NewSum(terms), pairs, False)
	outcome, err := s.Solve(t.Context(), nil, Unlimited, nil)
	if outcome != Unsatisfiable || s.Conflicts() > 5000 {
		t.Errorf("got %v after %d conflicts, %v", outcome, s.Conflicts(), err)
	}
}

func TestLuby(t *testing.T) {
	for i, want := range []int64{1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8, 1} {
		if got := luby(uint64(i + 1)); got != want {
			t.Errorf("term %d is %d, want %d", i+1, got, want)
		}
	}
}
