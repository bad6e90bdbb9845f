// Package whynot says why a given theory is not the one that is learned for a task.
package whynot

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/theory"
	"github.com/loas/loas/learner/space"
)

// Verdict is the first of these that holds of a theory.
type Verdict string

// The verdicts.
const (
	Outside    Verdict = "outside"     // it is no hypothesis of the task
	FailsHard  Verdict = "fails_hard"  // it leaves a hard example or ordering uncovered
	AboveLimit Verdict = "above_limit" // its score is not below #max_penalty
	Loses      Verdict = "loses"       // another scores less
	Learned    Verdict = "learned"     // it is the optimal theory that is learned
	Ties       Verdict = "ties"        // it is optimal, but another is learned
	Unknown    Verdict = "unknown"     // there was no time to tell
)

// Report is the verdict on a theory, with its grounds.
type Report struct {
	Verdict Verdict `json:"verdict"`

	Outside      []OutsideRule `json:"outside,omitempty"`
	SharedLevels []SharedLevel `json:"shared_levels,omitempty"`
	Hard         []string      `json:"uncovered_hard,omitempty"`
	Rival        *Rival        `json:"rival,omitempty"` // if it loses or ties

	// Failure is the error of the search for a rival, such as a space that is too large.
	Failure string `json:"failure,omitempty"`

	multiWC bool
}

// OutsideRule is a rule that the space lacks.
type OutsideRule struct {
	Rule    string   `json:"rule"`
	Reasons []string `json:"reasons"`
}

// SharedLevel is a level with more weak constraints than it takes.
type SharedLevel struct {
	Level int      `json:"level"`
	Rules []string `json:"rules"`
}

// Rival is the best theory that was found, set against the given one.
type Rival struct {
	Rules   []string `json:"rules"`
	Score   int64    `json:"score"`
	Optimal bool     `json:"optimal"` // it is proven

	// By how much the given theory's are greater.
	Margin       int64 `json:"margin"`
	ExtraLength  int64 `json:"extra_length"`
	ExtraPenalty int64 `json:"extra_penalty"`

	LosesOn []string `json:"loses_on"` // the examples and orderings that only the rival covers
	WinsOn  []string `json:"wins_on"`  // and those that only the given theory does
}

// Explain takes a theory with the Coverage that learner.ScoreProgram gave it. If that could have
// been learned, it learns the task to compare. If ctx ends first, it returns what it has.
func Explain(
	ctx context.Context, task *learner.Task, program syntax.Program, coverage *learner.Coverage, opts learner.Options,
) (*Report, error) {
	r := &Report{Verdict: Unknown, Hard: coverage.Hard, multiWC: task.SharesLevels()}
	length, err := r.placeRules(ctx, task, program)
	if err != nil {
		return r.failed(ctx, err), nil
	}
	r.findSharedLevels(program.Weaks)
	limit, isLimited := task.ScoreLimit()
	switch {
	case len(r.Outside)+len(r.SharedLevels) > 0:
		r.Verdict = Outside
	case len(r.Hard) > 0:
		r.Verdict = FailsHard
	case isLimited && length+coverage.Penalty >= limit:
		r.Verdict = AboveLimit
	default:
		result, err := learner.Learn(ctx, task, opts)
		if err != nil {
			return r.failed(ctx, err), nil
		}
		own := *coverage
		own.Length = length
		return r, r.compare(ctx, task, program, &own, result)
	}
	return r, nil
}

func (r *Report) failed(ctx context.Context, err error) *Report {
	if !cancel.Only(ctx, err) {
		r.Failure = err.Error()
	}
	r.Outside = nil
	return r
}

func rulesOf(program syntax.Program) []syntax.Rule {
	var rules []syntax.Rule
	for _, fact := range program.Facts {
		rules = append(rules, syntax.NewRule(*fact))
	}
	return append(rules, program.Rules...)
}

// placeRules returns the length that the theory has in the space, or else fills in Outside.
func (r *Report) placeRules(ctx context.Context, task *learner.Task, program syntax.Program) (int64, error) {
	declarations, err := task.Declarations(ctx)
	if err != nil {
		return 0, err
	}
	f := &finder{task, declarations}
	places, err := f.weaks(ctx, program.Weaks)
	if err != nil {
		return 0, err
	}
	var length int64
	add := func(rule string, p place) {
		length += int64(p.length)
		if p.reasons != nil {
			r.Outside = append(r.Outside, OutsideRule{rule, p.reasons})
		}
	}
	for _, rule := range rulesOf(program) {
		p, err := f.rule(ctx, rule)
		if err != nil {
			return 0, err
		}
		add(rule.String(), p)
	}
	for i, p := range places {
		add(program.Weaks[i].String(), p)
	}
	return length, nil
}

// weaks numbers the levels from 1 if that brings more rules in, and no background level gives the numbers a meaning.
func (f *finder) weaks(ctx context.Context, rules []syntax.Weak) ([]place, error) {
	placeAll := func(level func(int) int) (places []place, reasons int, err error) {
		for _, rule := range rules {
			rule.Level = syntax.Int(level(rule.Level.Int))
			p, err := f.weak(ctx, rule)
			if err != nil {
				return nil, 0, err
			}
			places = append(places, p)
			reasons += len(p.reasons)
		}
		return places, reasons, nil
	}
	places, reasons, err := placeAll(func(level int) int { return level })
	if err != nil || reasons == 0 || len(f.task.Background.Weaks) > 0 {
		return places, err
	}
	levels := slices.Sorted(maps.Keys(byLevel(rules)))
	renumbered, left, err := placeAll(func(level int) int { return 1 + slices.Index(levels, level) })
	if left == 0 || left < reasons && len(levels) <= space.MaxP(&f.task.Task) {
		return renumbered, err
	}
	return places, err
}

func byLevel(rules []syntax.Weak) map[int][]syntax.Weak {
	levels := map[int][]syntax.Weak{}
	for _, rule := range rules {
		levels[rule.Level.Int] = append(levels[rule.Level.Int], rule)
	}
	return levels
}

// findSharedLevels finds, if a level takes several rules, only those that stand there twice.
func (r *Report) findSharedLevels(rules []syntax.Weak) {
	for level, sharing := range byLevel(rules) {
		copies := map[string]int{}
		for _, rule := range sharing {
			copies[theory.WeakName(rule)]++
		}
		shared := SharedLevel{Level: level}
		for _, rule := range sharing {
			if !r.multiWC || copies[theory.WeakName(rule)] > 1 {
				shared.Rules = append(shared.Rules, rule.String())
			}
		}
		if len(shared.Rules) > 1 {
			r.SharedLevels = append(r.SharedLevels, shared)
		}
	}
	slices.SortFunc(r.SharedLevels, func(a, b SharedLevel) int { return cmp.Compare(b.Level, a.Level) })
}

func (r *Report) compare(
	ctx context.Context, task *learner.Task, program syntax.Program, own *learner.Coverage, result *learner.Result,
) error {
	isBeaten := result.Found() && result.Score < own.Score()
	if !isBeaten && (result.Status != learner.Optimal || result.Score != own.Score()) {
		return nil
	}
	text := strings.Join(result.Rules, "\n")
	learned, err := syntax.ParseProgram(context.WithoutCancel(ctx), "the learned theory", text)
	switch {
	case err != nil:
		return err
	case isBeaten:
		r.Verdict = Loses
	case name(learned, task) == name(program, task):
		r.Verdict = Learned
		return nil
	default:
		r.Verdict = Ties
	}
	r.Rival = &Rival{
		Rules:        append([]string{}, result.Rules...),
		Score:        result.Score,
		Optimal:      result.Status == learner.Optimal,
		Margin:       own.Score() - result.Score,
		ExtraLength:  own.Length - result.Length,
		ExtraPenalty: own.Penalty - result.Penalty,
		LosesOn:      without(own.Uncovered, result.Uncovered),
		WinsOn:       without(result.Uncovered, own.Uncovered),
	}
	return nil
}

func name(program syntax.Program, task *learner.Task) string {
	var rules []string
	for _, rule := range rulesOf(program) {
		rules = append(rules, ruleName(withoutAnonymous(rule)))
	}
	var weaks []theory.Placed
	for _, w := range program.Weaks {
		weaks = append(weaks, theory.Placed{Name: weakName(w), Level: w.Level.Int})
	}
	return theory.Name(rules, weaks, task.Background.Weaks)
}

// without takes each of others away once, since ids may repeat.
func without(ids, others []string) []string {
	counts := map[string]int{}
	for _, id := range others {
		counts[id]++
	}
	left := []string{}
	for _, id := range ids {
		counts[id]--
		if counts[id] < 0 {
			left = append(left, id)
		}
	}
	return left
}
