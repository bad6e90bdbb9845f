package strategytest_test

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/strategytest"
)

// subsets tries every set of rules that is shorter than the best score.
type subsets struct{ learner.RulesOnly }

func (subsets) Name() string { return "subsets" }

func (subsets) SearchRules(ctx context.Context, p *rules.Problem, run *learner.RuleRun) error {
	if len(p.Weaks) > 0 || len(p.Rules) > 8 {
		return fmt.Errorf("%w: it needs a few rules and no weak constraint", learner.ErrDeclined)
	}
	meter := run.NewMeter(ctx)
	var extend func(h rules.Hypothesis, from int) error
	extend = func(h rules.Hypothesis, from int) error {
		if p.Length(h) >= run.Target() {
			return nil
		}
		score, feasible, err := p.Score(ctx, h)
		if feasible {
			run.Offer(h, score)
		}
		meter.Spend(int64(len(p.Requirements)) * 10_000)
		err = cmp.Or(err, meter.Err())
		for next := from; next < len(p.Rules) && err == nil; next++ {
			err = extend(rules.Hypothesis{Rules: append(slices.Clip(h.Rules), next)}, next+1)
		}
		return err
	}
	if err := extend(rules.Hypothesis{}, 0); err != nil {
		return err
	}
	run.Exhausted()
	return nil
}

func ExampleVerifyRules() {
	ctx := context.Background()
	tally, err := strategytest.VerifyRules(ctx, subsets{}, strategytest.Config{Tasks: 60})
	fmt.Println(tally.Solved == tally.Accepted, err)

	task, err := learner.Parse("wet.las", `
		#modeh(wet). #modeb(rain, (positive)). #modeb(wind, (positive)).
		#pos({wet}, {}, {rain.}). #pos({}, {wet}, {wind.}).`)
	if err != nil {
		panic(err)
	}
	result, err := learner.Learn(ctx, task, learner.Options{Strategy: subsets{}})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Rules, result.Status)
	// Output:
	// true <nil>
	// [wet :- rain.] optimal
}
