package ground

import (
	"cmp"
	"slices"

	"github.com/loas/loas/internal/graph"
	"github.com/loas/loas/internal/grow"
)

// component is statements that must be ground together, after all they need.
type component struct {
	statements []*statement
	defines    []functor
	families   []*family // of candidates

	// The rest is set only if the component depends on itself.
	recursive bool
	twoPasses bool                  // it does so through negation, an aggregate or a condition
	initial   []*statement          // run once, at the start
	repeated  []*statement          // run in full in each round
	triggers  map[functor][]trigger // run when the predicate has new atoms
}

// trigger is a join in which one body literal takes only the newest atoms.
type trigger struct {
	plan    *plan
	literal int
}

// dependencyOrder groups statements into components, each after all it needs.
func dependencyOrder(statements []*statement) []*component {
	needs := make(graph.Graph, len(statements))
	vertices := map[functor]int{}
	var predicates []functor
	for i, s := range statements {
		for _, predicate := range s.defines {
			v, ok := vertices[predicate]
			if !ok {
				v = len(needs)
				needs = append(needs, nil)
				predicates = append(predicates, predicate)
				vertices[predicate] = v
			}
			needs.Link(i, v)
			needs.Link(v, i)
		}
	}
	for i, s := range statements {
		for _, r := range s.reads {
			if v, ok := vertices[r.predicate]; ok {
				needs.Link(i, v)
			}
		}
	}
	part, count := needs.Components()
	components := make([]*component, count)
	for i := range components {
		components[i] = new(component)
	}
	for i, s := range statements {
		c := components[part[i]]
		c.statements = append(c.statements, s)
	}
	for i, predicate := range predicates {
		c := components[part[len(statements)+i]]
		c.defines = append(c.defines, predicate)
	}
	return components
}

// maxReplanned is the longest body that gets a join order for each recursive literal.
const maxReplanned = 32

// prepare plans a component's joins.
func (p *planner) prepare(c *component) {
	own := map[functor]bool{}
	for _, predicate := range c.defines {
		own[predicate] = true
	}
	for _, s := range c.statements {
		if s.family != nil {
			c.families = append(c.families, s.family)
			c.recursive = c.recursive || slices.ContainsFunc(s.reads, func(r read) bool { return own[r.predicate] })
			continue
		}
		if s.plan == nil {
			s.plan = p.statement(s, -1)
		}
		for _, e := range s.conditioned {
			if slices.ContainsFunc(p.appendReads(nil, e.Condition...), func(f functor) bool { return own[f] }) {
				p.at = s.pos
				refuse("in a disjunction, a condition that depends on the disjunction is not supported")
			}
		}
		var positive []read
		nested := false
		for _, r := range s.reads {
			if !own[r.predicate] {
				continue
			}
			c.recursive = true
			nested = nested || r.nested
			if r.literal >= 0 {
				positive = append(positive, r)
			} else {
				c.twoPasses = true
			}
		}
		switch {
		case nested:
			c.repeated = append(c.repeated, s)
		case positive == nil:
			c.initial = append(c.initial, s)
		default:
			p.addTriggers(c, s, positive)
		}
	}
	c.twoPasses = c.twoPasses || c.recursive && c.families != nil
}

func (p *planner) addTriggers(c *component, s *statement, reads []read) {
	if c.triggers == nil {
		c.triggers = map[functor][]trigger{}
	}
	for _, r := range reads {
		t := trigger{s.plan, r.literal}
		if len(s.body) > 1 && len(s.body) <= maxReplanned {
			t.plan = p.statement(s, r.literal)
		}
		c.triggers[r.predicate] = append(c.triggers[r.predicate], t)
	}
}

func (w *worker) run(p *plan) {
	w.at = p.pos
	w.slots = grow.ToLength(w.slots, p.slots)
	w.visitIf(cmp.Or(p.guard, always), p.root)
}

func (w *worker) runAll(statements []*statement) {
	for _, s := range statements {
		if s.family == nil {
			w.run(s.plan)
		}
	}
}

// ground emits the rules of a component. Negation, aggregates and conditions
// can be translated only once all their atoms are known, so where they are
// recursive a dry run finds the atoms first.
func (w *worker) ground(c *component) {
	firstRule, firstName := len(w.rules), len(w.names)
	w.recursive = c.recursive
	w.needsSimplifying = c.twoPasses
	w.progress = progress{firstRule: firstRule, stale: true}
	if c.recursive {
		w.dry = c.twoPasses
		w.fixpoint(c)
		w.dry = false
	}
	if !c.recursive || c.twoPasses {
		w.aggregates.reset()
		w.runAll(c.statements)
	}
	if c.families != nil {
		w.emitFamilies(c.families)
	}
	first := w.firstAtom.Pos() + Lit(firstName)
	w.completeImplications(firstRule, first)
	if w.needsSimplifying {
		w.simplifyComponent(firstRule, first, w.names[firstName:])
	}
	w.refuseNonMonotoneLoops(firstRule, first)
	w.aggregates.reset()
	w.recursive = false
}

// fixpoint derives the atoms of a recursive component by semi-naive evaluation.
func (w *worker) fixpoint(c *component) {
	for _, predicate := range c.defines {
		r := w.relation(predicate)
		r.growing = true
		r.old, r.known = 0, 0
		if len(r.atoms) > 0 {
			w.grown = append(w.grown, r)
		}
	}
	w.runAll(c.initial)
	var room [8]*relation
	newest := room[:0]
	for {
		for _, r := range newest {
			r.old = r.known
		}
		newest = append(newest[:0], w.grown...)
		w.grown = w.grown[:0]
		for _, r := range newest {
			r.known = len(r.atoms)
		}
		for _, r := range newest {
			for _, t := range c.triggers[r.predicate] {
				w.delta = t.literal
				w.run(t.plan)
			}
		}
		w.followChains(c.families)
		w.delta = -1
		if c.repeated != nil {
			w.aggregates.reset()
			w.runAll(c.repeated)
		}
		if len(w.grown) == 0 && !w.advanceFamilies(c.families) {
			break
		}
	}
	for _, predicate := range c.defines {
		w.relation(predicate).growing = false
	}
}
