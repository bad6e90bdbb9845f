// Package mlp is the classifier of Fossemò and others (arXiv:2604.06838): dense 64 tanh, dropout,
// dense 64 ReLU, dropout, batch normalisation, dense 64, dropout, softmax over three classes.
package mlp

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// BatchSize is the number of examples in one step, as in the paper.
const BatchSize = 32

// The paper's shape, with the defaults of Keras where it gives no figure.
const (
	classes      = 3
	hidden       = 64
	dropoutRate  = 0.1
	normMomentum = 0.99
	normEpsilon  = 1e-3
)

// Schedule says how to run Adam. The rate falls to zero in a straight line.
type Schedule struct {
	Steps int
	Rate  float64
}

// Data is a training set.
type Data struct {
	Count, Width int
	// Example writes an example's input to row and returns its class, from 0 to 2.
	Example func(index int, row []float64) int
}

// trainer is the network while it learns.
type trainer struct {
	dense      [4]*dense
	norm       *batchNorm
	layers     []layer
	parameters []parameter
}

func newTrainer(width int, random *rand.Rand) *trainer {
	d := [...]*dense{newDense(width, hidden, random), newDense(hidden, hidden, random),
		newDense(hidden, hidden, random), newDense(hidden, classes, random)}
	d[0].first = true
	norm := newBatchNorm(hidden)
	t := &trainer{dense: d, norm: norm, parameters: []parameter{norm.scale, norm.shift}, layers: []layer{
		d[0], &pointwise{f: tanh}, dropout(random),
		d[1], &pointwise{f: relu}, dropout(random), norm,
		d[2], dropout(random),
		d[3],
	}}
	for _, layer := range d {
		t.parameters = append(t.parameters, layer.parameters()...)
	}
	return t
}

// loss returns the mean cross-entropy of a batch, and sets the gradient of every parameter.
func (t *trainer) loss(x *mat.Dense, wanted []int) float64 {
	for _, layer := range t.layers {
		x = layer.forward(x)
	}
	var loss float64
	share := 1 / float64(len(wanted))
	for i, class := range wanted {
		logits := x.RawRowView(i)
		total := floats.LogSumExp(logits)
		loss += share * (total - logits[class])
		for j, logit := range logits {
			logits[j] = share * math.Exp(logit-total)
		}
		logits[class] -= share
	}
	for _, layer := range slices.Backward(t.layers) {
		x = layer.backward(x)
	}
	return loss
}

// adam is the optimiser of Kingma and Ba.
type adam struct {
	means, squares [][]float64
	steps          float64
}

func (a *adam) step(parameters []parameter, rate float64) {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	// A unit that ReLU has shut off has no gradient. This keeps its averages from decaying into
	// subnormal numbers, which are many times slower.
	const floor = 1e-30
	a.steps++
	if a.means == nil {
		for _, p := range parameters {
			a.means = append(a.means, make([]float64, len(p.values)))
			a.squares = append(a.squares, make([]float64, len(p.values)))
		}
	}
	rate *= math.Sqrt(1-math.Pow(beta2, a.steps)) / (1 - math.Pow(beta1, a.steps))
	for k, p := range parameters {
		means, squares := a.means[k], a.squares[k]
		for i, g := range p.gradient {
			means[i] = beta1*means[i] + (1-beta1)*g + floor
			squares[i] = beta2*squares[i] + (1-beta2)*g*g + floor
			p.values[i] -= rate * means[i] / (math.Sqrt(squares[i]) + epsilon)
		}
	}
}

// Train fits a network to at least one example. The same seed gives the same network.
func Train(ctx context.Context, data Data, schedule Schedule, seed uint64) (*Network, error) {
	random := rand.New(rand.NewPCG(seed, 0))
	t := newTrainer(data.Width, random)
	x := mat.NewDense(BatchSize, data.Width, nil)
	wanted := make([]int, BatchSize)
	var optimiser adam
	var epoch []int
	for step := range schedule.Steps {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for row := range wanted {
			if len(epoch) == 0 {
				epoch = random.Perm(data.Count)
			}
			wanted[row] = data.Example(epoch[0], x.RawRowView(row))
			epoch = epoch[1:]
		}
		t.loss(x, wanted)
		optimiser.step(t.parameters, schedule.Rate*(1-float64(step)/float64(schedule.Steps)))
	}
	return t.network(), nil
}

// Network is a trained classifier. It is safe for concurrent use.
type Network struct {
	// Without dropout everything after the ReLU is linear, so three products are enough.
	first, second, rest affine
	buffers             sync.Pool
}

func (t *trainer) network() *Network {
	return &Network{first: t.dense[0].affine, second: t.dense[1].affine,
		rest: t.norm.frozen().then(t.dense[2].affine).then(t.dense[3].affine)}
}

type buffers struct{ first, second, logits mat.Dense }

// Classify returns the most probable class of each row of inputs.
func (n *Network) Classify(inputs []float64) []int {
	b, reused := n.buffers.Get().(*buffers)
	if !reused {
		b = &buffers{}
	}
	defer n.buffers.Put(b)
	width, _ := n.first.weights.Dims()
	found := make([]int, 0, len(inputs)/width)
	for batch := range slices.Chunk(inputs, hidden*width) {
		for logits := range slices.Chunk(n.logits(b, mat.NewDense(len(batch)/width, width, batch)), classes) {
			found = append(found, floats.MaxIdx(logits))
		}
	}
	return found
}

func (n *Network) logits(b *buffers, x *mat.Dense) []float64 {
	b.first.Reset()
	b.second.Reset()
	b.logits.Reset()
	n.first.apply(&b.first, x)
	units := values(&b.first)
	for i, value := range units {
		units[i] = math.Tanh(value)
	}
	n.second.apply(&b.second, &b.first)
	units = values(&b.second)
	for i, value := range units {
		units[i] = max(value, 0)
	}
	n.rest.apply(&b.logits, &b.second)
	return values(&b.logits)
}
