package ground

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// Weaks is the weak constraints of a background with some more, whose tuples merge
// as if all had been in the background. Since they derive nothing, they can be
// ground on an Instance as it is. It is safe for concurrent use.
type Weaks struct {
	g          *Grounder
	statements []*statement
}

// WithWeaks compiles weak constraints to go with those of the background, and keeps the slice.
func (g *Grounder) WithWeaks(ctx context.Context, weaks []syntax.Weak) (_ *Weaks, err error) {
	m := g.newMachine()
	defer m.catch(&err)
	m.begin(ctx, MaxSteps)
	added := g.newPlanner(&m).weakStatements(weaks)
	return &Weaks{g, slices.Concat(g.weaks, added)}, nil
}

// Ground returns the program of an instance with the levels of all the weak
// constraints, and with any atoms and rules added that their aggregates need.
func (ws *Weaks) Ground(ctx context.Context, in *Instance) (Program, error) {
	return ws.ground(ctx, &in.Program, func(w *worker) { w.load(in) })
}

// GroundOn is Ground for the one answer set m, which may be nil if the instance is
// Decided. The result has one answer set, and mostly no atoms. The instance's rules are not read.
func (ws *Weaks) GroundOn(ctx context.Context, in *Instance, m Model) (Program, error) {
	p, err := ws.ground(ctx, &Program{Atoms: in.Program.Atoms}, func(w *worker) {
		for i, atom := range in.atoms {
			if in.holds(i, m) {
				w.add(atom, always)
			}
		}
	})
	if err != nil {
		return Program{}, err
	}
	if m == nil || p.Atoms > in.Program.Atoms {
		for atom, holds := range m {
			if holds && atom > 0 {
				p.Rules = append(p.Rules, Rule{Head: []Atom{Atom(atom)}})
			}
		}
		return p, nil
	}
	for i, level := range p.Levels {
		p.Levels[i].Cost = Cost{Constant: level.Cost.Of(m)}
	}
	return Program{Levels: p.Levels}, nil
}

func (ws *Weaks) ground(ctx context.Context, base *Program, loadAtoms func(*worker)) (_ Program, err error) {
	w := ws.g.borrow()
	defer w.catch(&err)
	w.start(ctx, MaxSteps, base)
	loadAtoms(w)
	w.runAll(ws.statements)
	program := w.program(base)
	program.Levels = w.levels()
	ws.g.release(w)
	return program, nil
}
