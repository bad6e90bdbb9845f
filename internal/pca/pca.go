package pca

import (
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Component is a principal component. Its sign is arbitrary.
type Component struct {
	Loadings []float64 // by dimension
	Variance float64   // as estimated from a sample
}

// Components returns the principal components of the rows, by falling variance, but for those that
// have none. It cannot be interrupted.
func Components[Row ~[]float64](s Standardiser, rows []Row) ([]Component, error) {
	if len(s) == 0 {
		return nil, errors.New("PCA needs a column whose values differ")
	}
	centred := Matrix(s, rows)
	column := make([]float64, len(rows))
	for k := range s {
		mat.Col(column, k, centred)
		floats.AddConst(-stat.Mean(column, nil), column)
		centred.SetCol(k, column)
	}
	// stat.PC would also compute the left singular vectors, which is most of the work on a long table.
	var svd mat.SVD
	if !svd.Factorize(centred, mat.SVDThinV) {
		return nil, errors.New("PCA did not converge on this table")
	}
	var vectors mat.Dense
	svd.VTo(&vectors)
	const roundingError = 1e-9
	perRow := 1 / float64(len(rows)-1)
	var components []Component
	for k, singular := range svd.Values(nil) {
		if variance := perRow * singular * singular; variance >= roundingError {
			components = append(components, Component{Loadings: mat.Col(nil, k, &vectors), Variance: variance})
		}
	}
	return components, nil
}
