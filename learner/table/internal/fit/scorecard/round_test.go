package scorecard

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestAFractionIsAsCloseAsItsNumeratorAllows(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		reach := math.Pow(10, 6*rng.Float64())
		most := costLimit / reach
		x := most * math.Pow(10, -5*rng.Float64())
		numerator, divisor := fraction(-x, reach, true)
		miss := math.Abs(float64(numerator)/float64(divisor)+x) / x
		if miss > max(1.01/most, 1e-6) || float64(-numerator) > most+1 {
			t.Fatalf("%d/%d for %v with the reach %v", numerator, divisor, -x, reach)
		}
	}
}
