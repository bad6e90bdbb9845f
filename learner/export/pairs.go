package export

import (
	"context"
	"errors"
	"iter"
	"math/bits"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
)

const (
	// fewPairs is how many pairs of answer sets are simply listed for an
	// ordering. Beyond that, other forms are smaller.
	fewPairs = 64

	// maxPrefixes limits the hypotheses tried in search of the pairs that decide
	// one cautious ordering. It is reached in some tens of seconds.
	maxPrefixes = 1 << 18

	// prefixesIfListed is that limit where all pairs can be listed instead.
	prefixesIfListed = 1 << 12
)

// pair is an answer set of each example of an ordering.
type pair struct{ first, second learner.Profile }

func (s *source) gaps(p pair) cnf.Gaps { return cnf.PairGaps(s.Problem, p.first, p.second) }

// pairs returns pairs of answer sets that stand for ordering i: it holds if one
// of them does or, when cautious, if all do. It returns false for a brave
// ordering that is better written with copies of the programs, and then its pairs
// only if they can be listed.
func (s *source) pairs(ctx context.Context, i int) (pairs []pair, listed bool, err error) {
	if err := ctx.Err(); err != nil {
		return nil, false, err
	}
	pairs, few, err := s.allPairs(ctx, i)
	switch {
	case err != nil || few && len(pairs) <= s.fewPairs:
		return pairs, true, err
	case !s.Orderings[i].Cautious:
		return pairs, false, nil
	}
	w := witnessSearch{source: s, ordering: i, triesLeft: maxPrefixes}
	if few {
		w.triesLeft = prefixesIfListed
	}
	err = w.run(ctx)
	if few && errors.Is(err, ErrUnsupported) {
		return pairs, true, nil
	}
	return w.found, true, err
}

// allPairs returns every pair of cost profiles, if both examples have few.
func (s *source) allPairs(ctx context.Context, i int) (pairs []pair, few bool, err error) {
	firsts, few, err := s.checker.Profiles(ctx, s.Orderings[i].First)
	if !few {
		return nil, false, err
	}
	seconds, few, err := s.checker.Profiles(ctx, s.Orderings[i].Second)
	for _, first := range firsts {
		for _, second := range seconds {
			pairs = append(pairs, pair{first, second})
		}
	}
	return pairs, few, err
}

// witnessSearch turns "for all answer sets", which neither format can say, into
// a list of pairs such that every hypothesis that fails a cautious ordering
// fails on one of them. It fills the levels from the top, and goes deeper only
// while some pair of answer sets still ties.
type witnessSearch struct {
	*source
	ordering  int
	found     []pair
	triesLeft int
}

func (w *witnessSearch) run(ctx context.Context) error {
	if w.MultiWC && len(w.Candidates) >= bits.Len(uint(w.triesLeft)) {
		return w.refuse(w.ordering, "it is cautious over very many answer sets, with several rules on a level")
	}
	return w.extend(ctx, nil, 0)
}

func (w *witnessSearch) extend(ctx context.Context, above learner.Hypothesis, level int) error {
	if level == len(w.Levels) {
		_, err := w.fails(ctx, w.checker, above, level+1)
		return err
	}
	for h := range w.fillings(above, level) {
		w.triesLeft--
		if w.triesLeft < 0 {
			return w.refuse(w.ordering,
				"it is cautious over very many answer sets, and too many hypotheses leave some of them tied")
		}
		decided, err := w.decides(ctx, h, level)
		if err == nil && !decided {
			err = w.extend(ctx, h, level+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// decides reports whether the levels below this one no longer matter.
func (w *witnessSearch) decides(ctx context.Context, h learner.Hypothesis, level int) (bool, error) {
	if below := w.background[level+1:]; len(below) == 0 || slices.Contains(below, true) {
		return false, ctx.Err() // a checker would count the background there too
	}
	if wrong, err := w.fails(ctx, w.lenient, h, level+1); wrong || err != nil {
		return true, err
	}
	verdict, err := w.strict.Check(ctx, h, w.ordering)
	return verdict.Covered, err
}

// fails reports whether a pair goes wrong on a level before end, where a tie
// counts as one level past the last. If so, found holds such a pair.
func (w *witnessSearch) fails(ctx context.Context, c *learner.Checker, h learner.Hypothesis, end int) (bool, error) {
	for _, p := range slices.Backward(w.found) {
		relation, level := p.first.Compare(h, p.second)
		if level < end && !w.Orderings[w.ordering].Accept.Has(relation) {
			return true, nil
		}
	}
	verdict, err := c.Check(ctx, h, w.ordering)
	if err != nil || verdict.Covered {
		return false, err
	}
	w.found = append(w.found, pair{verdict.First, verdict.Second})
	return true, nil
}

// fillings yields above with each choice of rules for the level.
func (w *witnessSearch) fillings(above learner.Hypothesis, level int) iter.Seq[learner.Hypothesis] {
	return func(yield func(learner.Hypothesis) bool) {
		var fill func(h learner.Hypothesis, from int) bool
		fill = func(h learner.Hypothesis, from int) bool {
			if !yield(h) {
				return false
			}
			for c := from; c < len(w.Candidates) && (w.MultiWC || len(h) == len(above)); c++ {
				if !w.Candidates[c].Allows(level) {
					continue
				}
				longer := append(slices.Clip(h), learner.Rule{Candidate: c, Level: level})
				if !fill(longer, c+1) {
					return false
				}
			}
			return true
		}
		fill(above, 0)
	}
}
