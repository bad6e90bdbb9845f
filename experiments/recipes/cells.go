package recipes

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/experiments/grid"
	"github.com/loas/loas/learner/table"
)

// row has one cell for each user.
func (s *survey) row(t setting, headings ...string) grid.Row {
	row := grid.Row{Published: published(t)}
	for _, heading := range headings {
		row.Labels = append(row.Labels, t.label(heading))
	}
	key := t.key()
	if t.kind == localKind {
		key += fmt.Sprint("-queries", len(s.queries))
	}
	for _, u := range s.users {
		row.Cells = append(row.Cells, grid.Cell{
			Key:     fmt.Sprint(key, "-user", u.id),
			Subject: strconv.Itoa(u.id),
			Run:     func(ctx context.Context) (grid.Outcome, error) { return s.run(ctx, t, u) },
		})
	}
	return row
}

// trial is one cell at work.
type trial struct {
	*survey
	*explain.Explainer
	user  *user
	watch *stopwatch
}

func (s *survey) run(ctx context.Context, t setting, u *user) (grid.Outcome, error) {
	watch := &stopwatch{}
	c := trial{survey: s, Explainer: explain.New(s.items, watch), user: u, watch: watch}
	if t.kind == classifierKind {
		return c.classifier(ctx, t)
	}
	var err error
	watch.network, err = s.network(ctx, u)
	if err != nil {
		return grid.Outcome{}, err
	}
	switch t.kind {
	case globalKind:
		return c.global(ctx, t)
	case localKind:
		return c.local(ctx, t)
	}
	return s.measureNetwork(ctx, u, watch.network)
}

func (c trial) classifier(ctx context.Context, t setting) (grid.Outcome, error) {
	c.watch.start()
	x, err := c.Labelled(ctx, c.user.train, c.user.test, t.options(c.seed))
	if err != nil {
		return grid.Outcome{}, err
	}
	return c.measure(ctx, x, x.Test)
}

func (c trial) explainGlobally(ctx context.Context, t setting) (*explain.Explanation, error) {
	opts := explain.GlobalOptions{
		Options:   t.options(c.seed),
		Sampling:  t.sampling,
		Pairs:     t.pairs,
		Test:      c.heldOut,
		Reference: explain.Unlabelled(c.user.train),
	}
	if t.sampling == explain.Clique {
		opts.Train = paperSample(t.pairs)
	}
	return c.Global(ctx, opts)
}

// mostForMMD keeps a measure whose time is quadratic to the sizes at which it is reported.
const mostForMMD = 190

func (c trial) global(ctx context.Context, t setting) (grid.Outcome, error) {
	c.watch.start()
	x, err := c.explainGlobally(ctx, t)
	if err != nil {
		return grid.Outcome{}, err
	}
	inPaper := paperTest()
	o, err := c.measure(ctx, x, slices.DeleteFunc(slices.Clone(x.Test), func(p table.Pair) bool {
		return !slices.Contains(inPaper, explain.Pair{First: p.First, Second: p.Second})
	}))
	o.Set(onHeldOut, x.Confusion.Agreement())
	if err != nil || len(x.Train) > mostForMMD {
		return o, err
	}
	distance, err := c.MMD(ctx, explain.Unlabelled(x.Train), explain.Unlabelled(c.user.train))
	o.Set(discrepancy, distance)
	return o, err
}

// measure records a theory of the whole table.
func (c trial) measure(ctx context.Context, x *explain.Explanation, test []table.Pair) (grid.Outcome, error) {
	var o grid.Outcome
	o.Set(grid.Seconds(), c.watch.seconds())
	record(&o, x.Fit.Ranking.Confusion(test))
	recordFit(&o, x, 1)
	for i, rule := range x.Fit.Theory.ASP() {
		o.Theory = append(o.Theory, "% "+x.Rules[i].English, rule)
	}
	reference, err := c.reference(ctx, c.user, x)
	if err != nil {
		return o, err
	}
	var truth table.Confusion
	for _, p := range test {
		truth.Add(reference.Compare(p.First, p.Second), x.Fit.Ranking.Compare(p.First, p.Second))
	}
	recordTruth(&o, truth)
	return o, nil
}

func (c trial) local(ctx context.Context, t setting) (grid.Outcome, error) {
	opts := explain.LocalOptions{Options: t.options(c.seed), Sigma: t.sigma, Pairs: t.pairs, QueryOnly: true}
	var start *table.Result
	if t.fromGlobal {
		x, err := c.explainGlobally(ctx, global(t.features, t.pairs))
		if err != nil {
			return grid.Outcome{}, err
		}
		start = x.Fit
		opts.Fit.Start = x.Fit.Theory
	}
	var o grid.Outcome
	var rules int
	var all, kept, truth, ofStart table.Confusion
	for _, query := range c.queries {
		c.watch.start()
		x, err := c.Local(ctx, query, opts)
		if err != nil {
			return o, err
		}
		o.Add(grid.Seconds(), c.watch.seconds()/float64(len(c.queries)))
		recordFit(&o, x, len(c.queries))
		all.Merge(x.Confusion)
		if len(x.Rules) > 0 {
			kept.Merge(x.Confusion)
			rules += len(x.Rules)
			o.Set(rulesKept, float64(rules)/float64(kept.Total()))
		}
		reference, err := c.reference(ctx, c.user, x)
		if err != nil {
			return o, err
		}
		truth.Add(reference.Compare(query.First, query.Second), x.Query.Theory)
		if start != nil {
			ofStart.Add(x.Query.Model, start.Ranking.Compare(query.First, query.Second))
			o.Set(globalAlone, ofStart.Agreement())
		}
	}
	record(&o, all)
	recordAs(&o, kept, fidelityKept, precisionKept, recallKept)
	recordTruth(&o, truth)
	return o, nil
}
