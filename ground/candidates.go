package ground

import (
	"context"
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// Candidates is a background with rules of which any subset may be added to it.
// It is safe for concurrent use.
type Candidates struct {
	g       *Grounder
	rules   []syntax.Rule
	weaks   []syntax.Weak
	queries *Queries // nil without weaks

	families  []*family
	groups    groups
	dependent map[functor]bool // the predicates whose atoms may depend on the candidates
	demand    demand
	sample    *Instance
}

// Guarded is the ground program of one context under all candidates at once.
//
// Take any subset H of the candidates, and add to Program a fact for each guard
// that has a rule in H. The answer sets then agree with those of the background,
// the context and H: on whether there is one, on the observed atoms and on all
// costs. Whatever can affect none of these may be missing, so answer sets that
// differ only there may have become one.
//
// Equal ground rules of several candidates appear once, and equal sets of
// candidates have one guard. Auxiliary atoms, which stand for aggregates, bounds
// and parts of bodies that can hold in several ways, are defined without guards.
//
// The same input gives the same Guarded. Results share parts, so they must not be changed.
type Guarded struct {
	Program  Program // Levels are the costs of the background's own weak constraints
	Guards   []Guard
	Observed []Lit  // for each observed atom, a literal that is true exactly when it holds; never 0
	Costs    []Cost // for each candidate weak constraint, as Queries.Ground gives it
}

// Guard is an atom that stands for "at least one of these candidates is in the
// hypothesis". It heads no rule, and occurs only positively, in conjunctions.
type Guard struct {
	Atom  Atom
	Rules []int32 // places among the candidate rules; ascending, and not empty
}

// CompileCandidates is Compile for a background with candidate rules and
// candidate weak constraints. It keeps both slices, and is quickest when rules
// with one body are adjacent.
func CompileCandidates(ctx context.Context, background syntax.Program, rules []syntax.Rule, weaks []syntax.Weak,
	contexts ...syntax.Program) (_ *Candidates, err error) {
	c := &Candidates{rules: rules, weaks: weaks, groups: groups{singles: int32(len(rules))}}
	background.Shows = nil
	c.g, err = compile(ctx, background, contexts, c)
	if err != nil {
		return nil, err
	}
	if len(weaks) > 0 {
		c.queries, err = c.g.Queries(ctx, weaks)
		if err != nil {
			return nil, err
		}
	}
	c.sample = c.groundSample(ctx, contexts)
	m := c.g.newMachine()
	defer m.catch(&err)
	m.begin(ctx, math.MaxInt64)
	m.candidateRules = rules
	for _, f := range c.families {
		f.tree(&m, fromDemand)
	}
	return c, nil
}

// addTo returns the statements of the background with those of the candidates,
// and adds to open the predicates that Ground will give atoms.
func (c *Candidates) addTo(p *planner, background []*statement, weaks []syntax.Weak,
	open map[functor]bool) []*statement {
	if len(c.rules) == 0 {
		return background
	}
	p.candidateRules = c.rules
	p.budget += sizePerQuery * len(c.rules)
	r := newCandidateReader(p, c)
	r.read()
	statements := c.mergeFamilies(slices.Concat(background, r.statements))
	r.literals.rankAll(c.dependent)
	statements = append(statements, c.restrictHeads(r, statements, weaks)...)
	for _, wanted := range c.demand.wanted {
		open[wanted] = true
	}
	return statements
}

// Ground grounds the background and all candidates with a context, as
// Grounder.Ground does. The observed atoms are evaluated as by Instance.Lookup.
func (c *Candidates) Ground(ctx context.Context, context syntax.Program, observed []syntax.Term) (
	_ *Guarded, err error) {
	g := c.g
	w := g.borrow()
	defer w.catch(&err)
	w.start(ctx, MaxSteps, &g.base.Program)
	w.candidateRules = c.rules
	statements := g.addContext(w, context)
	w.origin = fromBody
	if c.demand.holdsWith(w, statements) {
		w.origin = fromDemand
	}
	w.observed = w.observed[:0]
	for i := range observed {
		atom := w.groundAtom(&observed[i])
		w.observed = append(w.observed, atom)
		c.demand.observe(w, atom)
	}
	g.groundWith(w, statements)
	result := &Guarded{Program: Program{Levels: w.levels()}}
	w.costs.reset()
	w.stepsLeft = math.MaxInt64 // as in Queries.Ground
	if c.queries != nil {
		result.Costs = c.queries.ground(w)
	}
	w.pack(result, &g.base.Program, &c.groups)
	g.release(w)
	return result, nil
}
