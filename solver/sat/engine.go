package sat

import (
	"context"
	"math/bits"
	"reflect"
	"time"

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

// slice is how many propagations gini makes between looks at its deadline and
// its control channel.
const slice = 20_000

// engine is the only code that touches gini.
type engine struct {
	gini     *gini.Gini
	counter  reflect.Value // of propagations, which gini keeps but does not export
	capacity int
	refuted  bool
	assumed  []z.Lit
	failed   []z.Lit
}

func toGini(l Lit) z.Lit { return z.Dimacs2Lit(int(l)) }

// withReserve is how many variables to make when vars are needed. The first search
// after a new variable forgets all saved phases, so they are made ahead of need.
func withReserve(vars int) int { return vars + vars/16 + 4 }

// load moves the clauses of f into gini.
func (e *engine) load(ctx context.Context, f *Formula) error {
	reserve := withReserve(f.Vars())
	if e.gini == nil {
		// Growing is dear, since gini then decides its spare variables in every search.
		e.capacity = reserve + reserve/2 + min(reserve*reserve/256, slice/2)
		e.gini = gini.NewVc(e.capacity, len(f.clauses)/3+16)
		e.counter = reflect.ValueOf(e.gini)
		for _, field := range [...]string{"xo", "Trail", "Props"} {
			e.counter = e.counter.Elem().FieldByName(field)
		}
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
	if vars = withReserve(vars); e.capacity > 0 && vars >= e.capacity {
		vars = e.capacity << bits.Len(uint(vars/e.capacity))
	}
	return vars < slice*3/4
}

// propagations returns how many there have been. No search may be running.
func (e *engine) propagations() int64 {
	return e.counter.Int()
}

func (e *engine) assume(assumptions []Lit) {
	e.assumed = e.assumed[:0]
	for _, l := range assumptions {
		e.assumed = append(e.assumed, toGini(l))
	}
	e.gini.Assume(e.assumed...)
}

// searchSlice searches for one slice. A deadline that has passed at the first
// look stands for that much work, whatever the machine's speed or load.
func (e *engine) searchSlice(assumptions []Lit) outcome {
	if e.refuted {
		return unsatisfiable
	}
	e.assume(assumptions)
	return e.conclude(e.gini.Try(time.Nanosecond))
}

// search goes on to the end, unless afterSlice returns an error. Where the
// search is caught depends on timing, but how often afterSlice is called does not.
func (e *engine) search(assumptions []Lit, afterSlice func() error) (outcome, error) {
	if !e.refuted {
		// A deadline outlives its call. A query that fails at once moves it away.
		const century = 100 * 365 * 24 * time.Hour
		e.gini.Assume(toGini(False))
		e.conclude(e.gini.Try(century))
	}
	if e.refuted {
		return unsatisfiable, nil
	}
	e.assume(assumptions)
	reported := e.propagations()
	running := e.gini.GoSolve()
	for {
		result, paused := running.Pause()
		var err error
		for ; err == nil && reported+slice <= e.propagations(); reported += slice {
			err = afterSlice()
		}
		if !paused {
			return e.conclude(result), err
		}
		if running.Unpause(); err != nil {
			return e.conclude(running.Stop()), err
		}
	}
}

func (e *engine) conclude(result int) outcome {
	if outcome(result) == unsatisfiable {
		e.clearConflict()
	}
	return outcome(result)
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
