package space

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

// MaxWeights limits the integer weights. With one rule per level, only their signs matter.
const MaxWeights = 10_000

// addWeights finds the distinct weights, in the order declared. A range gives its smallest first.
func (l *language) addWeights(ctx context.Context, task *syntax.Task, evaluator *ground.Grounder) error {
	seen := map[int]bool{}
	for i, w := range task.Weights {
		var integers []int
		switch w.Kind {
		case syntax.Integer:
			integers = []int{w.Int}
		case syntax.Interval:
			var err error
			integers, err = expandRange(ctx, evaluator, weightPos(task, i), w)
			if err != nil {
				return err
			}
		default:
			if name := w.String(); !slices.Contains(l.weightTypes, name) {
				l.weightTypes = append(l.weightTypes, name)
			}
		}
		for _, weight := range integers {
			if !seen[weight] {
				seen[weight] = true
				l.weights = append(l.weights, weight)
			}
		}
	}
	return nil
}

// expandRange leaves out 0, with which a rule would do nothing.
func expandRange(ctx context.Context, evaluator *ground.Grounder, pos syntax.Pos, w syntax.Term) ([]int, error) {
	var ends [2]int
	for i, end := range w.Args {
		values, err := evaluator.Values(ctx, pos, end)
		if err != nil {
			return nil, err
		}
		if len(values) != 1 || values[0].Kind != syntax.Integer {
			return nil, syntax.Errorf(pos, "each end of a range must be one integer, which %.60s is not", end)
		}
		ends[i] = values[0].Int
	}
	if int64(ends[1])-int64(ends[0]) > MaxWeights {
		return nil, syntax.Errorf(pos, "this range is past the limit of %d weights", MaxWeights)
	}
	var weights []int
	for step := range ends[1] - ends[0] + 1 {
		if weight := ends[1] - step; weight != 0 {
			weights = append(weights, weight)
		}
	}
	if len(weights) == 0 {
		return nil, syntax.Errorf(pos, "the range %.60s has no weight but 0", w)
	}
	slices.SortStableFunc(weights, func(a, b int) int { return cmp.Compare(max(a, -a), max(b, -b)) })
	return weights, nil
}

// onlySignsMatter reports whether the task has a range of weights, of which one of each sign will
// do. A rule that is alone on its level orders all answer sets as any positive multiple of it does.
func onlySignsMatter(task *syntax.Task, opts Options) bool {
	isRange := func(w syntax.Term) bool { return w.Kind == syntax.Interval }
	if !opts.OnePerLevel || !slices.ContainsFunc(task.Weights, isRange) {
		return false
	}
	mayShareLevel := func(w syntax.Weak) bool {
		return w.Level.Kind != syntax.Integer || 1 <= w.Level.Int && w.Level.Int <= MaxP(task)
	}
	return !slices.ContainsFunc(task.Background.Weaks, mayShareLevel) && !mentions(task.Bias, weightName)
}

func mentions(program syntax.Program, predicate string) bool {
	return strings.Contains(program.String(), predicate+"(")
}

// keepFirstOfEachSign returns the weights that it drops.
func (l *language) keepFirstOfEachSign() (omitted []int) {
	all := l.weights
	l.weights = nil
	for _, weight := range all {
		sameSign := func(kept int) bool { return cmp.Compare(kept, 0) == cmp.Compare(weight, 0) }
		if slices.ContainsFunc(l.weights, sameSign) {
			omitted = append(omitted, weight)
		} else {
			l.weights = append(l.weights, weight)
		}
	}
	return omitted
}
