package mlp

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// layer is one stage of the network in training. Its matrices have a row for each example of a
// batch, and belong to the layer that returned them until its next call.
type layer interface {
	forward(x *mat.Dense) *mat.Dense
	// backward takes the loss's gradient by the last output, which it may overwrite. It sets the
	// gradients of its parameters and returns the gradient by the last input.
	backward(dy *mat.Dense) *mat.Dense
}

// parameter is a block of trainable numbers.
type parameter struct{ values, gradient []float64 }

func newParameter(size int) parameter { return parameter{make([]float64, size), make([]float64, size)} }

func values(m *mat.Dense) []float64 { return m.RawMatrix().Data }

// affine is the map x·weights + bias.
type affine struct {
	weights *mat.Dense
	bias    []float64
}

func (a affine) apply(y, x *mat.Dense) {
	y.Mul(x, a.weights)
	for row := range slices.Chunk(values(y), len(a.bias)) {
		floats.Add(row, a.bias)
	}
}

// then returns the one map that does a and then b.
func (a affine) then(b affine) affine {
	var weights, bias mat.Dense
	weights.Mul(a.weights, b.weights)
	b.apply(&bias, mat.NewDense(1, len(a.bias), a.bias))
	return affine{&weights, values(&bias)}
}

type dense struct {
	affine
	gradient affine
	first    bool // nothing needs the gradient by the network's input
	x        *mat.Dense
	y, dx    mat.Dense
}

// newDense draws the weights as Glorot and Bengio do.
func newDense(in, out int, random *rand.Rand) *dense {
	zero := func() affine { return affine{mat.NewDense(in, out, nil), make([]float64, out)} }
	d := &dense{affine: zero(), gradient: zero()}
	limit := math.Sqrt(6 / float64(in+out))
	for i := range values(d.weights) {
		values(d.weights)[i] = limit * (2*random.Float64() - 1)
	}
	return d
}

func (d *dense) parameters() []parameter {
	return []parameter{{values(d.weights), values(d.gradient.weights)}, {d.bias, d.gradient.bias}}
}

func (d *dense) forward(x *mat.Dense) *mat.Dense {
	d.x = x
	d.apply(&d.y, x)
	return &d.y
}

func (d *dense) backward(dy *mat.Dense) *mat.Dense {
	d.gradient.weights.Mul(d.x.T(), dy)
	clear(d.gradient.bias)
	for row := range slices.Chunk(values(dy), len(d.bias)) {
		floats.Add(d.gradient.bias, row)
	}
	if !d.first {
		d.dx.Mul(dy, d.weights.T())
	}
	return &d.dx
}

// pointwise changes each value in place: an activation, or dropout.
type pointwise struct {
	f      func(x float64) (y, slope float64)
	slopes []float64
}

func (p *pointwise) forward(x *mat.Dense) *mat.Dense {
	data := values(x)
	if p.slopes == nil {
		p.slopes = make([]float64, len(data))
	}
	for i, value := range data {
		data[i], p.slopes[i] = p.f(value)
	}
	return x
}

func (p *pointwise) backward(dy *mat.Dense) *mat.Dense {
	floats.Mul(values(dy), p.slopes)
	return dy
}

func tanh(x float64) (y, slope float64) {
	y = math.Tanh(x)
	return y, 1 - y*y
}

func relu(x float64) (y, slope float64) {
	if x > 0 {
		return x, 1
	}
	return 0, 0
}

// dropout scales up what it keeps, so that the trained network needs no such layer.
func dropout(random *rand.Rand) *pointwise {
	return &pointwise{f: func(x float64) (y, slope float64) {
		if random.Float64() < dropoutRate {
			return 0, 0
		}
		return x / (1 - dropoutRate), 1 / (1 - dropoutRate)
	}}
}

// batchNorm standardises each unit over the batch, and keeps running averages for later.
type batchNorm struct {
	scale, shift            parameter
	mean, variance, inverse []float64 // inverse: one over the last batch's deviation
	normal                  []float64
}

func newBatchNorm(units int) *batchNorm {
	b := &batchNorm{scale: newParameter(units), shift: newParameter(units),
		mean: make([]float64, units), variance: make([]float64, units), inverse: make([]float64, units)}
	floats.AddConst(1, b.scale.values)
	floats.AddConst(1, b.variance)
	return b
}

func (b *batchNorm) forward(x *mat.Dense) *mat.Dense {
	rows, units := x.Dims()
	data := values(x)
	if b.normal == nil {
		b.normal = make([]float64, len(data))
	}
	for unit := range units {
		var mean, variance float64
		for i := unit; i < len(data); i += units {
			mean += data[i]
		}
		mean /= float64(rows)
		for i := unit; i < len(data); i += units {
			variance += (data[i] - mean) * (data[i] - mean)
		}
		variance /= float64(rows)
		b.inverse[unit] = 1 / math.Sqrt(variance+normEpsilon)
		for i := unit; i < len(data); i += units {
			b.normal[i] = (data[i] - mean) * b.inverse[unit]
			data[i] = b.normal[i]*b.scale.values[unit] + b.shift.values[unit]
		}
		b.mean[unit] += (1 - normMomentum) * (mean - b.mean[unit])
		b.variance[unit] += (1 - normMomentum) * (variance - b.variance[unit])
	}
	return x
}

func (b *batchNorm) backward(dy *mat.Dense) *mat.Dense {
	rows, units := dy.Dims()
	data := values(dy)
	for unit := range units {
		var sum, weighted float64
		for i := unit; i < len(data); i += units {
			sum += data[i]
			weighted += data[i] * b.normal[i]
		}
		b.shift.gradient[unit] = sum
		b.scale.gradient[unit] = weighted
		factor := b.scale.values[unit] * b.inverse[unit]
		sum /= float64(rows)
		weighted /= float64(rows)
		for i := unit; i < len(data); i += units {
			data[i] = factor * (data[i] - sum - b.normal[i]*weighted)
		}
	}
	return dy
}

// frozen is the layer with its running averages in place of a batch's.
func (b *batchNorm) frozen() affine {
	units := len(b.mean)
	a := affine{mat.NewDense(units, units, nil), make([]float64, units)}
	for unit := range units {
		factor := b.scale.values[unit] / math.Sqrt(b.variance[unit]+normEpsilon)
		a.weights.Set(unit, unit, factor)
		a.bias[unit] = b.shift.values[unit] - factor*b.mean[unit]
	}
	return a
}
