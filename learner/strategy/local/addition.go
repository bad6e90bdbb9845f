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

// checkWork is the nominal work of checking an ordering that may need the SAT solver.
const checkWork = 2_000

// A trial finds the best rule to add to one level of a hypothesis.
type trial struct {
	problem  *learner.Problem
	checker  *learner.Checker
	hard     int64 // the weight of a hard ordering
	shuffled []int // the orderings, so that the first stakes are a fair sample
	meter    *learner.Meter

	opening
	totals [][]int64 // by level and example
	// The orderings that a rule on the level could mend and break.
	failing, covered stakes
}

type stakes struct {
	fixed  []stake
	varied []int // orderings on examples with many answer sets
	weight int64
}

// A stake is a fixed ordering that reaches the level in a tie.
type stake struct {
	first, second int32
	difference    int64 // on the level, without the new rule
	weight        int64
	flips         learner.Relation // the outcomes on the level that change whether it is covered
}

func newTrial(p *learner.Problem, m *learner.Meter, seed uint64) *trial {
	t := &trial{problem: p, meter: m, checker: p.NewChecker()}
	t.shuffled = rand.New(rand.NewPCG(seed, 0)).Perm(len(p.Orderings))
	t.hard = min(decisionlist.AboveEveryScore(p), learner.Infinite/int64(len(p.Orderings)+1))
	for range p.Levels {
		t.totals = append(t.totals, make([]int64, p.Examples))
	}
	return t
}

func (t *trial) weight(ordering int) int64 {
	if o := &t.problem.Orderings[ordering]; !o.Hard() {
		return o.Penalty
	}
	return t.hard
}

// load scores h, and prepares for additions to one of its levels.
func (t *trial) load(ctx context.Context, h learner.Hypothesis, level int) (point, error) {
	p := t.problem
	t.opening = opening{h, level}
	t.sumLevels()
	t.failing = stakes{fixed: t.failing.fixed[:0]}
	t.covered = stakes{fixed: t.covered.fixed[:0]}
	at := point{h, p.Length(h), true}
	for _, i := range t.shuffled {
		o := &p.Orderings[i]
		var covered bool
		if p.Fixed(*o) {
			covered = t.loadFixed(i)
		} else {
			verdict, err := t.checker.Check(ctx, h, i)
			if err != nil {
				return point{score: unscored}, err
			}
			covered = verdict.Covered
			side := t.side(covered)
			side.varied, side.weight = append(side.varied, i), side.weight+t.weight(i)
			t.meter.Spend(checkWork)
		}
		if !covered {
			at.score += t.weight(i)
			at.solution = at.solution && !o.Hard()
		}
	}
	t.meter.Spend(int64(len(h)*p.Examples + 8*len(p.Levels)*len(p.Orderings)))
	return at, nil
}

func (t *trial) sumLevels() {
	for l, totals := range t.totals {
		clear(totals)
		copy(totals, t.problem.Levels[l].Background)
	}
	for _, r := range t.rules {
		for e, cost := range t.problem.Candidates[r.Candidate].Costs {
			t.totals[r.Level][e] += cost
		}
	}
}

func (t *trial) side(covered bool) *stakes {
	if covered {
		return &t.covered
	}
	return &t.failing
}

// loadFixed reports whether a fixed ordering is covered, and notes what is at stake on the level.
func (t *trial) loadFixed(ordering int) (covered bool) {
	o := &t.problem.Orderings[ordering]
	relate := func(levels [][]int64) learner.Relation {
		for _, totals := range levels {
			if a, b := totals[o.First], totals[o.Second]; a != b {
				return learner.Relate(a, b)
			}
		}
		return learner.Equal
	}
	covered = o.Accept.Has(relate(t.totals))
	if t.level >= len(t.totals) || relate(t.totals[:t.level]) != learner.Equal {
		return covered
	}
	flips := o.Accept &^ learner.Equal
	if o.Accept.Has(relate(t.totals[t.level+1:])) {
		flips |= learner.Equal
	}
	if covered {
		flips = flips.Not()
	}
	if flips != 0 {
		totals, side, weight := t.totals[t.level], t.side(covered), t.weight(ordering)
		side.fixed = append(side.fixed, stake{int32(o.First), int32(o.Second), totals[o.First] - totals[o.Second], weight, flips})
		side.weight += weight
	}
	return covered
}

// bestAddition returns the candidate that lowers the loaded score most, or -1 if none lowers it by
// more than bar. It drops a candidate as soon as what it mends cannot pay for what it breaks.
func (t *trial) bestAddition(ctx context.Context, bar int64) (best int, err error) {
	best = -1
	for c := 0; c < len(t.problem.Candidates) && !t.meter.Stopped(); c++ {
		// slack is by how much the candidate would beat the bar if all that is untested went well.
		slack := t.failing.weight - t.problem.Candidates[c].Length - bar
		if slack <= 0 || !t.takes(t.problem, c) {
			continue
		}
		costs := t.problem.Candidates[c].Costs
		if t.looksHopeless(costs, t.failing.weight-slack) {
			continue
		}
		slack = t.testFixed(t.failing.fixed, costs, ^learner.Relation(0), slack)
		slack = t.testFixed(t.covered.fixed, costs, 0, slack)
		if slack, err = t.testVaried(ctx, c, slack); err != nil {
			return -1, err
		}
		if slack > 0 {
			best, bar = c, bar+slack
		}
	}
	return best, nil
}

// looksHopeless reports whether growing samples of the stakes show, by three standard deviations,
// that a candidate saves less than needed. On noisy problems, most go after a few hundred stakes.
func (t *trial) looksHopeless(costs []int64, needed int64) bool {
	const minSample, deviations = 200, 3
	failing, covered := t.failing.fixed, t.covered.fixed
	count := len(failing) + len(covered)
	if len(failing) < minSample/2 || len(t.failing.varied) > 0 {
		return false
	}
	mean := float64(t.failing.weight+t.covered.weight) / float64(count)
	var mended, broken int64
	for share, f, c := 1<<bits.Len(uint(count/minSample))/2, 0, 0; share > 1; share /= 2 {
		mended += t.flipped(failing[f:len(failing)/share], costs)
		broken += t.flipped(covered[c:len(covered)/share], costs)
		f, c = len(failing)/share, len(covered)/share
		spread := math.Sqrt(mean * (mean + float64(mended+broken)))
		if float64(needed)/float64(share) > float64(mended-broken)+float64(deviations*spread) {
			return true
		}
	}
	return false
}

func (t *trial) flipped(stakes []stake, costs []int64) int64 {
	return unscored - t.testFixed(stakes, costs, 0, unscored)
}

// testFixed takes from slack the weight of the stakes that flip or, with invert all ones, that do not.
func (t *trial) testFixed(stakes []stake, costs []int64, invert learner.Relation, slack int64) int64 {
	tested := 0
	for ; tested < len(stakes) && slack > 0; tested++ {
		s := &stakes[tested]
		d := s.difference + costs[s.first] - costs[s.second]
		outcome := uint(1+d>>63-(-d)>>63) & 3 // the bit of Less, Equal or Greater, without a branch
		slack -= s.weight * int64((s.flips^invert)>>outcome&1)
	}
	t.meter.Spend(int64(3*tested + 16))
	return slack
}

// testVaried takes from slack the weight of the orderings with many answer sets that end up failing.
func (t *trial) testVaried(ctx context.Context, candidate int, slack int64) (int64, error) {
	if slack <= 0 || len(t.failing.varied)+len(t.covered.varied) == 0 {
		return slack, nil
	}
	h := t.with(candidate)
	for _, i := range slices.Concat(t.failing.varied, t.covered.varied) {
		verdict, err := t.checker.Check(ctx, h, i)
		if err != nil {
			return 0, err
		}
		t.meter.Spend(checkWork)
		if !verdict.Covered {
			if slack -= t.weight(i); slack <= 0 {
				break
			}
		}
	}
	return slack, nil
}
