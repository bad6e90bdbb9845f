package learner

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
)

// Learn finds a hypothesis of least score for a task.
//
// The rules of the result are parsed as printed, ground with the background and
// each example, and scored again. A different score is an error.
//
// If ctx ends first, the error is nil, and the result is the best hypothesis
// that could be scored again in time. That takes at most 0.3 s more.
func Learn(ctx context.Context, task *Task, opts Options) (*Result, error) {
	began := time.Now()
	if opts.Strategy == nil {
		return nil, errNoStrategy
	}
	if err := checkTheories(opts.Theories); err != nil {
		return nil, err
	}
	result, err := learn(ctx, task, task.withScoreLimit(opts), began)
	if err == nil && opts.Theories > 0 {
		result.Elapsed = time.Since(began)
		if result.Listing == nil {
			result.Listing = unlisted(result)
		}
	}
	return result, err
}

func learn(ctx context.Context, task *Task, opts Options, began time.Time) (*Result, error) {
	if task.LearnsRules() {
		return learnRules(ctx, task, opts, began)
	}
	compiled, err := task.compile(ctx, opts.threads())
	if cancel.Only(ctx, err) {
		return stoppedEarly(opts, began), nil
	}
	if err != nil {
		return nil, err
	}
	advising, endAdvice := context.WithCancel(ctx)
	defer endAdvice()
	advisor := compiled.newSumAdvisor(advising, opts)
	result, err := solve(ctx, compiled.problem, opts, began, compiled.audit)
	if err != nil {
		return nil, err
	}
	if result.Status == Optimal && opts.Theories > 0 {
		if err := compiled.listTheories(ctx, task, result, opts); err != nil {
			return nil, err
		}
	} else if result.Status == Optimal {
		result.Tied = compiled.problem.seesTie(result.Hypothesis, compiled.differ)
	}
	result.Notes = append(result.Notes, task.ignoredLimitNotes()...)
	result.Notes = append(result.Notes, advisor.notes(ctx, result)...)
	for _, note := range slices.Concat(task.Notes, compiled.examples.Notes, compiled.space.Notes) {
		result.Notes = append(result.Notes, note.String())
	}
	if len(task.Orderings) == 0 {
		result.Notes = append(result.Notes, "the task has no orderings, so there is nothing to learn")
	}
	if why := compiled.space.WhyEmpty; why != "" {
		result.Notes = append(result.Notes, "the hypothesis space is empty: "+why)
	}
	return result, nil
}

// audit scores a hypothesis from its printed text, so that a fault in the cost
// matrix or in printing cannot pass either.
func (c *compiledTask) audit(ctx context.Context, h Hypothesis, threads int) (*Coverage, error) {
	program, err := syntax.ParseProgram(ctx, "the learned theory", strings.Join(c.problem.Rules(h), "\n"))
	if err != nil {
		return nil, err
	}
	coverage, err := auditTheory(ctx, c.examples, program.Weaks, threads)
	if err != nil {
		return nil, err
	}
	coverage.Length = c.problem.Length(h) // the text cannot tell apart equal rules of different lengths
	return coverage, nil
}
