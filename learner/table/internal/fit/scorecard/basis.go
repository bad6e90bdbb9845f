package scorecard

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/learner/table/internal/body"
)

// block is the teacher's function of one column. It has a height at each level,
// which is a category or a knot, and is straight between knots.
//
// The parameters of categories are their heights. Those of a number are a slope,
// then a further rise up to each knot but the first.
type block struct {
	column    int
	offset    int       // of its parameters
	size      int       // its levels, and also its parameters
	levels    []int32   // by item: the category, or the knot below
	fractions []float64 // by item: the way to the next knot; nil for categories
	knots     []float64 // standardised
}

// basis is an additive model of all the columns.
type basis struct {
	blocks []block
	items  int
	size   int
}

func newBasis(s *space) *basis {
	b := &basis{items: s.table.Items}
	for i, c := range s.columns {
		switch {
		case !c.compared:
		case c.Categories > 0:
			b.add(i, categoryBlock(c.Values))
		default:
			if len(c.knots) > 1 {
				b.add(i, numberBlock(c.filled, c.knots))
			}
			if c.HasEmpty {
				b.add(i, emptinessBlock(c.Values))
			}
		}
	}
	return b
}

func (b *basis) add(column int, k block) {
	k.column = column
	k.offset = b.size
	b.size += k.size
	b.blocks = append(b.blocks, k)
}

// categoryBlock gives the rarest of very many categories one level together.
func categoryBlock(values []int32) block {
	const mostLevels = 200
	common := commonestValues(values)
	levelOf := map[int32]int32{}
	for i, v := range common {
		levelOf[v] = int32(min(i, mostLevels-1))
	}
	k := block{size: min(len(common), mostLevels), levels: make([]int32, len(values))}
	for i, v := range values {
		k.levels[i] = levelOf[v]
	}
	return k
}

func emptinessBlock(values []int32) block {
	k := block{size: 2, levels: make([]int32, len(values))}
	for i, v := range values {
		if v == body.Absent {
			k.levels[i] = 1
		}
	}
	return k
}

// numberBlock is flat beyond the outer knots, so that outliers do not set the slope.
func numberBlock(values, knots []int32) block {
	k := block{size: len(knots), levels: make([]int32, len(values)), fractions: make([]float64, len(values))}
	clipped := make([]float64, len(values))
	for i, v := range values {
		v = min(max(v, knots[0]), knots[len(knots)-1])
		above, _ := slices.BinarySearch(knots, v)
		above = max(above, 1)
		k.levels[i] = int32(above - 1)
		k.fractions[i] = float64(v-knots[above-1]) / float64(knots[above]-knots[above-1])
		clipped[i] = float64(v)
	}
	mean, deviation := stat.PopMeanStdDev(clipped, nil)
	for _, knot := range knots {
		k.knots = append(k.knots, (float64(knot)-mean)/deviation)
	}
	if len(knots) == 2 {
		k.knots = []float64{0, 1.4} // about the gap between two categories
	}
	return k
}

// addTo adds the block's effect on each item.
func (k *block) addTo(utility, parameters []float64) {
	own := parameters[k.offset:][:k.size]
	if k.fractions == nil {
		for i, level := range k.levels {
			utility[i] += own[level]
		}
		return
	}
	var heights [mostKnots]float64
	var rise float64
	for j, knot := range k.knots {
		if j > 0 {
			rise += own[j]
		}
		heights[j] = own[0]*knot + rise
	}
	for i, level := range k.levels {
		utility[i] += heights[level] + k.fractions[i]*(heights[level+1]-heights[level])
	}
}

// project is the transpose of addTo.
func (k *block) project(byItem, parameters []float64) {
	own := parameters[k.offset:][:k.size]
	clear(own)
	if k.fractions == nil {
		for i, level := range k.levels {
			own[level] += byItem[i]
		}
		return
	}
	var sums [mostKnots]float64
	for i, level := range k.levels {
		upper := k.fractions[i] * byItem[i]
		sums[level] += byItem[i] - upper
		sums[level+1] += upper
	}
	own[0] = floats.Dot(sums[:k.size], k.knots)
	var above float64
	for j := k.size - 1; j > 0; j-- {
		above += sums[j]
		own[j] = above
	}
}

func (b *basis) utility(parameters []float64) []float64 {
	utility := make([]float64, b.items)
	for i := range b.blocks {
		b.blocks[i].addTo(utility, parameters)
	}
	return utility
}

func (b *basis) project(byItem []float64) []float64 {
	parameters := make([]float64, b.size)
	for i := range b.blocks {
		b.blocks[i].project(byItem, parameters)
	}
	return parameters
}

// gramRows fills the rows of one block in the lower triangle of the parameters' products under g.
func (b *basis) gramRows(g graph, index int, gram [][]float64) {
	k := &b.blocks[index]
	unit := make([]float64, b.size)
	for j := k.offset; j < k.offset+k.size; j++ {
		effect := make([]float64, b.items)
		unit[j] = 1
		k.addTo(effect, unit)
		unit[j] = 0
		effect = g.times(effect)
		gram[j] = make([]float64, k.offset+k.size)
		for earlier := range index + 1 {
			b.blocks[earlier].project(effect, gram[j])
		}
	}
}

// precisions returns the weight of each parameter's square in the penalty.
func (b *basis) precisions(ridge float64, p prior) []float64 {
	precisions := slices.Repeat([]float64{ridge / (p.category * p.category)}, b.size)
	for _, k := range b.blocks {
		if k.fractions == nil {
			continue
		}
		precisions[k.offset] = ridge
		// Fewer ramps may each rise more.
		variance := p.bend * p.bend * float64(mostKnots-1) / float64(k.size-1)
		if k.size == 2 {
			variance = 1e-4 // one ramp is the slope again
		}
		for j := 1; j < k.size; j++ {
			precisions[k.offset+j] = ridge / variance
		}
	}
	return precisions
}
