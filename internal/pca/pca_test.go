package pca

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func TestStandardiserDropsConstantsAndPutsEmptyCellsAtTheMean(t *testing.T) {
	empty := math.NaN()
	rows := [][]float64{{1, 7, 0}, {3, 7, 1}, {empty, 7, empty}}
	s := NewStandardiser(slices.Concat(Dimensions(0, 0), Dimensions(1, 0), Dimensions(2, 3)), rows)
	want := []float64{-1, 1, -1, 1, -1, 1, 0, 0, 0}
	if got := Matrix(s, rows).RawMatrix().Data; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestComponentsMatchTheLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var rows [][]float64
	for range 100 {
		x := random.Float64()
		rows = append(rows, []float64{x, x + random.Float64(), float64(random.IntN(4))})
	}
	s := NewStandardiser(slices.Concat(Dimensions(0, 0), Dimensions(1, 0), Dimensions(2, 4)), rows)
	components, err := Components(s, rows)
	if err != nil || len(components) != 5 { // the four categories have a constant sum
		t.Fatalf("%d components, %v", len(components), err)
	}
	var twin stat.PC
	var vectors mat.Dense
	twin.PrincipalComponents(Matrix(s, rows), nil)
	twin.VectorsTo(&vectors)
	for k, c := range components {
		sameLoadings := floats.EqualApprox(c.Loadings, mat.Col(nil, k, &vectors), 1e-12)
		if !sameLoadings || math.Abs(c.Variance-twin.VarsTo(nil)[k]) > 1e-12 {
			t.Errorf("component %d is %v", k, c)
		}
	}
}
