//go:build !amd64 || purego

package scorecard

import "github.com/loas/loas/learner/table/internal/body"

func scatter(sums, rows []float64, items, bins []int32, width int) {
	scatterGo(sums, rows, items, bins, width)
}

func hessianProduct(products, rows []float64, pairs []body.Pair, curvature []float64, width int) {
	hessianProductGo(products, rows, pairs, curvature, width)
}

func estimate(gains, sums []float64, ranges []binRange, width int) {
	estimateGo(gains, sums, ranges, width)
}
