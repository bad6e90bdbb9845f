package solver

import (
	"context"
	"math/bits"
	"time"

	"github.com/go-air/gini"
	"github.com/go-air/gini/inter"
	"github.com/go-air/gini/z"
)

// outcome is the answer to one query. The values are gini's.
type outcome int

const (
	unsatisfiable outcome = -1
	undecided     outcome = 0
	satisfiable   outcome = 1
)

// Every search goes through gini's Try, since a deadline outlives its call.
// gini looks at the clock once in 20,000 propagations, so the shortest
// deadline stands for that much work, whatever the machine's speed or load.
const (
	oneSlice   = time.Nanosecond
	noDeadline = 100 * 365 * 24 * time.Hour
)

// engine is the only code that touches gini.
type engine struct {
	gini     *gini.Gini
	control  inter.Solve
	capacity int
	refuted  bool
	assumed  []z.Lit
	failed   []z.Lit
}

func toGini(l Lit) z.Lit { return z.Dimacs2Lit(int(l)) }

// load moves the clauses of f into gini.
func (e *engine) load(ctx context.Context, f *Formula) error {
	// The first search after a new variable forgets all saved phases, so
	// variables are made ahead of need.
	reserve := f.Vars() + f.Vars()/16 + 4
	if e.gini == nil {
		e.capacity = reserve + reserve/2 + min(reserve*reserve/256, slice/2)
		e.gini = gini.NewVc(e.capacity, len(f.clauses)/3+16)
		e.gini.Add(toGini(True))
		e.gini.Add(z.LitNull)
	}
	if int(e.gini.MaxVar()) < f.Vars() {
		for int(e.gini.MaxVar()) < reserve {
			e.gini.Lit()
		}
	}
	const checkEvery = 1 << 16
	for i, l := range f.clauses {
		if i%checkEvery == checkEvery-1 && ctx.Err() != nil {
			f.clauses = f.clauses[i:] // gini keeps the unfinished clause
			return ctx.Err()
		}
		e.gini.Add(toGini(l))
	}
	f.clauses = f.clauses[:0]
	return nil
}

// modelFitsSlice reports whether one slice is likely to be enough to assign all
// variables. Once gini has had to grow, that includes its spare ones.
func (e *engine) modelFitsSlice(vars int) bool {
	if e.capacity > 0 && vars > e.capacity {
		vars = e.capacity << bits.Len(uint(vars/e.capacity))
	}
	return vars < slice*2/3
}

// search solves under assumptions until the deadline passes or ctx ends.
func (e *engine) search(ctx context.Context, assumptions []Lit, deadline time.Duration) outcome {
	interruptible := deadline == noDeadline && ctx.Done() != nil
	if interruptible && e.control == nil && !e.refuted {
		e.control = e.failInBackground()
		e.control.Wait()
		e.clearConflict()
	}
	if e.refuted {
		return unsatisfiable
	}
	if interruptible {
		defer e.interruptOn(ctx)()
	}
	e.assumed = e.assumed[:0]
	for _, l := range assumptions {
		e.assumed = append(e.assumed, toGini(l))
	}
	e.gini.Assume(e.assumed...)
	result := outcome(e.gini.Try(deadline))
	if result == unsatisfiable {
		e.clearConflict()
	}
	return result
}

// clearConflict must follow every unsatisfiable answer. gini forgets a conflict
// that needs no decision, later builds a false model, and ends the process. So
// a refuted instance is never searched again, and a tautology wipes the conflict
// that the next call would trip over.
func (e *engine) clearConflict() {
	e.failed = e.gini.Why(e.failed[:0])
	e.refuted = len(e.failed) == 0
	e.gini.Add(toGini(True))
	e.gini.Add(toGini(False))
	e.gini.Add(z.LitNull)
}

// interruptOn stops a search in this goroutine when ctx ends, until release is
// called. gini's handle is the same for every search of one instance, but its
// Stop returns only on a result from GoSolve, which a query that fails at once
// supplies. That query also spoils the answer, so callers must check ctx.
func (e *engine) interruptOn(ctx context.Context) (release func()) {
	stopped := make(chan struct{})
	cancel := context.AfterFunc(ctx, func() {
		e.control.Stop()
		close(stopped)
	})
	return func() {
		if cancel() {
			return
		}
		e.failInBackground()
		<-stopped
		if !e.refuted {
			e.clearConflict()
		}
	}
}

func (e *engine) failInBackground() inter.Solve {
	e.gini.Assume(toGini(False))
	return e.gini.GoSolve()
}

// readModel returns the values of variables 1..vars, reusing buffer.
func (e *engine) readModel(buffer []bool, vars int) []bool {
	buffer = append(buffer[:0], false)
	for v := 1; v <= vars; v++ {
		buffer = append(buffer, e.gini.Value(z.Var(v).Pos()))
	}
	return buffer
}

// core returns the assumptions that the last unsatisfiable answer rests on.
func (e *engine) core() []Lit {
	core := make([]Lit, len(e.failed))
	for i, l := range e.failed {
		core[i] = Lit(l.Dimacs())
	}
	return core
}
