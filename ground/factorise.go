package ground

import (
	"encoding/binary"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// factoriser compiles queries for evaluation on one answer set.
//
// Where a tuple lists every variable of its body, no two matches merge, and the
// cost is the sum of the weight over all matches. The matches of literals that
// share no variable are a Cartesian product, so that sum is the weight's sum
// over its own group of literals, times the count of each other group. A space
// of rules is mostly combinations of a few groups, each of which is joined once.
type factoriser struct {
	*planner
	q              *Queries
	varying, fixed *node
	totals         int32

	variables  variableNames
	byPointers map[syntax.Literal]*literalInfo
	byText     map[string]*literalInfo
	groups     map[string]*group // by the numbers of their literals
	sums       map[edge]int32    // by the weight that is summed at a node
	products   map[[2]int32]int32

	// The body in hand.
	body      []syntax.Literal
	infos     []*literalInfo
	masks     []variableSet // the variables of each
	mask      variableSet
	plain     bool
	partition []*group // when no weight ties two variables together; nil until needed
}

type literalInfo struct {
	number    uint32
	variables variableSet
	plain     bool // each binding of its variables is at most one match
	fixed     bool // it reads only facts that no context changes
}

// group is literals that variables connect.
type group struct {
	end       *node
	scope     []string
	variables variableSet
}

func newFactoriser(q *Queries, p *planner) *factoriser {
	return &factoriser{
		planner: p, q: q, varying: new(node), fixed: new(node), totals: 1, plain: true,
		byPointers: map[syntax.Literal]*literalInfo{}, byText: map[string]*literalInfo{},
		groups: map[string]*group{}, sums: map[edge]int32{}, products: map[[2]int32]int32{},
	}
}

func (f *factoriser) newTotal() int32 {
	f.totals++
	return f.totals - 1
}

// factor compiles a query, if no two of its matches can merge.
func (f *factoriser) factor(w *syntax.Weak) (_ multiple, ok bool) {
	f.takeBody(w.Body)
	weight := &w.Weight
	factor := int32(1)
	if weight.Kind == syntax.Unary && weight.Op == syntax.Minus && weight.Args[0].Kind == syntax.Variable {
		weight = &weight.Args[0]
		factor = -1
	}
	tied := f.variablesOf(weight)
	unbound := tied &^ f.mask
	if !f.plain || !f.listsAll(w.Terms, weight) || unbound != 0 || hasSeveralValues(*weight) {
		return multiple{}, false
	}
	if weight.Kind == syntax.Integer && fits(int64(weight.Int)) {
		factor = int32(weight.Int)
		weight = nil
	}
	var total int32
	for _, g := range f.split(tied) {
		if weight != nil && tied&^g.variables == 0 {
			total = f.product(total, f.sum(g, weight))
			weight = nil
		} else {
			total = f.product(total, f.count(g))
		}
	}
	return multiple{total, factor}, true
}

// distinct compiles any query, by remembering the tuples that it has paid for.
func (f *factoriser) distinct(w *syntax.Weak) multiple {
	total := f.newTotal()
	f.wholeQuery(f.varying, w, func(w *worker, tuple []expr) {
		next := w.seen.count
		if weight, number, ok := w.weigh(int(total), tuple, next); ok && number == next {
			w.addTotal(total, weight)
		}
	})
	return multiple{total, 1}
}

// listsAll reports whether a tuple is just values and all the body's variables.
func (f *factoriser) listsAll(terms []syntax.Term, weight *syntax.Term) bool {
	var listed variableSet
	if weight.Kind == syntax.Variable {
		listed = f.variablesOf(weight)
	}
	for i := range terms {
		if t := &terms[i]; t.Kind == syntax.Variable {
			listed |= f.variablesOf(t)
		} else if !t.IsValue() || len(f.consts) > 0 && f.constant(t) == undefined {
			return false
		}
	}
	return listed == f.mask && listed&manyVariables == 0
}

func (f *factoriser) variablesOf(t *syntax.Term) (set variableSet) {
	if t.Kind != syntax.Variable {
		for i := range t.Args {
			set |= f.variablesOf(&t.Args[i])
		}
		return set
	}
	return f.variables.bit(t.Name)
}

func (f *factoriser) takeBody(body []syntax.Literal) {
	if slices.Equal(body, f.body) {
		return
	}
	f.body = body
	f.infos = f.infos[:0]
	f.masks = f.masks[:0]
	f.mask = 0
	f.plain = len(body) <= maxSetLiterals
	f.partition = nil
	for _, l := range body {
		info := f.info(l)
		f.infos = append(f.infos, info)
		f.masks = append(f.masks, info.variables)
		f.mask |= info.variables
		f.plain = f.plain && info.plain
	}
}

func (f *factoriser) info(l syntax.Literal) *literalInfo {
	if info, ok := f.byPointers[l]; ok {
		return info
	}
	text := l.String()
	info, ok := f.byText[text]
	if !ok {
		terms := syntax.Tuple(l.AppendTerms(nil)...)
		info = &literalInfo{
			number:    uint32(len(f.byText)),
			variables: f.variablesOf(&terms),
			plain:     !isNested(l) && !isNegatedChain(l) && !hasSeveralValues(terms),
		}
		info.fixed = info.plain
		if info.plain && l.Kind == syntax.AtomLiteral {
			info.fixed = f.g.allFacts[f.predicateOf(l.Atom)]
		}
		if l.Kind == syntax.AtomLiteral && l.Sign != syntax.Positive && len(f.variables) < maxNamedVariables {
			info.variables &^= manyVariables // "_" under not binds nothing
		}
		f.byText[text] = info
	}
	if len(f.byPointers) == maxCachedFacts {
		clear(f.byPointers)
	}
	f.byPointers[l] = info
	return info
}

// split returns the groups of the body in hand, with the tied variables in one.
func (f *factoriser) split(tied variableSet) []*group {
	reusable := tied&(tied-1) == 0 // at most one variable
	if reusable && f.partition != nil {
		return f.partition
	}
	var groups []*group
	// An empty body is one group.
	for left := literalSet(1)<<len(f.body) - 1; left != 0 || groups == nil; {
		members, variables := connectedGroup(f.masks, left, ^variableSet(0), tied)
		groups = append(groups, f.group(members, variables))
		left &^= members
	}
	if reusable {
		f.partition = groups
	}
	return groups
}

// group plans the literals of the body in hand whose bits are in members.
func (f *factoriser) group(members literalSet, variables variableSet) *group {
	var keyRoom [32]byte
	key := keyRoom[:0]
	for i, info := range f.infos {
		if members>>i&1 != 0 {
			key = binary.LittleEndian.AppendUint32(key, info.number)
		}
	}
	if g, ok := f.groups[string(key)]; ok {
		return g
	}
	body := make([]syntax.Literal, 0, len(key)/4)
	root := f.fixed
	for i, info := range f.infos {
		if members>>i&1 != 0 {
			body = append(body, f.body[i])
			if !info.fixed {
				root = f.varying
			}
		}
	}
	f.outermost(root, clause{body: body}, -1)
	g := &group{end: f.last, scope: slices.Clone(f.scope), variables: variables}
	f.groups[string(key)] = g
	return g
}

func (f *factoriser) count(g *group) int32 {
	if g.end.counter == 0 {
		g.end.counter = f.newTotal()
	}
	return g.end.counter
}

func (f *factoriser) sum(g *group, weight *syntax.Term) int32 {
	f.unbind(0)
	for _, name := range g.scope {
		f.bindAll(syntax.Var(name))
	}
	e := f.expr(weight)
	f.key = e.appendKey(f.key[:0])
	total, ok := f.sums[edge{g.end, string(f.key)}]
	if !ok {
		total = f.newTotal()
		f.sums[edge{g.end, string(f.key)}] = total
		g.end.onMatch(sumAction(total, e))
	}
	return total
}

func sumAction(total int32, weight expr) func(*worker) {
	return func(w *worker) {
		if n, ok := w.integer(w.eval(&weight)); ok {
			w.addTotal(total, n)
		}
	}
}

// product returns the total that is left times right. A left of 0 is no factor.
func (f *factoriser) product(left, right int32) int32 {
	if left == 0 {
		return right
	}
	key := [2]int32{min(left, right), max(left, right)}
	total, ok := f.products[key]
	if !ok {
		total = f.newTotal()
		f.products[key] = total
		f.q.products = append(f.q.products, product{result: total, left: left, right: right})
	}
	return total
}
