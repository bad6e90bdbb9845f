package resumes

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/learner/table"
)

// highest is the top value of an attribute, and of a weight.
const highest = 5

// pool is a set of candidates, ranked by a weighted sum of their attributes.
type pool struct {
	attributes []string
	weights    []float64
	candidates [][]float64
}

// everyone has a candidate for each experience and recommendation from 1 to top.
func everyone(top int) pool {
	p := pool{attributes: []string{"experience", "recommendation"}, weights: []float64{3, 1}}
	for i := range top * top {
		p.candidates = append(p.candidates, []float64{float64(1 + i/top), float64(1 + i%top)})
	}
	return p
}

func (p pool) score(candidate int) float64 { return floats.Dot(p.weights, p.candidates[candidate]) }

func (p pool) pair(first, second int) table.Pair {
	return table.Pair{First: first, Second: second, Label: table.LabelOf(p.score(first), p.score(second))}
}

func (p pool) pairs() []table.Pair {
	var pairs []table.Pair
	for second := range p.candidates {
		for first := range second {
			pairs = append(pairs, p.pair(first, second))
		}
	}
	return pairs
}

func (p pool) items() (*table.Items, error) {
	columns := make([]table.Column, len(p.attributes))
	for j, name := range p.attributes {
		columns[j].Name = name
		for _, candidate := range p.candidates {
			columns[j].Numbers = append(columns[j].Numbers, candidate[j])
		}
	}
	return table.NewItems(nil, columns)
}

// task writes the thesis's listed space and a pool of two attributes, followed by more statements.
func (p pool) task(more string) string {
	var text strings.Builder
	for i := range highest * highest {
		fmt.Fprintf(&text, "2 ~ :~ exp(A), rec(B).[-%d*A-%d*B@1, A, B]\n", 1+i/highest, 1+i%highest)
	}
	for i, candidate := range p.candidates {
		fmt.Fprintf(&text, "#pos(cv%d, {}, {}, {exp(%v). rec(%v).}).\n", i, candidate[0], candidate[1])
	}
	return text.String() + more
}

func (p pool) orderings() string {
	var text strings.Builder
	for i, pair := range p.pairs() {
		fmt.Fprintf(&text, "#cautious_ordering(o%d, cv%d, cv%d, %v).\n", i, pair.First, pair.Second, pair.Label)
	}
	return text.String()
}

// scores ties each candidate to an example whose cost is minus that candidate's score.
func (p pool) scores() string {
	var text strings.Builder
	text.WriteString(":~ score(S).[-S@1, S]\n")
	for i := range p.candidates {
		fmt.Fprintf(&text, "#pos(score%d, {}, {}, {score(%v).}).\n", i, p.score(i))
		fmt.Fprintf(&text, "#cautious_ordering(o%[1]d, cv%[1]d, score%[1]d, =).\n", i)
	}
	return text.String()
}

// fit learns from pairs of the pool, and measures the theory on another.
func (p pool) fit(ctx context.Context, pairs []table.Pair, opts table.Options, test pool) (grid.Outcome, error) {
	began := time.Now()
	items, err := p.items()
	if err != nil {
		return grid.Outcome{}, err
	}
	opts.Threads = 1
	result, err := table.Fit(ctx, items, pairs, opts)
	if err != nil {
		return grid.Outcome{}, err
	}
	return test.measure(ctx, result.Theory, result.Optimal, time.Since(began))
}

// measure compares a theory with the true ranking, on all pairs of the pool.
func (p pool) measure(
	ctx context.Context,
	theory *table.Theory,
	optimal bool,
	elapsed time.Duration,
) (grid.Outcome, error) {
	items, err := p.items()
	if err != nil {
		return grid.Outcome{}, err
	}
	ranking, err := theory.Apply(ctx, items)
	if err != nil {
		return grid.Outcome{}, err
	}
	o := grid.Outcome{Theory: theory.ASP()}
	o.Set(fits, 1)
	o.Count(proven, optimal)
	o.Count(recovered, p.proportional(ranking))
	o.Set(agreement, ranking.Confusion(p.pairs()).Agreement())
	o.Set(ruleCount, float64(len(theory.Rules)))
	o.Set(grid.Seconds(), elapsed.Seconds())
	return o, nil
}

// proportional reports whether, on a single level, the ranking's costs fall in a straight line as the
// true scores rise.
func (p pool) proportional(ranking *table.Ranking) bool {
	if len(ranking.Costs(0)) != 1 {
		return false
	}
	var gains, savings []float64
	for i := range p.candidates {
		gains = append(gains, p.score(i)-p.score(0))
		savings = append(savings, float64(ranking.Costs(0)[0]-ranking.Costs(i)[0]))
	}
	unit := slices.IndexFunc(gains, func(gain float64) bool { return gain != 0 })
	return unit >= 0 && gains[unit]*savings[unit] > 0 &&
		slices.EqualFunc(gains, savings, func(gain, saving float64) bool {
			return gain*savings[unit] == saving*gains[unit]
		})
}
