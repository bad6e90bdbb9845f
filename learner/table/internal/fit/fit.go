// Package fit searches for rules that give pairs of items their labels, and
// chooses between models on held-out items. It sees a table only as integers.
package fit

import (
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/table/internal/body"
)

// Data is what is known of the preferences.
type Data struct {
	Pairs        []body.Pair
	Scores       []float64 // by item, if the labels come from numbers
	Proportional bool      // the differences in score count, not only their signs
	Choices      bool      // each pair has a chosen item first, and another of its set second
	People       []int     // by item, if known
}

// Options steer a search. Every default has been filled in, but for Strategy.
type Options struct {
	// These are the tables that each model's bias allows. A model with none is not tried.
	Scorecard, Lexicographic *body.Table

	MaxRules int
	Levels   int
	Strategy learner.Strategy
	Effort   float64
	Seed     uint64
	Threads  int
	Start    []body.Rule // lexicographic rules to improve on
	Curve    bool        // also look for the best theory of each smaller size
	Validate bool        // hold items out even if there is nothing to choose
	Quick    bool        // hold nothing out

	brief bool // a trial, with few candidates
}

// Result is what a search claims to have found.
type Result struct {
	Lexicographic bool
	Levels        int           // the most that a lexicographic theory was allowed
	BySize        []body.Theory // the last is the answer; the others are set only for Options.Curve
	Score         int64         // or UnknownScore
	LowerBound    int64
	Strategy      string

	// HeldOut is how the answer's method did, or nil if nothing was held out.
	HeldOut *Validation
	// Trials has the best of each model that was validated.
	Trials []*Validation
}

// UnknownScore is the score from a search that saw only some of the pairs.
const UnknownScore = -1

// Theory returns the answer.
func (r *Result) Theory() body.Theory { return r.BySize[len(r.BySize)-1] }

// Each use of the seed has a stream of its own.
const (
	sampleStream = iota
	foldStream
	_ // the pairs that rankings imply
	itemStream
)
