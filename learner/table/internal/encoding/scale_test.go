package encoding

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestScalesKeepOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		numbers := make([]float64, 2+rng.IntN(8))
		size := rng.IntN(40) - 20
		offset := []float64{0, 0, 1.7e9, -1e300}[rng.IntN(4)]
		for i := range numbers {
			numbers[i] = offset + float64(rng.IntN(21)-10)*math.Pow10(size+rng.IntN(2)*rng.IntN(20))
		}
		s := NewScale(numbers)
		probes := append(slices.Clone(numbers), numbers[0]/2+numbers[1]/2)
		for i, a := range probes {
			for j, b := range probes {
				strict := max(i, j) < len(numbers)
				x, y := s.Integer(a), s.Integer(b)
				misordered := a < b && (x > y || strict && x == y)
				if misordered || !FitsClingo(x) || s.Integer(s.Number(x)) != x {
					t.Fatalf("%v and %v became %d and %d under %+v", a, b, x, y, s)
				}
			}
		}
		if err := s.Check(); err != nil {
			t.Fatal(err, s)
		}
	}
	if s := NewScale([]float64{0.1, 19.99, 3, math.NaN()}); s.Decimals != 2 || s.Pins != nil {
		t.Errorf("prices got %+v", s)
	}
}
