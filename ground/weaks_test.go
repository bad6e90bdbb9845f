package ground_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/loas/loas/ground"
)

func costsByLevel(p *ground.Program, m ground.Model) map[int]int64 {
	costs := map[int]int64{}
	for _, level := range p.Levels {
		costs[level.Priority] = level.Cost.Of(m)
	}
	return withoutZeros(costs)
}

func withoutZeros(costs map[int]int64) map[int]int64 {
	maps.DeleteFunc(costs, func(_ int, cost int64) bool { return cost == 0 })
	return costs
}

func TestAddedWeakConstraintsMatchTwin(t *testing.T) {
	t.Parallel()
	nonzero := uint64(0)
	for seed := range *rounds {
		g := newGenerator(*firstSeed+seed, true)
		p := parse(t, g.program().text())
		p.Shows = nil
		text := generated{statements: []generatedStatement{g.weak(), g.weak(), g.weak()}}
		// A copy of the background's must merge with them, and so add nothing.
		added := slices.Concat(parse(t, text.text()).Weaks, p.Weaks[:len(p.Weaks)/2])
		grounder, in, err := groundSplit(t, g.Rand, p)
		if beyondScope(err) {
			continue
		}
		check(err)
		weaks, err := grounder.WithWeaks(t.Context(), added)
		check(err)
		extended, err := weaks.Ground(t.Context(), in)
		check(err)
		found, err := models(t, &extended)
		if beyondScope(err) {
			continue
		}
		for _, m := range found[:min(len(found), 3)] {
			own := m[:in.Program.Atoms+1]
			if in.Decided() {
				own = nil
			}
			pinned, err := weaks.GroundOn(t.Context(), in, own)
			check(err)
			only, err := models(t, &pinned)
			check(err)
			want := withoutZeros(twinCosts(shownTerms(t, in, m), slices.Concat(p.Weaks, added)...))
			if len(only) != 1 || !maps.Equal(costsByLevel(&extended, m), want) ||
				!maps.Equal(costsByLevel(&pinned, only[0]), want) {
				t.Fatalf("seed %d: %v should cost %v on %v of\n%v", seed, added, want, shown(in, m), p)
			}
			nonzero += uint64(len(want))
		}
	}
	if nonzero < *rounds/4 {
		t.Errorf("only %d costs were not zero", nonzero)
	}
}
