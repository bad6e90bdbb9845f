// Package pca turns the rows of a table into standardised vectors, with one dimension for each
// numeric column and each category, and finds their principal components.
package pca

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Numeric is the Category of a dimension that is a numeric column.
const Numeric = -1

// Dimension is a numeric column, or one category of a categorical column.
type Dimension struct {
	Column, Category int

	mean, deviation float64
}

// Dimensions lists those of one column, which is numeric if it has no categories.
func Dimensions(column, categories int) []Dimension {
	if categories == 0 {
		return []Dimension{{Column: column, Category: Numeric}}
	}
	dimensions := make([]Dimension, categories)
	for category := range dimensions {
		dimensions[category] = Dimension{Column: column, Category: category}
	}
	return dimensions
}

// raw takes a row whose cells are numbers, indices of categories, or NaN if empty.
func (d Dimension) raw(row []float64) float64 {
	switch cell := row[d.Column]; {
	case d.Category == Numeric || math.IsNaN(cell):
		return cell
	case int(cell) == d.Category:
		return 1
	}
	return 0
}

// Standardiser gives each of its dimensions mean 0 and variance 1 over a table.
// An empty cell counts as the mean.
type Standardiser []Dimension

// NewStandardiser keeps the candidates that vary among the rows.
func NewStandardiser[Row ~[]float64](candidates []Dimension, rows []Row) Standardiser {
	var s Standardiser
	var present []float64
	for _, d := range candidates {
		present = present[:0]
		for _, row := range rows {
			if value := d.raw(row); !math.IsNaN(value) {
				present = append(present, value)
			}
		}
		if len(present) == 0 || slices.Min(present) == slices.Max(present) {
			continue
		}
		d.mean, d.deviation = stat.PopMeanStdDev(present, nil)
		if d.deviation > 0 { // that of very small numbers can still round to zero
			s = append(s, d)
		}
	}
	return s
}

// Standardise writes one value for each dimension to vector.
func (s Standardiser) Standardise(vector, row []float64) {
	for k, d := range s {
		vector[k] = (d.raw(row) - d.mean) / d.deviation
		if math.IsNaN(vector[k]) {
			vector[k] = 0
		}
	}
}

// Matrix has the vector of each row. There must be a dimension and a row.
func Matrix[Row ~[]float64](s Standardiser, rows []Row) *mat.Dense {
	m := mat.NewDense(len(rows), len(s), nil)
	for i, row := range rows {
		s.Standardise(m.RawRowView(i), row)
	}
	return m
}
