package explain

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/internal/pca"
	"github.com/loas/loas/oracle"
)

// maxCategories keeps a column of names or other free text out of PCA and MMD,
// where each of its values would be a dimension.
const maxCategories = 100

func newStandardiser(columns []oracle.Column, rows []oracle.Item) pca.Standardiser {
	var candidates []pca.Dimension
	for j, c := range columns {
		if len(c.Categories) <= maxCategories {
			candidates = append(candidates, pca.Dimensions(j, len(c.Categories))...)
		}
	}
	return pca.NewStandardiser(candidates, rows)
}

// components are the principal components of a table, by falling variance.
type components struct {
	dimensions pca.Standardiser
	loadings   [][]float64 // by component, then by dimension
	variances  []float64
}

// maxDimensions keeps the decomposition short. Its time grows with their square.
const maxDimensions = 500

func newComponents(s pca.Standardiser, rows []oracle.Item) (*components, error) {
	if len(s) > maxDimensions {
		return nil, fmt.Errorf("PCA takes at most %d numeric columns and categories, and the table has %d",
			maxDimensions, len(s))
	}
	found, err := pca.Components(s, rows)
	if err != nil {
		return nil, err
	}
	c := &components{dimensions: s}
	for _, component := range found {
		// The sign of a component is arbitrary: make its largest loading positive.
		if -slices.Min(component.Loadings) > slices.Max(component.Loadings) {
			floats.Scale(-1, component.Loadings)
		}
		c.loadings = append(c.loadings, component.Loadings)
		c.variances = append(c.variances, component.Variance)
	}
	return c, nil
}

// standingOut lists, largest first, the dimensions whose absolute loading on
// component k is at least the mean plus two standard deviations.
func (c *components) standingOut(k int) []int {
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

// meaning is standingOut, but never empty: it falls back on the largest loading.
func (c *components) meaning(k int) []int {
	if found := c.standingOut(k); len(found) > 0 {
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
		dimension := c.dimensions[d]
		column := columns[dimension.Column]
		loading := Loading{Feature: column.Name, Column: column.Name, Weight: c.loadings[k][d]}
		if dimension.Category != pca.Numeric {
			loading.Feature += " = " + column.Categories[dimension.Category]
		}
		described.Features = append(described.Features, loading)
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
