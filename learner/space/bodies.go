package space

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/internal/grow"
)

// use is a template with a variable in each gap.
type use struct {
	template  int
	variables []uint8
}

// draft is a body while it is being built, with its templates in rising order.
type draft struct {
	uses  []use
	types []string // by variable
	safe  uint64   // the variables that a positive atom binds
}

func (d draft) isSafe() bool { return d.safe == 1<<len(d.types)-1 }

// body is a set of literals with its variables numbered in the one canonical way.
type body struct {
	literals []filled
	types    []string // by variable
	weighted uint64   // the variables that may serve as the weight
}

// filled is a shape with a variable in each gap.
type filled struct {
	shape     int
	variables []uint8
}

// errPastLimit stops the work on a space that is too large.
// Callers replace it with an error that names the cause.
var errPastLimit = errors.New("past a limit of the space")

// generator builds the bodies of each length from those one shorter.
type generator struct {
	*language
	templates     []template // those that a body may use
	strictTypes   bool
	maxLength     int
	maxVariables  int
	maxDrafts     int
	maxAttempts   int
	mayBeUnsafe   bool       // any literal may bring in a variable, since a condition may bind it later
	consistent    bool       // no body has both a and not a
	headTypes     [][]string // unless nil, each head needs all the types of one of these
	headsAddTypes bool       // a head may bring in variables that its body lacks

	// found gets each new draft with its canonical form, which it must clone to
	// keep, and the key of that form. Unless types are strict, the key has none.
	// It reports whether the draft is worth growing.
	found func(d draft, form body, key []byte) (bool, error)

	ctx      context.Context
	length   int // of the drafts
	drafts   []draft
	drafted  map[string]bool // by canonical form and types
	total    int             // of the drafts of all lengths
	attempts int
	deadEnds int

	numberer numberer
	current  draft // reuses its memory, as do the rest
	literals []filled
	key      []byte

	keptUses      grow.Slab[use]
	keptVariables grow.Slab[uint8]
	keptTypes     grow.Slab[string]
}

// exhausted reports whether there is no longer body.
func (g *generator) exhausted() bool {
	return g.length == g.maxLength || g.length > 0 && len(g.drafts) == 0
}

// lengthen finds the bodies of the next length. After an error it can be called again.
func (g *generator) lengthen(ctx context.Context) error {
	before := *g
	shorter := g.drafts
	if g.length == 0 {
		shorter = []draft{{}}
	}
	g.ctx = ctx
	g.length++
	g.drafts = nil
	g.drafted = map[string]bool{}
	for _, d := range shorter {
		if err := g.extend(d); err != nil {
			*g = before
			return err
		}
	}
	g.drafted = nil
	return nil
}

func (g *generator) extend(d draft) error {
	first := 0
	if n := len(d.uses); n > 0 {
		first = d.uses[n-1].template
	}
	g.current.uses = append(append(g.current.uses[:0], d.uses...), use{})
	g.current.types = append(g.current.types[:0], d.types...)
	added := &g.current.uses[len(d.uses)]
	spent := g.spentModes(d)
	for t := first; t < len(g.templates); t++ {
		if slices.ContainsFunc(g.templates[t].modes, func(m int) bool { return slices.Contains(spent, m) }) {
			continue
		}
		added.template = t
		if err := g.assign(added, d.safe); err != nil {
			return err
		}
	}
	// Passing over a template is some fifty times cheaper than trying it.
	return g.attempt(1 + (len(g.templates)-first)/50)
}

// spentModes returns the declarations whose recall d has used up.
func (g *generator) spentModes(d draft) []int {
	var used, spent []int
	for _, u := range d.uses {
		used = append(used, g.templates[u.template].modes...)
	}
	slices.Sort(used)
	for i, mode := range used {
		recall := g.modes[mode].recall
		if recall > 0 && i+1 >= recall && used[i+1-recall] == mode { // it ends a run as long as its recall
			spent = append(spent, mode)
		}
	}
	return spent
}

func (g *generator) attempt(count int) error {
	g.attempts += count
	if g.attempts > g.maxAttempts || g.total > g.maxDrafts {
		return errPastLimit
	}
	return g.ctx.Err()
}

// deadEndsPerAttempt is how many unfinished literals cost as much as one finished body.
const deadEndsPerAttempt = 16

// deadEnd counts a literal that ran out of variables, which a mode with many gaps can do without end.
func (g *generator) deadEnd() error {
	g.deadEnds++
	if g.deadEnds%deadEndsPerAttempt != 0 {
		return nil
	}
	return g.attempt(1)
}

// assign fills the next gap of u, the last use of the current draft, with each variable of its type, old or new.
func (g *generator) assign(u *use, safe uint64) error {
	t := &g.templates[u.template]
	at := len(u.variables)
	if at == len(t.types) {
		g.current.safe = safe
		return g.consider(g.current)
	}
	binds := g.shapes[t.shape].binds
	types := g.current.types
	// Templates that bind come first, so after them a new variable would stay unsafe.
	mayBeNew := len(types) < g.maxVariables && (g.strictTypes || g.mayBeUnsafe || slices.Contains(binds, true))
	if !mayBeNew && !slices.Contains(types, t.types[at]) {
		return g.deadEnd()
	}
	for v := range len(types) + 1 {
		switch {
		case !t.takes(u.variables, v):
			continue
		case v == len(types) && mayBeNew:
			g.current.types = append(g.current.types, t.types[at])
		case v == len(types) || types[v] != t.types[at]:
			continue
		}
		nextSafe := safe
		if binds[at] || g.strictTypes {
			nextSafe |= 1 << v
		}
		u.variables = append(u.variables, uint8(v))
		if err := g.assign(u, nextSafe); err != nil {
			return err
		}
		u.variables = u.variables[:at]
		g.current.types = g.current.types[:len(types)]
	}
	return nil
}

// consider keeps a copy of d, unless it is a renaming of an earlier draft or its last use clashes with another.
func (g *generator) consider(d draft) error {
	if !g.mayFitHead(d.types) {
		return g.attempt(1)
	}
	g.literals = g.literals[:0]
	for _, u := range d.uses {
		g.literals = append(g.literals, filled{g.templates[u.template].shape, u.variables})
	}
	if g.lastClashes(g.literals) {
		return g.attempt(1)
	}
	var weighted uint64
	for v, typeName := range d.types {
		if slices.Contains(g.weightTypes, typeName) {
			weighted |= 1 << v
		}
	}
	form, steps := g.numberer.number(g.ctx, g.literals, d.types, weighted)
	key := form.appendKey(g.key[:0])
	g.key = form.appendTypes(key)
	if d.repeatsTemplate() { // or else the rising order leaves one way to build it
		if g.drafted[string(g.key)] {
			return g.attempt(steps)
		}
		g.drafted[string(g.key)] = true
	}
	if g.strictTypes {
		key = g.key // the types are part of the rule
	}
	grows, err := g.found(d, form, key)
	if err != nil {
		return err
	}
	if grows {
		g.total++
	}
	if grows && g.length < g.maxLength {
		g.drafts = append(grow.Doubling(g.drafts, 1), g.keep(d))
	}
	return g.attempt(steps)
}

// mayFitHead reports whether variables of these types leave room for those of some head.
func (g *generator) mayFitHead(types []string) bool {
	room := g.maxVariables - len(types)
	if g.length == g.maxLength && !g.headsAddTypes {
		room = 0
	}
	return g.headTypes == nil || slices.ContainsFunc(g.headTypes, func(needed []string) bool {
		missing := 0
		for _, name := range needed {
			if !slices.Contains(types, name) {
				missing++
			}
		}
		return missing <= room
	})
}

func (d draft) repeatsTemplate() bool {
	for i := 1; i < len(d.uses); i++ {
		if d.uses[i].template == d.uses[i-1].template {
			return true
		}
	}
	return false
}

// lastClashes reports whether the last literal repeats another, or contradicts one where none may.
func (g *generator) lastClashes(literals []filled) bool {
	last := literals[len(literals)-1]
	for _, other := range literals[:len(literals)-1] {
		sameAtom := other.shape == last.shape || g.consistent && g.shapes[other.shape].atom == g.shapes[last.shape].atom
		if sameAtom && slices.Equal(other.variables, last.variables) {
			return true
		}
	}
	return false
}

// keep copies what the generator is still changing.
func (g *generator) keep(d draft) draft {
	d.uses = g.keptUses.Copy(d.uses...)
	last := &d.uses[len(d.uses)-1]
	last.variables = g.keptVariables.Copy(last.variables...)
	d.types = g.keptTypes.Copy(d.types...)
	return d
}

// clone copies a form out of the numberer's memory.
func (b body) clone() body {
	gaps := 0
	for _, literal := range b.literals {
		gaps += len(literal.variables)
	}
	variables := make([]uint8, 0, gaps)
	b.literals = slices.Clone(b.literals)
	for i, literal := range b.literals {
		start := len(variables)
		variables = append(variables, literal.variables...)
		b.literals[i].variables = slices.Clip(variables[start:])
	}
	b.types = slices.Clone(b.types)
	return b
}
