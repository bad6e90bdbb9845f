package bitset

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomMatrix(rng *rand.Rand, rows, words int, heaviest int64) *Matrix {
	weights := make([]int64, words)
	for w := range weights {
		weights[w] = heaviest - rng.Int64N(3)
	}
	slices.Sort(weights)
	m := NewMatrix(rows, weights)
	for r := range rows {
		copy(m.Row(r), randomSet(rng, 64*words))
	}
	return m
}

func weighByColumn(m *Matrix, row, mask Set) (sum int64) {
	for i := range row.All() {
		if mask.Has(i) {
			sum += m.weights[i/64]
		}
	}
	return sum
}

func TestWeighAndProjectMatchColumnSums(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	var small Matrix // reused, so that stale cells would show
	for trial := range 1500 {
		heaviest := []int64{3, 1<<32 - 1, 1 << 40}[trial%3]
		m := randomMatrix(rng, 20, rng.IntN(22), heaviest)
		rows := make([]int32, rng.IntN(15))
		for i := range rows {
			rows[i] = rng.Int32N(20)
		}
		keep, mask := randomSet(rng, 64*m.Words()), randomSet(rng, 64*m.Words())
		mask.And(keep)
		sums := make([]int64, len(rows))
		m.Weigh(sums, rows, mask)

		small.Project(m, rows, keep)
		smallMask, gathered := New(64*small.Words()), New(64*small.Words())
		small.Gather(smallMask, mask)
		for i, r := range rows {
			row := m.Row(int(r))
			want := weighByColumn(m, row, mask)
			if got := small.WeightAnd(small.Row(i), smallMask); sums[i] != want || got != want {
				t.Fatalf("trial %d: weight %d, projected %d, want %d", trial, sums[i], got, want)
			}
			if small.Gather(gathered, row); !gathered.Equal(small.Row(i)) {
				t.Fatalf("trial %d: projected %x, gathered %x", trial, small.Row(i), gathered)
			}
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
	for _, words := range []int{4, 16, 80} {
		m := randomMatrix(rand.New(rand.NewPCG(3, 3)), 400, words, 3)
		rows, sums := make([]int32, 400), make([]int64, 400)
		for i := range rows {
			rows[i] = int32(i)
		}
		b.Run(fmt.Sprintf("words=%d", words), func(b *testing.B) {
			for b.Loop() {
				m.Weigh(sums, rows, m.Row(0))
			}
		})
	}
}
