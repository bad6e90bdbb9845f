package solver

import (
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/graph"
	"github.com/loas/loas/internal/grow"
	"github.com/loas/loas/solver/internal/cdcl"
)

// support is a rule as one component of the positive dependency graph sees it.
// Its heads and its premises are the rule's head atoms and positive body atoms
// in that component.
type support struct {
	applies  cdcl.Lit // false if the rule can derive none of the heads
	rule     int32
	weighted bool
	lost     int32 // how many premises have lost their source
}

// supportGraph is the part of a program that lies on positive loops.
type supportGraph struct {
	solver    *Solver
	rules     []ground.Rule
	component []int32 // by atom; 0 if it is on no loop
	supports  []support

	heads    graph.Adjacency // by support: atoms
	premises graph.Adjacency // by support: atoms
	derivers graph.Adjacency // by atom: the supports that have it as a head
	users    graph.Adjacency // by atom: the supports that have it as a premise

	inSet    []bool // by atom: it is in the set whose external support is sought
	examined []bool // by support
	blockers []cdcl.Lit
}

func (g *supportGraph) build(s *Solver, p *ground.Program, component []int32) {
	g.solver = s
	g.rules = p.Rules
	g.component = component
	g.supports = g.supports[:0]
	var owners []int32 // by support: its component
	for i := range p.Rules {
		r := &p.Rules[i]
		first := len(owners)
		for _, a := range r.Head {
			owner := component[a]
			if owner == 0 || slices.Contains(owners[first:], owner) {
				continue
			}
			applies := s.translation.bodies[i]
			if isDisjunction(r) {
				applies = s.unlessOtherHead(r, applies, func(h ground.Atom) bool { return component[h] != owner })
			}
			if s.engine.Value(applies) != cdcl.IsFalse {
				added := support{applies: applies, rule: int32(i), weighted: r.Weights != nil}
				g.supports = append(grow.Doubling(g.supports, 1), added)
				owners = append(grow.Doubling(owners, 1), owner)
			}
		}
	}
	g.link(p.Atoms+1, owners)
	g.inSet = grow.Zeroed(g.inSet, p.Atoms+1)
	g.examined = grow.Zeroed(g.examined, len(g.supports))
}

func (g *supportGraph) link(atoms int, owners []int32) {
	g.heads.Build(len(owners), func(add func(from, to int32)) {
		for i, owner := range owners {
			for _, a := range g.ruleOf(int32(i)).Head {
				if g.component[a] == owner {
					add(int32(i), int32(a))
				}
			}
		}
	})
	g.premises.Build(len(owners), func(add func(from, to int32)) {
		for i, owner := range owners {
			for _, l := range g.ruleOf(int32(i)).Body {
				if l > 0 && g.component[l] == owner {
					add(int32(i), int32(l))
				}
			}
		}
	})
	g.derivers.Reverse(atoms, &g.heads)
	g.users.Reverse(atoms, &g.premises)
}

func isDisjunction(r *ground.Rule) bool { return len(r.Head) > 1 && !r.Choice }

func (g *supportGraph) ruleOf(support int32) *ground.Rule { return &g.rules[g.supports[support].rule] }

func (g *supportGraph) componentOf(support int32) int32 { return g.component[g.heads.Of(support)[0]] }

func (g *supportGraph) isFalse(l cdcl.Lit) bool { return g.solver.engine.Value(l) == cdcl.IsFalse }

// externalBlockers returns false literals that together keep every rule from
// supporting an unfounded set from outside. While they are false, so are its
// atoms. The set must be marked in inSet, and the result lasts until the next call.
func (g *supportGraph) externalBlockers(set []int32) []cdcl.Lit {
	g.blockers = g.blockers[:0]
	for _, a := range set {
		for _, i := range g.derivers.Of(a) {
			if !g.examined[i] {
				g.examined[i] = true
				g.addBlockers(i)
			}
		}
	}
	for _, a := range set {
		derivers := g.derivers.Of(a)
		for _, i := range derivers {
			g.examined[i] = false
		}
		g.solver.engine.Charge(len(derivers) * workPerSupport)
	}
	return g.blockers
}

func (g *supportGraph) addBlockers(i int32) {
	s := &g.supports[i]
	if !s.weighted && g.leansOnSet(i) {
		return
	}
	if g.isFalse(s.applies) {
		g.blockers = append(g.blockers, s.applies)
		return
	}
	r := g.ruleOf(i)
	if s.weighted && g.availableWeight(i, g.inSet) < r.Bound {
		for _, l := range r.Body {
			if lit := g.solver.lit(l); g.isFalse(lit) {
				g.blockers = append(g.blockers, lit)
			}
		}
		return
	}
	// Only a disjunction that holds by an atom outside the set is left.
	for _, a := range g.heads.Of(i) {
		if absent := g.solver.atoms[a].Not(); !g.inSet[a] && g.isFalse(absent) {
			g.blockers = append(g.blockers, absent)
			return
		}
	}
}

func (g *supportGraph) leansOnSet(support int32) bool {
	for _, a := range g.premises.Of(support) {
		if g.inSet[a] {
			return true
		}
	}
	return false
}

// availableWeight returns what a weight body can still reach without its excluded premises.
func (g *supportGraph) availableWeight(support int32, excluded []bool) int64 {
	r := g.ruleOf(support)
	component := g.componentOf(support)
	var weight int64
	for i, l := range r.Body {
		isExcluded := l > 0 && excluded[l] && g.component[l] == component
		if !isExcluded && !g.isFalse(g.solver.lit(l)) {
			weight += r.Weights[i]
		}
	}
	g.solver.engine.Charge(len(r.Body) * workPerSupport)
	return weight
}

// workPerSupport is the cost of looking at one, in the units of the meter.
const workPerSupport = 6
