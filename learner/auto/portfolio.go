package auto

import (
	"context"
	"iter"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner"
)

// A member is a strategy in a portfolio.
type member struct {
	strategy   learner.Strategy
	share      int64 // turns of work in a round
	firstRound int   // it waits till then, since an easy problem is over before it would be ready
	heuristic  bool  // it proves nothing, so it keeps its whole share only while it finds hypotheses
	rival      bool  // it keeps its whole share only while the best lower bound is its own

	run       *learner.Run
	resume    func() (struct{}, bool)
	allowance int64 // work that it may do before it pauses
	spent     int64 // in this round
	rounds    int   // that it has taken part in
	lastFind  int   // the count of rounds when it last improved the hypothesis
	lastBound int64 // to which it last raised the lower bound
	ended     bool
	err       error
}

// searchPortfolio runs strategies in rounds. In a round each does its share of work on a run of its
// own, and between rounds they pool their hypotheses and bounds in a fixed order. Work is counted
// and not timed, so the result is the same whether the turns run at once or one after another.
func searchPortfolio(ctx context.Context, p *learner.Problem, run *learner.Run, turn int64, portfolio []member) error {
	for round := 0; !run.Closed() && run.WorkLeft() > 0; round++ {
		var active []*member
		waiting := false
		for i := range portfolio {
			m := &portfolio[i]
			if round == m.firstRound {
				defer m.start(ctx, p, run)()
			}
			if m.run == nil {
				waiting = true
			} else if !m.ended {
				m.allowance += min(m.nextShare(turn, run.LowerBound()), run.WorkLeft()/int64(len(portfolio))+1)
				shareResults(m.run, run)
				active = append(active, m)
			}
		}
		if len(active) == 0 && !waiting {
			break
		}
		err := parallel.For(ctx, run.Threads, len(active), func(_, i int) error { return active[i].takeTurn() })
		for _, m := range active {
			m.report(run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// searchBriefly gives a strategy one turn of so much work, and keeps what it has found.
func searchBriefly(ctx context.Context, p *learner.Problem, run *learner.Run, s learner.Strategy, work int64) error {
	m := &member{strategy: s, allowance: min(work, run.WorkLeft())}
	defer m.start(ctx, p, run)()
	return m.takeTurn()
}

// start readies m for its first turn, and returns a function that ends its search.
func (m *member) start(ctx context.Context, p *learner.Problem, run *learner.Run) (end func()) {
	ctx, cancel := context.WithCancel(ctx)
	var stop func()
	var pause func(struct{}) bool
	m.run = run.Fork(func(work int64) bool {
		m.spent += work
		m.allowance -= work
		if ctx.Err() != nil {
			return false
		}
		if m.allowance > 0 {
			return true
		}
		return pause(struct{}{})
	})
	m.resume, stop = iter.Pull(func(yield func(struct{}) bool) {
		pause = yield
		m.err = m.strategy.Search(ctx, p, m.run)
	})
	return func() {
		cancel()
		stop()
		m.report(run)
	}
}

// nextShare returns m's work in a new round. A heuristic gets an eighth once it has searched
// in vain for as long as it took to make its last find, and so does a rival that is behind.
func (m *member) nextShare(turn, lowerBound int64) int64 {
	const firstRounds, staleDivisor = 2, 8
	m.rounds++
	if m.heuristic && m.rounds > 2*m.lastFind+firstRounds || m.rival && m.lastBound < lowerBound {
		return m.share * turn / staleDivisor
	}
	return m.share * turn
}

func (m *member) takeTurn() error {
	if m.allowance > 0 {
		_, paused := m.resume()
		m.ended = !paused
	}
	return m.err
}

// report passes m's work and findings on to the portfolio's run.
func (m *member) report(run *learner.Run) {
	run.Spend(m.spent)
	m.spent = 0
	if run.Closed() {
		return
	}
	if bound := m.run.LowerBound(); bound > run.LowerBound() {
		m.lastBound = bound
	}
	improved := shareResults(run, m.run)
	if improved {
		m.lastFind = m.rounds
	}
	if improved || run.Closed() {
		run.Credit(m.strategy)
	}
}

// shareResults tells one run what another knows, and reports whether that gave it a better hypothesis.
func shareResults(to, from *learner.Run) (improved bool) {
	if from.Target() < to.Target() {
		best, _ := from.Best()
		improved = to.Offer(best, from.Target())
	}
	to.Prove(from.LowerBound())
	return improved
}
