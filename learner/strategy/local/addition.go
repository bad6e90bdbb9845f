package local

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
)

const (
	candidateWork = 100       // of trying a candidate on examples with many answer sets, beyond the checks
	firstPatience = 4_000_000 // a few milliseconds
)

// An additionFinder finds the best rule to add to one level of a hypothesis.
type additionFinder struct {
	problem  *learner.Problem
	checker  *learner.Checker
	hard     int64 // the weight of a hard ordering
	shuffled []int // the orderings, so that the first orderings are a fair sample
	meter    *learner.Meter

	// A candidate is passed over if one of its checks takes more work than this, which then grows.
	patience int64

	opening
	totals [][]int64 // by level and example
	// The orderings that a rule on the level could mend and break.
	failing, covered flippable
}

// flippable is a set of orderings whose coverage a new rule could change.
type flippable struct {
	fixed  []openOrdering
	varied []int // orderings on examples with many answer sets
	weight int64
}

// An openOrdering is a fixed ordering that reaches the level in a tie.
type openOrdering struct {
	first, second int32
	difference    int64 // on the level, without the new rule
	weight        int64
	flips         learner.Relation // the outcomes on the level that change whether it is covered
}

func newAdditionFinder(p *learner.Problem, m *learner.Meter, seed uint64) *additionFinder {
	a := &additionFinder{problem: p, meter: m, checker: p.NewChecker(), patience: firstPatience}
	a.checker.SetMeter(m)
	a.shuffled = rand.New(rand.NewPCG(seed, 0)).Perm(len(p.Orderings))
	a.hard = min(decisionlist.AboveEveryScore(p), learner.Infinite/int64(len(p.Orderings)+1))
	for range p.Levels {
		a.totals = append(a.totals, make([]int64, p.Examples))
	}
	return a
}

func (a *additionFinder) weight(ordering int) int64 {
	if o := &a.problem.Orderings[ordering]; !o.Hard() {
		return o.Penalty
	}
	return a.hard
}

// load scores h, and prepares for additions to one of its levels.
func (a *additionFinder) load(ctx context.Context, h learner.Hypothesis, level int) (point, error) {
	p := a.problem
	a.opening = opening{h, level}
	a.sumLevels()
	a.failing = flippable{fixed: a.failing.fixed[:0]}
	a.covered = flippable{fixed: a.covered.fixed[:0]}
	at := point{rules: h, score: p.Length(h), solution: true}
	for _, i := range a.shuffled {
		o := &p.Orderings[i]
		var covered bool
		if p.Fixed(*o) {
			covered = a.loadFixed(i)
		} else {
			verdict, err := a.checker.Check(ctx, h, i)
			if err != nil {
				return point{score: unscored}, err
			}
			covered = verdict.Covered
			side := a.side(covered)
			side.varied = append(side.varied, i)
			side.weight += a.weight(i)
		}
		if !covered {
			at.score += a.weight(i)
			at.solution = at.solution && !o.Hard()
		}
	}
	a.meter.Spend(int64(len(h)*p.Examples + 6*len(p.Levels)*len(p.Orderings)))
	return at, nil
}

func (a *additionFinder) sumLevels() {
	for l, totals := range a.totals {
		clear(totals)
		copy(totals, a.problem.Levels[l].Background)
	}
	for _, r := range a.rules {
		for e, cost := range a.problem.Candidates[r.Candidate].Costs {
			a.totals[r.Level][e] += cost
		}
	}
}

func (a *additionFinder) side(covered bool) *flippable {
	if covered {
		return &a.covered
	}
	return &a.failing
}

// loadFixed reports whether a fixed ordering is covered, and notes whether a rule on the level could change that.
func (a *additionFinder) loadFixed(ordering int) (covered bool) {
	o := &a.problem.Orderings[ordering]
	relate := func(levels [][]int64) learner.Relation {
		for _, totals := range levels {
			if a, b := totals[o.First], totals[o.Second]; a != b {
				return learner.Relate(a, b)
			}
		}
		return learner.Equal
	}
	covered = o.Accept.Has(relate(a.totals))
	if a.level >= len(a.totals) || relate(a.totals[:a.level]) != learner.Equal {
		return covered
	}
	flips := o.Accept &^ learner.Equal
	if o.Accept.Has(relate(a.totals[a.level+1:])) {
		flips |= learner.Equal
	}
	if covered {
		flips = flips.Not()
	}
	if flips != 0 {
		totals := a.totals[a.level]
		weight := a.weight(ordering)
		side := a.side(covered)
		side.fixed = append(side.fixed, openOrdering{
			first:      int32(o.First),
			second:     int32(o.Second),
			difference: totals[o.First] - totals[o.Second],
			weight:     weight,
			flips:      flips,
		})
		side.weight += weight
	}
	return covered
}

// bestAddition returns the candidate that lowers the loaded score most, or -1 if none lowers it by
// more than bar. It drops a candidate as soon as what it mends cannot pay for what it breaks.
func (a *additionFinder) bestAddition(ctx context.Context, bar int64) (best int, err error) {
	best = -1
	for c := 0; c < len(a.problem.Candidates) && !a.meter.Stopped(); c++ {
		// slack is by how much the candidate would beat the bar if all that is untested went well.
		slack := a.failing.weight - a.problem.Candidates[c].Length - bar
		if slack <= 0 || !a.takes(a.problem, c) {
			continue
		}
		costs := a.problem.Candidates[c].Costs
		if a.looksHopeless(costs, a.failing.weight-slack) {
			continue
		}
		slack = a.testFixed(a.failing.fixed, costs, ^learner.Relation(0), slack)
		slack = a.testFixed(a.covered.fixed, costs, 0, slack)
		slack, err = a.testVaried(ctx, c, slack)
		if err != nil {
			return -1, err
		}
		if slack > 0 {
			best = c
			bar += slack
		}
	}
	return best, nil
}

// looksHopeless reports whether growing samples of the orderings show, by three standard deviations,
// that a candidate saves less than needed. On noisy problems, a few hundred are enough for most.
func (a *additionFinder) looksHopeless(costs []int64, needed int64) bool {
	const minSample, deviations = 200, 3
	failing, covered := a.failing.fixed, a.covered.fixed
	count := len(failing) + len(covered)
	if len(failing) < minSample/2 || len(a.failing.varied) > 0 {
		return false
	}
	mean := float64(a.failing.weight+a.covered.weight) / float64(count)
	var mended, broken int64
	var failingTested, coveredTested int
	// The sample is one part in share: at first the greatest power of two that leaves minSample.
	for share := 1 << bits.Len(uint(count/minSample)) / 2; share > 1; share /= 2 {
		mended += a.flipped(failing[failingTested:len(failing)/share], costs)
		broken += a.flipped(covered[coveredTested:len(covered)/share], costs)
		failingTested = len(failing) / share
		coveredTested = len(covered) / share
		spread := math.Sqrt(mean * (mean + float64(mended+broken)))
		if float64(needed)/float64(share) > float64(mended-broken)+float64(deviations*spread) {
			return true
		}
	}
	return false
}

func (a *additionFinder) flipped(orderings []openOrdering, costs []int64) int64 {
	return unscored - a.testFixed(orderings, costs, 0, unscored)
}

// testFixed takes from slack the weight of the orderings that flip or, with invert all ones, that do not.
func (a *additionFinder) testFixed(
	orderings []openOrdering, costs []int64, invert learner.Relation, slack int64,
) int64 {
	tested := 0
	for ; tested < len(orderings) && slack > 0; tested++ {
		s := &orderings[tested]
		d := s.difference + costs[s.first] - costs[s.second]
		// outcome is 1 plus the sign of d, which numbers the bit of Less, Equal or Greater.
		// Shifts take the sign, since a branch would mispredict.
		outcome := uint(1+d>>63-(-d)>>63) & 3
		slack -= s.weight * int64((s.flips^invert)>>outcome&1)
	}
	a.meter.Spend(int64(2*tested + 10))
	return slack
}

// testVaried takes from slack the weight of the orderings with many answer sets that end up failing.
func (a *additionFinder) testVaried(ctx context.Context, candidate int, slack int64) (int64, error) {
	if slack <= 0 || len(a.failing.varied)+len(a.covered.varied) == 0 {
		return slack, nil
	}
	varied := slices.Concat(a.failing.varied, a.covered.varied)
	gaveUp, err := a.checker.CheckEach(ctx, a.with(candidate), varied, a.patience, func(i int, v learner.Verdict) bool {
		if !v.Covered {
			slack -= a.weight(i)
		}
		return slack > 0
	})
	a.meter.Spend(candidateWork)
	if gaveUp {
		a.patience = min(a.patience+a.patience/4, learner.Infinite)
		return 0, nil
	}
	return slack, err
}
