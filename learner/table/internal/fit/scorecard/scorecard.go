// Package scorecard fits a few rules on one level, whose summed costs order new
// items as the labelled ones are ordered.
//
// A search for the rules that best fit the labels would memorise the items. So a
// dense, heavily smoothed model, the teacher, is fitted first, and validated on
// items that it has not seen. A card is then distilled from it by least squares.
// Where the labels are clear enough to show steps, interactions or an exact rule,
// that card is refined on them. The caller takes whichever holds up better.
package scorecard

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/table/internal/body"
)

// Options steer Search.
type Options struct {
	MaxRules int
	Threads  int
	// Scores, by item, are the numbers that the labels come from, if there are any.
	Scores []float64
	// Proportional fits the differences in score, not only their signs, and makes a point one unit of score.
	Proportional bool
	// People, by item, says whose it is, if that is known.
	People []int32
	// Quick has one mild penalty for the teacher, and refines only a short card.
	Quick bool
}

// Card is the result of one way to fit.
type Card struct {
	body.Theory               // fitted to all the pairs
	ByFold      []body.Theory // fitted in the same way to each fold's training pairs
	// Smaller returns theories with fewer terms, from none up.
	Smaller func() []body.Theory
	// FitsScores is set if the points are exactly the scores, but for a constant.
	FitsScores bool
	// Sharp is set if the weights are small whole numbers, fitted as though some labels were given at random.
	Sharp bool
}

// Search returns up to four cards, the most cautious first. If ctx ends, they
// are what it had, and their folds mean nothing.
func Search(ctx context.Context, table *body.Table, pairs []body.Pair, folds []body.Fold, opts Options) []Card {
	space := newSpace(ctx, table, pairs)
	scores, unit := standardise(opts.Scores)
	var fitted []float64
	if opts.Proportional {
		fitted = scores
	}
	compare := func(pairs []body.Pair) *comparisons {
		c := newComparisons(table.Items, pairs, fitted)
		if opts.People != nil {
			c.shareByPerson(opts.People)
		}
		return c
	}
	sets := []*comparisons{compare(pairs)}
	var heldOut []*comparisons
	for _, f := range folds {
		sets = append(sets, compare(f.Training))
		heldOut = append(heldOut, compare(f.HeldOut))
	}
	r := &run{threads: opts.Threads}
	for i, t := range trainTeachers(ctx, space, sets, heldOut, opts) {
		s := &search{space: space, comparisons: sets[i], teacher: t, maxRules: opts.MaxRules}
		r.searches = append(r.searches, s)
	}
	space.findTrends(r.searches[0].teacher)
	if scores != nil {
		if exact, ok := r.exactCard(ctx, scores, unit); ok {
			return []Card{exact}
		}
	}
	distilled := r.each(func(_ int, s *search) card { return s.distil(ctx) })
	const fewTerms = 5
	if opts.Quick && !opts.Proportional && len(distilled[0].terms) > fewTerms {
		return []Card{r.result(distilled, (*search).inPoints)}
	}
	wanted := demands{evidence: 4, stall: 0.997}
	if opts.Proportional && !opts.Quick {
		// Scores with no noise would otherwise pay for any wiggle.
		wanted.leastShare = leastShare / 2
	}
	refined := r.each(func(i int, s *search) card {
		return s.refine(ctx, distilled[i], wanted)
	})
	if opts.Proportional {
		inUnits := func(s *search, c card) body.Theory { return s.rounded(c, unit, smoothError) }
		if opts.Quick {
			return []Card{r.result(refined, inUnits)}
		}
		return []Card{r.result(distilled, inUnits), r.result(refined, inUnits)}
	}
	cards := []Card{r.result(distilled, (*search).inPoints), r.result(refined, (*search).inWholeNumbers)}
	if bolder := r.bolder(ctx, refined, wanted); bolder != nil {
		cards = append(cards, r.result(bolder, (*search).inWholeNumbers))
	}
	if scores == nil && !opts.Quick {
		if sharp, ok := r.sharpCard(ctx, distilled, refined, cards); ok {
			cards = append(cards, sharp)
		}
	}
	return cards
}

// bolder refines cards further on half the evidence. It returns nil if the card has no
// spare rule, if the labels are too few to confirm more, or if nothing is added.
func (r *run) bolder(ctx context.Context, cards []card, wanted demands) []card {
	const manyLabels = 300
	all := r.searches[0]
	if len(cards[0].terms) >= all.maxRules || len(r.searches) == 1 || all.edges.totalWeight() < manyLabels {
		return nil
	}
	wanted.evidence /= 2
	first := all.refine(ctx, cards[0], wanted)
	if first.cost() <= cards[0].cost() {
		return nil
	}
	return r.refineFolds(ctx, first, cards, wanted)
}

// refineFolds returns the card of all the pairs, followed by each fold's start, refined.
func (r *run) refineFolds(ctx context.Context, first card, starts []card, wanted demands) []card {
	return r.each(func(i int, s *search) card {
		if i == 0 {
			return first
		}
		return s.refine(ctx, starts[i], wanted)
	})
}

// standardise returns scores with a deviation of 1, and the deviation that they had.
func standardise(scores []float64) (standard []float64, unit float64) {
	if scores == nil {
		return nil, 1
	}
	standard = slices.Clone(scores)
	largest := floats.Norm(scores, 1) / float64(len(scores)) // taken out first, so that no square overflows
	if largest == 0 {
		return standard, 1
	}
	floats.Scale(1/largest, standard)
	mean, deviation := stat.PopMeanStdDev(standard, nil)
	floats.AddConst(-mean, standard)
	if deviation > 0 {
		floats.Scale(1/deviation, standard)
	}
	return standard, largest * deviation
}

// run does the same to all the pairs and to each fold.
type run struct {
	searches []*search
	threads  int
}

func (r *run) forEach(do func(i int, s *search)) {
	// A search that is cut short still has a card, so each must be started.
	_ = parallel.For(context.Background(), r.threads, len(r.searches), func(_, i int) error {
		do(i, r.searches[i])
		return nil
	})
}

func (r *run) each(find func(i int, s *search) card) []card {
	cards := make([]card, len(r.searches))
	r.forEach(func(i int, s *search) { cards[i] = find(i, s) })
	return cards
}

func (r *run) result(cards []card, round func(*search, card) body.Theory) Card {
	theories := make([]body.Theory, len(cards))
	r.forEach(func(i int, s *search) { theories[i] = round(s, cards[i]) })
	return Card{Theory: theories[0], ByFold: theories[1:], Smaller: r.searches[0].smaller(cards[0], round)}
}

func (s *search) smaller(whole card, round func(*search, card) body.Theory) func() []body.Theory {
	return func() []body.Theory {
		var theories []body.Theory
		for _, c := range s.shrink(whole) {
			theories = append(theories, round(s, c))
		}
		return theories
	}
}

// exactCard looks for a formula behind the scores. One that is short beside the
// number of items cannot have fitted them all by chance.
func (r *run) exactCard(ctx context.Context, scores []float64, unit float64) (_ Card, ok bool) {
	const (
		itemsPerCost = 2.5
		noError      = 1e-13
	)
	wanted := demands{evidence: 0.5, stall: 0.7}
	onScores := &run{threads: r.threads}
	for _, s := range r.searches {
		squared := *s
		squared.comparisons = newComparisons(len(scores), s.pairs, scores)
		onScores.searches = append(onScores.searches, &squared)
	}
	all := onScores.searches[0]
	exact := all.refine(ctx, card{}, wanted)
	fits := all.loss(exact.utility(len(scores))) <= noError*all.edges.totalWeight()
	if !fits || itemsPerCost*exact.cost() > float64(len(scores)) {
		return Card{}, false
	}
	cards := onScores.refineFolds(ctx, exact, make([]card, len(r.searches)), wanted)
	found := onScores.result(cards, func(s *search, c card) body.Theory { return s.rounded(c, unit, exactError) })
	found.FitsScores = true
	return found, true
}
