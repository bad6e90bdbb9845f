package credit

import (
	"math/rand/v2"
	"testing"
)

// All pairs among 25 items are ordered by one random number and predicted by another.
func TestIntervalCoversChanceThoughPairsShareItems(t *testing.T) {
	const items, trials = 25, 400
	rng := rand.New(rand.NewPCG(1, 1))
	covered := 0
	for range trials {
		truth, guess := rng.Perm(items), rng.Perm(items)
		var outcomes []Outcome
		for a := range int32(items) {
			for b := range a {
				o := Outcome{First: a, Second: b, Weight: 1}
				if truth[a] < truth[b] == (guess[a] < guess[b]) {
					o.Credit = 1
				}
				outcomes = append(outcomes, o)
			}
		}
		if e, units := Interval(outcomes, len(outcomes), OneFit); units == items && e.Low <= 0.5 && 0.5 <= e.High {
			covered++
		}
	}
	if covered < trials*90/100 || covered > trials*99/100 {
		t.Errorf("%d of %d intervals cover the truth", covered, trials)
	}
}
