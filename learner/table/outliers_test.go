package table

import (
	"slices"
	"strings"
	"testing"
)

const finelyScaled = `%% loas theory, version 2
%% loas column {"name":"x","atom":"x","decimals":6,"typical":{"number":1}}
:~ value(x,V1).[-3*V1/1000@1, 1, V1]
:~ value(x,V1), V1 > 5000000.[(V1-5000000)/1000@1, 2, V1]
`

func TestItemsBeyondClingoGetTheirTrueCostsAndANote(t *testing.T) {
	// The third outgrows only a product, and those after it the scale itself.
	numbers := []float64{1, 10, 1000, 4000, 1e7, -5000}
	want := []int64{-3000, -25_000, -2_005_000, -8_005_000, -20_000_005_000, 15_000_000}
	theory := mustRead(t, finelyScaled)
	for count := 1; count <= len(numbers); count++ {
		ranking := mustApply(t, theory, mustItems(t, nil, Column{Name: "x", Numbers: numbers[:count]}))
		if got := allCosts(ranking); !slices.Equal(got, want[:count]) {
			t.Errorf("got %v, want %v", got, want[:count])
		}
		if noted := strings.Contains(strings.Join(ranking.Notes, ""), "32-bit"); noted != (count > 2) {
			t.Errorf("%d items have the notes %q", count, ranking.Notes)
		}
	}
}

func TestItemsThatNoIntegerHoldsAreRefused(t *testing.T) {
	for text, number := range map[string]float64{
		finelyScaled:                          1e300,
		finelyScaled + "big :- value(x,V).\n": 4000, // this one needs the grounder
	} {
		_, err := mustRead(t, text).Apply(t.Context(), mustItems(t, nil, Column{Name: "x", Numbers: []float64{number}}))
		if err == nil || !strings.Contains(err.Error(), "beyond") {
			t.Errorf("%g: got %v by\n%s", number, err, text)
		}
	}
}
