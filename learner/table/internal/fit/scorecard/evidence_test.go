package scorecard

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/internal/preference"
	"github.com/loas/loas/learner/table/internal/body"
)

// separatePairs gives pair i the items 2i and 2i+1, and a preference for the first if it wins.
func separatePairs(count int, firstWins func(pair int) bool) (pairs []body.Pair) {
	for i := range count {
		label := preference.ByScore(0, 1)
		if firstWins(i) {
			label = preference.ByScore(1, 0)
		}
		pairs = append(pairs, body.Pair{First: int32(2 * i), Second: int32(2*i + 1), Label: label, Penalty: 1})
	}
	return pairs
}

func TestTheDesignEffectIsHowOftenAPersonRepeatsAnAnswer(t *testing.T) {
	const count = 60
	for _, repeats := range []int{1, 3, 10} {
		people := make([]int32, 2*count)
		isFirst := make([]float64, 2*count)
		for item := range people {
			people[item] = int32(item / 2 / repeats)
			isFirst[item] = float64(1 - item%2)
		}
		c := newComparisons(2*count, separatePairs(count, func(pair int) bool { return pair/repeats%2 == 0 }), nil)
		c.shareByPerson(people)
		var x expansion
		c.expand(make([]float64, 2*count), &x)
		got := c.designEffect(teacher{effects: [][]float64{nil, isFirst}}, &x)
		if math.Abs(got-float64(repeats)) > 1e-9 {
			t.Errorf("%d repeats give %v", repeats, got)
		}
	}
}

func TestRelevanceFollowsTheEffectsAndLeavesRoomForEachColumn(t *testing.T) {
	b := &basis{items: 2}
	for column := range 3 {
		b.add(column, categoryBlock([]int32{0, 1}))
	}
	got := b.relevanceTo(graph{{first: 0, second: 1, weight: 1}}, []float64{0, 0, 0, 1, 0, -3})
	if !(0 < got[0] && got[0] < got[2] && got[2] < got[4]) || math.Abs(stat.Mean(got, nil)-1) > 1e-9 {
		t.Errorf("got %v", got)
	}
}

func TestLapsesAreToldFromAGentleSlope(t *testing.T) {
	const count, greatest = 1000, 100
	for gentle, missChance := range map[bool]func(gap float64) float64{
		false: func(float64) float64 { return 0.15 },
		true:  func(gap float64) float64 { return 1 / (1 + math.Exp(gap/15)) },
	} {
		rng := rand.New(rand.NewPCG(1, 1))
		column := body.Column{Values: make([]int32, 2*count), Greatest: greatest}
		pairs := separatePairs(count, func(pair int) bool {
			gap := 1 + rng.Int32N(greatest)
			column.Values[2*pair] = gap
			return rng.Float64() >= missChance(float64(gap))
		})
		table := &body.Table{Items: 2 * count, Columns: []body.Column{column}}
		s := &search{space: newSpace(t.Context(), table, pairs), comparisons: newComparisons(2*count, pairs, nil)}
		slope := card{terms: s.candidates([]body.Term{s.slope(0)}), weights: []float64{greatest}}
		if s.missesClosePairs(slope) != gentle {
			t.Errorf("wrong for gentle = %v", gentle)
		}
	}
}
