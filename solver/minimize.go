package solver

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/solver/internal/cdcl"
)

// Unbounded is the upper bound of a Minimizer with no answer set in hand, and
// its lower bound once it knows that there is none. Two of them can be added.
const Unbounded = math.MaxInt64 / 4

// Minimizer closes in on the least value of an objective over the answer sets
// that satisfy some assumptions. It works in turns, and can be left at any
// point and taken up again, so a caller pays only for the bounds that it needs.
//
// It starts with greedy answer sets. Then it alternates between asking for a
// better one, which finds good answer sets early, and collecting cores, which
// gives proofs that a bound on the sum alone would never reach.
type Minimizer struct {
	// Unstratified has cores sought among all costs at once, and not the heavy ones
	// first. That is better if the light ones are what keeps the queries easy.
	Unstratified bool

	solver    *Solver
	objective *Objective
	assumed   []cdcl.Lit
	above     *Minimizer // whose optimum the assumptions keep

	lower  int64
	upper  int64
	best   ground.Model
	phases []cdcl.Lit // the engine's assignment for best, if it found that itself

	turns int
	spent int64 // work, in comparisons
	step  int64 // how far below upper the next query aims
	cores *coreSearch
	query []cdcl.Lit
}

// NewMinimizer returns a Minimizer that has done no work yet. It is void after the next Load.
func (s *Solver) NewMinimizer(objective *Objective, assumptions ...ground.Lit) *Minimizer {
	return s.newMinimizer(objective, s.appendLits(nil, assumptions))
}

func (s *Solver) newMinimizer(objective *Objective, assumed []cdcl.Lit) *Minimizer {
	return &Minimizer{solver: s, objective: objective, assumed: assumed, lower: -Unbounded, upper: Unbounded, step: 1}
}

// Then returns a Minimizer of another objective over the answer sets that are
// optimal for m. The bounds of m must have met, unless its objective has no costs.
func (m *Minimizer) Then(objective *Objective) *Minimizer {
	next := m.solver.newMinimizer(objective, m.optimal())
	next.above = m
	next.phases = slices.Clone(m.phases)
	if m.best != nil {
		next.Offer(m.best)
		if next.repeatsLevelAbove() {
			next.lower = next.upper
		}
	}
	return next
}

// repeatsLevelAbove reports whether the objective has the terms of one above, or
// their negations. It is then constant, which a search would have to prove anew.
func (m *Minimizer) repeatsLevelAbove() bool {
	own := m.objective.plainSum().terms
	for above := m.above; above != nil; above = above.above {
		terms := above.objective.plainSum().terms
		if len(terms) != len(own) {
			continue
		}
		if slices.Equal(terms, own) || slices.Equal(terms, m.objective.Negated().plainSum().terms) {
			return true
		}
	}
	return false
}

// optimal returns assumptions that allow exactly the optimal answer sets.
func (m *Minimizer) optimal() []cdcl.Lit {
	if len(m.objective.plainSum().terms) == 0 {
		return m.assumed
	}
	return slices.Clone(m.within(m.upper))
}

// Lower returns a value that no answer set goes below.
func (m *Minimizer) Lower() int64 { return m.lower }

// RaiseLower tells m that no answer set goes below a value.
func (m *Minimizer) RaiseLower(value int64) { m.lower = max(m.lower, value) }

// Upper returns the value of Best.
func (m *Minimizer) Upper() int64 { return m.upper }

// Best returns the best answer set so far, or nil.
func (m *Minimizer) Best() ground.Model { return m.best }

// Offer tells m of an answer set that satisfies its assumptions, and reports whether it is the best so far.
func (m *Minimizer) Offer(model ground.Model) bool {
	value := m.objective.Of(model)
	if value >= m.upper {
		return false
	}
	m.upper = value
	m.best = model
	return true
}

// Minimize goes on until the bounds meet.
func (m *Minimizer) Minimize(ctx context.Context) error {
	for m.lower < m.upper {
		if err := m.takeTurn(ctx, window{-Unbounded, Unbounded}); err != nil {
			return err
		}
	}
	return nil
}

// RaiseBound does about so much work on the lower bound, which also turns up answer
// sets. Like Descend, it ends early when the bounds meet, or when Lower reaches limit.
func (m *Minimizer) RaiseBound(ctx context.Context, limit, work int64) error {
	return m.collectCores(ctx, window{-Unbounded, limit}, m.solver.engine.Work()+work)
}

// Descend does about so much work on finding better answer sets, below limit.
func (m *Minimizer) Descend(ctx context.Context, limit, work int64) error {
	if m.best == nil {
		_, err := m.solve(ctx, m.assumed, work)
		return err
	}
	m.lower = max(m.lower, m.objective.ladderedSum().constant)
	return m.descend(ctx, window{-Unbounded, limit}, m.solver.engine.Work()+work)
}

// Restart drops the best answer set, which an Extend may have ruled out. The lower
// bound and the cores stay true.
func (m *Minimizer) Restart() {
	m.best = nil
	m.upper = Unbounded
	m.step = 1
}

// window is the range of values that a caller cares about.
type window struct {
	enough  int64 // an answer set with this value or less answers its question
	useless int64 // and so does a proof that all have this value or more
}

func (m *Minimizer) answers(w window) bool {
	return m.lower >= m.upper || m.upper <= w.enough || m.lower >= w.useless
}

// firstTurnWork is a small fraction of a millisecond. Turns grow from there.
const firstTurnWork = 200_000

// takeTurn does a limited amount of work toward an answer.
func (m *Minimizer) takeTurn(ctx context.Context, w window) error {
	if m.best == nil {
		_, err := m.solve(ctx, m.assumed, cdcl.Unlimited)
		return err
	}
	m.turns++
	engine := &m.solver.engine
	// A turn must be long enough to assign every variable several times.
	work := (firstTurnWork + 200*int64(engine.Vars())) << min((m.turns-1)/2, 30)
	switch {
	case m.turns == 1:
		sum := m.objective.plainSum()
		heaviestFirst := slices.Clone(sum.terms)
		slices.SortStableFunc(heaviestFirst, func(a, b cdcl.Term) int { return cmp.Compare(b.Weight, a.Weight) })
		return m.avoidGreedily(ctx, linearSum{sum.constant, heaviestFirst}, work)
	case m.turns == 2:
		// The steps of a ladder stand together, so this makes one choice after another.
		return m.avoidGreedily(ctx, *m.objective.ladderedSum(), work)
	case m.turns%2 == 1:
		return m.descend(ctx, w, engine.Work()+work)
	}
	return m.collectCores(ctx, w, engine.Work()+work)
}

// avoidGreedily looks for an answer set by making the terms of a form of the objective false, in their order.
func (m *Minimizer) avoidGreedily(ctx context.Context, sum linearSum, work int64) error {
	m.lower = max(m.lower, sum.constant)
	if m.lower >= m.upper {
		return nil
	}
	engine := &m.solver.engine
	lits := make([]cdcl.Lit, len(sum.terms))
	for i, t := range sum.terms {
		lits[i] = t.Lit
		engine.Prefer(t.Lit.Not())
	}
	engine.Promote(lits)
	_, err := m.solve(ctx, m.assumed, work)
	return err
}

// solve runs one query, and takes in the answer set that it finds.
func (m *Minimizer) solve(ctx context.Context, assumptions []cdcl.Lit, work int64) (Outcome, error) {
	engine := &m.solver.engine
	outcome, err := engine.Solve(ctx, assumptions, work, func() {
		if m.Offer(m.solver.readModel()) {
			m.phases = append(m.phases[:0], engine.Trail()...)
		}
	})
	if outcome == Unsatisfiable && len(assumptions) == len(m.assumed) {
		m.lower = Unbounded
	}
	return outcome, err
}

// within returns the assumptions under which the objective is at most bound, until the next call.
func (m *Minimizer) within(bound int64) []cdcl.Lit {
	m.query = append(m.query[:0], m.assumed...)
	m.query = append(m.query, m.objective.atMost(bound))
	if m.cores != nil {
		m.query = m.cores.within(m.query, bound)
	}
	return m.query
}

// descend asks for better answer sets near the best one, in steps that grow while they succeed.
func (m *Minimizer) descend(ctx context.Context, w window, lastWork int64) error {
	engine := &m.solver.engine
	for !m.answers(w) && engine.Work() < lastWork {
		bound := min(m.upper-m.step, w.useless-1)
		bound = max(bound, m.lower, w.enough)
		for _, l := range m.phases {
			engine.Prefer(l)
		}
		outcome, err := m.solve(ctx, m.within(bound), lastWork-engine.Work())
		if err != nil {
			return err
		}
		switch outcome {
		case Satisfiable:
			m.step = max(1, min(2*m.step, (m.upper-m.lower)/4))
		case Unsatisfiable:
			m.lower = bound + 1
			m.step = 1
		case Undecided:
			m.step = 1
		}
	}
	return nil
}
