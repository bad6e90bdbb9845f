package table

import (
	"context"
	"io"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/table/internal/fit"
	"github.com/loas/loas/learner/table/internal/task"
)

// Result is what Fit found. The score is the theory's length plus the
// penalties of the pairs that it does not cover.
type Result struct {
	Theory  *Theory
	Ranking *Ranking // of the items that it was fitted to
	Model   Model    // Lexicographic or Scorecard

	// Optimal is set only with a proof that no theory of this model, bias and
	// size has a lower score.
	Optimal    bool
	Score      int64
	LowerBound int64
	Length     int64
	Penalty    int64
	Uncovered  []int // indexes of pairs
	Strategy   string

	// BySize[k] is the best theory found with at most k rules. The first is
	// empty and the last is Theory. It is nil unless Options.Curve is set.
	BySize []*Theory
	// HeldOut is nil if the items were too few to hold any out, or the fit was stopped.
	HeldOut *HeldOut
	// Trials has each model that was validated.
	Trials []Trial
	// Notes say what was left out, and where empty cells may mislead.
	Notes []string

	items *Items
	pairs []Pair
	opts  Options
}

// Summary returns the result in the form that commands print, without its time.
func (r *Result) Summary() learner.Summary {
	result := learner.Result{
		Status: learner.Feasible, Score: r.Score, LowerBound: r.LowerBound, Length: r.Length, Penalty: r.Penalty,
		Rules: r.Theory.ASP(), Uncovered: PairIDs(r.Uncovered), Strategy: r.Strategy,
	}
	if r.Optimal {
		result.Status = learner.Optimal
	}
	return result.Summary()
}

// WriteTask writes the learning task that the table stands for, on which the
// theory has the same score.
//
// For a lexicographic theory the task has the same space, and so the same
// optimum. A scorecard's space is too large to write down: the task lists the
// bodies that were chosen with a range of weights, and needs several rules on a level.
func (r *Result) WriteTask(ctx context.Context, w io.Writer) error {
	text, err := cancel.Await(ctx, func() (string, error) { return r.taskText(ctx) })
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, text)
	return err
}

func (r *Result) taskText(ctx context.Context) (string, error) {
	features := r.items.features()
	pairs := compact(r.pairs)
	builder, err := task.New(ctx, r.items.ids, features, pairs)
	if err != nil {
		return "", err
	}
	if r.Model == Scorecard {
		builder.ListWeights(r.Theory.Rules)
		return builder.String(), nil
	}
	declared := false
	if !r.opts.rich(r.Model) && len(r.opts.Monotone) == 0 {
		declared = builder.DeclareModes(r.opts.Levels)
	}
	if !declared {
		search := r.opts.search(r.items, features)
		bodies := fit.LexicographicBodies(ctx, search.Lexicographic, pairs, search)
		builder.ListLevels(ctx, search.Lexicographic, bodies, r.opts.Levels)
	}
	if err := ctx.Err(); err != nil {
		return "", err
	}
	return builder.String(), nil
}
