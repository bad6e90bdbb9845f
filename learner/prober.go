package learner

import (
	"context"
	"fmt"
)

// prober asks whether problems have any solution.
type prober struct {
	ctx  context.Context
	opts Options

	limited  bool
	workLeft int64 // for all the questions together, if limited
}

func newProber(ctx context.Context, opts Options) *prober {
	return &prober{ctx: ctx, opts: Options{Strategy: opts.Strategy, Threads: opts.Threads, Seed: opts.Seed}}
}

// With several rules on a level, a conflict is seldom small, and each question can be as hard as
// the task. So a diagnosis gets some tens of milliseconds for each step, or more in a large space.
const (
	sumsWork          = 20_000_000
	sumsWorkCandidate = 5000
)

// allow starts a step of the diagnosis of p.
func (b *prober) allow(p *Problem) {
	b.limited = p.MultiWC && p.IsMatrix()
	b.workLeft = max(sumsWork, sumsWorkCandidate*int64(len(p.Candidates)))
}

func (b *prober) outOfWork() bool { return b.limited && b.workLeft == 0 }

func (b *prober) anySolution(p *Problem) (*Result, error) {
	opts := b.opts
	opts.firstSolution = true
	if b.outOfWork() {
		return &Result{Status: Unknown}, nil
	}
	if b.limited {
		opts.Work = b.workLeft
	}
	result, err := Solve(b.ctx, p, opts)
	if err != nil {
		return nil, err
	}
	b.workLeft = result.workLeft
	return result, b.ctx.Err()
}

func (b *prober) whyUndecided() error {
	if b.outOfWork() {
		return ErrOutOfWork
	}
	return fmt.Errorf("strategy %s cannot prove a conflict", b.opts.Strategy.Name())
}
