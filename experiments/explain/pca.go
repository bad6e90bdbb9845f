package explain

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/oracle"
)

// A dimension is a numeric column, or one category of a categorical column.
type dimension struct {
	name     string
	column   int
	category int // -1 for a numeric column
	mean, sd float64
}

func (d dimension) raw(item oracle.Item) float64 {
	switch x := item[d.column]; {
	case d.category < 0:
		return x
	case x == float64(d.category):
		return 1
	}
	return 0
}

// A standardiser gives items as vectors of mean 0 and variance 1 over the
// table. It leaves out constant dimensions, and puts an empty cell at the mean.
type standardiser struct{ dimensions []dimension }

// maxCategories keeps a column of names or other free text out of PCA and MMD,
// where each of its values would be a dimension.
const maxCategories = 100

func newStandardiser(columns []oracle.Column, rows []oracle.Item) *standardiser {
	s := &standardiser{}
	var values []float64
	add := func(d dimension) {
		values = values[:0]
		for _, row := range rows {
			if x := d.raw(row); !math.IsNaN(x) {
				values = append(values, x)
			}
		}
		if len(values) > 1 && slices.Min(values) < slices.Max(values) {
			// The deviation of very small numbers can still round to zero.
			if d.mean, d.sd = stat.PopMeanStdDev(values, nil); d.sd > 0 {
				s.dimensions = append(s.dimensions, d)
			}
		}
	}
	for j, c := range columns {
		if c.Categories == nil {
			add(dimension{name: c.Name, column: j, category: -1})
		} else if len(c.Categories) <= maxCategories {
			for k, category := range c.Categories {
				add(dimension{name: c.Name + " = " + category, column: j, category: k})
			}
		}
	}
	return s
}

// matrix has one row for each item. There must be a dimension and an item.
func (s *standardiser) matrix(items []oracle.Item) *mat.Dense {
	m := mat.NewDense(len(items), len(s.dimensions), nil)
	for i, item := range items {
		for k, d := range s.dimensions {
			if z := (d.raw(item) - d.mean) / d.sd; !math.IsNaN(z) {
				m.Set(i, k, z)
			}
		}
	}
	return m
}

// components are the principal components of a table, by falling variance.
type components struct {
	*standardiser
	loadings  [][]float64 // by component, then by dimension
	variances []float64
}

// maxDimensions keeps the decomposition, which cannot be interrupted, short.
const maxDimensions = 500

func newComponents(s *standardiser, rows []oracle.Item) (*components, error) {
	d := len(s.dimensions)
	if d == 0 {
		return nil, errors.New("PCA needs a column whose values differ")
	} else if d > maxDimensions {
		return nil, fmt.Errorf("PCA takes at most %d numeric columns and categories, and the table has %d", maxDimensions, d)
	}
	var covariance mat.SymDense
	covariance.SymOuterK(1/float64(len(rows)), s.matrix(rows).T())
	var eigen mat.EigenSym
	if !eigen.Factorize(&covariance, true) {
		return nil, errors.New("PCA did not converge on this table")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	c := &components{standardiser: s}
	for k, variance := range slices.Backward(eigen.Values(nil)) {
		const roundingError = 1e-9
		if variance < roundingError {
			break
		}
		loading := mat.Col(nil, k, &vectors)
		// The sign of a component is arbitrary: make its largest loading positive.
		if -slices.Min(loading) > slices.Max(loading) {
			floats.Scale(-1, loading)
		}
		c.loadings, c.variances = append(c.loadings, loading), append(c.variances, variance)
	}
	return c, nil
}

// salient lists, largest first, the dimensions whose absolute loading on
// component k is at least the mean plus two standard deviations.
func (c *components) salient(k int) []int {
	sizes := make([]float64, len(c.dimensions))
	for d, loading := range c.loadings[k] {
		sizes[d] = math.Abs(loading)
	}
	mean, sd := stat.PopMeanStdDev(sizes, nil)
	var found []int
	for d, size := range sizes {
		if size >= mean+2*sd {
			found = append(found, d)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(sizes[b], sizes[a]) })
	return found
}

// meaning is salient, but never empty: it falls back on the largest loading.
func (c *components) meaning(k int) []int {
	if found := c.salient(k); len(found) > 0 {
		return found
	}
	return []int{floats.MaxIdx(c.loadings[k])}
}

// Component is a principal component that stands in a theory as a column.
type Component struct {
	Name     string    `json:"name"`
	Variance float64   `json:"variance"` // its share of the table's
	Features []Loading `json:"features"` // those that stand out in it, or else the largest
}

// Loading is the weight of a numeric column, or of one category, in a component.
type Loading struct {
	Feature string  `json:"feature"`
	Column  string  `json:"column"`
	Weight  float64 `json:"weight"`
}

func (c *components) describe(k int, columns []oracle.Column) Component {
	described := Component{Name: fmt.Sprint("pc", k+1), Variance: c.variances[k] / floats.Sum(c.variances)}
	for _, d := range c.meaning(k) {
		dim := c.dimensions[d]
		described.Features = append(described.Features, Loading{dim.name, columns[dim.column].Name, c.loadings[k][d]})
	}
	return described
}

// English reads like "pc1 rises with pasta and falls with carne".
func (c Component) English() string {
	var rising, falling, parts []string
	for _, f := range c.Features {
		if f.Weight > 0 {
			rising = append(rising, f.Feature)
		} else {
			falling = append(falling, f.Feature)
		}
	}
	if len(rising) > 0 {
		parts = append(parts, "rises with "+strings.Join(rising, ", "))
	}
	if len(falling) > 0 {
		parts = append(parts, "falls with "+strings.Join(falling, ", "))
	}
	return c.Name + " " + strings.Join(parts, " and ")
}
