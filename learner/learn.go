package learner

import (
	"context"
	"fmt"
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
	compiled, err := compile(ctx, task, opts.threads())
	if stopped(ctx, err) {
		return &Result{Status: Unknown, Score: Infinite, Strategy: opts.Strategy.Name(), Elapsed: time.Since(began)}, nil
	}
	if err != nil {
		return nil, err
	}
	result, err := solve(ctx, compiled.problem, opts, began)
	if err != nil {
		return nil, err
	}
	for _, note := range compiled.space.Notes {
		result.Notes = append(result.Notes, note.String())
	}
	if result.Found() {
		if why := compiled.space.WhyEmpty; why != "" {
			result.Notes = append(result.Notes, "the hypothesis space is empty: "+why)
		}
		if err := compiled.examples.audit(context.WithoutCancel(ctx), task, result, opts.threads()); err != nil {
			return nil, err
		}
	}
	result.Elapsed = time.Since(began)
	return result, nil
}

func (g *groundTask) audit(ctx context.Context, task *Task, result *Result, threads int) error {
	theory, err := parseTheory(ctx, "the learned theory", strings.Join(result.Rules, "\n"))
	if err != nil {
		return err
	}
	coverage, err := g.score(ctx, task, theory, threads)
	if err != nil {
		return err
	}
	if coverage.Penalty != result.Penalty || len(coverage.Uncovered) != len(result.Uncovered) {
		return fmt.Errorf("internal error: the theory left %v uncovered while learning, but %v as printed", result.Uncovered, coverage.Uncovered)
	}
	return nil
}
