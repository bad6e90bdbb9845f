package descent

import (
	"slices"
	"testing"
)

func TestOrderOfExchanges(t *testing.T) {
	for name, c := range map[string]struct {
		results []Result // Unchanged from then on
		want    []int
	}{
		"a local optimum takes one round":     {nil, []int{2, 1, 0}},
		"an improvement earns another round":  {[]Result{Unchanged, Improved}, []int{2, 1, 0, 2, 1}},
		"an addition may follow at once":      {[]Result{Unchanged, ImprovedAddNext}, []int{2, 1, 2, 1, 0}},
		"a stop does not wait for a full one": {[]Result{Improved, Stop}, []int{2, 1}},
	} {
		var tried []int
		Run(func() int { return 2 }, func(out int) Result {
			tried = append(tried, out)
			if len(tried) > len(c.results) {
				return Unchanged
			}
			return c.results[len(tried)-1]
		})
		if !slices.Equal(tried, c.want) {
			t.Errorf("%s: it tried %v, want %v", name, tried, c.want)
		}
	}
}
