package solver

import (
	"context"
	"slices"

	"github.com/loas/loas/solver/internal/cdcl"
)

// minimalityCheck finds the unfounded sets that propagation misses, which exist
// only where two atoms of a disjunction lie on one loop. That takes a search of
// its own on each total assignment. One tester serves them all: the assignment
// comes in as assumptions (Gebser, Kaufmann and Schaub, 2013).
type minimalityCheck struct {
	graph  *supportGraph
	tester *cdcl.Solver
	gates  gates

	atoms   []int32            // those of the components with a head cycle
	dropped map[int32]cdcl.Lit // by atom, in the tester: it is in the unfounded set
	mirrors map[int32]cdcl.Lit // by variable of the engine: its copy in the tester
	inputs  []mirror
	assumed []cdcl.Lit
}

type mirror struct{ original, copy cdcl.Lit }

// newMinimalityCheck returns nil if the program has no head cycle.
func newMinimalityCheck(g *supportGraph) *minimalityCheck {
	cyclic := map[int32]bool{}
	for i := range int32(len(g.supports)) {
		if len(g.heads.Of(i)) > 1 && isDisjunction(g.ruleOf(i)) {
			cyclic[g.componentOf(i)] = true
		}
	}
	if len(cyclic) == 0 {
		return nil
	}
	m := &minimalityCheck{graph: g, tester: cdcl.New(), dropped: map[int32]cdcl.Lit{}, mirrors: map[int32]cdcl.Lit{}}
	m.gates.reset(m.tester)
	var dropsOne []cdcl.Lit
	for a, component := range g.component {
		if cyclic[component] {
			dropped := m.tester.NewLit()
			m.tester.Add(dropped.Not(), m.mirror(g.solver.atoms[a]))
			m.dropped[int32(a)] = dropped
			m.atoms = append(m.atoms, int32(a))
			dropsOne = append(dropsOne, dropped)
		}
	}
	m.tester.Add(dropsOne...)
	for i := range int32(len(g.supports)) {
		if cyclic[g.componentOf(i)] {
			m.forbidExternalSupport(i)
		}
	}
	return m
}

// mirror returns the tester's copy of a literal of the engine.
func (m *minimalityCheck) mirror(l cdcl.Lit) cdcl.Lit {
	if value := m.graph.solver.engine.Value(l); value != cdcl.Unknown {
		return constant(value == cdcl.IsTrue)
	}
	if l.Negated() {
		return m.mirror(l.Not()).Not()
	}
	copied, known := m.mirrors[l.Var()]
	if !known {
		copied = m.tester.NewLit()
		m.mirrors[l.Var()] = copied
		m.inputs = append(m.inputs, mirror{l, copied})
	}
	return copied
}

// stays returns a literal of the tester for "the atom is true and not dropped".
func (m *minimalityCheck) stays(a int32) cdcl.Lit {
	return m.gates.and(m.mirror(m.graph.solver.atoms[a]), m.dropped[a].Not())
}

// forbidExternalSupport requires that the atoms that stay satisfy the rule of a support.
func (m *minimalityCheck) forbidExternalSupport(i int32) {
	g := m.graph
	blocked := []cdcl.Lit{m.mirror(g.supports[i].applies).Not()}
	if g.supports[i].weighted {
		blocked = append(blocked, m.weightStays(i).Not())
	} else {
		for _, a := range g.premises.Of(i) {
			blocked = append(blocked, m.dropped[a])
		}
	}
	if !isDisjunction(g.ruleOf(i)) {
		for _, a := range g.heads.Of(i) {
			m.tester.Add(append(blocked, m.dropped[a].Not())...)
		}
		return
	}
	for _, a := range g.heads.Of(i) {
		blocked = append(blocked, m.stays(a))
	}
	m.tester.Add(blocked...)
}

// weightStays returns a literal that holds if a weight body does without the dropped atoms.
func (m *minimalityCheck) weightStays(i int32) cdcl.Lit {
	g := m.graph
	r := g.ruleOf(i)
	component := g.componentOf(i)
	terms := make([]cdcl.Term, len(r.Body))
	for j, l := range r.Body {
		terms[j] = cdcl.Term{Weight: r.Weights[j], Lit: m.mirror(g.solver.lit(l))}
		if l > 0 && g.component[l] == component {
			terms[j].Lit = m.stays(int32(l))
		}
	}
	terms, fixed := normalize(m.tester, terms)
	return m.tester.Reaches(m.tester.NewSum(terms), r.Bound-fixed)
}

// verify returns nil if the engine's total assignment is minimal, and otherwise
// the loop formula of an unfounded set.
func (m *minimalityCheck) verify(ctx context.Context) ([]cdcl.Lit, error) {
	g := m.graph
	engine := &g.solver.engine
	m.assumed = m.assumed[:0]
	for _, input := range m.inputs {
		if g.isFalse(input.original) {
			m.assumed = append(m.assumed, input.copy.Not())
		} else {
			m.assumed = append(m.assumed, input.copy)
		}
	}
	m.tester.Meter = func(work int64) error {
		engine.Charge(int(work))
		return engine.Poll(ctx)
	}
	var set []int32
	outcome, err := m.tester.Solve(ctx, m.assumed, cdcl.Unlimited, func() {
		stays := func(a int32) bool { return m.tester.Value(m.dropped[a]) != cdcl.IsTrue }
		set = slices.DeleteFunc(slices.Clone(m.atoms), stays)
	})
	if outcome != Satisfiable {
		return nil, err
	}
	// The dropped atoms of each component are unfounded on their own.
	component := g.component[set[0]]
	set = slices.DeleteFunc(set, func(a int32) bool { return g.component[a] != component })
	earliest := g.solver.atoms[set[0]]
	for _, a := range set {
		g.inSet[a] = true
		if l := g.solver.atoms[a]; engine.Level(l) < engine.Level(earliest) {
			earliest = l
		}
	}
	violated := append(g.externalBlockers(set), earliest.Not())
	for _, a := range set {
		g.inSet[a] = false
	}
	return violated, nil
}
