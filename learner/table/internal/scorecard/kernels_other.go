//go:build !amd64 || purego

package scorecard

func scatter(sums, rows []float64, items, bins []int32, width int) {
	scatterGo(sums, rows, items, bins, width)
}

func bend(bent, rows []float64, pairs []Pair, curvature []float64, width int) {
	bendGo(bent, rows, pairs, curvature, width)
}

func estimate(gains, sums []float64, ranges []binRange, width int) {
	estimateGo(gains, sums, ranges, width)
}
