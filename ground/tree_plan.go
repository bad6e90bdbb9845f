package ground

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/grow"
)

// treePlanner orders each body of a family, and merges those that begin alike.
//
// A body first binds the variables of its head. What remains falls into groups
// of literals that other variables connect, and each group only has to hold
// somehow. The largest stays in the tree, and the others are tested as parts, so
// that their matches are not multiplied.
type treePlanner struct {
	*movePlanner
	f    *family
	tree *tree

	// The tree so far. The root is 0.
	edges   tupleMap // a branch and a move, to the next branch
	drafts  []draft
	endings []ending

	parts     map[string]*part // by their moves
	partMoves map[partKey]*move

	// The body in hand, by priority.
	body      *candidateBody
	literals  []*bodyLiteral
	variables []variableSet // the global ones of each literal
	moves     []*move
	joined    []joinedBody // so far
}

type draft struct {
	move           *move
	parent, anchor int32
}

// ending is a conclusion at a branch.
type ending struct {
	branch int32
	conclusion
}

// joinedBody is where the body in hand ends, if it starts with lead and must bind needed.
type joinedBody struct {
	lead   *nextStep
	needed variableSet
	branch int32
	scope  *scope
}

type partKey struct {
	scope *scope
	part  *part
	takes variableSet
}

func planTree(f *family, m *machine, from origin) *tree {
	p := f.c.g.newPlanner(m)
	p.budget = math.MaxInt // reading the candidates has bounded their size
	t := &treePlanner{
		movePlanner: newMovePlanner(p, &f.literals.variables), f: f, tree: &tree{family: f},
		drafts:  append(make([]draft, 0, len(f.rules)+1), draft{move: new(move)}),
		endings: make([]ending, 0, len(f.rules)),
		parts:   map[string]*part{}, partMoves: map[partKey]*move{},
	}
	t.sample = f.c.g.borrow()
	t.sample.start(m.ctx, math.MaxInt64, new(Program))
	t.sample.load(f.c.sample)
	newest := map[*bodyLiteral]*nextStep{}
	for i := range f.rules {
		v := &f.rules[i]
		m.at = &f.c.rules[v.first].Pos
		m.tick(16)
		t.takeBody(v.body)
		all := literalSet(1)<<len(t.literals) - 1
		switch {
		case from == fromNewest:
			for i, l := range t.literals {
				if !l.IsPositiveAtom() || l.binds != l.own || !f.own[l.reads[0]] {
					continue
				}
				if newest[l] == nil {
					newest[l] = t.planStep(t.empty, l, true)
				}
				t.add(v, newest[l], all&^(1<<i))
			}
		case from == fromDemand && v.head.wanted != nil:
			t.add(v, t.step(t.empty, v.head.wanted), all)
		default:
			t.add(v, nil, all)
		}
	}
	f.c.g.release(t.sample)
	t.finish()
	return t.tree
}

func (t *treePlanner) takeBody(body *candidateBody) {
	if body == t.body {
		return
	}
	t.body = body
	t.joined = t.joined[:0]
	t.literals = append(t.literals[:0], body.literals...)
	slices.SortFunc(t.literals, func(a, b *bodyLiteral) int { return a.priority - b.priority })
	t.literals = slices.Compact(t.literals)
	t.variables = t.variables[:0]
	for _, l := range t.literals {
		t.variables = append(t.variables, l.own|l.inner&body.globals)
	}
}

// maxJoinedBodies keeps the search among them short where one body has very many heads.
const maxJoinedBodies = 32

// add adds candidates, whose join takes lead, if any, and then some of the literals in hand.
func (t *treePlanner) add(v *variants, lead *nextStep, literals literalSet) {
	needed := v.head.variables & t.body.globals
	i := slices.IndexFunc(t.joined, func(j joinedBody) bool { return j.lead == lead && j.needed == needed })
	if i < 0 {
		i = min(len(t.joined), maxJoinedBodies)
		t.joined = append(t.joined[:i], t.join(lead, literals, needed))
	}
	head := t.head(t.joined[i].scope, v.head)
	if head == nil {
		refuseUnplanned()
	}
	t.tree.slots = max(t.tree.slots, head.slots)
	t.endings = append(t.endings, ending{t.joined[i].branch, conclusion{head, v}})
}

// refuseUnplanned is for a candidate that was found safe, so only a limit can be in the way.
func refuseUnplanned() { refuse("this rule is past a limit on the size of rules") }

func (t *treePlanner) join(lead *nextStep, literals literalSet, needed variableSet) joinedBody {
	s := t.empty
	t.moves = t.moves[:0]
	if lead != nil {
		s = t.take(lead)
	}
	s, anchor := t.order(s, literals, needed)
	at := 0
	for _, m := range t.moves {
		next, added := t.edges.add([]value{value(at), value(m.number)}, len(t.drafts))
		if added {
			t.drafts = append(grow.Doubling(t.drafts, 1), draft{move: m, parent: int32(at)})
			t.tree.slots = max(t.tree.slots, m.slots)
		}
		at = next
	}
	t.drafts[at].anchor = max(t.drafts[at].anchor, int32(anchor))
	t.tree.depth = max(t.tree.depth, len(t.moves))
	return joinedBody{lead, needed, int32(at), s}
}

func (t *treePlanner) take(step *nextStep) *scope {
	if step == nil {
		refuseUnplanned()
	}
	t.moves = append(t.moves, step.move)
	return step.scope
}

// order appends to t.moves a join of the literals that are left. It returns the
// scope at the end, and how many moves come before those that only look for a witness.
func (t *treePlanner) order(s *scope, left literalSet, needed variableSet) (_ *scope, anchor int) {
	anchor = math.MaxInt
	for {
		for rest := left; rest != 0; rest = rest.rest() {
			if i := rest.first(); t.variables[i]&^s.bound == 0 {
				t.take(t.step(s, t.literals[i]))
				left &^= 1 << i
			}
		}
		var next literalSet
		if needed&^s.bound != 0 {
			next = t.groupsThatBind(s, left, needed)
		} else {
			left = t.takeParts(s, left)
			next = left
			anchor = min(anchor, len(t.moves))
		}
		if left == 0 {
			return s, min(anchor, len(t.moves))
		}
		i, step := t.best(s, next, needed)
		s = t.take(step)
		left &^= 1 << i
	}
}

// groupsThatBind returns the literals that are connected with a needed variable that has no value yet.
func (t *treePlanner) groupsThatBind(s *scope, left literalSet, needed variableSet) (literals literalSet) {
	for left != 0 {
		members, variables := connectedGroup(t.variables, left, ^s.bound, 0)
		if variables&needed != 0 {
			literals |= members
		}
		left &^= members
	}
	return literals
}

// takeParts tests all groups as parts but for one, which it returns. That one is
// joined with the variables so far: any other would repeat its matches for each of theirs.
func (t *treePlanner) takeParts(s *scope, left literalSet) (kept literalSet) {
	var room [8]literalSet
	groups := room[:0]
	for left != 0 {
		members, _ := connectedGroup(t.variables, left, ^s.bound, 0)
		groups = append(groups, members)
		if members.size() >= kept.size() && (s.bound == 0 || t.variablesOf(members)&s.bound != 0) {
			kept = members
		}
		left &^= members
	}
	for _, members := range groups {
		if members != kept {
			t.takePart(s, members)
		}
	}
	return kept
}

func (t *treePlanner) variablesOf(literals literalSet) (set variableSet) {
	for ; literals != 0; literals = literals.rest() {
		set |= t.variables[literals.first()]
	}
	return set
}

// best returns the literal that should bind variables next.
func (t *treePlanner) best(s *scope, among literalSet, needed variableSet) (place int, best *nextStep) {
	bestClass := math.MaxInt
	for ; among != 0; among = among.rest() {
		l := t.literals[among.first()]
		if l.Sign != syntax.Positive && l.Kind == syntax.AtomLiteral {
			continue
		}
		step := t.ready(s, l, t.body)
		if step == nil {
			continue
		}
		// Under all candidates at once, nearly every atom that depends on them is
		// possible. So they are tested rather than run through, where that can be done.
		class := 2 * int(step.rank)
		switch {
		case step.rank == connected && l.dependent:
			class = 2*int(separate) + 1
		case step.rank == separate && (l.dependent || l.own&needed == 0):
			class = 2*int(separate) + 2
		case step.rank > separate:
			class++
		}
		if class < bestClass || class == bestClass && step.matches < best.matches {
			place, best, bestClass = among.first(), step, class
		}
	}
	return place, best
}

// takePart appends to t.moves the test that some literals can hold together.
func (t *treePlanner) takePart(s *scope, literals literalSet) {
	takes := t.variablesOf(literals) & s.bound
	inner := t.scopeOf(takes)
	from := len(t.moves)
	t.order(inner, literals, 0)
	key := partKey{s, t.internPart(t.moves[from:]), takes}
	m, ok := t.partMoves[key]
	if !ok {
		m = t.partMove(s, key.part, inner)
		t.partMoves[key] = m
	}
	t.moves = append(t.moves[:from], m)
}

func (t *treePlanner) internPart(moves []*move) *part {
	t.key = t.key[:0]
	for _, m := range moves {
		t.key = binary.LittleEndian.AppendUint32(t.key, uint32(m.number))
	}
	p, ok := t.parts[string(t.key)]
	if !ok {
		p = &part{number: value(t.g.nestedCount.Add(1)), chain: make([]branch, len(moves))}
		for i, m := range moves {
			p.chain[i] = branch{kind: partBranch, move: m, children: p.chain[i+1 : min(i+2, len(moves))]}
			p.slots = max(p.slots, m.slots)
		}
		t.parts[string(t.key)] = p
	}
	return p
}

func (t *treePlanner) partMove(s *scope, p *part, inner *scope) *move {
	m := &move{part: p, to: int32(len(s.names)), slots: len(s.names) + p.slots}
	key := binary.AppendUvarint([]byte("part"), uint64(p.number))
	key = binary.AppendUvarint(key, uint64(m.to))
	for _, name := range inner.names {
		slot := slices.Index(s.names, name)
		m.arguments = append(m.arguments, int32(slot))
		key = binary.AppendUvarint(key, uint64(slot))
	}
	if known, ok := t.movePlanner.moves[string(key)]; ok {
		return known
	}
	m.from = m.to
	t.makeTest(m, s, inner.bound)
	return t.addMove(key, m)
}
