// Package ground turns ASP programs into ground ones, with clingo's meaning.
//
// Compile grounds a background as far as contexts cannot change it. The
// Grounder then gives an Instance for each context, and Queries give the cost of
// many weak constraints on each Instance. Faults in the input, and input past a
// limit, are reported as *syntax.Error.
package ground

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/loas/loas/ground/syntax"
)

// Grounder is a compiled background. It is safe for concurrent use.
type Grounder struct {
	symbols *symbols
	consts  map[string]value

	// What no context can change.
	base      Instance
	baseState []Lit
	baseSizes map[functor]int
	closed    map[functor]bool // the predicates that it has finished with
	allFacts  map[functor]bool // those of them that have atoms, all facts

	// What is ground anew with each context.
	components []*component
	weaks      []*statement

	shown map[functor]bool // nil shows all

	nestedCount atomic.Uint32
	mu          sync.Mutex
	shapes      map[string]*shape
	idle        []*worker
}

// Compile checks a background and grounds the part of it that does not depend
// on contexts. Of the contexts it notes only which predicates they define, so a
// sample will do: Ground takes any context that defines no others.
func Compile(ctx context.Context, background syntax.Program, contexts ...syntax.Program) (*Grounder, error) {
	return compile(ctx, background, contexts, nil)
}

// compile also takes in the rules of candidates, unless that is nil.
func compile(ctx context.Context, background syntax.Program, contexts []syntax.Program, candidates *Candidates) (
	_ *Grounder, err error) {
	g := &Grounder{
		symbols: newSymbols(), consts: map[string]value{}, shapes: map[string]*shape{},
		baseSizes: map[functor]int{}, closed: map[functor]bool{}, allFacts: map[functor]bool{},
	}
	w := g.newWorker()
	defer w.catch(&err)
	w.start(ctx, MaxSteps, new(Program))
	p := g.newPlanner(&w.machine)
	p.sizes = func(predicate functor) int { return len(w.relation(predicate).atoms) }
	p.defineConsts(background.Consts)
	g.chooseShown(background.Shows)

	rules := slices.Concat(w.addFacts(background.Facts), background.Rules, showRules(background.Shows))
	statements := w.addStatements(p, rules)
	open := map[functor]bool{}
	if len(statements)+len(w.trail) > 0 || candidates != nil {
		open = p.defined(contexts)
	}
	if candidates != nil {
		statements = candidates.addTo(p, statements, background.Weaks, open)
	}
	for _, c := range dependencyOrder(statements) {
		p.prepare(c)
		predicates := slices.Clone(c.defines)
		for _, s := range c.statements {
			for _, r := range s.reads {
				predicates = append(predicates, r.predicate)
			}
		}
		if c.families != nil || slices.ContainsFunc(predicates, func(f functor) bool { return open[f] }) {
			g.components = append(g.components, c)
			include(open, c.defines...)
		} else {
			w.ground(c)
			include(g.closed, predicates...)
		}
	}
	g.weaks = p.weakStatements(background.Weaks)
	w.excludeComplements()

	g.base = *w.instance(g, new(Program))
	g.baseState = slices.Clone(w.state)
	for _, r := range w.touched {
		w.tick(1)
		g.baseSizes[r.predicate] = len(r.atoms)
		g.closed[r.predicate] = !open[r.predicate]
		g.allFacts[r.predicate] = !open[r.predicate] && !r.open
	}
	w.keep()
	w.rules = nil
	g.release(w)
	return g, nil
}

func include(set map[functor]bool, predicates ...functor) {
	for _, predicate := range predicates {
		set[predicate] = true
	}
}

// Ground grounds the background with a context, which holds only facts and
// rules. Facts are remembered by their pointers, and so must never be changed.
func (g *Grounder) Ground(ctx context.Context, context syntax.Program) (_ *Instance, err error) {
	w := g.borrow()
	defer w.catch(&err)
	w.start(ctx, MaxSteps, &g.base.Program)
	g.groundWith(w, g.addContext(w, context))
	in := w.instance(g, &g.base.Program)
	in.Program.Levels = w.levels()
	g.release(w)
	return in, nil
}

// Ground grounds a program that has no contexts.
func Ground(ctx context.Context, program syntax.Program) (*Instance, error) {
	g, err := Compile(ctx, program)
	if err != nil {
		return nil, err
	}
	return g.Ground(ctx, syntax.Program{})
}

// addContext derives the facts of a context, and returns its other statements.
func (g *Grounder) addContext(w *worker, context syntax.Program) (statements []*statement) {
	if len(context.Weaks)+len(context.Consts)+len(context.Shows) > 0 {
		refuse("a context cannot hold weak constraints, #const or #show")
	}
	if rules := append(w.addFacts(context.Facts), context.Rules...); len(rules) > 0 {
		statements = w.addStatements(g.newPlanner(&w.machine), rules)
	}
	for _, s := range statements {
		w.at = s.pos
		for _, predicate := range s.defines {
			g.mustBeOpen(predicate)
		}
	}
	w.at = nil
	for _, r := range w.touched {
		g.mustBeOpen(r.predicate)
	}
	return statements
}

// groundWith grounds the rest of the background, together with a context's statements.
func (g *Grounder) groundWith(w *worker, statements []*statement) {
	for _, c := range g.componentsWith(w, statements) {
		w.ground(c)
	}
	w.excludeComplements()
	w.runAll(g.weaks)
}

func (g *Grounder) componentsWith(w *worker, statements []*statement) []*component {
	if len(statements) == 0 {
		return g.components
	}
	p := g.newPlanner(&w.machine)
	for _, c := range g.components {
		statements = append(statements, c.statements...)
	}
	components := dependencyOrder(statements)
	for _, c := range components {
		p.prepare(c)
	}
	return components
}

// addStatements derives at once what rules such as "n(1..9)." state, and
// returns the statements that depend on atoms or leave a choice.
func (w *worker) addStatements(p *planner, rules []syntax.Rule) []*statement {
	return slices.DeleteFunc(p.statements(rules), func(s *statement) bool {
		facts := s.kind == ruleStatement && len(s.terms) == 1 && len(s.conditioned)+len(s.reads) == 0
		if facts {
			w.run(p.statement(s, -1))
		}
		return facts
	})
}

func (g *Grounder) mustBeOpen(predicate functor) {
	if g.closed[predicate] {
		info := g.symbols.info(predicate)
		refuse("a context defines %v, which none of the contexts given to Compile did",
			syntax.Signature{Name: info.name, Arity: info.arity, Negated: info.negated})
	}
}

// defined returns the predicates that stand in the heads of programs.
func (p *planner) defined(programs []syntax.Program) map[functor]bool {
	set := map[functor]bool{}
	last := new(syntax.Term)
	var add func(atom *syntax.Term)
	add = func(atom *syntax.Term) {
		if atom.Kind == syntax.Pool {
			for i := range atom.Args {
				add(&atom.Args[i])
			}
		} else if atom.Name != last.Name || len(atom.Args) != len(last.Args) || atom.Negated != last.Negated {
			set[p.functorOf(atom)] = true
			last = atom
		}
	}
	for _, program := range programs {
		p.tick(len(program.Facts))
		for _, fact := range program.Facts {
			add(fact)
		}
		for _, r := range program.Rules {
			for _, e := range r.HeadElements() {
				if e.Literal.IsPositiveAtom() {
					add(e.Literal.Atom)
				}
			}
		}
	}
	return set
}

func (g *Grounder) size(predicate functor) int { return g.baseSizes[predicate] }

// shape returns the one shape with the given key.
func (g *Grounder) shape(key []byte, s shape) *shape {
	g.mu.Lock()
	defer g.mu.Unlock()
	if known, ok := g.shapes[string(key)]; ok {
		return known
	}
	s.id = len(g.shapes)
	g.shapes[string(key)] = new(s)
	return g.shapes[string(key)]
}
