package learner

import (
	"context"
	"slices"
	"strings"
	"time"
)

// Learn finds a hypothesis of least score for a task.
//
// If ctx ends first, the result is the best hypothesis so far and the error is
// nil. The rules of the result are parsed and evaluated again as printed, and
// a different score is an error.
func Learn(ctx context.Context, task *Task, opts Options) (*Result, error) {
	began := time.Now()
	if opts.Strategy == nil {
		return nil, errNoStrategy
	}
	opts = task.withScoreLimit(opts)
	compiled, err := compile(ctx, task, opts.threads())
	if stopped(ctx, err) {
		return &Result{Status: Unknown, Score: Infinite, Strategy: opts.Strategy.Name(), Elapsed: time.Since(began)}, nil
	}
	if err != nil {
		return nil, err
	}
	result, err := solve(ctx, compiled.problem, opts, began, func(ctx context.Context, h Hypothesis) (*Coverage, error) {
		return compiled.audit(ctx, task, h, opts.threads())
	})
	if err != nil {
		return nil, err
	}
	result.Notes = append(result.Notes, task.ignoredLimitNotes()...)
	for _, note := range slices.Concat(compiled.examples.notes, compiled.space.Notes) {
		result.Notes = append(result.Notes, note.String())
	}
	if len(task.Orderings) == 0 {
		result.Notes = append(result.Notes, "the task has no orderings, so there is nothing to learn")
	}
	if why := compiled.space.WhyEmpty; why != "" && result.Found() {
		result.Notes = append(result.Notes, "the hypothesis space is empty: "+why)
	}
	return result, nil
}

// audit scores a hypothesis from its printed text, so that a fault in the cost
// matrix or in printing cannot pass either.
func (c compiledTask) audit(ctx context.Context, task *Task, h Hypothesis, threads int) (*Coverage, error) {
	theory, err := parseTheory(ctx, "the learned theory", strings.Join(c.problem.Rules(h), "\n"))
	if err != nil {
		return nil, err
	}
	coverage, err := c.examples.score(ctx, task, theory, threads)
	if err != nil {
		return nil, err
	}
	coverage.Length = c.problem.Length(h) // the text cannot tell apart equal rules of different lengths
	return coverage, nil
}
