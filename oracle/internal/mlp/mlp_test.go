package mlp

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func randomBatch(random *rand.Rand, rows, width int) (*mat.Dense, []int) {
	x := mat.NewDense(rows, width, nil)
	wanted := make([]int, rows)
	for i := range values(x) {
		values(x)[i], wanted[i%rows] = random.NormFloat64(), random.IntN(classes)
	}
	return x, wanted
}

// shaken returns a trainer with no parameter left at a starting value of 0 or 1.
func shaken(width int, random *rand.Rand) *trainer {
	t := newTrainer(width, random)
	for _, p := range t.parameters {
		for i := range p.values {
			p.values[i] += 0.1 * random.NormFloat64()
		}
	}
	return t
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	source := rand.NewPCG(1, 2)
	random := rand.New(source)
	net := shaken(5, random)
	x, wanted := randomBatch(random, 8, 5)
	loss := func() float64 {
		source.Seed(3, 4) // the same units drop out each time
		return net.loss(x, wanted)
	}
	for block, p := range net.parameters {
		for i := 0; i < len(p.values); i += 1 + len(p.values)/70 {
			const h = 1e-6
			original := p.values[i]
			p.values[i] = original + h
			above := loss()
			p.values[i] = original - h
			below := loss()
			p.values[i] = original
			loss()
			if numeric := (above - below) / (2 * h); math.Abs(numeric-p.gradient[i]) > 1e-7 {
				t.Fatalf("block %d, value %d: gradient %g, by differences %g", block, i, p.gradient[i], numeric)
			}
		}
		if floats.Norm(p.gradient, 2) < 1e-3 {
			t.Errorf("block %d has no gradient to check", block)
		}
	}
}

func TestMergedLayersEqualPlainOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	net := shaken(5, random)
	x, wanted := randomBatch(random, 8, 5)
	for range 50 { // to move the running averages
		net.loss(x, wanted)
	}
	through := func(d *dense, in []float64, f func(unit int, sum float64) float64) (out []float64) {
		for unit, sum := range d.bias {
			for i, value := range in {
				sum += value * d.weights.At(i, unit)
			}
			out = append(out, f(unit, sum))
		}
		return out
	}
	same := func(_ int, sum float64) float64 { return sum }
	var want []float64
	for row := range wanted {
		units := through(net.dense[0], x.RawRowView(row), func(_ int, sum float64) float64 { return math.Tanh(sum) })
		units = through(net.dense[1], units, func(u int, sum float64) float64 {
			b := net.norm
			return (max(sum, 0)-b.mean[u])/math.Sqrt(b.variance[u]+normEpsilon)*b.scale.values[u] + b.shift.values[u]
		})
		want = append(want, through(net.dense[3], through(net.dense[2], units, same), same)...)
	}
	if got := net.network().logits(&buffers{}, x); !floats.EqualApprox(got, want, 1e-10) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}
