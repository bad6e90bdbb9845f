package explain

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

// Profile is what one column does, found by giving the same items each of its values in turn.
// For a theory fitted to scores it is their mean points, counted from the mean over the
// values. For any other it is the share of their comparisons with other items that they win.
type Profile struct {
	Column        table.Column // the values
	Theory, Model []float64    // by value
}

const (
	profileItems      = 100
	profileQuantiles  = 12
	profileCategories = 16
)

// profiles has one for each column that the theory uses, in the order of its rules.
func (e *Explainer) profiles(ctx context.Context, x *Explanation, opts Options) ([]Profile, error) {
	random := opts.random(forProfiles)
	background := make([]oracle.Item, 2*profileItems) // the items, then their rivals
	for i := range background {
		background[i] = e.rows[random.IntN(len(e.rows))]
	}
	var profiles []Profile
	done := map[string]bool{}
	for _, r := range x.Fit.Theory.Rules {
		for _, name := range r.Columns() {
			if done[name] {
				continue
			}
			done[name] = true
			p, err := e.profile(ctx, x, e.columnIndex(name), background)
			if err != nil {
				return nil, err
			}
			profiles = append(profiles, p)
		}
	}
	return profiles, nil
}

func (e *Explainer) columnIndex(name string) int {
	return slices.IndexFunc(e.columns, func(c oracle.Column) bool { return c.Name == name })
}

func (e *Explainer) profile(
	ctx context.Context, x *Explanation, column int, background []oracle.Item,
) (Profile, error) {
	values := e.profileValues(x.Fit.Theory, column)
	rows := newRows(len(values)*profileItems, len(e.columns))
	pairs := make([]Pair, len(rows))
	var shown []oracle.Item
	for i, row := range rows {
		copy(row, background[i%profileItems])
		row[column] = values[i/profileItems]
		pairs[i] = Pair{i, len(rows) + i%profileItems}
		if i%profileItems == 0 {
			shown = append(shown, row)
		}
	}
	theory, model, err := e.outcomes(ctx, x, append(rows, background[profileItems:]...), pairs)
	if err != nil {
		return Profile{}, err
	}
	means := func(outcomes []float64) (means []float64) {
		for some := range slices.Chunk(outcomes, profileItems) {
			means = append(means, stat.Mean(some, nil))
		}
		if x.Scale != Order {
			floats.AddConst(-stat.Mean(means, nil), means)
		}
		return means
	}
	return Profile{Column: e.decodeColumn(shown, column), Theory: means(theory), Model: means(model)}, nil
}

// outcomes gives the first item of each pair its points or, with no scale for those, its credit for winning.
func (e *Explainer) outcomes(
	ctx context.Context, x *Explanation, rows []oracle.Item, pairs []Pair,
) (theory, model []float64, err error) {
	var columns []table.Column
	for _, c := range x.Items.Columns() {
		columns = append(columns, e.decodeColumn(rows, e.columnIndex(c.Name)))
	}
	items, err := table.NewItems(nil, columns)
	if err != nil {
		return nil, nil, err
	}
	ranking, err := x.Fit.Theory.Apply(ctx, items)
	if err != nil {
		return nil, nil, err
	}
	if x.Scale == Order {
		labelled, err := e.label(ctx, rows, pairs)
		for _, p := range labelled {
			theory = append(theory, table.First.Credit(ranking.Compare(p.First, p.Second)))
			model = append(model, table.First.Credit(p.Label))
		}
		return theory, model, err
	}
	scores, err := e.score(ctx, rows[:len(pairs)])
	for i, score := range scores {
		theory = append(theory, x.Fit.Theory.Points(ranking.Costs(i)[0]))
		model = append(model, x.Scale.of(score))
	}
	return theory, model, err
}

// profileValues are all from the table, so that the model has an answer for each: the commonest
// categories, or numbers spread over the items and the range, and on each side of a rule's bends.
func (e *Explainer) profileValues(theory *table.Theory, column int) []float64 {
	counts := map[float64]int{}
	var sorted []float64
	for _, row := range e.rows {
		if !math.IsNaN(row[column]) {
			counts[row[column]]++
			sorted = append(sorted, row[column])
		}
	}
	if e.columns[column].Categories != nil {
		common := slices.SortedFunc(maps.Keys(counts), func(a, b float64) int {
			return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
		})
		return common[:min(len(common), profileCategories)]
	}
	slices.Sort(sorted)
	var values []float64
	from := func(x float64) int { at, _ := slices.BinarySearch(sorted, x); return at }
	take := func(at int) { values = append(values, sorted[min(max(at, 0), len(sorted)-1)]) }
	for k := range profileQuantiles + 1 {
		take(k * len(sorted) / profileQuantiles)
		take(from(sorted[0] + (sorted[len(sorted)-1]-sorted[0])*float64(k)/profileQuantiles))
	}
	for _, bend := range bends(theory, e.columns[column].Name) {
		take(from(bend) - 1)
		take(from(bend))
		take(from(math.Nextafter(bend, math.Inf(1))))
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// bends returns the numbers at which the rules treat a column differently.
func bends(theory *table.Theory, column string) (numbers []float64) {
	for _, r := range theory.Rules {
		for _, end := range []*float64{r.From, r.To} {
			if r.Times == column && end != nil {
				numbers = append(numbers, *end)
			}
		}
		for _, c := range r.Conditions {
			if c.Column == column && c.Op.IsThreshold() {
				numbers = append(numbers, c.Number)
			}
		}
	}
	return numbers
}
