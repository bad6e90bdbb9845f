// Package programtest draws ground programs for tests, and finds their answer sets from the definition.
package programtest

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/ground"
)

// Seeded returns the generator for a seed.
func Seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// Random returns a program of up to so many atoms, with choices, loops, sums and disjunction.
func Random(rng *rand.Rand, atoms int) *ground.Program {
	p := &ground.Program{Atoms: 1 + rng.IntN(atoms)}
	for range rng.IntN(3 * p.Atoms) {
		p.Rules = append(p.Rules, randomRule(rng, p.Atoms))
		// The grounder writes an aggregate as several bounds on one sum.
		for last := p.Rules[len(p.Rules)-1]; last.Weights != nil && rng.IntN(2) == 0; {
			last.Head = []ground.Atom{randomAtom(rng, p.Atoms)}
			last.Bound = rng.Int64N(9)
			p.Rules = append(p.Rules, last)
		}
	}
	return p
}

func randomAtom(rng *rand.Rand, atoms int) ground.Atom { return ground.Atom(1 + rng.IntN(atoms)) }

func randomRule(rng *rand.Rand, atoms int) ground.Rule {
	r := ground.Rule{Choice: rng.IntN(4) == 0}
	headSizes := []int{0, 1, 1, 1, 1, 1, 1, 2, 2, 3}
	for range headSizes[rng.IntN(len(headSizes))] {
		r.Head = append(r.Head, randomAtom(rng, atoms))
	}
	size := rng.IntN(3)
	if len(r.Head) == 0 {
		size += 1 + rng.IntN(2)
	}
	r.Body = Literals(rng, atoms, size)
	if rng.IntN(4) == 0 {
		r.Body = append(r.Body, Literals(rng, atoms, 3)...)
		for range r.Body {
			r.Weights = append(r.Weights, 1+rng.Int64N(3))
		}
		r.Bound = rng.Int64N(8)
	}
	return r
}

// Literals returns n literals, most of them positive.
func Literals(rng *rand.Rand, atoms, n int) []ground.Lit {
	lits := make([]ground.Lit, n)
	for i := range lits {
		lits[i] = randomAtom(rng, atoms).Pos()
		if rng.IntN(3) == 0 {
			lits[i] = -lits[i]
		}
	}
	return lits
}

// Cost returns a cost with weights of either sign, small or large.
func Cost(rng *rand.Rand, atoms int) ground.Cost {
	cost := ground.Cost{Constant: rng.Int64N(5) - 2}
	largest := []int64{1, 4, 1000}[rng.IntN(3)]
	for range rng.IntN(2 * atoms) {
		tuple := ground.Tuple{Weight: rng.Int64N(2*largest+1) - largest}
		for range 1 + rng.IntN(4)/3 {
			tuple.Bodies = append(tuple.Bodies, Literals(rng, atoms, 1+rng.IntN(4)/3))
		}
		cost.Tuples = append(cost.Tuples, tuple)
	}
	return cost
}

// atomSet has bit a set for each atom a.
type atomSet uint

func (s atomSet) has(a ground.Atom) bool { return s>>a&1 == 1 }

// satisfiesReduct reports whether smaller satisfies the reduct of p by model.
func satisfiesReduct(p *ground.Program, model, smaller atomSet) bool {
	for _, r := range p.Rules {
		missing := int64(len(r.Body))
		if r.Weights != nil {
			missing = r.Bound
		}
		for i, l := range r.Body {
			holds := l > 0 && smaller.has(l.Atom()) || l < 0 && !model.has(l.Atom())
			if holds && r.Weights != nil {
				missing -= r.Weights[i]
			} else if holds {
				missing--
			}
		}
		var heads atomSet
		for _, a := range r.Head {
			heads |= 1 << a
		}
		violated := heads&smaller == 0
		if r.Choice {
			violated = heads&model&^smaller != 0
		}
		if missing <= 0 && violated {
			return false
		}
	}
	return true
}

// AnswerSets tries every set of atoms, and every subset of it.
func AnswerSets(p *ground.Program, assumptions ...ground.Lit) (models []ground.Model) {
	for set := atomSet(0); set < 2<<p.Atoms; set += 2 {
		stable := satisfiesReduct(p, set, set)
		for smaller := set; stable && smaller != 0; {
			smaller = (smaller - 1) & set // the next subset down
			stable = !satisfiesReduct(p, set, smaller)
		}
		model := make(ground.Model, p.Atoms+1)
		for a := range model {
			model[a] = set.has(ground.Atom(a))
		}
		if stable && model.HoldsAll(assumptions) {
			models = append(models, model)
		}
	}
	return models
}

// Atoms lists the atoms of p.
func Atoms(p *ground.Program) (atoms []ground.Atom) {
	for a := range p.Atoms {
		atoms = append(atoms, ground.Atom(a+1))
	}
	return atoms
}

// Projected prints which of the given atoms each model holds, sorted.
func Projected(models []ground.Model, onto []ground.Atom) (texts []string) {
	for _, m := range models {
		held := slices.DeleteFunc(slices.Clone(onto), func(a ground.Atom) bool { return !m[a] })
		texts = append(texts, fmt.Sprint(held))
	}
	slices.Sort(texts)
	return texts
}
