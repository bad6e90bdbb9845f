package refine

import (
	"context"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/grow"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver"
)

// master finds the best hypothesis for the constraints so far. Since those are only
// a part of the task, its bounds hold for the task.
//
// Its solver has the constraints, the useful options, and links from the guards to
// those. While no other option becomes useful, it keeps what it has learned.
type master struct {
	constraints
	options   *options
	meter     *learner.Meter
	penalties []ground.Tuple

	solver    solver.Solver
	minimizer *solver.Minimizer
	loaded    ground.Program
	taken     int // how many rules of the constraints are loaded
	atLoad    int // and how many were at the last load
	priced    int // how many penalties are loaded

	offered []int32       // the loaded options
	atomOf  []ground.Atom // by option, once it has been loaded
	isOffer []bool        // by option
	ones    []int64       // a weight for each option
	linked  []atomState   // by guard: its state when it was last linked
}

// fewOptions is a number that is quicker to load once than to thin out again and again. Tests lower it.
var fewOptions = 200

func newMaster(e *encoder) *master {
	count := len(e.options.lengths)
	m := &master{
		constraints: constraints{circuit: e.circuit},
		options:     e.options,
		meter:       e.meter,
		atomOf:      make([]ground.Atom, count),
		isOffer:     make([]bool, count),
	}
	m.solver.SetMeter(func(work int64) error {
		m.meter.Spend(work)
		return m.meter.Err()
	})
	return m
}

// charge makes it cost a penalty unless l holds.
func (m *master) charge(l ground.Lit, penalty int64) {
	m.penalties = append(m.penalties, ground.Tuple{Weight: penalty, Bodies: [][]ground.Lit{{-m.favour(l)}}})
}

// holdsIn returns a test of the literals that were charged for.
func (m *master) holdsIn(model ground.Model) func(ground.Lit) bool {
	return func(l ground.Lit) bool { return model.Holds(m.include(l)) }
}

// update gives the solver what was added since the last call. Only solutions below limit matter.
func (m *master) update(ctx context.Context, limit int64) error {
	needed := m.offered
	if m.minimizer == nil || len(needed) < len(m.isOffer) && m.guardsChanged() {
		needed = m.neededOptions(limit)
	}
	isNew := func(option int32) bool { return !m.isOffer[option] }
	// Cores from far fewer constraints are needlessly large, and slow down all later ones.
	hasOutgrown := 2*len(m.program.Rules) > 3*m.atLoad
	if m.minimizer == nil || hasOutgrown || m.priced < len(m.penalties) || slices.ContainsFunc(needed, isNew) {
		return m.load(ctx, needed)
	}
	m.takeConstraints()
	m.minimizer.Restart()
	return m.solver.Extend(ctx, &m.loaded)
}

func (m *master) guardsChanged() bool {
	m.linked = grow.ToLength(m.linked, len(m.options.guards))
	for i, g := range m.options.guards {
		if now := m.state(g.atom); now.trueHelps != m.linked[i].trueHelps || now.falseHelps != m.linked[i].falseHelps {
			return true
		}
	}
	return false
}

func (m *master) neededOptions(limit int64) []int32 {
	if len(m.isOffer) <= fewOptions {
		all := make([]int32, len(m.isOffer))
		for i := range all {
			all[i] = int32(i)
		}
		return all
	}
	r := roles{harmful: slices.Clone(m.options.exclusive)}
	for _, g := range m.options.guards {
		s := m.state(g.atom)
		if s.isFalse {
			r.banned = append(r.banned, g.options)
			continue
		}
		if s.trueHelps {
			r.helpful = append(r.helpful, g.options)
		}
		if s.falseHelps {
			r.harmful = append(r.harmful, g.options)
		}
	}
	useful, work := usefulOptions(m.options.lengths, r, limit)
	m.meter.Spend(work)
	return useful
}

func (m *master) load(ctx context.Context, offered []int32) error {
	m.offered = offered
	m.ones = slices.Repeat([]int64{1}, len(offered))
	clear(m.isOffer)
	cost := ground.Cost{Tuples: slices.Clone(m.penalties)}
	choice := ground.Rule{Choice: true}
	for _, option := range offered {
		if m.atomOf[option] == 0 {
			m.atomOf[option] = m.newAtom()
		}
		a := m.atomOf[option]
		m.isOffer[option] = true
		choice.Head = append(choice.Head, a)
		length := ground.Tuple{Weight: m.options.lengths[option], Bodies: [][]ground.Lit{{a.Pos()}}}
		cost.Tuples = append(cost.Tuples, length)
	}
	m.loaded.Rules = append(m.loaded.Rules[:0], choice)
	for _, set := range m.options.exclusive {
		m.addLink(m.atLeast(2, set))
	}
	m.taken = 0
	m.atLoad = len(m.program.Rules)
	m.priced = len(m.penalties)
	m.linked = m.linked[:0]
	m.takeConstraints()
	if err := m.solver.Load(ctx, &m.loaded); err != nil {
		return err
	}
	m.minimizer = m.solver.NewMinimizer(m.solver.NewObjective(cost))
	m.minimizer.Unstratified = len(m.penalties) == 0
	return nil
}

func (m *master) addLink(r ground.Rule) { m.loaded.Rules = append(grow.Doubling(m.loaded.Rules, 1), r) }

// atLeast returns a rule whose body counts those options that are loaded.
func (m *master) atLeast(bound int64, options []int32, head ...ground.Atom) ground.Rule {
	lits := m.litsOf(options)
	return ground.Rule{Head: head, Body: lits, Weights: m.ones[:len(lits)], Bound: bound}
}

// litsOf returns the literals of those options that are loaded.
func (m *master) litsOf(options []int32) []ground.Lit {
	lits := []ground.Lit{}
	for _, option := range options {
		if m.isOffer[option] {
			lits = append(lits, m.atomOf[option].Pos())
		}
	}
	return lits
}

// takeConstraints appends the new constraints and links to the loaded program. A guard
// is kept only from taking a helpful value that its options do not give it.
func (m *master) takeConstraints() {
	m.loaded.Rules = append(m.loaded.Rules, m.program.Rules[m.taken:]...)
	m.taken = len(m.program.Rules)
	m.linked = grow.ToLength(m.linked, len(m.options.guards))
	for i, g := range m.options.guards {
		now := *m.state(g.atom)
		if now.trueHelps && !m.linked[i].trueHelps {
			unsupported := m.litsOf(g.options)
			for k := range unsupported {
				unsupported[k] = -unsupported[k]
			}
			m.addLink(ground.Rule{Body: append(unsupported, now.number.Pos())})
		}
		if now.falseHelps && !m.linked[i].falseHelps {
			picked := m.newAtom()
			m.addLink(m.atLeast(1, g.options, picked))
			m.addLink(ground.Rule{Body: []ground.Lit{picked.Pos(), now.number.Neg()}})
		}
		m.linked[i] = now
	}
	m.loaded.Atoms = m.program.Atoms
}

// picked returns the options of a model.
func (m *master) picked(model ground.Model) []int32 {
	return slices.DeleteFunc(slices.Clone(m.offered), func(option int32) bool { return !model[m.atomOf[option]] })
}
