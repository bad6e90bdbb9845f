// Package fit searches for rules that give pairs of items their labels, and
// chooses between models on held-out pairs. It sees a table only as integers.
package fit

import (
	"context"
	"math/rand/v2"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/table/internal/body"
)

// Options steer a search. Every default has been filled in, but for Strategy.
type Options struct {
	MaxRules int
	Levels   int
	Strategy learner.Strategy
	Effort   float64
	Seed     uint64
	Threads  int
	Start    []body.Rule // rules to improve on
	Curve    bool        // also look for the best theory of each smaller size
}

// Model is a form of theory, on the table that its bias allows.
type Model struct {
	Name  string
	Table *body.Table
	// Search returns its best theory so far if ctx ends.
	Search func(ctx context.Context, table *body.Table, pairs []body.Pair, opts Options) (*Result, error)
}

// Fit runs the model's search.
func (m Model) Fit(ctx context.Context, pairs []body.Pair, opts Options) (*Result, error) {
	found, err := m.Search(ctx, m.Table, pairs, opts)
	if err != nil {
		return nil, err
	}
	found.Model = m.Name
	return found, nil
}

// Result is what a search claims to have found.
type Result struct {
	Model      string
	BySize     [][]body.Rule // the last is the answer; the others may be left nil
	Score      int64         // or UnknownScore
	LowerBound int64
	Strategy   string
	Trials     []Trial // set by Choose
}

// UnknownScore is the score from a search that saw only some of the pairs.
const UnknownScore = -1

// Rules returns the answer.
func (r *Result) Rules() []body.Rule { return r.BySize[len(r.BySize)-1] }

// Each use of the seed has a stream of its own.
const (
	sampleStream = iota
	foldStream
)

// sampleByEffort keeps so many pairs at the default effort, and more at a greater one.
func sampleByEffort(pairs []body.Pair, usual float64, opts Options) []body.Pair {
	limit := min(usual*max(opts.Effort, 1), float64(len(pairs)))
	return sample(pairs, int(limit), opts.Seed)
}

// sample returns all the pairs if there are at most limit, and otherwise that many.
func sample(pairs []body.Pair, limit int, seed uint64) []body.Pair {
	if len(pairs) <= limit {
		return pairs
	}
	rng := rand.New(rand.NewPCG(seed, sampleStream))
	kept := make([]body.Pair, 0, limit)
	for i, p := range pairs {
		if rng.IntN(len(pairs)-i) < limit-len(kept) {
			kept = append(kept, p)
		}
	}
	return kept
}
