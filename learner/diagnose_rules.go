package learner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/rules"
	"github.com/loas/loas/learner/space"
)

// Each question about rules can be as hard as the task, so each step of a diagnosis has a budget:
// some tens of milliseconds, or in a large space about what it takes to ground a few examples.
const (
	conflictWork     = 60_000_000
	conflictWorkRule = 4000
	settingWork      = 20_000_000

	mostSettingRules = 10_000
)

func (d *Diagnosis) fillForRules(ctx context.Context, task *Task, opts Options) error {
	strategy, err := forRules(opts.Strategy)
	if err != nil {
		return err
	}
	l, err := newRuleLearner(ctx, task)
	if err != nil {
		return err
	}
	p, err := l.upTo(ctx, math.MaxInt)
	if isTooLarge(err) {
		return nil // Learn needed only the rules below a limit on the score
	}
	if err != nil {
		return err
	}
	d.EmptySpace = l.whyEmpty()
	hard := &hardRequirements{
		prober:   newProber(ctx, opts),
		strategy: strategy,
		problem:  p,
		list:     slices.DeleteFunc(slices.Clone(p.Requirements), func(r rules.Requirement) bool { return !r.Hard() }),
	}
	hard.limited = true
	hard.workLeft = conflictWork + conflictWorkRule*int64(len(p.Rules))
	conflict, err := findConflict(hard)
	slices.Sort(conflict)
	for _, r := range pick(hard.list, conflict) {
		d.Conflict = append(d.Conflict, r.Name)
	}
	switch {
	case errors.Is(err, ErrOutOfWork) && opts.ScoreBelow != 0:
		return nil // the limit may be the cause
	case errors.Is(err, ErrOutOfWork):
	case err != nil:
		return err
	case conflict == nil:
		d.ScoreLimit = opts.ScoreBelow != 0
		return nil
	case areOpposite(pick(hard.list, conflict)):
		return nil // no setting helps
	}
	return d.findSettings(task, hard, conflict, opts.ScoreBelow)
}

// areOpposite reports whether there are two requirements, of which one forbids what the other wants.
func areOpposite(pair []rules.Requirement) bool {
	return len(pair) == 2 && slices.Equal(pair[0].Examples, pair[1].Examples) && pair[0].Costs == pair[1].Costs
}

// setting is a change to a task that gives it a larger space.
type setting struct {
	isOfUse bool
	apply   func(*Task)
	report  func()
}

func (d *Diagnosis) findSettings(task *Task, hard *hardRequirements, conflict []int, scoreBelow int64) error {
	for _, s := range d.settingsOf(task) {
		if !s.isOfUse {
			continue
		}
		changed := *task
		s.apply(&changed)
		if hard.areMetIn(&changed, conflict, scoreBelow) {
			s.report()
		}
		if err := hard.ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

func (d *Diagnosis) settingsOf(task *Task) []setting {
	named := func(text string) func() { return func() { d.Settings = append(d.Settings, text) } }
	hasModes := task.HasRuleModes()
	hasChoices := len(task.ChoiceModes) > 0
	bodyLength := *cmp.Or(task.MaxBodyLength, new(space.DefaultMaxLength))
	ruleLength := cmp.Or(task.MaxRuleLength, space.DefaultMaxRuleLength)
	longerBodies := fmt.Sprint("-ml=", bodyLength+1)
	if bodyLength+2 > ruleLength {
		longerBodies += fmt.Sprint(" --max-rule-length=", bodyLength+2)
	}
	maxV := space.MaxV(&task.Task) + 1
	maxP := space.MaxP(&task.Task) + 1
	weakLength := cmp.Or(task.MaxLength, space.DefaultMaxLength) + 1
	hasRecall := func(m syntax.Mode) bool { return m.Recall > 0 }
	return []setting{
		{hasModes && task.NoConstraints, func(t *Task) { t.NoConstraints = false }, named("leaving out -nc")},
		{hasChoices && task.NoAggregates, func(t *Task) { t.NoAggregates = false }, named("leaving out -na")},
		{
			hasModes && task.Version != "",
			func(t *Task) { t.MultiWC, t.Version = t.SharesLevels(), "" },
			named("leaving out --version, which keeps the rules that ILASP drops,"),
		},
		{
			hasModes,
			func(t *Task) { t.MaxBodyLength, t.MaxRuleLength = new(bodyLength+1), max(ruleLength, bodyLength+2) },
			named(longerBodies),
		},
		{
			hasModes && (task.MaxRuleLength > 0 || hasChoices || bodyLength >= ruleLength),
			func(t *Task) { t.MaxRuleLength = ruleLength + 1 },
			named(fmt.Sprint("--max-rule-length=", ruleLength+1)),
		},
		{hasModes || len(task.Modes) > 0, func(t *Task) { t.MaxV = &maxV }, named(fmt.Sprintf("#maxv(%d)", maxV))},
		{slices.ContainsFunc(task.BodyModes, hasRecall), raiseRecalls, named("raising each recall of #modeb by 1")},
		{
			len(task.Modes) > 0,
			func(t *Task) { t.MaxLength = weakLength },
			named(fmt.Sprint("--max-wc-length=", weakLength)),
		},
		{len(task.Modes) > 0, func(t *Task) { t.MaxP = &maxP }, func() { d.MaxP = maxP }},
		{
			len(task.Modes)+len(task.Candidates) > 0 && !task.SharesLevels(),
			func(t *Task) { t.MultiWC = true },
			func() { d.MultiWC = true },
		},
	}
}

func raiseRecalls(t *Task) {
	t.BodyModes = slices.Clone(t.BodyModes)
	for i := range t.BodyModes {
		if t.BodyModes[i].Recall > 0 {
			t.BodyModes[i].Recall++
		}
	}
}

// hardRequirements are the demands of a task that learns rules.
type hardRequirements struct {
	*prober
	strategy RuleStrategy
	problem  *rules.Problem
	list     []rules.Requirement
	latest   rules.Hypothesis
}

// with returns the problem with other requirements. It shares the programs that are ground already.
func (h *hardRequirements) with(requirements []rules.Requirement) *rules.Problem {
	p := *h.problem
	p.Requirements = requirements
	return &p
}

func (h *hardRequirements) solve(subset []int) (Status, error) {
	return h.anyHypothesis(pick(h.list, subset), 0)
}

func (h *hardRequirements) anyHypothesis(requirements []rules.Requirement, scoreBelow int64) (Status, error) {
	if h.outOfWork() {
		return Unknown, nil
	}
	ctx, stop := context.WithCancel(h.ctx)
	defer stop()
	opts := h.opts
	opts.Work = h.workLeft
	opts.ScoreBelow = scoreBelow
	run := &RuleRun{newRun(opts)}
	run.onChange = func(best Hypothesis, _, _ int64) {
		if best != nil {
			stop()
		}
	}
	err := h.strategy.SearchRules(ctx, h.with(requirements), run)
	h.workLeft = run.WorkLeft()
	if err != nil && !errors.Is(err, ErrOutOfWork) && !cancel.Only(ctx, err) {
		return Unknown, err
	}
	var found bool
	h.latest, found = run.Best()
	switch {
	case found:
		return Feasible, nil
	case run.Closed():
		return Unsatisfiable, nil
	}
	return Unknown, h.ctx.Err()
}

func (h *hardRequirements) firstFailed() (int, bool, error) {
	trial := h.with(h.list).Try(h.latest, 1)
	defer func() { h.workLeft = max(h.workLeft-trial.Work, 0) }()
	for i := range h.list {
		met, err := trial.Meets(h.ctx, []int{i})
		if err != nil || !met[0] {
			return i, true, err
		}
	}
	return 0, false, nil
}

// areMetIn reports whether it finds a solution of a task that differs only in its space. An error,
// such as that of a space past a limit, only means that the change is no remedy.
func (h *hardRequirements) areMetIn(task *Task, conflict []int, scoreBelow int64) bool {
	p, err := shortRules(h.ctx, task)
	if err != nil {
		return false
	}
	h.problem = p
	h.workLeft = settingWork
	if status, _ := h.solve(conflict); status != Feasible { // which is quick to refute
		return false
	}
	all := h.list
	if scoreBelow != 0 {
		all = p.Requirements
	}
	status, _ := h.anyHypothesis(all, scoreBelow)
	return status == Feasible
}

// shortRules returns the problem of a task, up to the length after which it is likely to pass mostSettingRules.
func shortRules(ctx context.Context, task *Task) (*rules.Problem, error) {
	l, err := newRuleLearner(ctx, task)
	if err != nil {
		return nil, err
	}
	const usualGrowth = 10
	for length := 0; ; {
		p, err := l.upTo(ctx, length)
		longer, isLeft := l.rules.NextLength()
		if err != nil || !isLeft || usualGrowth*len(p.Rules) > mostSettingRules {
			return p, err
		}
		length = longer
	}
}
