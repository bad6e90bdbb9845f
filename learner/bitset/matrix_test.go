package bitset

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func packed(m *Matrix, elements Set) Set {
	columns := make(Set, m.Words())
	m.Pack(columns, elements)
	return columns
}

func randomMatrix(rng *rand.Rand, rows int, weights []int64) (*Matrix, []Set) {
	m := NewMatrix(rows, weights)
	sets := make([]Set, rows)
	for r := range sets {
		sets[r] = randomSet(rng, len(weights))
		m.Pack(m.Row(r), sets[r])
	}
	return m, sets
}

func TestWeighAndProjectMatchElementSums(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for trial := range 600 {
		heaviest, spread := []int64{200, 1<<32 - 1, 1 << 40}[trial%3], []int64{1, 3, 7, 201}[trial%4]
		weights := make([]int64, rng.IntN(900))
		for i := range weights {
			weights[i] = heaviest - rng.Int64N(spread)
		}
		m, sets := randomMatrix(rng, 12, weights)
		rows := make([]int32, rng.IntN(15))
		for i := range rows {
			rows[i] = rng.Int32N(12)
		}
		keep, mask := randomSet(rng, len(weights)), randomSet(rng, len(weights))
		mask.And(keep)
		sums := make([]int64, len(rows))
		m.Weigh(sums, rows, packed(m, mask))
		small := m.Project(packed(m, keep))
		for i, r := range rows {
			var want int64
			for element := range sets[r].All() {
				if mask.Has(element) {
					want += weights[element]
				}
			}
			got := small.WeightAnd(small.Row(int(r)), packed(small, packed(m, mask)))
			if sums[i] != want || got != want {
				t.Fatalf("trial %d: weight %d, projected %d, want %d", trial, sums[i], got, want)
			}
		}
	}
}

func TestPortableExtract(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	for range 1000 {
		x, mask := Set{rng.Uint64()}, randomSet(rng, 64)
		want := New(64)
		for to, from := range slices.Collect(mask.All()) {
			if x.Has(from) {
				want.Add(to)
			}
		}
		if got := extract(x[0], mask[0]); got != want[0] {
			t.Fatalf("extract(%x, %x) = %x, want %x", x, mask, got, want)
		}
	}
}

func TestWeighRefusesRowOutOfRange(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	m := NewMatrix(2, []int64{1})
	m.Weigh(make([]int64, 4), []int32{0, 1, 2, 0}, m.Row(0))
}

func BenchmarkWeigh(b *testing.B) {
	for _, elements := range []int{200, 1000, 5000} {
		m, _ := randomMatrix(rand.New(rand.NewPCG(3, 3)), 400, slices.Repeat([]int64{3}, elements))
		rows := make([]int32, 400)
		sums := make([]int64, 400)
		for i := range rows {
			rows[i] = int32(i)
		}
		b.Run(fmt.Sprintf("elements=%d", elements), func(b *testing.B) {
			for b.Loop() {
				m.Weigh(sums, rows, m.Row(0))
			}
		})
	}
}
