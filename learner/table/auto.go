package table

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"github.com/loas/loas/internal/parallel"
)

const (
	folds = 5
	// enoughHeldOut is how many held-out pairs make further folds needless.
	enoughHeldOut = 500
	// trialEffort is the share of the effort that each model gets for all its folds.
	trialEffort = 0.06
	// trialPairs is the most pairs that the trials use.
	trialPairs = 40_000
)

// trial is one model fitted without one fold.
type trial struct {
	found       *search
	heldOut     Confusion
	agreed, all int64 // penalties of held-out pairs
}

// auto tries each model briefly, then gives the whole effort to the one that
// agrees better with pairs that it has not seen.
func (f *fitter) auto(ctx context.Context, pairs []Pair) (*search, error) {
	models := [...]Model{Scorecard, Lexicographic}
	splits := f.split(f.sample(pairs, trialPairs))
	trials := make([]trial, len(splits)*len(models))
	// A search that is cut short still has a theory, so each must be started.
	err := parallel.For(context.WithoutCancel(ctx), f.Threads, len(trials), func(_, i int) (err error) {
		g := *f
		g.Model, g.Threads, g.Curve = models[i%len(models)], 1, false
		g.Effort = min(f.Effort, 10) * trialEffort / float64(len(splits))
		trials[i], err = g.try(ctx, splits[i/len(models)])
		return err
	})
	if err != nil {
		return nil, err
	}
	var totals [len(models)]trial
	var fitted [len(models)]int64
	for i, t := range trials {
		total := &totals[i%len(models)]
		total.found = cmp.Or(total.found, t.found)
		total.heldOut.Merge(t.heldOut)
		total.agreed, total.all = total.agreed+t.agreed, total.all+t.all
		fitted[i%len(models)] += t.found.score
	}
	// With equal agreement the lower score wins, and then the model with proofs.
	winner := 1
	if cmp.Or(cmp.Compare(totals[0].agreed, totals[1].agreed), cmp.Compare(fitted[1], fitted[0])) > 0 {
		winner = 0
	}
	found, err := f.refit(ctx, pairs, totals[winner].found)
	if err != nil {
		return nil, err
	}
	for i, total := range totals {
		if total.heldOut.Total() > 0 {
			found.trials = append(found.trials, Trial{models[i], total.heldOut.Total(), float64(total.agreed) / float64(total.all)})
		}
	}
	return found, nil
}

// refit goes on from a trial, with all the pairs.
func (f *fitter) refit(ctx context.Context, pairs []Pair, tried *search) (*search, error) {
	g := *f
	g.Model, g.start = tried.model, tried.rules()
	if ctx.Err() == nil {
		if found, err := g.search(ctx, pairs); err != nil || ctx.Err() == nil || len(found.rules()) >= len(tried.rules()) {
			return found, err
		}
	}
	tried.score, tried.lowerBound = unknownScore, 0
	return tried, nil
}

type split struct{ training, heldOut []Pair }

// split keeps a pair with its repeats and its mirror image, so that no answer
// leaks into the held-out part. With too few pairs, it holds none out.
func (f *fitter) split(pairs []Pair) []split {
	key := func(p Pair) [2]int { return [2]int{min(p.First, p.Second), max(p.First, p.Second)} }
	foldOf := map[[2]int]int{}
	order := rand.New(rand.NewPCG(f.Seed, foldStream)).Perm(len(pairs))
	for _, i := range order {
		if _, seen := foldOf[key(pairs[i])]; !seen {
			foldOf[key(pairs[i])] = len(foldOf) % folds
		}
	}
	if len(foldOf) < 2*folds {
		return []split{{training: pairs}}
	}
	var splits []split
	for fold, held := 0, 0; fold < folds && held < enoughHeldOut; fold++ {
		s := split{
			training: slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return foldOf[key(p)] == fold }),
			heldOut:  slices.DeleteFunc(slices.Clone(pairs), func(p Pair) bool { return foldOf[key(p)] != fold }),
		}
		splits, held = append(splits, s), held+len(s.heldOut)
	}
	return splits
}

func (f *fitter) try(ctx context.Context, s split) (t trial, err error) {
	if t.found, err = f.search(ctx, s.training); err != nil {
		return t, err
	}
	theory, err := f.theory(t.found.rules())
	if err != nil {
		return t, err
	}
	ranking, err := theory.Apply(context.WithoutCancel(ctx), f.items)
	if err != nil {
		return t, err
	}
	for _, p := range s.heldOut {
		t.all += p.penalty()
	}
	_, missed := ranking.Uncovered(s.heldOut)
	t.heldOut, t.agreed = ranking.Confusion(s.heldOut), t.all-missed
	return t, nil
}
