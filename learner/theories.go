package learner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/internal/kbest"
	"github.com/loas/loas/learner/internal/theory"
)

// MaxTheories limits Options.Theories.
const MaxTheories = 1000

// Theory is one of the best theories of a task. It has passed the same audit as a Result.
type Theory struct {
	Score     int64    `json:"score"`
	Length    int64    `json:"length"`
	Penalty   int64    `json:"penalty"`
	Rules     []string `json:"rules"`
	Uncovered []string `json:"uncovered"`

	// Ranked says that its place is proven: no better theory is missing from the list.
	Ranked bool `json:"ranked"`
}

// Listing holds the best theories of a task.
//
// Theories that differ only in variable names or level numbers are one. A theory is left
// out if one that scores less is made of fewer of the same rules, so no optimal one ever is.
type Listing struct {
	Theories []Theory `json:"theories"` // by rising score, the result's own first

	// Complete says that the list is proven, and is short only if there are no more theories.
	Complete bool `json:"theories_complete"`

	// AllOptimal says whether every optimal theory is in the list. It is nil if that is not known.
	AllOptimal *bool `json:"all_optimal_listed"`

	// Shared are the rules of the first theory that every optimal theory has on some
	// level, be it listed or not. It is nil if they are not known.
	Shared []string `json:"shared_rules"`
}

// listable is a task whose space can be searched part by part.
type listable interface {
	// searchPart puts the best hypothesis of q in the run, and returns it in the numbers of the whole space.
	searchPart(ctx context.Context, q *kbest.Query, opts Options, run *Run) (Hypothesis, error)

	RequiresAnyLevel() bool
	Length(kbest.Rule) int64
	Free() []kbest.Rule

	ruleName(kbest.Rule) string
	priority(level int) int
	printOrder(sorted Hypothesis) Hypothesis
}

// theoryLister is the kbest.Space of a listable task.
type theoryLister struct {
	listable
	background []syntax.Weak
	opts       Options
	workLeft   int64
	names      map[kbest.Rule]string
}

var errUnproven = errors.New("the search ended without a proof")

func (l *theoryLister) Search(ctx context.Context, q *kbest.Query) ([]kbest.Rule, int64, bool, error) {
	if l.opts.Work > 0 && l.workLeft == 0 {
		return nil, 0, false, ErrOutOfWork
	}
	opts := Options{Strategy: l.opts.Strategy, Threads: l.opts.Threads, Seed: l.opts.Seed, Work: l.workLeft}
	run := newRun(opts)
	run.target = q.Below
	run.bound = q.AtLeast
	h, err := l.searchPart(ctx, q, opts, run)
	if l.opts.Work > 0 {
		l.workLeft = run.WorkLeft()
	}
	switch {
	case err != nil:
		return nil, 0, false, err
	case !run.Closed():
		return nil, 0, false, errUnproven
	}
	return exportRules(h), run.Target(), h != nil, nil
}

func (l *theoryLister) RuleName(r kbest.Rule) string {
	if _, known := l.names[r]; !known {
		l.names[r] = l.ruleName(r)
	}
	return l.names[r]
}

func (l *theoryLister) Name(all []kbest.Rule) string {
	var rules []string
	var weaks []theory.Placed
	for _, r := range all {
		if name := l.RuleName(r.Anywhere()); r.Level == kbest.NoLevel {
			rules = append(rules, name)
		} else {
			weaks = append(weaks, theory.Placed{Name: name, Level: l.priority(r.Level)})
		}
	}
	return theory.Name(rules, weaks, l.background)
}

func exportRules(h Hypothesis) []kbest.Rule {
	rules := make([]kbest.Rule, len(h))
	for i, r := range h {
		rules[i] = kbest.Rule(r)
	}
	return rules
}

func importRules(rules []kbest.Rule) Hypothesis {
	h := make(Hypothesis, len(rules))
	for i, r := range rules {
		h[i] = Rule(r)
	}
	return h.Sorted()
}

func checkTheories(count int) error {
	if count < 0 || count > MaxTheories {
		return fmt.Errorf("the number of theories is %d, which is outside 0..%d", count, MaxTheories)
	}
	return nil
}

// unlisted is the listing of a result from which no search for others can start.
func unlisted(r *Result) *Listing {
	listing := &Listing{Theories: []Theory{}, Complete: r.Status == Unsatisfiable}
	if r.Found() {
		s := r.Summary()
		listing.Theories = []Theory{{r.Score, r.Length, r.Penalty, s.Rules, s.Uncovered, r.Status == Optimal}}
	}
	return listing
}

// listTheories fills in the Listing of an optimal result.
func (t *Task) listTheories(ctx context.Context, space listable, j job, result *Result, opts Options) error {
	l := &theoryLister{space, t.Background.Weaks, opts, result.workLeft, map[kbest.Rule]string{}}
	listing := unlisted(result)
	auditCtx, release := cancel.After(ctx, auditGrace)
	defer release()
	add := func(found *kbest.Theory, ranked bool) error {
		h := importRules(found.Rules)
		if slices.Equal(h, result.Hypothesis) {
			return nil
		}
		checked, err := cancel.Await(auditCtx, func() (*audited, error) {
			return j.verify(auditCtx, h, found.Score, opts.threads())
		})
		if err != nil {
			return err
		}
		c := checked.coverage
		rules := append([]string{}, j.print(h)...)
		uncovered := append([]string{}, c.Uncovered...)
		listing.Theories = append(listing.Theories, Theory{c.Score(), c.Length, c.Penalty, rules, uncovered, ranked})
		return nil
	}
	found, err := kbest.List(ctx, l, kbest.Request{
		Rules:   exportRules(result.Hypothesis),
		Score:   result.Score,
		Count:   opts.Theories,
		Below:   newRun(opts).Target(),
		Confirm: func(found *kbest.Theory) error { return add(found, true) },
	})
	switch {
	case errors.Is(err, ErrDeclined) || isTooLarge(err):
		result.Notes = append(result.Notes, "the search for more theories had to stop: "+err.Error())
	case err != nil && !cancel.Only(ctx, err) && !errors.Is(err, ErrOutOfWork) && !errors.Is(err, errUnproven):
		return fmt.Errorf("listing theories with strategy %s: %w", opts.Strategy.Name(), err)
	}
	for _, other := range found.Unconfirmed {
		if err := add(other, other.Score == result.Score); cancel.Only(auditCtx, err) {
			break
		} else if err != nil {
			return fmt.Errorf("listing theories with strategy %s: %w", opts.Strategy.Name(), err)
		}
	}
	listing.Complete = found.Complete
	if found.AllOptimal || found.MoreOptimal {
		listing.AllOptimal = new(found.AllOptimal)
	}
	if found.SharedKnown {
		listing.Shared = l.sharedLines(result, found.Shared)
	}
	result.Listing = listing
	result.Tied = found.MoreOptimal || len(listing.Theories) > 1 && listing.Theories[1].Score == result.Score
	return nil
}

// sharedLines picks some rules from the text of a result.
func (l *theoryLister) sharedLines(result *Result, shared []kbest.Rule) []string {
	lines := []string{}
	for i, r := range l.printOrder(result.Hypothesis) {
		if slices.Contains(shared, kbest.Rule(r)) {
			lines = append(lines, result.Rules[i])
		}
	}
	return lines
}
