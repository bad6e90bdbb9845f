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
// then a further rise up to each knot but the first, then a curve.
type block struct {
	column int
	offset int // of its parameters
	size   int // its parameters
	// Only differences between items count, so heights are measured from a usual cell, whose items are left out.
	usual place
	cells []cell
	// These are nil for categories. The curve rises evenly from knot to knot, so it follows
	// the column's ranks. For a skewed column that is much like its logarithm.
	slope, curve []float64 // by knot
}

// place is a level, and the way from there to the next.
type place struct {
	level    int32
	fraction float32
}

type cell struct {
	item int32
	place
}

// mostLevels is how many categories the teacher tells apart.
const mostLevels = 200

// byLevel has a spare entry, so that every level has a next one.
type byLevel [mostLevels + 1]float64

func (h *byLevel) at(p place) float64 {
	return h[p.level] + float64(p.fraction)*(h[p.level+1]-h[p.level])
}

// add is the transpose of at.
func (h *byLevel) add(p place, x float64) {
	upper := float64(p.fraction) * x
	h[p.level] += x - upper
	h[p.level+1] += upper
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
				b.add(i, numberBlock(c.filled, c.knots, c.median))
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

func newBlock(size int, values []int32, usual int32, placeOf func(value int32) place) block {
	k := block{size: size, usual: placeOf(usual)}
	k.cells = make([]cell, 0, len(values))
	for item, v := range values {
		if p := placeOf(v); p != k.usual {
			k.cells = append(k.cells, cell{item: int32(item), place: p})
		}
	}
	return k
}

// categoryBlock gives the rarest of very many categories one level together.
func categoryBlock(values []int32) block {
	common := commonestValues(values)
	levelOf := map[int32]int32{}
	for i, v := range common {
		levelOf[v] = int32(min(i, mostLevels-1))
	}
	placeOf := func(v int32) place { return place{level: levelOf[v]} }
	return newBlock(min(len(common), mostLevels), values, common[0], placeOf)
}

func emptinessBlock(values []int32) block {
	return newBlock(2, values, 0, func(v int32) place {
		if v == body.Absent {
			return place{level: 1}
		}
		return place{}
	})
}

// numberBlock is flat beyond the outer knots, so that outliers do not set the slope.
func numberBlock(values, knots []int32, median int32) block {
	placeOf := func(v int32) place {
		v = min(max(v, knots[0]), knots[len(knots)-1])
		above, _ := slices.BinarySearch(knots, v)
		below := max(above, 1) - 1
		return place{level: int32(below), fraction: float32(v-knots[below]) / float32(knots[below+1]-knots[below])}
	}
	if len(knots) == 2 {
		k := newBlock(1, values, median, placeOf)
		k.slope = []float64{0, 1.4} // about the gap between two categories
		return k
	}
	k := newBlock(len(knots)+1, values, median, placeOf)
	var linear, even byLevel
	for j, knot := range knots {
		linear[j] = float64(knot)
		even[j] = float64(j)
	}
	k.slope = k.standardised(&linear, len(values))[:len(knots)]
	k.curve = k.standardised(&even, len(values))[:len(knots)]
	return k
}

// standardised scales heights so that those of the items have a deviation of 1.
func (k *block) standardised(heights *byLevel, items int) []float64 {
	byItem := make([]float64, items)
	k.addHeights(byItem, heights)
	return floats.ScaleTo(make([]float64, mostKnots), 1/stat.PopStdDev(byItem, nil), heights[:mostKnots])
}

func (k *block) addHeights(utility []float64, heights *byLevel) {
	usual := heights.at(k.usual)
	for _, c := range k.cells {
		utility[c.item] += heights.at(c.place) - usual
	}
}

// addTo adds the block's effect on each item.
func (k *block) addTo(utility, parameters []float64) {
	own := parameters[k.offset:][:k.size]
	var heights byLevel
	if k.slope == nil {
		copy(heights[:], own)
	}
	for j, x := range k.slope {
		heights[j] = own[0] * x
	}
	var rise float64
	for j, x := range k.curve {
		if j > 0 {
			rise += own[j]
		}
		heights[j] += rise + own[k.size-1]*x
	}
	k.addHeights(utility, &heights)
}

// project is the transpose of addTo.
func (k *block) project(byItem, parameters []float64) {
	own := parameters[k.offset:][:k.size]
	var sums byLevel
	var total float64
	for _, c := range k.cells {
		sums.add(c.place, byItem[c.item])
		total += byItem[c.item]
	}
	sums.add(k.usual, -total)
	if k.slope == nil {
		copy(own, sums[:])
		return
	}
	byKnot := slices.Clone(sums[:len(k.slope)]) // passing sums itself would move it to the heap
	own[0] = floats.Dot(byKnot, k.slope)
	if k.curve == nil {
		return
	}
	own[k.size-1] = floats.Dot(byKnot, k.curve)
	var above float64
	for j := len(k.curve) - 1; j > 0; j-- {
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
	effect := make([]float64, b.items)
	for j := k.offset; j < k.offset+k.size; j++ {
		clear(effect)
		unit[j] = 1
		k.addTo(effect, unit)
		unit[j] = 0
		image := g.times(effect)
		gram[j] = make([]float64, k.offset+k.size)
		for earlier := range index + 1 {
			b.blocks[earlier].project(image, gram[j])
		}
	}
}

// precisions returns the weight of each parameter's square in the penalty.
func (b *basis) precisions(ridge float64, p prior) []float64 {
	precisions := slices.Repeat([]float64{ridge / (p.category * p.category)}, b.size)
	for _, k := range b.blocks {
		if k.slope != nil {
			precisions[k.offset] = ridge
		}
		if k.curve == nil {
			continue
		}
		// Fewer ramps may each rise more.
		ramps := len(k.curve) - 1
		variance := p.bend * p.bend * float64(mostKnots-1) / float64(ramps)
		for j := 1; j <= ramps; j++ {
			precisions[k.offset+j] = ridge / variance
		}
		precisions[k.offset] = ridge / (1 - p.curve)
		precisions[k.offset+k.size-1] = ridge / p.curve
	}
	return precisions
}
