package sat

import (
	"context"

	"github.com/go-air/gini"
	"github.com/go-air/gini/z"
)

// outcome is the answer to one query. The values are gini's.
type outcome int

const (
	unsatisfiable outcome = -1
	undecided     outcome = 0
	satisfiable   outcome = 1
)

// gini does not tell how much it has searched, so a query is charged by the size of the formula.
// That is about right for an easy query, and far too little for a hard one.
const (
	workPerLoadedLiteral = 25
	workPerQueryVariable = 100
	workPerQueryLiteral  = 2
)

// giniEngine is the only code that touches gini.
type giniEngine struct {
	gini    *gini.Gini
	loaded  int // how much of Formula.clauses it has
	refuted bool
	assumed []z.Lit
	failed  []z.Lit
}

func toGini(l Lit) z.Lit { return z.Dimacs2Lit(int(l)) }

// load gives gini the clauses of f that it lacks.
func (e *giniEngine) load(ctx context.Context, f *Formula) error {
	// The first search after a new variable forgets all saved phases, so they are made ahead of need.
	reserve := f.Vars() + f.Vars()/16 + 4
	if e.gini == nil {
		// Growing is dear, since gini then decides its spare variables in every search.
		const mostRoomForGrowth = 10_000
		capacity := reserve + reserve/2 + min(reserve*reserve/256, mostRoomForGrowth)
		e.gini = gini.NewVc(capacity, len(f.clauses)/3+16)
		e.add(True)
	}
	if int(e.gini.MaxVar()) < f.Vars() {
		for int(e.gini.MaxVar()) < reserve {
			e.gini.Lit()
		}
	}
	return f.replay(ctx, &e.loaded, e.add)
}

func (e *giniEngine) add(clause ...Lit) {
	for _, l := range clause {
		e.gini.Add(toGini(l))
	}
	e.gini.Add(z.LitNull)
}

// solve runs a query to its end. It is undecided only if ctx ends first.
func (e *giniEngine) solve(ctx context.Context, assumptions []Lit) outcome {
	if e.refuted {
		return unsatisfiable
	}
	e.assumed = e.assumed[:0]
	for _, l := range assumptions {
		e.assumed = append(e.assumed, toGini(l))
	}
	e.gini.Assume(e.assumed...)
	result := outcome(e.await(ctx))
	if result == unsatisfiable {
		e.clearConflict()
	}
	return result
}

// await waits for gini's answer. Pause returns with that answer, or at gini's next look at its
// controls, about a millisecond on. So no timer is needed, and pausing does not change the search.
func (e *giniEngine) await(ctx context.Context) int {
	running := e.gini.GoSolve()
	for {
		result, paused := running.Pause()
		if !paused {
			return result
		}
		running.Unpause()
		if ctx.Err() != nil {
			return running.Stop()
		}
	}
}

// clearConflict must follow every unsatisfiable answer. gini forgets a conflict
// that needs no decision, later builds a false model, and ends the process. So
// a refuted instance is never searched again, and a tautology wipes the conflict
// that the next call would trip over.
func (e *giniEngine) clearConflict() {
	e.failed = e.gini.Why(e.failed[:0])
	e.refuted = len(e.failed) == 0
	e.add(True, False)
}

func (e *giniEngine) holds(variable Lit) bool { return e.gini.Value(toGini(variable)) }

// core returns the assumptions that the last unsatisfiable answer rests on.
func (e *giniEngine) core() []Lit {
	core := make([]Lit, len(e.failed))
	for i, l := range e.failed {
		core[i] = Lit(l.Dimacs())
	}
	return core
}
