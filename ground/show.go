package ground

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

func (g *Grounder) chooseShown(shows []syntax.Show) {
	for _, s := range shows {
		if s.Term != nil {
			continue
		}
		if g.shown == nil {
			g.shown = map[functor]bool{}
		}
		shown := s.Signature
		info := functorInfo{name: shown.Name, arity: shown.Arity, kind: syntax.Function, negated: shown.Negated}
		g.shown[g.symbols.functor(info)] = true
	}
}

// Display spells out the answer sets of an instance. Each term is printed and
// put in order only once, when an answer set first holds it. It is not safe for
// concurrent use.
type Display struct {
	symbols *symbols
	unseen  []shownTerm
	seen    []shownTerm // in clingo's order of terms
}

type shownTerm struct {
	term value
	when Lit // always, or an atom
	text string
}

func (t *shownTerm) holds(m Model) bool { return t.when == always || m != nil && m[t.when] }

// NewDisplay returns the Display of what the #show statements select, or of all atoms if there are none.
func (in *Instance) NewDisplay() *Display {
	d := &Display{symbols: in.g.symbols}
	show := d.symbols.functor(functorInfo{name: showPredicate, arity: 1, kind: syntax.Function})
	for _, part := range []*Instance{&in.g.base, in} {
		for i, atom := range part.atoms {
			switch f, args := d.symbols.split(atom); {
			case f == show:
				d.unseen = append(d.unseen, shownTerm{term: args[0], when: part.state(i)})
			case in.g.shown == nil || in.g.shown[f]:
				d.unseen = append(d.unseen, shownTerm{term: atom, when: part.state(i)})
			}
		}
	}
	return d
}

// AppendShown appends the texts that are shown of an answer set, in clingo's
// order of terms. After an error, which is that of ctx, the Display is void.
func (d *Display) AppendShown(ctx context.Context, texts []string, m Model) ([]string, error) {
	if err := d.meet(ctx, m); err != nil {
		return nil, err
	}
	previous := undefined
	for i := range d.seen {
		if t := &d.seen[i]; t.term != previous && t.holds(m) {
			texts = append(texts, t.text)
			previous = t.term
		}
	}
	return texts, nil
}

// meet moves the terms that m is the first to hold from unseen to seen.
func (d *Display) meet(ctx context.Context, m Model) error {
	var met []shownTerm
	unseen := d.unseen[:0]
	for _, t := range d.unseen {
		if t.holds(m) {
			met = append(met, t)
		} else {
			unseen = append(unseen, t)
		}
	}
	d.unseen = unseen
	if len(met) == 0 {
		return nil
	}
	if err := d.spellInOrder(ctx, met); err != nil {
		return err
	}
	merged := make([]shownTerm, 0, len(d.seen)+len(met))
	rest := d.seen
	for _, t := range met {
		before, _ := slices.BinarySearchFunc(rest, t, d.compare)
		merged = append(merged, rest[:before]...)
		merged = append(merged, t)
		rest = rest[before:]
	}
	d.seen = append(merged, rest...)
	return nil
}

func (d *Display) compare(a, b shownTerm) int { return d.symbols.compare(a.term, b.term) }

// spellInOrder sorts terms and gives them their texts. There may be millions.
func (d *Display) spellInOrder(ctx context.Context, terms []shownTerm) (err error) {
	const stepsPerLook = 1 << 12
	steps := 0
	stopped := func() bool {
		steps++
		if steps%stepsPerLook == 0 {
			err = ctx.Err()
		}
		return err != nil
	}
	slices.SortFunc(terms, func(a, b shownTerm) int {
		if stopped() {
			return 0 // a sort of equal things ends at once
		}
		return d.compare(a, b)
	})
	for i := 0; i < len(terms) && !stopped(); i++ {
		terms[i].text = d.symbols.term(terms[i].term).String()
	}
	return err
}
