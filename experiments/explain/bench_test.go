package explain

import (
	"context"
	"testing"

	"github.com/loas/loas/learner/table"
)

// BenchmarkLocal makes 1,000 local explanations of a network in each iteration.
func BenchmarkLocal(b *testing.B) {
	e := recipeExplainer(b)
	queries := newPairSampler(e.originals(), Options{}.random()).draw(context.Background(), 1000)
	paper := Options{Fit: table.Options{Model: table.Lexicographic}, Features: Features{Indirect, 8}}
	for _, variant := range []struct {
		name string
		opts LocalOptions
	}{
		{"default", LocalOptions{}},
		{"paper", LocalOptions{Options: paper, Sigma: 0.1, Pairs: 105, QueryOnly: true}},
	} {
		b.Run("method="+variant.name, func(b *testing.B) {
			b.ReportAllocs()
			var asked, tested table.Confusion
			for b.Loop() {
				for x, err := range e.Locals(b.Context(), queries, variant.opts) {
					if err != nil {
						b.Fatal(err)
					}
					asked.Add(x.Query.Model, x.Query.Theory)
					tested.Merge(x.Confusion)
				}
			}
			b.ReportMetric(asked.Agreement(), "query-agreement")
			b.ReportMetric(tested.Agreement(), "agreement")
		})
	}
}

// BenchmarkGlobal does the work of the command with its default flags.
func BenchmarkGlobal(b *testing.B) {
	e := recipeExplainer(b)
	opts := GlobalOptions{Options: Options{Fit: table.Options{Curve: true}, Resamples: 5}}
	b.ReportAllocs()
	for b.Loop() {
		b.ReportMetric(must(e.Global(b.Context(), opts)).Confusion.Agreement(), "agreement")
	}
}
