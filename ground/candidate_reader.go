package ground

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/grow"
)

// candidateReader sorts candidate rules into families. An exotic one, which no
// tree can take, becomes ordinary statements with a guard. So does an unsafe
// one, which planning these then refuses.
type candidateReader struct {
	*planner
	c          *Candidates
	literals   *literalTable
	statements []*statement

	heads    map[string]*candidateHead
	allHeads []*candidateHead
	families map[string]*family // by the predicates of their heads

	// The body in hand, and the candidates that have it.
	text    []syntax.Literal
	body    *candidateBody // nil if exotic
	pending []pendingRule

	bodies       arena[candidateBody]
	bodyLiterals arena[*bodyLiteral]
	limits       arena[limit]
}

type candidateBody struct {
	literals []*bodyLiteral
	globals  variableSet
}

type headKind uint8

const (
	normalHead headKind = iota
	noHead
	disjunctiveHead
	choiceHead
)

// candidateHead is a head, short of its bounds, that any number of candidates have.
type candidateHead struct {
	number    int
	pos       *syntax.Pos // of the first of them
	kind      headKind
	elements  []syntax.Element
	variables variableSet
	family    *family      // nil if exotic
	wanted    *bodyLiteral // matches the atoms that can matter, if they are known

	safeWith map[variableSet]bool // by the variables of it that the body binds
}

type pendingRule struct {
	head         *candidateHead
	number       int32
	lower, upper int32
}

// variants is candidates with one body and one head, which differ at most in their bounds.
type variants struct {
	body   *candidateBody
	head   *candidateHead
	first  int32 // of the candidates
	group  int32 // all of them
	limits []limit
}

// limit is a bound on a choice, with the group of the variants that have it.
type limit struct {
	count, group int32
	upper        bool
}

// groups numbers sets of candidates. A candidate's own number is the set of just that one.
type groups struct {
	singles int32
	larger  [][]int32
	members arena[int32]
}

func (g *groups) add(rules []pendingRule) int32 {
	if len(rules) == 1 {
		return rules[0].number
	}
	members := g.members.take(len(rules))
	for i, r := range rules {
		members[i] = r.number
	}
	g.larger = append(grow.Doubling(g.larger, 1), members)
	return g.singles + int32(len(g.larger)) - 1
}

func newCandidateReader(p *planner, c *Candidates) *candidateReader {
	return &candidateReader{
		planner: p, c: c, literals: newLiteralTable(p), body: new(candidateBody),
		heads: map[string]*candidateHead{}, families: map[string]*family{},
	}
}

func (r *candidateReader) read() {
	for i := range r.c.rules {
		rule := &r.c.rules[i]
		r.at = &rule.Pos
		r.machine.tick(8)
		if !slices.Equal(rule.Body, r.text) {
			r.addPending()
			r.takeBody(rule.Body)
		}
		lower, upper, plain := boundsOf(rule.Choice)
		if plain && r.body != nil {
			if head := r.head(rule); r.isSafe(head) {
				r.pending = append(r.pending, pendingRule{head, int32(i), lower, upper})
				continue
			}
		}
		for _, s := range r.planner.statements(r.c.rules[i : i+1]) {
			s.guard = firstGuard + Lit(i)
			r.statements = append(r.statements, s)
		}
	}
	r.addPending()
}

func (r *candidateReader) takeBody(text []syntax.Literal) {
	body := &r.bodies.take(1)[0]
	body.literals = r.bodyLiterals.take(len(text))
	var bound variableSet
	exotic := len(text) > maxSetLiterals
	nested := false
	for i := range text {
		var l *bodyLiteral
		if r.body != nil && i < len(r.text) && text[i] == r.text[i] {
			l = r.body.literals[i]
		} else {
			l = r.literals.find(&text[i])
		}
		l.template.uses++
		body.literals[i] = l
		body.globals |= l.own
		bound |= l.binds
		exotic = exotic || l.exotic
		nested = nested || isNested(l.Literal)
	}
	r.text = text
	r.body = body
	if exotic || (nested || bound != body.globals) && !r.literals.moves.canJoin(body) {
		r.body = nil
	}
}

// boundsOf returns the bounds of a head, and whether it is no aggregate or plain braces between integers.
func boundsOf(choice *syntax.Aggregate) (lower, upper int32, plain bool) {
	upper = math.MaxInt32
	if choice == nil {
		return lower, upper, true
	}
	for i := range choice.Guards {
		g := &choice.Guards[i]
		n := int32(g.Term.Int)
		if g.Term.Kind != syntax.Integer || !fits(int64(g.Term.Int)) {
			return 0, 0, false
		}
		switch g.Relation {
		case syntax.GreaterEqual:
			lower = max(lower, n)
		case syntax.LessEqual:
			upper = min(upper, n)
		case syntax.Equal:
			lower = max(lower, n)
			upper = min(upper, n)
		default:
			return 0, 0, false
		}
	}
	return lower, upper, choice.Func == syntax.Set
}

func (r *candidateReader) head(rule *syntax.Rule) *candidateHead {
	elements := rule.HeadElements()
	kind := disjunctiveHead
	switch {
	case rule.Choice != nil:
		kind = choiceHead
	case len(elements) == 0:
		kind = noHead
	case len(elements) == 1:
		kind = normalHead
	}
	r.key = append(r.key[:0], byte(kind))
	for i := range elements {
		r.key = appendElementKey(r.key, &elements[i])
	}
	head, ok := r.heads[string(r.key)]
	if !ok {
		head = &candidateHead{
			number: len(r.heads), pos: r.at, kind: kind, elements: elements, safeWith: map[variableSet]bool{},
		}
		r.heads[string(r.key)] = head
		r.allHeads = append(r.allHeads, head)
		r.describe(head)
	}
	return head
}

func (r *candidateReader) describe(head *candidateHead) {
	head.variables = r.literals.variablesIn(head.elements)
	if head.variables&manyVariables != 0 {
		return
	}
	var defines []functor
	for _, e := range head.elements {
		if !e.Literal.IsPositiveAtom() || head.kind != choiceHead && !isOneAtom(e) {
			return
		}
		defines = r.appendPredicates(defines, e.Literal.Atom)
	}
	slices.Sort(defines)
	defines = slices.Compact(defines)
	key := fmt.Sprint(defines)
	if r.families[key] == nil {
		f := &family{c: r.c, literals: r.literals, reads: map[functor]readKind{}}
		r.families[key] = f
		r.statements = append(r.statements, &statement{pos: r.at, defines: defines, family: f})
	}
	head.family = r.families[key]
	for _, e := range head.elements {
		head.family.noteReads(r.appendReads(nil, e.Condition...), nestedRead)
	}
}

func isOneAtom(e syntax.Element) bool {
	return len(e.Condition) == 0 && !hasSeveralValues(*e.Literal.Atom)
}

// isSafe reports whether a tree can take a head with the body in hand.
func (r *candidateReader) isSafe(head *candidateHead) bool {
	if head.family == nil {
		return false
	}
	bound := head.variables & r.body.globals
	safe, known := head.safeWith[bound]
	if !known {
		moves := r.literals.moves
		safe = moves.head(moves.scopeOf(bound), head) != nil
		head.safeWith[bound] = safe
	}
	return safe
}

// addPending adds the candidates that have the body in hand to their families.
func (r *candidateReader) addPending() {
	slices.SortStableFunc(r.pending, func(a, b pendingRule) int { return a.head.number - b.head.number })
	var last *family
	for rest := r.pending; len(rest) > 0; {
		head := rest[0].head
		n := leadingRun(rest, func(p pendingRule) int32 { return int32(p.head.number) })
		v := variants{body: r.body, head: head, first: rest[0].number, group: r.c.groups.add(rest[:n])}
		if head.kind == choiceHead {
			v.limits = r.limitsOf(rest[:n], v.group)
		}
		if head.family != last {
			last = head.family
			last.noteBody(r.body)
		}
		last.rules = append(grow.Doubling(last.rules, 1), v)
		rest = rest[n:]
	}
	r.pending = r.pending[:0]
}

// limitsOf returns the distinct bounds of variants, whose group is given.
func (r *candidateReader) limitsOf(rules []pendingRule, all int32) []limit {
	var room [16]limit
	limits := room[:0]
	add := func(upper bool, none int32, count func(pendingRule) int32) {
		slices.SortFunc(rules, func(a, b pendingRule) int { return cmp.Compare(count(a), count(b)) })
		for rest := rules; len(rest) > 0; {
			n := leadingRun(rest, count)
			if l := (limit{count(rest[0]), all, upper}); l.count != none {
				if n < len(rules) {
					l.group = r.c.groups.add(rest[:n])
				}
				limits = append(limits, l)
			}
			rest = rest[n:]
		}
	}
	add(false, 0, func(p pendingRule) int32 { return p.lower })
	add(true, math.MaxInt32, func(p pendingRule) int32 { return p.upper })
	return r.limits.clone(limits)
}

// leadingRun returns how many items in a row have the key of the first.
func leadingRun[T pendingRule | int32 | offered](items []T, key func(T) int32) int {
	n := 1
	for n < len(items) && key(items[n]) == key(items[0]) {
		n++
	}
	return n
}
