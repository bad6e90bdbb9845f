package explain

import (
	"context"
	"slices"

	"github.com/loas/loas/internal/credit"
	"github.com/loas/loas/learner/table"
)

const (
	// maxTestPairs among maxTestItems measure agreement to within two points.
	maxTestPairs = 2000
	maxTestItems = 1000
	// A table of manyItems can spare a third of them.
	manyItems     = 600
	foldsPerRound = 5
)

// A fold is some rows that one more fit does without.
type fold struct {
	rows []int
	test []table.Pair // among those rows, if the table has none to spare
}

// planTests chooses the test pairs of a global explanation. They are among the rows that no
// training item comes from or, if those are too few, within each fold.
func (e *Explainer) planTests(ctx context.Context, s *sample, opts Options) (err error) {
	const (
		fewItems    = 50
		enoughSpare = 100
	)
	sampler := newPairSampler(e.originals(), opts.random(forTesting))
	used := make([]bool, len(e.rows))
	for _, p := range s.train {
		for _, row := range s.parentsOf(p) {
			used[row] = true
		}
	}
	rows := sampler.shuffled()
	spare := slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return used[row] })
	if len(spare) >= enoughSpare || 2*len(spare) >= len(rows) {
		s.folds = sampler.folds(opts.Resamples)
		s.unseen = true
		among := sampler.among(spare[:min(len(spare), maxTestItems)])
		s.test, err = e.label(ctx, e.rows, among.draw(ctx, maxTestPairs))
		return err
	}
	folds := foldsPerRound
	if len(rows) < fewItems {
		folds *= 3
	}
	s.folds = sampler.folds(max(folds, opts.Resamples))
	for i := range folds {
		s.folds[i].test, err = e.label(ctx, e.rows, sampler.among(s.folds[i].rows).draw(ctx, maxTestPairs/folds))
		if err != nil {
			return err
		}
		s.test = append(s.test, s.folds[i].test...)
	}
	return nil
}

// folds deals out the rows, afresh for each round. A fold has at least two.
func (s *pairSampler) folds(n int) []fold {
	folds := make([]fold, n)
	var rows []int
	for i := range folds {
		place := i % foldsPerRound
		if place == 0 {
			rows = s.shuffled()
		}
		from := min(place*len(rows)/foldsPerRound, len(rows)-2)
		folds[i].rows = rows[from:max((place+1)*len(rows)/foldsPerRound, from+2)]
	}
	return folds
}

// parentsOf returns the rows of the table that a pair's cells come from.
func (s *sample) parentsOf(p table.Pair) [4]int {
	first, second := s.parents[p.First], s.parents[p.Second]
	return [4]int{first[0], first[1], second[0], second[1]}
}

// trainingWithout returns the training pairs that have no cell from a fold's rows.
func (s *sample) trainingWithout(f fold) []table.Pair {
	held := make([]bool, len(s.rows))
	for _, row := range f.rows {
		held[row] = true
	}
	return slices.DeleteFunc(slices.Clone(s.train), func(p table.Pair) bool {
		parents := s.parentsOf(p)
		return slices.ContainsFunc(parents[:], func(row int) bool { return held[row] })
	})
}

// A trial is a fit with the pairs that test it.
type trial struct {
	fit  *table.Result
	test []table.Pair
}

// trials returns those of the folds that were finished or, with none, the theory itself on all the test pairs.
func (x *Explanation) trials(refits []*table.Result) (trials []trial, crossed bool) {
	for i, f := range x.sample.folds {
		if refits[i] != nil && len(f.test) > 0 {
			trials = append(trials, trial{refits[i], f.test})
		}
	}
	if trials == nil {
		return []trial{{x.Fit, x.Test}}, false
	}
	return trials, true
}

// measureAgreement pools the outcomes of the trials.
func (x *Explanation) measureAgreement(trials []trial, crossed bool) {
	var agreeing, ordered []credit.Outcome
	x.Confusion = table.Confusion{}
	for _, t := range trials {
		for _, p := range t.test {
			label := t.fit.Ranking.Compare(p.First, p.Second)
			x.Confusion.Add(p.Label, label)
			o := credit.Outcome{First: int32(p.First), Second: int32(p.Second), Weight: 1}
			if x.Query != nil {
				o.Second = o.First // each copy of a query is a test of its own
			}
			if label == p.Label {
				o.Credit = 1
			}
			agreeing = append(agreeing, o)
			if p.Label != table.Tie {
				o.Credit = p.Label.Credit(label)
				ordered = append(ordered, o)
			}
		}
	}
	dependence := float64(credit.OneFit)
	if crossed {
		dependence = credit.Folds
	}
	agreement, _ := credit.Interval(agreeing, len(agreeing), dependence)
	x.Agreement = table.Estimate(agreement)
	x.CrossValidated = crossed
	if (crossed || x.sample.unseen) && len(ordered) > 0 {
		inOrder, items := credit.Interval(ordered, len(ordered), dependence)
		x.HeldOut = &table.HeldOut{Unit: "items", Units: items, Pairs: len(ordered), Agreement: table.Estimate(inOrder)}
	}
}

// measureCurve gives each size the agreement of each trial's best theory of at most that size.
func (x *Explanation) measureCurve(ctx context.Context, trials []trial) error {
	for size, theory := range x.Fit.BySize {
		ranking, err := theory.Apply(ctx, x.Items)
		if err != nil {
			return err
		}
		var tested table.Confusion
		for _, t := range trials {
			own := ranking
			if t.fit != x.Fit {
				own, err = t.fit.BySize[min(size, len(t.fit.BySize)-1)].Apply(ctx, x.Items)
				if err != nil {
					return err
				}
			}
			tested.Merge(own.Confusion(t.test))
		}
		trained := ranking.Confusion(x.Train)
		x.Curve = append(x.Curve, CurvePoint{Rules: size, Train: trained.Agreement(), Test: tested.Agreement()})
	}
	return nil
}
