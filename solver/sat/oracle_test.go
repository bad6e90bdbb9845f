package sat

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/ground"
)

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// dpll decides a formula by plain backtracking.
func dpll(clauses [][]Lit, assumed ...Lit) bool {
	var branch Lit
	shortest := 0
	for _, clause := range clauses {
		if slices.ContainsFunc(clause, func(l Lit) bool { return slices.Contains(assumed, l) }) {
			continue
		}
		open := slices.DeleteFunc(slices.Clone(clause), func(l Lit) bool { return slices.Contains(assumed, -l) })
		if len(open) == 0 {
			return false
		}
		if branch == 0 || len(open) < shortest {
			branch, shortest = open[0], len(open)
		}
	}
	assumed = slices.Clip(assumed)
	return branch == 0 || dpll(clauses, append(assumed, branch)...) || dpll(clauses, append(assumed, -branch)...)
}

func withUnits(clauses [][]Lit, units []Lit) [][]Lit {
	clauses = slices.Clip(clauses)
	for _, l := range units {
		clauses = append(clauses, []Lit{l})
	}
	return clauses
}

func randomLits(rng *rand.Rand, vars []Lit, n int) []Lit {
	lits := make([]Lit, n)
	for i := range lits {
		lits[i] = vars[rng.IntN(len(vars))] * constant(rng.IntN(2) == 0)
	}
	return lits
}

func randomSum(rng *rand.Rand, vars []Lit, terms int, largest int64) Sum {
	sum := Sum{Constant: rng.Int64N(7) - 3}
	for _, l := range randomLits(rng, vars, terms) {
		sum.Terms = append(sum.Terms, Term{rng.Int64N(2*largest+1) - largest, l})
	}
	return sum
}

// assignments lists every way to give vars a value.
func assignments(vars []Lit) [][]Lit {
	all := make([][]Lit, 1<<len(vars))
	for bits := range all {
		for i, v := range vars {
			all[bits] = append(all[bits], v*constant(bits>>i&1 == 1))
		}
	}
	return all
}

func valueUnder(sum Sum, assignment []Lit) int64 {
	total := sum.Constant
	for _, t := range sum.Terms {
		if t.Lit == True || slices.Contains(assignment, t.Lit) {
			total += t.Weight
		}
	}
	return total
}

func randomProgram(rng *rand.Rand) *ground.Program {
	p := &ground.Program{Atoms: 1 + rng.IntN(7)}
	atom := func() ground.Atom { return ground.Atom(1 + rng.IntN(p.Atoms)) }
	for range rng.IntN(3 * p.Atoms) {
		r := ground.Rule{Choice: rng.IntN(4) == 0}
		for range []int{0, 1, 1, 1, 1, 1, 1, 2, 2, 3}[rng.IntN(10)] {
			r.Head = append(r.Head, atom())
		}
		for range rng.IntN(3) + 2*max(0, 1-len(r.Head)) {
			r.Body = append(r.Body, atom().Pos()*ground.Lit(constant(rng.IntN(4) > 0)))
		}
		if rng.IntN(4) == 0 {
			r.Body = append(r.Body, atom().Pos(), atom().Neg())
			for range r.Body {
				r.Weights = append(r.Weights, 1+rng.Int64N(3))
			}
			r.Bound = rng.Int64N(6)
		}
		p.Rules = append(p.Rules, r)
	}
	return p
}

// satisfiesReduct reports whether the set n satisfies the reduct of p by m.
func satisfiesReduct(p *ground.Program, m, n int) bool {
	for _, r := range p.Rules {
		var total int64
		for i, l := range r.Body {
			if l > 0 && n>>l&1 == 1 || l < 0 && m>>-l&1 == 0 {
				total += weight(&r, i)
			}
		}
		heads := 0
		for _, a := range r.Head {
			heads |= 1 << a
		}
		if total >= bound(&r) && (r.Choice && heads&m&^n != 0 || !r.Choice && heads&n == 0) {
			return false
		}
	}
	return true
}

// stableModels follows the definition.
func stableModels(p *ground.Program, assumptions ...ground.Lit) (models []ground.Model) {
	for m := 0; m < 2<<p.Atoms; m += 2 {
		stable := satisfiesReduct(p, m, m)
		for n := 0; n < m && stable; n += 2 {
			stable = n&^m != 0 || !satisfiesReduct(p, m, n)
		}
		model := make(ground.Model, p.Atoms+1)
		for a := range model {
			model[a] = m>>a&1 == 1
		}
		if stable && model.HoldsAll(assumptions) {
			models = append(models, model)
		}
	}
	return models
}

// projected prints each model's values on the given atoms, sorted.
func projected(models []ground.Model, onto []ground.Atom) (texts []string) {
	for _, m := range models {
		text := ""
		for _, a := range onto {
			text += fmt.Sprint(m[a], " ")
		}
		texts = append(texts, text)
	}
	slices.Sort(texts)
	return texts
}

func allAtoms(p *ground.Program) (atoms []ground.Atom) {
	for a := range p.Atoms {
		atoms = append(atoms, ground.Atom(a+1))
	}
	return atoms
}
