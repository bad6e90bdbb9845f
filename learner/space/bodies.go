package space

import (
	"context"
	"slices"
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

// generator builds the bodies of each length from those one shorter.
type generator struct {
	*language
	ctx          context.Context
	strictTypes  bool
	maxVariables int
	attempts     int
	deadEnds     int
	used         usage

	numberer numberer
	drafted  map[string]bool // by canonical form and types
	drafts   []draft         // of the length being built
	index    map[string]int  // into bodies, by canonical form
	bodies   []body
}

func (l *language) bodies(ctx context.Context, opts Options, maxVariables int) ([]body, usage, error) {
	g := generator{
		language: l, ctx: ctx, strictTypes: opts.StrictTypes, maxVariables: maxVariables,
		drafted: map[string]bool{}, index: map[string]int{}, drafts: []draft{{}},
	}
	g.used = usage{
		inBody:      make([]bool, len(l.modes)),
		inCandidate: make([]bool, len(l.modes)),
		types:       map[string]bool{},
	}
	for length := 0; length < opts.MaxLength && len(g.drafts) > 0; length++ {
		shorter := g.drafts
		g.drafts = nil
		for _, d := range shorter {
			if err := g.extend(d); err != nil {
				return nil, usage{}, err
			}
		}
	}
	return g.bodies, g.used, nil
}

func (g *generator) extend(d draft) error {
	first := 0
	if n := len(d.uses); n > 0 {
		first = d.uses[n-1].template
	}
	spent := g.spentModes(d)
	for t := first; t < len(g.templates); t++ {
		if slices.ContainsFunc(g.templates[t].modes, func(m int) bool { return slices.Contains(spent, m) }) {
			continue
		}
		if err := g.assign(d, use{template: t}); err != nil {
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
	if g.attempts > maxAttempts || len(g.drafted) > MaxCandidates {
		return errTooLarge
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

// assign fills the next gap of u with each variable of its type, old or new.
func (g *generator) assign(d draft, u use) error {
	t := &g.templates[u.template]
	at := len(u.variables)
	if at == len(t.types) {
		return g.consider(d, u)
	}
	binds := g.shapes[t.shape].binds
	// Templates that bind come first, so after them a new variable would stay unsafe.
	mayBeNew := len(d.types) < g.maxVariables && (g.strictTypes || slices.Contains(binds, true))
	if !mayBeNew && !slices.Contains(d.types, t.types[at]) {
		return g.deadEnd()
	}
	for v := range len(d.types) + 1 {
		next := d
		switch {
		case v == len(d.types) && mayBeNew:
			next.types = append(slices.Clip(d.types), t.types[at])
		case v == len(d.types) || d.types[v] != t.types[at]:
			continue
		case t.distinct && at == 1 && int(u.variables[0]) == v:
			continue
		}
		if binds[at] || g.strictTypes {
			next.safe |= 1 << v
		}
		if err := g.assign(next, use{u.template, append(slices.Clip(u.variables), uint8(v))}); err != nil {
			return err
		}
	}
	return nil
}

// consider keeps d with u added, unless it is a renaming of an earlier draft.
func (g *generator) consider(d draft, u use) error {
	literals := make([]filled, 0, len(d.uses)+1)
	added := filled{g.templates[u.template].shape, u.variables}
	for _, old := range d.uses {
		literal := filled{g.templates[old.template].shape, old.variables}
		if literal.shape == added.shape && slices.Equal(literal.variables, added.variables) {
			return g.attempt(1)
		}
		literals = append(literals, literal)
	}
	d.uses = append(slices.Clip(d.uses), u)
	var weighted uint64
	for v, typeName := range d.types {
		if slices.Contains(g.weightTypes, typeName) {
			weighted |= 1 << v
		}
	}
	form, steps := g.numberer.number(g.ctx, append(literals, added), d.types, weighted)
	key, typedKey := form.keys()
	if !g.drafted[typedKey] {
		g.drafted[typedKey] = true
		g.drafts = append(g.drafts, d)
		if g.strictTypes {
			key = typedKey // the types are part of the rule
		}
		if d.safe == 1<<len(d.types)-1 { // all its variables
			g.keep(key, form)
			g.recordUse(d, len(g.weights) > 0 || weighted != 0)
		}
	}
	return g.attempt(steps)
}

func (g *generator) recordUse(d draft, hasWeight bool) {
	for _, u := range d.uses {
		for _, mode := range g.templates[u.template].modes {
			g.used.inBody[mode] = true
			g.used.inCandidate[mode] = g.used.inCandidate[mode] || hasWeight
		}
	}
	for _, name := range d.types {
		g.used.types[name] = true
	}
}

// keep joins bodies that differ only in their variables' types, and so perhaps in weights.
func (g *generator) keep(key string, b body) {
	if at, known := g.index[key]; known {
		g.bodies[at].weighted |= b.weighted
		return
	}
	g.index[key] = len(g.bodies)
	g.bodies = append(g.bodies, b)
}
