package learner

import (
	"context"
	"errors"
	"math"
)

// ErrOutOfWork is the error of a Meter whose budget is spent. A Search may
// return it: Solve takes that as an early stop, and not as a failure.
var ErrOutOfWork = errors.New("out of work")

// defaultBatch is some tens of microseconds of work.
const defaultBatch = 1 << 16

// Meter counts the work of a search and says when to stop. It charges the run
// and looks at the context once in a batch, so it is cheap enough for an inner
// loop. It belongs to one goroutine: give each thread its own.
type Meter struct {
	// Batch is how much work Spend collects before it calls Flush.
	Batch int64

	ctx       context.Context
	run       *Run
	uncharged int64
	charged   int64
	limit     int64 // on charged, inside Within
	err       error

	_ [56]byte // keeps the meters of different threads off each other's cache lines
}

// NewMeter returns a meter that stops when ctx ends or r's budget is spent.
func (r *Run) NewMeter(ctx context.Context) *Meter {
	return &Meter{Batch: defaultBatch, ctx: ctx, run: r, limit: math.MaxInt64}
}

// Spend counts work, in the units of Run.Spend. Stopped then says whether to go on.
func (m *Meter) Spend(work int64) {
	m.uncharged += work
	if m.uncharged >= m.Batch {
		m.Flush()
	}
}

// Count counts work like Spend, but leaves the charge to the next Spend or Flush.
func (m *Meter) Count(work int64) { m.uncharged += work }

// Flush charges the run with the work counted so far, and brings Err up to date.
func (m *Meter) Flush() {
	m.charged += m.uncharged
	inBudget := m.run.Spend(m.uncharged)
	m.uncharged = 0
	m.err = m.ctx.Err()
	if m.err == nil && (!inBudget || m.charged >= m.limit) {
		m.err = ErrOutOfWork
	}
}

// Stopped reports whether the search must return.
func (m *Meter) Stopped() bool { return m.err != nil }

// Err is nil while the search may go on, and then the context's error or ErrOutOfWork.
func (m *Meter) Err() error { return m.err }

// Total returns all the work counted, charged or not.
func (m *Meter) Total() int64 { return m.charged + m.uncharged }

// Within runs a job for which the meter also stops after so much more work.
// That stop ends with the job. Calls may be nested.
func (m *Meter) Within(work int64, job func()) {
	outer := m.limit
	m.limit = m.charged + min(work, outer-m.charged)
	m.Flush()
	job()
	m.limit = outer
	m.Flush()
}
