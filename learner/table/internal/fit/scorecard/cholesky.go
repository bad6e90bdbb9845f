package scorecard

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// cholesky is a lower triangle by rows. Most matrices here are so small, and so
// many, that a general library's overhead would be most of the work.
type cholesky [][]float64

// decompose factors the symmetric matrix with these entries, for which j <= i.
func decompose(n int, entry func(i, j int) float64) cholesky {
	const leastPivot = 1e-13 // of the diagonal; keeps a singular matrix solvable
	l := make(cholesky, n)
	store := make([]float64, n*(n+1)/2)
	for i := range l {
		row := store[: i+1 : i+1]
		store = store[i+1:]
		for j := range row {
			row[j] = entry(i, j)
		}
		l[:i].forward(row[:i])
		pivot := row[i] - floats.Dot(row[:i], row[:i])
		row[i] = math.Sqrt(max(pivot, leastPivot*row[i], math.SmallestNonzeroFloat32))
		l[i] = row
	}
	return l
}

// forward divides x by the triangle.
func (l cholesky) forward(x []float64) {
	for i, row := range l {
		x[i] = (x[i] - floats.Dot(row[:i], x[:i])) / row[i]
	}
}

// backward divides x by the triangle's transpose.
func (l cholesky) backward(x []float64) {
	for i, row := range slices.Backward(l) {
		x[i] /= row[i]
		floats.AddScaled(x[:i], -x[i], row[:i])
	}
}

// solve divides x by the matrix.
func (l cholesky) solve(x []float64) {
	l.forward(x)
	l.backward(x)
}
