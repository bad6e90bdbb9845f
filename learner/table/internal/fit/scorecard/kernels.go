package scorecard

import "github.com/loas/loas/learner/table/internal/body"

// The kernels work on rows of width floats, a multiple of lanes. Each has a
// vector version that does the same operations in the same order, so both give
// the same bits. Conversions to float64 keep a compiler from fusing them.
const lanes = 4

func padded(width int) int { return max(1, (width+lanes-1)/lanes) * lanes }

// scatterGo adds row i of rows to row bins[items[i]] of sums, in order of i.
func scatterGo(sums, rows []float64, items, bins []int32, width int) {
	for i, item := range items {
		sum := sums[int(bins[item])*width:][:width]
		for j, v := range rows[i*width:][:width] {
			sum[j] += v
		}
	}
}

// hessianProductGo adds curvature × (the first's row − the second's) to the
// first's row of products, and takes it from the second's, for each pair.
func hessianProductGo(products, rows []float64, pairs []body.Pair, curvature []float64, width int) {
	for i, p := range pairs {
		first := rows[int(p.First)*width:][:width]
		second := rows[int(p.Second)*width:][:width]
		toFirst := products[int(p.First)*width:][:width]
		toSecond := products[int(p.Second)*width:][:width]
		for j := range first {
			d := float64(curvature[i] * (first[j] - second[j]))
			toFirst[j] += d
			toSecond[j] -= d
		}
	}
}

// binRange is the rows from..to of a histogram.
type binRange struct{ from, to int32 }

// A body that the model all but has already must not look good through rounding
// error, so this share of it, and this much more, count as unexplained.
const shareFloor, sizeFloor = 1e-4, 1e-6

// estimateGo sets, for each range of the prefix sums, twice the gain that the
// comment on scanner derives.
func estimateGo(gains, sums []float64, ranges []binRange, width int) {
	for i, r := range ranges {
		upper := sums[int(r.to)*width:][:width]
		lower := sums[int(r.from)*width:][:width]
		var squares [lanes]float64
		for j := 2; j < width; j++ {
			d := upper[j] - lower[j]
			squares[j%lanes] += float64(d * d)
		}
		slope := upper[0] - lower[0]
		own := upper[1] - lower[1]
		unexplained := max(own-((squares[0]+squares[2])+(squares[1]+squares[3])), 0)
		gains[i] = slope * slope / (unexplained + float64(shareFloor*own) + sizeFloor)
	}
}
