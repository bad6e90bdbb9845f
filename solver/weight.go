package solver

import (
	"cmp"
	"context"
	"slices"

	"github.com/loas/loas/solver/internal/cdcl"
)

// weightBodies gathers the weight bodies of a program. Those with the same terms,
// such as the many bounds of S = #sum{...}, become thresholds of one sum. They
// go to the engine last, when it is known which of them are fixed.
type weightBodies struct {
	terms      []cdcl.Term
	sums       []termRange
	byHash     map[uint64]int32 // the latest sum whose terms have that hash
	literals   map[sumBound]cdcl.Lit
	thresholds []weightBody
	scratch    []cdcl.Term
	lits       []cdcl.Lit
}

type termRange struct{ from, to int }

type sumBound struct {
	sum   int32
	bound int64
}

type weightBody struct {
	sumBound
	holds cdcl.Lit
}

func (w *weightBodies) reset() {
	w.terms = w.terms[:0]
	w.sums = w.sums[:0]
	w.thresholds = w.thresholds[:0]
	clear(w.byHash)
	clear(w.literals)
}

// atLeast returns a literal that holds exactly when the weights of the true lits reach bound.
func (w *weightBodies) atLeast(g *gates, lits []cdcl.Lit, weights []int64, bound int64) cdcl.Lit {
	w.scratch = w.scratch[:0]
	for i, l := range lits {
		w.scratch = append(w.scratch, cdcl.Term{Weight: weights[i], Lit: l})
	}
	terms, fixed := normalize(g.engine, w.scratch)
	bound -= fixed
	total, lightest := measure(terms)
	switch {
	case bound <= 0:
		return cdcl.True
	case bound > total:
		return cdcl.False
	case bound <= lightest:
		return g.or(w.litsOf(terms)...)
	case bound > total-lightest:
		return g.and(w.litsOf(terms)...)
	}
	key := sumBound{w.sumOf(terms), bound}
	holds, known := w.literals[key]
	if !known {
		holds = g.engine.NewLit()
		w.literals[key] = holds
		w.thresholds = append(w.thresholds, weightBody{key, holds})
	}
	return holds
}

func (w *weightBodies) litsOf(terms []cdcl.Term) []cdcl.Lit {
	w.lits = w.lits[:0]
	for _, t := range terms {
		w.lits = append(w.lits, t.Lit)
	}
	return w.lits
}

// sumOf returns the number of the sum with these terms.
func (w *weightBodies) sumOf(terms []cdcl.Term) int32 {
	var hash uint64
	for _, t := range terms {
		hash = mix(mix(hash, uint64(t.Lit)), uint64(t.Weight))
	}
	if id, known := w.byHash[hash]; known && slices.Equal(w.termsOf(id), terms) {
		return id
	}
	if w.byHash == nil {
		w.byHash = map[uint64]int32{}
		w.literals = map[sumBound]cdcl.Lit{}
	}
	id := int32(len(w.sums))
	w.byHash[hash] = id
	w.sums = append(w.sums, termRange{len(w.terms), len(w.terms) + len(terms)})
	w.terms = append(w.terms, terms...)
	return id
}

func (w *weightBodies) termsOf(id int32) []cdcl.Term { return w.terms[w.sums[id].from:w.sums[id].to] }

// addAll gives the sums to the engine.
func (w *weightBodies) addAll(ctx context.Context, engine *cdcl.Solver) error {
	slices.SortFunc(w.thresholds, func(a, b weightBody) int {
		return cmp.Or(cmp.Compare(a.sum, b.sum), cmp.Compare(a.bound, b.bound))
	})
	for rest := w.thresholds; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].sum == rest[0].sum {
			n++
		}
		terms := w.termsOf(rest[0].sum)
		addThresholds(engine, terms, rest[:n])
		invert(terms, rest[:n])
		addThresholds(engine, terms, rest[:n])
		rest = rest[n:]
		if err := engine.Poll(ctx); err != nil {
			return err
		}
	}
	return nil
}

// addThresholds makes each body hold when its bound is reached. Those that hold anyway cost nothing.
func addThresholds(engine *cdcl.Solver, terms []cdcl.Term, bodies []weightBody) {
	needed := func(b weightBody) bool { return engine.Value(b.holds) != cdcl.IsTrue }
	if !slices.ContainsFunc(bodies, needed) {
		return
	}
	sum := engine.NewSum(terms)
	for _, b := range bodies {
		if needed(b) {
			engine.AddThreshold(sum, b.bound, b.holds)
		}
	}
}

// invert restates bodies over the false terms: a body is false when they weigh
// more than it can spare.
func invert(terms []cdcl.Term, bodies []weightBody) {
	total, _ := measure(terms)
	for i := range terms {
		terms[i].Lit = terms[i].Lit.Not()
	}
	for i := range bodies {
		bodies[i].bound = total - bodies[i].bound + 1
		bodies[i].holds = bodies[i].holds.Not()
	}
	slices.Reverse(bodies)
}

func measure(terms []cdcl.Term) (total, lightest int64) {
	for i, t := range terms {
		total += t.Weight
		if i == 0 || t.Weight < lightest {
			lightest = t.Weight
		}
	}
	return total, lightest
}

// normalize rewrites a sum, in place, as a constant and terms with positive
// weights on distinct unassigned variables, in the variables' order.
func normalize(engine *cdcl.Solver, terms []cdcl.Term) (normal []cdcl.Term, constant int64) {
	slices.SortFunc(terms, func(a, b cdcl.Term) int { return cmp.Compare(a.Lit, b.Lit) })
	normal = terms[:0]
	for i := 0; i < len(terms); {
		l := terms[i].Lit
		var weight int64
		for ; i < len(terms) && terms[i].Lit.Var() == l.Var(); i++ {
			if terms[i].Lit == l {
				weight += terms[i].Weight
			} else {
				constant += terms[i].Weight
				weight -= terms[i].Weight
			}
		}
		switch value := engine.Value(l); {
		case value == cdcl.IsTrue:
			constant += weight
		case value == cdcl.IsFalse:
		case weight > 0:
			normal = append(normal, cdcl.Term{Weight: weight, Lit: l})
		case weight < 0:
			constant += weight
			normal = append(normal, cdcl.Term{Weight: -weight, Lit: l.Not()})
		}
	}
	return normal, constant
}
