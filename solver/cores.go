package solver

import (
	"context"
	"slices"

	"github.com/loas/loas/solver/internal/cdcl"
	"github.com/loas/loas/solver/internal/oll"
)

// coreSearch is the side of a Minimizer that raises its lower bound.
type coreSearch struct {
	*oll.Relaxation[cdcl.Lit]
	given map[cdcl.Lit]bool // the Minimizer's own assumptions
}

// counter is a native sum with unit weights.
type counter struct {
	engine *cdcl.Solver
	sum    cdcl.Sum
	inputs int
}

func (c counter) Inputs() int            { return c.inputs }
func (c counter) AtLeast(k int) cdcl.Lit { return c.engine.Reaches(c.sum, int64(k)) }

func (m *Minimizer) newCoreSearch() *coreSearch {
	engine := &m.solver.engine
	count := func(inputs []cdcl.Lit) oll.Counter[cdcl.Lit] {
		terms := make([]cdcl.Term, len(inputs))
		for i, l := range inputs {
			terms[i] = cdcl.Term{Weight: 1, Lit: l}
		}
		return counter{engine, engine.NewSum(terms), len(inputs)}
	}
	sum := m.objective.ladderedSum()
	c := &coreSearch{oll.New(sum.constant, count), map[cdcl.Lit]bool{}}
	if m.Unstratified {
		c.Unstratify()
	}
	for _, l := range m.assumed {
		c.given[l] = true
	}
	// What the assumptions decide by propagation needs no core.
	engine.Probe(m.assumed, func([]cdcl.Lit) {
		for _, t := range sum.terms {
			switch engine.Value(t.Lit) {
			case cdcl.IsTrue:
				c.Lower += t.Weight
			case cdcl.Unknown:
				c.Add(oll.Soft[cdcl.Lit]{Lit: t.Lit, Weight: t.Weight})
			}
		}
	})
	return c
}

// within appends what the cores add to a bound on the objective: no soft may
// hold that would alone go past it.
func (c *coreSearch) within(assumptions []cdcl.Lit, bound int64) []cdcl.Lit {
	if bound == c.Lower {
		c.AdmitDeferred()
	}
	return c.NoneHeavier(assumptions, max(bound-c.Lower, 0))
}

// A small core gains more and makes a smaller counter, so each is shrunk by short queries.
const (
	shrinkMisses = 32
	shrinkWork   = 100_000

	// A query on a large core is slow, and such a core leaves little room for
	// others that are disjoint from it. So it is hardly shrunk, and counted at once.
	largeCore       = 100
	largeCoreMisses = 3
)

func (m *Minimizer) collectCores(ctx context.Context, w window, lastWork int64) error {
	engine := &m.solver.engine
	if m.cores == nil {
		m.cores = m.newCoreSearch()
	}
	c := m.cores
	m.lower = max(m.lower, c.Lower)
	refute := func(softs []cdcl.Lit) ([]cdcl.Lit, bool, error) {
		outcome, err := m.solve(ctx, slices.Concat(m.assumed, softs), shrinkWork)
		return engine.Core(), outcome == Unsatisfiable, err
	}
	for !m.answers(w) && engine.Work() < lastWork {
		m.query = c.Assumptions(append(m.query[:0], m.assumed...))
		outcome, err := m.solve(ctx, m.query, lastWork-engine.Work())
		if err != nil || outcome == Undecided {
			return err
		}
		if outcome == Satisfiable {
			c.Widen()
			continue
		}
		core := slices.DeleteFunc(slices.Clone(engine.Core()), func(l cdcl.Lit) bool { return c.given[l] })
		misses := shrinkMisses
		if len(core) > largeCore {
			misses = largeCoreMisses
		}
		if len(core) > 2 {
			core, err = c.Shrink(core, misses, refute)
			if err != nil {
				return err
			}
		}
		if len(core) == 0 {
			m.lower = Unbounded
			return nil
		}
		c.Relax(core)
		if len(core) > largeCore {
			c.AdmitDeferred()
		}
		m.lower = max(m.lower, c.Lower)
	}
	return nil
}
