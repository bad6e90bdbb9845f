package fit

import (
	"cmp"
	"context"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/table/internal/body"
)

const (
	// trialEffort is the share of the effort that each model gets for all its folds.
	trialEffort = 0.06
	// maxTrialEffort is the effort beyond which the trials get no more.
	maxTrialEffort = 10
	// trialPairs is the most pairs that the trials use.
	trialPairs = 40_000
)

// Trial is how one model did on pairs that it was not fitted to.
type Trial struct {
	Model     string
	Pairs     int
	Agreement float64 // with each pair weighted by its penalty
}

// validation sums up one model's fits, each without one fold.
type validation struct {
	first         *Result
	trainingScore int64
	heldOut       int
	agreed, all   int64 // penalties of held-out pairs
}

// Choose tries each model briefly, then gives the whole effort to the one that
// agrees best with pairs that it has not seen. With equal agreement the lower
// score wins, and then the later model.
func Choose(ctx context.Context, models []Model, pairs []body.Pair, opts Options) (*Result, error) {
	validations, err := validate(ctx, models, sample(pairs, trialPairs, opts.Seed), opts)
	if err != nil {
		return nil, err
	}
	winner := 0
	for i, v := range validations {
		best := validations[winner]
		if v.agreed > best.agreed || v.agreed == best.agreed && v.trainingScore <= best.trainingScore {
			winner = i
		}
	}
	found, err := refit(ctx, models[winner], pairs, opts, validations[winner].first)
	if err != nil {
		return nil, err
	}
	for i, v := range validations {
		if v.heldOut > 0 {
			agreement := float64(v.agreed) / float64(v.all)
			found.Trials = append(found.Trials, Trial{Model: models[i].Name, Pairs: v.heldOut, Agreement: agreement})
		}
	}
	return found, nil
}

// validate fits every model to every split.
func validate(ctx context.Context, models []Model, pairs []body.Pair, opts Options) ([]validation, error) {
	splits := splitByPair(pairs, opts.Seed)
	brief := opts
	brief.Threads = 1
	brief.Curve = false
	brief.Effort = min(opts.Effort, maxTrialEffort) * trialEffort / float64(len(splits))
	results := make([]*Result, len(splits)*len(models)) // by split, then by model
	// A search that is cut short still has a theory, so each must be started.
	err := parallel.For(context.WithoutCancel(ctx), opts.Threads, len(results), func(_, i int) (err error) {
		results[i], err = models[i%len(models)].Fit(ctx, splits[i/len(models)].training, brief)
		return err
	})
	if err != nil {
		return nil, err
	}
	validations := make([]validation, len(models))
	for i, found := range results {
		model := i % len(models)
		validations[model].add(models[model].Table, found, splits[i/len(models)].heldOut)
	}
	return validations, nil
}

func (v *validation) add(table *body.Table, found *Result, heldOut []body.Pair) {
	v.first = cmp.Or(v.first, found)
	v.trainingScore += found.Score
	v.heldOut += len(heldOut)
	costs := table.Costs(found.Rules())
	for _, p := range heldOut {
		v.all += int64(p.Penalty)
		if costs.Compare(int(p.First), int(p.Second)) == p.Label {
			v.agreed += int64(p.Penalty)
		}
	}
}

// refit goes on from a trial, with all the pairs. If ctx ends before it has as
// many rules, the trial's theory stands.
func refit(ctx context.Context, model Model, pairs []body.Pair, opts Options, tried *Result) (*Result, error) {
	if ctx.Err() == nil {
		opts.Start = tried.Rules()
		found, err := model.Fit(ctx, pairs, opts)
		if err != nil || ctx.Err() == nil || len(found.Rules()) >= len(tried.Rules()) {
			return found, err
		}
	}
	tried.Score = UnknownScore
	tried.LowerBound = 0
	return tried, nil
}
