package learner

import "runtime"

// Options steer a search. Only Strategy is required.
type Options struct {
	Strategy Strategy // package auto has the default one
	Threads  int      // 0 means one for each processor
	Seed     uint64

	// Work, if positive, stops the search after that many units (see
	// Run.Spend). Unlike a deadline on the context, it repeats exactly.
	Work int64

	// ScoreBelow, unless 0, admits only hypotheses that score less.
	ScoreBelow int64

	// Start is a hypothesis of the problem given to Solve, to try first. A task that learns rules takes none.
	Start Hypothesis

	// Theories, if positive, has Learn list so many of the best theories in Result.Listing.
	Theories int

	// OnProgress is called, one call at a time, whenever the best score or the
	// lower bound improves. The search waits for it.
	OnProgress func(Progress)

	firstSolution bool // ends the search at any solution
}

func (o Options) threads() int {
	if o.Threads > 0 {
		return o.Threads
	}
	return runtime.GOMAXPROCS(0)
}
