package learner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/internal/theory"
	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/space"
)

// RuleProblem returns the problem of a task that learns rules, with all its candidates.
func (t *Task) RuleProblem(ctx context.Context) (*rules.Problem, error) {
	l, err := newRuleLearner(ctx, t)
	if err != nil {
		return nil, err
	}
	return l.upTo(ctx, math.MaxInt)
}

// ruleLearner searches ever longer rules.
type ruleLearner struct {
	task  *Task
	rules *space.Rules
	weaks *space.Space

	// problem has the rules so far. They keep their places, so it serves for every hypothesis.
	problem atomic.Pointer[rules.Problem]
}

func newRuleLearner(ctx context.Context, t *Task) (*ruleLearner, error) {
	weaks, err := t.space(ctx, !t.SharesLevels())
	if err != nil {
		return nil, err
	}
	generator, err := space.NewRules(ctx, &t.Task, t.spaceOptions())
	if err != nil {
		return nil, err
	}
	p, err := cancel.Await(ctx, func() (*rules.Problem, error) { return rules.New(&t.Task) })
	if err != nil {
		return nil, err
	}
	l := &ruleLearner{task: t, rules: generator, weaks: weaks}
	l.problem.Store(p)
	return l, nil
}

// upTo returns the problem with the rules of at most a length.
func (l *ruleLearner) upTo(ctx context.Context, length int) (*rules.Problem, error) {
	listed, err := l.rules.UpTo(ctx, length)
	if tooLarge, ok := errors.AsType[*space.TooLargeError](err); ok {
		// The generator has passed the shorter lengths, so a round that goes on must find them in l.problem.
		_, shorterErr := l.upTo(ctx, tooLarge.Length-1)
		return nil, cmp.Or(shorterErr, err)
	}
	if err != nil {
		return nil, err
	}
	longest := l.problem.Load()
	p := longest.WithSpace(rules.Space{Rules: listed, Weaks: l.weaks.Candidates, MultiWC: l.task.SharesLevels()})
	if len(listed) >= len(longest.Rules) {
		l.problem.Store(p)
	}
	return p, nil
}

func isTooLarge(err error) bool {
	_, ok := errors.AsType[*space.TooLargeError](err)
	return ok
}

func learnRules(ctx context.Context, task *Task, opts Options, began time.Time) (*Result, error) {
	strategy, err := forRules(opts.Strategy)
	if err != nil {
		return nil, err
	}
	if len(opts.Start) > 0 {
		return nil, fmt.Errorf("starting hypothesis: %w", ErrLearnsRules)
	}
	l, err := newRuleLearner(ctx, task)
	if cancel.Only(ctx, err) {
		return stoppedEarly(opts, began), nil
	}
	if err != nil {
		return nil, err
	}
	// Reading thousands of explicit rules for slips takes as long as many a search. It never
	// waits for the search to end, since a run that is stopped would then lose the notes.
	readSlips := sync.OnceValues(func() ([]syntax.Note, error) { return l.slips(ctx) })
	if opts.threads() > 1 {
		go readSlips()
	} else {
		_, _ = readSlips()
	}
	j := job{
		search: func(ctx context.Context, run *Run) error { return l.searchWithHelp(ctx, strategy, run) },
		admits: func(h Hypothesis) error { return l.problem.Load().Admits(unpacked(h)) },
		print:  l.print,
		audit:  l.audit,
		trim:   func(h Hypothesis, score int64) Hypothesis { return withoutNeedless(ctx, l.problem.Load(), h, score) },
	}
	result, err := j.run(ctx, opts, began)
	if err != nil {
		return nil, err
	}
	if result.Status == Optimal && opts.Theories > 0 {
		if err := task.listTheories(ctx, ruleParts{l, strategy}, j, result, opts); err != nil {
			return nil, err
		}
	}
	result.Hypothesis = nil
	result.Notes = append(result.Notes, task.ignoredLimitNotes()...)
	slips, err := readSlips()
	if err != nil && !cancel.Only(ctx, err) {
		return nil, err
	}
	for _, note := range slices.Concat(task.Notes, l.problem.Load().Notes, l.weaks.Notes, slips, l.rules.BiasNotes()) {
		result.Notes = append(result.Notes, note.String())
	}
	result.Notes = append(result.Notes, l.emptinessNotes()...)
	return result, nil
}

// slips returns notes on the bias, or the fault of an explicit rule, which a search may never have come to.
func (l *ruleLearner) slips(ctx context.Context) ([]syntax.Note, error) {
	explicit := make([]syntax.Rule, len(l.task.RuleCandidates))
	for i := range explicit {
		explicit[i] = l.task.RuleCandidates[i].Rule
	}
	if len(explicit) > 0 {
		constants := syntax.Program{Consts: l.task.Background.Consts}
		if _, err := ground.CompileCandidates(ctx, constants, explicit, nil); err != nil {
			return nil, err
		}
	}
	return l.rules.Notes(ctx)
}

// whyEmpty returns the cause if the space is known to have no candidate of any kind, or else "".
func (l *ruleLearner) whyEmpty() string {
	if len(l.weaks.Candidates) > 0 {
		return ""
	}
	return l.rules.WhyEmpty()
}

// emptinessNotes tells of the kinds of candidate that the task declares in vain.
func (l *ruleLearner) emptinessNotes() (notes []string) {
	if why := l.whyEmpty(); why != "" {
		notes = append(notes, "the hypothesis space is empty: "+why)
	} else if why := l.rules.WhyEmpty(); why != "" {
		notes = append(notes, "the hypothesis space has only weak constraints: "+why)
	}
	if len(l.task.Modes) > 0 && l.weaks.WhyEmpty != "" {
		notes = append(notes, "the hypothesis space has no weak constraints: "+l.weaks.WhyEmpty)
	}
	if len(l.task.Examples) == 0 {
		notes = append(notes, "the task has no examples, so there is nothing to learn")
	}
	return notes
}

// print gives the rules, and then the weak constraints from the highest level down.
func (l *ruleLearner) print(all Hypothesis) []string {
	p := l.problem.Load()
	h := unpacked(all.Sorted())
	var texts []string
	for _, r := range h.Rules {
		texts = append(texts, space.PrintRule(p.Rules[r].Rule))
	}
	var weaks []syntax.Weak
	for _, w := range slices.Backward(h.Weaks) {
		weaks = append(weaks, p.Weaks[w.Candidate].At(w.Level))
	}
	return append(texts, theory.Print(weaks, l.task.Background.Weaks)...)
}

// audit scores a hypothesis from its printed text, as an ordinary part of the background.
func (l *ruleLearner) audit(ctx context.Context, h Hypothesis, threads int) (*Coverage, error) {
	program, err := syntax.ParseProgram(ctx, "the learned theory", strings.Join(l.print(h), "\n"))
	if err != nil {
		return nil, err
	}
	solved, err := l.task.withRules(program).solveExamples(ctx, threads)
	if err != nil {
		return nil, err
	}
	coverage, err := auditTheory(ctx, solved, program.Weaks, threads)
	if err != nil {
		return nil, err
	}
	coverage.Length = l.problem.Load().Length(unpacked(h))
	return coverage, nil
}

// withRules returns the task with the facts and rules of a program in its background.
func (t *Task) withRules(program syntax.Program) *Task {
	next := *t
	next.Background.Facts = slices.Concat(t.Background.Facts, program.Facts)
	next.Background.Rules = slices.Concat(t.Background.Rules, program.Rules)
	return &next
}
