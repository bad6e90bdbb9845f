//go:build !purego

package scorecard

import (
	"golang.org/x/sys/cpu"

	"github.com/loas/loas/learner/table/internal/body"
)

// kernelPair puts the layout of a pair into go_asm.h.
//
//lint:ignore U1000 the assembly uses it
type kernelPair body.Pair

func scatter(sums, rows []float64, items, bins []int32, width int) {
	if cpu.X86.HasAVX {
		scatterAVX(sums, rows, items, bins, width)
	} else {
		scatterGo(sums, rows, items, bins, width)
	}
}

func hessianProduct(products, rows []float64, pairs []body.Pair, curvature []float64, width int) {
	if cpu.X86.HasAVX {
		hessianProductAVX(products, rows, pairs, curvature, width)
	} else {
		hessianProductGo(products, rows, pairs, curvature, width)
	}
}

func estimate(gains, sums []float64, ranges []binRange, width int) {
	if cpu.X86.HasAVX {
		estimateAVX(gains, sums, ranges, width, shareFloor, sizeFloor)
	} else {
		estimateGo(gains, sums, ranges, width)
	}
}

//go:noescape
func scatterAVX(sums, rows []float64, items, bins []int32, width int)

//go:noescape
func hessianProductAVX(products, rows []float64, pairs []body.Pair, curvature []float64, width int)

//go:noescape
func estimateAVX(gains, sums []float64, ranges []binRange, width int, share, size float64)
