package learner

import (
	"math"
	"sync"
	"sync/atomic"
	"time"
)

// Progress is the state of a search after an improvement.
type Progress struct {
	Score      int64 // of the best hypothesis so far, or Infinite
	LowerBound int64
	Rules      []string // the best hypothesis, if the problem came from a Task
	Elapsed    time.Duration
}

// Run is the state that a search shares with its caller, and with any
// strategies that it calls in turn. It is safe for concurrent use.
type Run struct {
	Threads int // the most goroutines to keep busy, at least 1
	Seed    uint64

	workLeft atomic.Int64
	onChange func(best Hypothesis, score, bound int64)
	onSpend  func(work int64) bool

	mu       sync.Mutex
	best     Hypothesis // nil until one is offered
	target   int64
	bound    int64
	credited string
}

func newRun(opts Options) *Run {
	r := &Run{Threads: opts.threads(), Seed: opts.Seed, target: Infinite}
	if opts.ScoreBelow != 0 {
		r.target = min(max(opts.ScoreBelow, 0), Infinite)
	}
	r.workLeft.Store(math.MaxInt64)
	if opts.Work > 0 {
		r.workLeft.Store(opts.Work)
	}
	return r
}

// Offer reports a hypothesis with its exact score. It is kept, as a copy, only
// if the score is below Target: among equals the first one stays.
func (r *Run) Offer(h Hypothesis, score int64) (kept bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if score >= r.target {
		return false
	}
	r.best = h.Sorted()
	r.target = score
	r.changed()
	return true
}

// Prove reports that no hypothesis scores less than bound.
func (r *Run) Prove(bound int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	bound = min(bound, Infinite)
	if bound > r.bound {
		r.bound = bound
		r.changed()
	}
}

// Exhausted reports that no hypothesis scores less than Target.
func (r *Run) Exhausted() { r.Prove(r.Target()) }

// lowerTarget makes only scores below limit matter. A best hypothesis that is not among them is dropped.
func (r *Run) lowerTarget(limit int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if limit < r.target {
		r.target = max(limit, 0)
		r.best = nil
	}
}

func (r *Run) changed() {
	if r.onChange != nil {
		r.onChange(r.best, r.target, r.bound)
	}
}

// Target is the score to beat: that of the best hypothesis so far, or else
// Options.ScoreBelow, or else Infinite.
func (r *Run) Target() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.target
}

// Best returns a copy of the best hypothesis so far, whose score is Target.
func (r *Run) Best() (h Hypothesis, found bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.best.Sorted(), r.best != nil
}

// incumbent returns the best hypothesis so far with its score, or nil.
func (r *Run) incumbent() (Hypothesis, int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.best, r.target
}

// LowerBound returns the highest bound proven so far.
func (r *Run) LowerBound() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.bound
}

// Closed reports whether the bound has reached Target, so nothing is left to do.
func (r *Run) Closed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.bound >= r.target
}

// Spend charges work to the budget in Options.Work and reports whether any is
// left. A unit is about a nanosecond of searching. A search that is told
// false returns nil.
func (r *Run) Spend(work int64) bool {
	left := r.workLeft.Add(-work) > 0
	return (r.onSpend == nil || r.onSpend(work)) && left
}

// Fork returns a run for one thread that starts from the state of r, its budget
// included, and then goes its own way. It calls onSpend from each Spend, which
// can pause the search there, or end it by returning false. That lets a
// strategy run several others in turns and pass on what each has found.
func (r *Run) Fork(onSpend func(work int64) bool) *Run {
	r.mu.Lock()
	defer r.mu.Unlock()
	fork := &Run{Threads: 1, Seed: r.Seed, onSpend: onSpend, best: r.best, target: r.target, bound: r.bound}
	fork.workLeft.Store(r.WorkLeft())
	return fork
}

// WorkLeft returns what remains of the budget; without one it is huge.
func (r *Run) WorkLeft() int64 { return max(r.workLeft.Load(), 0) }

// RepeatableThreads is Threads, or 1 under a work budget: threads that race to
// Spend it would be stopped at different points on each run.
func (r *Run) RepeatableThreads() int {
	if r.WorkLeft() < Infinite {
		return 1
	}
	return r.Threads
}

// Credit lets a strategy that delegates name the one that did the work, for
// Result.Strategy.
func (r *Run) Credit(s Strategy) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.credited = s.Name()
}
