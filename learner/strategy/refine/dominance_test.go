package refine

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// Small tasks have under 64 sets, which the one-word test of rivals settles alone.
func TestEachUselessOptionHasAStandIn(t *testing.T) {
	const options, limit = 30, 4
	dropped := 0
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		sets := func() [][]int32 {
			all := make([][]int32, 200)
			for range 6 {
				at := 64*random.IntN(3) + random.IntN(2)
				all[at] = nil
				for option := range int32(options) {
					if random.IntN(2) == 0 {
						all[at] = append(all[at], option)
					}
				}
			}
			return all
		}
		r := roles{helpful: sets(), harmful: sets(), banned: [][]int32{{0, 1}}}
		lengths := make([]int64, options)
		for i := range lengths {
			lengths[i] = random.Int64N(limit + 1)
		}
		useful, _ := usefulOptions(lengths, r, limit)
		for option := range int32(options) {
			hasWithout := func(a, b int32) func([]int32) bool {
				return func(set []int32) bool { return slices.Contains(set, a) && !slices.Contains(set, b) }
			}
			standsIn := func(rival int32) bool {
				return rival > 1 && lengths[rival] <= lengths[option] &&
					!slices.ContainsFunc(r.helpful, hasWithout(option, rival)) &&
					!slices.ContainsFunc(r.harmful, hasWithout(rival, option))
			}
			isHelpful := slices.ContainsFunc(r.helpful, hasWithout(option, noOption))
			mayHelp := isHelpful && option > 1 && lengths[option] < limit
			if mayHelp && !slices.ContainsFunc(useful, standsIn) {
				t.Fatalf("seed %d: none of %v stands in for %d", seed, useful, option)
			}
			if mayHelp && !slices.Contains(useful, option) {
				dropped++
			}
		}
	}
	if dropped < 1000 {
		t.Errorf("only %d options were dropped", dropped)
	}
}
