package scorecard

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// cholesky is a lower triangle by rows. The matrices here are so small, and so
// many, that a general library's overhead would be most of the work.
type cholesky [][]float64

func (l cholesky) decompose() {
	for i, row := range l {
		l[:i].forward(row[:i])
		row[i] = math.Sqrt(max(row[i]-floats.Dot(row[:i], row[:i]), ridge))
	}
}

// forward divides x by the triangle.
func (l cholesky) forward(x []float64) {
	for i, row := range l {
		for j, v := range row[:i] {
			x[i] -= v * x[j]
		}
		x[i] /= row[i]
	}
}

// backward divides x by the triangle's transpose.
func (l cholesky) backward(x []float64) {
	for i, row := range slices.Backward(l) {
		x[i] /= row[i]
		for j, v := range row[:i] {
			x[j] -= v * x[i]
		}
	}
}
