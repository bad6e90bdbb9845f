package ground

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/grow"
)

// move is the steps that join one literal, planned once for all the bodies that
// take it with their variables in the same slots. Or it is a test of a part.
type move struct {
	number int32
	steps  *node // a chain, whose end goes on with the branch in hand
	slots  int   // the most in use at once

	from, to int32 // the slots that it binds for the moves after it

	// A move that binds nothing is a test. Its result lasts until one of the first few slots is bound anew.
	reads int32
	alone *branch // makes a part of just this move; nil unless it is a test

	// The move of the literal's template, which finds its constants in the slots from its own to on.
	general   *move
	constants []value

	part      *part
	arguments []int32 // the slots that the part takes; its own start at to
}

// makeTest marks a move as a test of some variables of a scope.
func (m *movePlanner) makeTest(test *move, s *scope, variables variableSet) {
	test.reads = m.slotsThrough(s, variables)
	test.alone = &branch{kind: partBranch, move: test}
}

// slotsThrough returns how many slots of a scope it takes to hold those of some variables.
func (m *movePlanner) slotsThrough(s *scope, variables variableSet) (slots int32) {
	for i, name := range s.names {
		if !strings.Contains(name, hiddenMark) && m.variables.bit(name)&variables != 0 {
			slots = int32(i + 1)
		}
	}
	return slots
}

// scope is the variables that a join has bound, with what can come next.
type scope struct {
	names []string // by slot
	bound variableSet

	steps     []*nextStep // by literal; nil until planned
	templates map[*template]*move
	heads     map[*candidateHead]*headPlan
}

// nextStep is a literal joined in a scope.
type nextStep struct {
	move    *move // nil if the literal needs more variables
	scope   *scope
	rank    rank
	matches float64
}

// movePlanner plans literals and heads one at a time. A large space has few of
// them and few scopes, so nearly every request has been answered before.
type movePlanner struct {
	*planner
	variables *variableNames
	sample    *worker // with the atoms of a typical context, or nil
	empty     *scope
	scopes    map[string]*scope
	byBound   map[variableSet]*scope
	moves     map[string]*move
	heads     int32 // how many have been planned
}

func newMovePlanner(p *planner, variables *variableNames) *movePlanner {
	m := &movePlanner{
		planner: p, variables: variables,
		scopes: map[string]*scope{}, byBound: map[variableSet]*scope{}, moves: map[string]*move{},
	}
	m.empty = m.scopeOf(0)
	return m
}

// attempt reports whether plan ends without a refusal.
func (p *planner) attempt(plan func()) (ok bool) {
	defer func() {
		r := recover()
		if _, refused := r.(refusal); r != nil && !refused {
			panic(r)
		}
	}()
	plan()
	return true
}

// scopeOf returns the scope of just these variables.
func (m *movePlanner) scopeOf(bound variableSet) *scope {
	if m.byBound[bound] == nil {
		var names []string
		for i, name := range *m.variables {
			if bound>>i&1 != 0 {
				names = append(names, name)
			}
		}
		m.byBound[bound] = m.scopeNamed(names)
	}
	return m.byBound[bound]
}

func (m *movePlanner) scopeNamed(names []string) *scope {
	names = slices.Clone(names)
	var bound variableSet
	for i, name := range names {
		if strings.Contains(name, hiddenMark) {
			names[i] = hiddenMark + "slot" + strconv.Itoa(i) // which no later literal will name
		} else {
			bound |= m.variables.bit(name)
		}
	}
	key := strings.Join(names, ",")
	if m.scopes[key] == nil {
		m.scopes[key] = &scope{
			names: names, bound: bound, templates: map[*template]*move{}, heads: map[*candidateHead]*headPlan{},
		}
	}
	return m.scopes[key]
}

// enter has the planner go on from a scope, at a new root.
func (m *movePlanner) enter(s *scope) (root *node) {
	m.unbind(0)
	m.slots = 0
	m.fresh = 0
	m.bodies = m.bodies[:0]
	m.globals = nil
	for _, name := range s.names {
		m.bindAll(syntax.Var(name))
	}
	m.last = new(node)
	return m.last
}

// step returns the join of l in a scope, or nil. The scope must hold the global variables of l's elements.
func (m *movePlanner) step(s *scope, l *bodyLiteral) *nextStep {
	if l.number >= len(s.steps) || s.steps[l.number] == nil {
		s.steps = grow.ToLength(s.steps, l.number+1)
		s.steps[l.number] = m.planStep(s, l, false)
	}
	if step := s.steps[l.number]; step.move != nil {
		return step
	}
	return nil
}

// planStep has an atom take only the last round's atoms if newest is set.
func (m *movePlanner) planStep(s *scope, l *bodyLiteral, newest bool) *nextStep {
	root := m.enter(s)
	if isNested(l.Literal) {
		m.globals = map[string]bool{}
		for _, name := range s.names {
			m.globals[name] = true
		}
	}
	step := new(nextStep)
	ready := m.attempt(func() {
		body := splitChains(m.lift(clause{body: []syntax.Literal{l.Literal}}).body)
		m.bodies = append(m.bodies, body)
		step.rank, step.matches = m.rank(body[0])
		m.conjunction(body, -1, newest)
	})
	if !ready {
		return step
	}
	step.scope = s
	test := l.own&^s.bound == 0 && !newest
	if !test {
		step.scope = m.scopeNamed(m.scope)
	}
	kind := "literal"
	if len(l.constants) > 0 {
		kind += strconv.Itoa(len(s.names)) // its template binds the slots after these, even in a test
	}
	var added bool
	step.move, added = m.internMove(kind, root, l.Literal, len(s.names), len(step.scope.names))
	if m.sample != nil && !test && !l.dependent {
		step.matches = m.sample.meanMatches(root, step.matches)
	}
	if added && test {
		m.makeTest(step.move, s, l.own|l.inner)
	}
	if added && len(l.constants) > 0 && !newest {
		step.move.constants = l.constants
		step.move.general = m.templateMove(s, l)
	}
	return step
}

// templateMove binds the slots that l does, and then one for each of its constants.
func (m *movePlanner) templateMove(s *scope, l *bodyLiteral) *move {
	if s.templates[l.template] == nil {
		root := m.enter(s)
		n := &node{literal: -1, from: int32(len(m.scope))}
		m.bindAll(*l.Atom)
		end := len(m.scope)
		m.atomStep(n, l.template.Literal)
		n.to = int32(len(m.scope))
		root.children = []*node{n}
		m.last = n
		s.templates[l.template], _ = m.internMove("template", root, l.template.Literal, end, end)
	}
	return s.templates[l.template]
}

// internMove returns the one move with the steps just planned that binds the given slots.
func (m *movePlanner) internMove(kind string, root *node, l syntax.Literal, from, to int) (_ *move, added bool) {
	key := binary.AppendUvarint([]byte(kind), uint64(to-from))
	for n := root; n != m.last; {
		n = n.children[0]
		key = append(append(key, byte(n.literal)), m.stepKey(n, l)...)
		if n.from < n.to {
			key = fmt.Append(key, n.from, n.to, to)
		}
	}
	if known, ok := m.moves[string(key)]; ok {
		return known, false
	}
	m.last.onMatch((*worker).proceed)
	return m.addMove(key, &move{steps: root, slots: m.slots, from: int32(from), to: int32(to)}), true
}

func (m *movePlanner) addMove(key []byte, added *move) *move {
	added.number = int32(len(m.moves))
	m.moves[string(key)] = added
	return added
}

// ready returns the join of a literal of a body in a scope, or nil.
func (m *movePlanner) ready(s *scope, l *bodyLiteral, body *candidateBody) *nextStep {
	if l.inner&body.globals&^s.bound != 0 {
		return nil
	}
	return m.step(s, l)
}

// canJoin reports whether the literals of a body can be joined in some order.
func (m *movePlanner) canJoin(body *candidateBody) bool {
	s := m.empty
	for left := literalSet(1)<<len(body.literals) - 1; left != 0; {
		before := left
		for i, l := range body.literals {
			if left>>i&1 == 0 {
				continue
			}
			if step := m.ready(s, l, body); step != nil {
				s = m.scopeOf(step.scope.bound)
				left &^= 1 << i
			}
		}
		if left == before {
			return false
		}
	}
	return true
}

// headPlan is a head in a scope.
type headPlan struct {
	kind       headKind
	atoms      []expr
	conditions []*node // joins that each add to w.choices
	slots      int
	number     int32
	reads      int32 // how many slots decide its atoms
}

// head returns the plan of a head in a scope, or nil if it is unsafe there.
func (m *movePlanner) head(s *scope, head *candidateHead) *headPlan {
	plan, known := s.heads[head]
	if !known {
		m.enter(s)
		m.attempt(func() { plan = m.planHead(head) })
		if plan != nil {
			plan.number = m.heads
			plan.reads = m.slotsThrough(s, head.variables)
			m.heads++
		}
		s.heads[head] = plan
	}
	return plan
}

func (m *movePlanner) planHead(head *candidateHead) *headPlan {
	plan := &headPlan{kind: head.kind}
	for _, e := range head.elements {
		if isOneAtom(e) {
			plan.atoms = append(plan.atoms, m.atom(e.Literal.Atom))
			continue
		}
		for _, c := range m.expand(clause{[]syntax.Term{*e.Literal.Atom}, e.Condition}) {
			plan.conditions = append(plan.conditions, m.inner(c, func(terms []syntax.Term) func(*worker) {
				atom := m.atom(&terms[0])
				return func(w *worker) { w.offer(w.eval(&atom), w.body[w.inner:]) }
			}))
		}
	}
	plan.slots = m.slots
	return plan
}
