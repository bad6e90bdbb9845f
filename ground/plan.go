package ground

import (
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
)

// plan is a statement, compiled.
type plan struct {
	pos   *syntax.Pos
	root  *node
	slots int
	guard Lit // starts every body, unless 0
}

// planner compiles statements into joins. One analysis of which literal can
// bind which variable both orders the join and finds unsafe variables.
type planner struct {
	*machine
	g      *Grounder
	sizes  func(functor) int // the atoms of a predicate, as far as known
	budget int               // what is left of MaxProgramSize
	fresh  int

	globals map[string]bool
	bodies  [][]syntax.Literal // the lifted body in hand, after those that enclose it
	scope   []string           // the bound variables; each one's place is its slot
	slotOf  map[string]int32
	slots   int   // the most in use at once
	last    *node // the last step so far
	shared  map[edge]*node
	key     []byte
}

func (g *Grounder) newPlanner(m *machine) *planner {
	return &planner{machine: m, g: g, sizes: g.size, budget: MaxProgramSize, slotOf: map[string]int32{}}
}

// tick always looks at the context, since one step of planning may walk a term
// of millions of symbols.
func (p *planner) tick(steps int) {
	p.checkContext()
	p.machine.tick(steps)
}

func (p *planner) spend(size int) {
	p.tick(1)
	p.budget -= size
	if p.budget < 0 {
		refuse("the rules, with their pools expanded, have more than %d terms and literals", MaxProgramSize)
	}
}

// statement plans s. The body literal numbered first, if any, comes first.
func (p *planner) statement(s *statement, first int) *plan {
	p.at = s.pos
	p.slots = 0
	root := new(node)
	terms := p.outermost(root, s.clause, first)
	if s.kind == weakStatement {
		tuple := p.exprs(terms)
		p.last.onMatch(func(w *worker) { w.addLevelled(tuple) })
	} else {
		p.last.onMatch(p.head(s, terms))
	}
	return &plan{pos: s.pos, root: root, slots: p.slots, guard: s.guard}
}

// outermost plans the body of a whole statement, and returns its lifted terms.
func (p *planner) outermost(root *node, c clause, first int) []syntax.Term {
	p.unbind(0)
	p.last = root
	p.globals = nil
	p.fresh = 0
	c = p.lift(c)
	c.body = splitChains(c.body)
	p.bodies = append(p.bodies[:0], c.body)
	if slices.ContainsFunc(c.body, isNested) {
		p.globals = globalsOf(c)
	}
	p.conjunction(c.body, first, true)
	return c.terms
}

func isNested(l syntax.Literal) bool {
	return l.Kind == syntax.AggregateLiteral || l.Kind == syntax.ConditionalLiteral
}

func (p *planner) head(s *statement, terms []syntax.Term) func(*worker) {
	atoms := make([]expr, len(terms))
	for i := range terms {
		atoms[i] = p.atom(&terms[i])
	}
	if s.kind == demandStatement {
		return func(w *worker) { w.want(w.eval(&atoms[0])) }
	}
	if len(atoms) == 1 && len(s.conditioned) == 0 {
		choice := s.kind == choiceStatement
		return func(w *worker) { w.conclude(w.eval(&atoms[0]), choice) }
	}
	var conditioned []*node
	for _, e := range s.conditioned {
		for _, c := range p.expand(clause{[]syntax.Term{*e.Literal.Atom}, e.Condition}) {
			conditioned = append(conditioned, p.inner(c, func(terms []syntax.Term) func(*worker) {
				atom := p.atom(&terms[0])
				return func(w *worker) {
					w.disjuncts = append(w.disjuncts, disjunct{atom: w.eval(&atom), condition: w.condition()})
				}
			}))
		}
	}
	return func(w *worker) {
		w.disjuncts = w.disjuncts[:0]
		for i := range atoms {
			w.disjuncts = append(w.disjuncts, disjunct{atom: w.eval(&atoms[i]), condition: always})
		}
		for _, element := range conditioned {
			w.visitInner(element)
		}
		w.concludeAny()
	}
}

// inner plans a condition within the join in hand. With its variables in scope,
// finish is given the lifted terms, and says what to do on each match.
func (p *planner) inner(c clause, finish func([]syntax.Term) func(*worker)) *node {
	last, shared := p.last, p.shared
	outer := len(p.scope)
	root := new(node)
	c = p.lift(c)
	c.body = splitChains(c.body)
	p.bodies = append(p.bodies, c.body)
	p.last = root
	p.shared = nil
	p.conjunction(c.body, -1, false)
	p.last.onMatch(finish(c.terms))
	p.last, p.shared = last, shared
	p.bodies = p.bodies[:len(p.bodies)-1]
	p.unbind(outer)
	return root
}

func (p *planner) bound(name string) bool {
	_, ok := p.slotOf[name]
	return ok
}

// bindAll gives slots to the unbound variables of terms.
func (p *planner) bindAll(terms ...syntax.Term) {
	eachVariable(terms, func(name string) {
		if name == anonymous || p.bound(name) {
			return
		}
		if len(p.scope) == MaxVariables {
			refuse("this rule has more than %d variables", MaxVariables)
		}
		p.slotOf[name] = int32(len(p.scope))
		p.scope = append(p.scope, name)
		p.slots = max(p.slots, len(p.scope))
	})
}

func (p *planner) unbind(keep int) {
	for _, name := range p.scope[keep:] {
		delete(p.slotOf, name)
	}
	p.scope = p.scope[:keep]
}

// known reports whether t can be evaluated.
func (p *planner) known(t *syntax.Term) bool {
	for i := range t.Args {
		if !p.known(&t.Args[i]) {
			return false
		}
	}
	return t.Kind != syntax.Variable || t.Name == anonymous || p.bound(t.Name)
}

// refuseUnsafe names the variables that nothing binds: those of terms, which
// could not be planned.
func (p *planner) refuseUnsafe(terms []syntax.Term) {
	var names []string
	eachVariable(terms, func(name string) {
		shown, _, _ := strings.Cut(name, hiddenMark)
		if !p.bound(name) && name != anonymous && shown != "" && len(names) < 8 && !slices.Contains(names, shown) {
			names = append(names, shown)
		}
	})
	if len(names) == 1 {
		refuse("unsafe variable %.60s: no positive atom or assignment gives it a value", names[0])
	}
	refuse("unsafe variables %.200s: no positive atom or assignment gives them values", strings.Join(names, ", "))
}

func (p *planner) exprs(terms []syntax.Term) []expr {
	exprs := make([]expr, len(terms))
	for i := range terms {
		exprs[i] = p.expr(&terms[i])
	}
	return exprs
}

// expr compiles a lifted term whose variables are bound, folding constants.
func (p *planner) expr(t *syntax.Term) expr {
	switch {
	case t.Kind == syntax.Variable:
		if !p.bound(t.Name) {
			p.refuseUnsafe([]syntax.Term{*t})
		}
		return expr{kind: variableExpr, slot: p.slotOf[t.Name], pos: p.at}
	case len(t.Args) == 0:
		return expr{value: p.constant(t)}
	case t.Kind == syntax.Unary:
		return p.fold(expr{kind: unaryExpr, op: t.Op, args: p.exprs(t.Args), pos: p.at})
	case t.Kind == syntax.Binary:
		return p.fold(expr{kind: binaryExpr, op: t.Op, args: p.exprs(t.Args), pos: p.at})
	}
	return p.atom(t)
}

// atom is expr for a function whose own name no #const replaces.
func (p *planner) atom(t *syntax.Term) expr {
	return p.fold(expr{kind: functionExpr, functor: p.functorOf(t), args: p.exprs(t.Args), pos: p.at})
}

func (p *planner) fold(e expr) expr {
	if slices.ContainsFunc(e.args, func(a expr) bool { return a.kind != constantExpr }) {
		return e
	}
	return expr{value: p.eval(&e)}
}

// single evaluates a term that has no variable, interval or pool.
func (p *planner) single(t *syntax.Term, compile func(*syntax.Term) expr) value {
	if t.Contains(syntax.Variable) || t.Contains(syntax.Interval) || t.Contains(syntax.Pool) {
		refuse("%.60s must be one value, with no variable, interval or pool", *t)
	}
	return compile(t).value
}
