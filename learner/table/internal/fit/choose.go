package fit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/loas/loas/internal/credit"
	"github.com/loas/loas/internal/parallel"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/fit/scorecard"
)

const (
	// trialEffort is the effort of each brief lexicographic search.
	trialEffort = 0.003
	// trialPairs is the most pairs that one of those sees.
	trialPairs = 2000
	// To replace a more cautious card, these must lead it by so many standard errors.
	refinedLead       = 0.5
	refinedLeadOnFew  = 2 // on few units, a refined card changes with each one, which the error does not show
	lexicographicLead = 3
	// cautiousLead is what the cautious card needs to keep its place against a sharp one, or where the
	// points must follow scores.
	cautiousLead = 2
)

// contender is a theory of a sample, with how its method did on held-out units.
type contender struct {
	scorecard.Card
	lexicographic bool
	penalty       int64 // on the sample
	heldOut       *Validation
}

// Fit returns the theory whose method holds up best on unseen units. If ctx ends, it returns its best so far.
func Fit(ctx context.Context, data Data, opts Options) (*Result, error) {
	const mostRepairs = 3
	if opts.Scorecard == nil && !opts.Validate {
		return Lexicographic(ctx, opts.Lexicographic, data.Pairs, opts)
	}
	table := cmp.Or(opts.Scorecard, opts.Lexicographic)
	units := chooseUnits(table.Items, data)
	pairs := boundedPairs(table, data, units, opts)
	var chosen *contest
	for range 1 + mostRepairs {
		c := &contest{sample: newSample(data, units, pairs), opts: opts}
		if !opts.Quick {
			c.split(c.foldCount(len(table.Columns), opts.Effort), opts.Seed)
		}
		if err := c.run(ctx); err != nil {
			return nil, err
		}
		if chosen != nil && (ctx.Err() != nil || c.winner.penalty > 0) {
			break
		}
		if chosen != nil {
			c.winner.heldOut = chosen.winner.heldOut // the added pairs are no fair sample
		}
		chosen = c
		if c.winner.penalty > 0 || c.winner.lexicographic || data.Choices {
			break
		}
		// A rule that fits the whole sample may only need the pairs that it misses.
		missed := slices.Collect(table.Missed(c.winner.Rules, data.Pairs))
		if len(missed) == 0 {
			break
		}
		pairs = slices.Concat(pairs, samplePairs(missed, fewestPairs/10, opts.Seed))
	}
	return chosen.result(ctx, data.Pairs)
}

// contest chooses between the models on one sample.
type contest struct {
	*sample
	opts   Options
	winner *contender
	trials []*Validation
}

func (c *contest) run(ctx context.Context) error {
	if c.opts.Scorecard != nil {
		c.tryScorecards(ctx)
	}
	if c.opts.Lexicographic == nil || c.winner != nil && (ctx.Err() != nil || c.Proportional) {
		return nil
	}
	return c.tryLexicographic(ctx)
}

func (c *contest) tryScorecards(ctx context.Context) {
	table := c.opts.Scorecard.Rows(c.rows)
	opts := scorecard.Options{
		MaxRules:     c.opts.MaxRules,
		Threads:      c.opts.Threads,
		Scores:       c.Scores,
		Proportional: c.Proportional,
		Quick:        c.opts.Quick,
	}
	if c.units.kind == People {
		opts.People = c.units.of
	}
	lead := refinedLead
	if c.units.few() {
		lead = refinedLeadOnFew
	}
	for _, card := range scorecard.Search(ctx, table, c.Pairs, c.folds, opts) {
		next := &contender{Card: card, penalty: table.Penalty(card.Rules, c.Pairs)}
		if ctx.Err() == nil {
			next.heldOut = c.validate(table, card.ByFold)
		}
		if c.winner == nil || c.beats(next, lead) {
			c.winner = next
		}
	}
	if c.winner.heldOut != nil {
		c.trials = append(c.trials, c.winner.heldOut)
	}
}

func (c *contest) tryLexicographic(ctx context.Context) error {
	table := c.opts.Lexicographic.Rows(c.rows)
	brief := c.opts
	brief.brief = true
	brief.Threads = 1
	brief.Curve = false
	brief.Effort = min(c.opts.Effort, 10) * trialEffort
	try := func(pairs []body.Pair) (body.Theory, error) {
		found, err := Lexicographic(ctx, table, samplePairs(pairs, trialPairs, brief.Seed), brief)
		if err != nil {
			return body.Theory{}, err
		}
		return found.Theory(), nil
	}
	theory, err := try(c.Pairs)
	if err != nil {
		return err
	}
	next := &contender{lexicographic: true, penalty: table.Penalty(theory.Rules, c.Pairs)}
	next.Theory = theory
	if c.winner != nil && c.winner.heldOut != nil && next.penalty > 0 {
		// It will do no better on new items than on those that it has seen.
		seen, _, _ := credit.Mean(c.outcomes(table.Costs(theory.Rules), c.Pairs))
		if seen < c.winner.heldOut.Agreement.Share {
			return nil
		}
	}
	next.ByFold = make([]body.Theory, len(c.folds))
	err = parallel.For(ctx, c.opts.Threads, len(c.folds), func(_, i int) (err error) {
		next.ByFold[i], err = try(c.folds[i].Training)
		return err
	})
	if ctx.Err() == nil {
		if err != nil {
			return err
		}
		next.heldOut = c.validate(table, next.ByFold)
	}
	if c.winner == nil {
		c.winner = next
	} else if c.beats(next, lexicographicLead) {
		c.winner = next
		c.chooseLevels(table)
	}
	if next.heldOut != nil {
		next.heldOut.Lexicographic = true
		c.trials = append(c.trials, next.heldOut)
	}
	return nil
}

// chooseLevels drops the winner's last levels while held-out units clearly do better without them.
func (c *contest) chooseLevels(table *body.Table) {
	for w := c.winner; w.penalty > 0 && len(w.Rules) > 1; {
		levels := len(w.Rules) - 1
		shorter := slices.Clone(w.ByFold)
		for i, t := range shorter {
			shorter[i].Rules = t.Rules[:min(len(t.Rules), levels)]
		}
		heldOut := c.validate(table, shorter)
		if heldOut == nil || leads(w.heldOut, heldOut, 0) {
			return
		}
		w.Rules = w.Rules[:levels]
		w.heldOut = heldOut
		c.opts.Levels = levels
	}
}

// beats reports whether next should take the winner's place: by being exact and
// no longer, or else by a lead of so many standard errors on held-out units.
func (c *contest) beats(next *contender, errors float64) bool {
	switch w := c.winner; {
	case c.isExact(next) && w.FitsScores:
		return next.Length() < w.Length()
	case c.isExact(next):
		return !c.isExact(w) || next.Length() <= w.Length()
	case c.isExact(w):
		return false
	case next.heldOut == nil || next.heldOut.Agreement.Low <= 0.5:
		return false
	case leads(next.heldOut, w.heldOut, errors):
		return true
	case next.Sharp && next.Length() <= w.Length():
		// It misses no more pairs, ties included, which held-out agreement does not count.
		return !leads(w.heldOut, next.heldOut, cautiousLead)
	case c.Proportional:
		// The order hardly shows whether the points are right at the ends of a column, and the scores do.
		return !leads(w.heldOut, next.heldOut, cautiousLead)
	default:
		// Where neither leads, one that is shorter and also fits better has found the form of the rule.
		longest := w.Length()
		if c.units.few() {
			longest /= 2
		}
		return next.Length() <= longest && next.penalty <= w.penalty && !leads(w.heldOut, next.heldOut, 0)
	}
}

// isExact reports whether a theory fits every pair, with too few rules to have done so by chance.
func (c *contest) isExact(x *contender) bool {
	const (
		bitsPerRule = 8
		// Most of some scattered pairs are far apart, and easier to get right than a whole order.
		pairsPerRule = 12
	)
	rules := len(x.Rules)
	orders, _ := math.Lgamma(float64(len(c.rows) + 1))
	supported := orders/math.Ln2 >= float64(bitsPerRule*rules) && len(c.Pairs) >= pairsPerRule*rules
	return x.FitsScores || x.penalty == 0 && (rules <= 1 || supported)
}

// fitsOnlyNoise reports whether enough units were held out to see that the rules are no better than chance.
func (c *contest) fitsOnlyNoise(x *contender) bool {
	const (
		enoughUnits = 25
		nearChance  = 0.55
	)
	v := x.heldOut
	if v == nil || v.Units < enoughUnits || c.isExact(x) {
		return false
	}
	return v.Agreement.Low <= 0.5 && v.Agreement.Share < nearChance
}

func (c *contest) result(ctx context.Context, pairs []body.Pair) (*Result, error) {
	w := c.winner
	if c.opts.Scorecard != nil && c.fitsOnlyNoise(w) {
		w = &contender{heldOut: w.heldOut}
		w.Smaller = func() []body.Theory { return nil }
	}
	found := &Result{BySize: []body.Theory{w.Theory}, Score: UnknownScore, Strategy: "scorecard"}
	if w.lexicographic {
		opts := c.opts
		if opts.Scorecard != nil || opts.Start == nil {
			opts.Start = w.Rules
		}
		var err error
		found, err = Lexicographic(ctx, opts.Lexicographic, pairs, opts)
		if err != nil {
			return nil, err
		}
		if ctx.Err() != nil && len(found.Theory().Rules) == 0 {
			found.BySize = prefixes(w.Rules)
			found.Score = UnknownScore
		}
	} else {
		// Any theory but the empty one has a literal.
		found.LowerBound = min(c.opts.Scorecard.Penalty(nil, pairs), 1)
		if c.opts.Curve {
			found.BySize = bySize(append(w.Smaller(), w.Theory))
		}
	}
	found.HeldOut = w.heldOut
	found.Trials = c.trials
	return found, nil
}

// bySize returns, for each number of rules up to the last theory's, the last theory that has no more.
func bySize(theories []body.Theory) []body.Theory {
	sized := make([]body.Theory, len(theories[len(theories)-1].Rules)+1)
	for _, t := range theories {
		for size := len(t.Rules); size < len(sized); size++ {
			sized[size] = t
		}
	}
	return sized
}
