package whynot

import (
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/theory"
	"github.com/loas/loas/learner/space"
)

// finder looks for written rules in the space of a task.
type finder struct {
	task         *learner.Task
	declarations *space.Declarations
}

// place is the length of a rule in the space, or else why it is not there.
type place struct {
	length  int
	reasons []string
}

// lookup returns the least length that one rule has in the space of a task.
type lookup func(*learner.Task) (length int, found bool, err error)

func (f *finder) weak(ctx context.Context, rule syntax.Weak) (place, error) {
	name := weakName(rule)
	var levels []int // of the candidates that differ only in that
	find := func(task *learner.Task) (int, bool, error) {
		shorter := *task
		if limit := task.MaxLength; len(rule.Body) < limit || limit == 0 && len(rule.Body) < space.DefaultMaxLength {
			shorter.MaxLength = max(len(rule.Body), 1)
		}
		s, err := shorter.Space(ctx)
		if err != nil {
			return 0, false, err
		}
		var lengths []int
		for _, c := range s.Candidates {
			if len(c.Rule.Body) != len(rule.Body) || weakName(c.Rule) != name {
				continue
			}
			levels = append(levels, c.Levels...)
			if slices.Contains(c.Levels, rule.Level.Int) {
				lengths = append(lengths, c.Length)
			}
		}
		return least(lengths)
	}
	p, err := f.place(f.declarations.Weak(rule), len(f.task.Modes) > 0, find)
	if p.reasons != nil && len(f.task.Modes) == 0 && levels != nil {
		p.reasons = []string{fmt.Sprintf("the explicit rules have it only on %s", levelList(levels))}
	}
	return p, err
}

func (f *finder) rule(ctx context.Context, rule syntax.Rule) (place, error) {
	names := []string{ruleName(rule), ruleName(withoutAnonymous(rule))}
	find := func(task *learner.Task) (int, bool, error) {
		generated := *task
		generated.RuleCandidates = nil
		s, err := generated.RuleSpace(ctx)
		if err != nil {
			return 0, false, err
		}
		candidates, err := s.UpTo(ctx, space.Length(rule))
		if err != nil {
			return 0, false, err
		}
		for _, c := range task.RuleCandidates {
			candidates = append(candidates, space.Rule(c))
		}
		var lengths []int
		for _, c := range candidates {
			if len(c.Rule.Body) == len(rule.Body) && slices.Contains(names, ruleName(c.Rule)) {
				lengths = append(lengths, c.Length)
			}
		}
		return least(lengths)
	}
	hasModes := f.task.HasRuleModes() || len(f.task.RuleCandidates) == 0
	return f.place(f.declarations.Rule(rule), hasModes, find)
}

func least(lengths []int) (int, bool, error) {
	if len(lengths) == 0 {
		return 0, false, nil
	}
	return slices.Min(lengths), true, nil
}

// place lets the generator decide, so that a fault in the obstacles can only misword the reason.
func (f *finder) place(written *space.Written, hasModes bool, find lookup) (place, error) {
	narrowed := *f.task
	narrowed.Task = written.Narrowed
	narrowed.Candidates = f.task.Candidates
	narrowed.RuleCandidates = f.task.RuleCandidates
	length, found, err := find(&narrowed)
	switch {
	case err != nil || found:
		return place{length: length}, err
	case !hasModes:
		return place{reasons: []string{"it is none of the explicit rules, and no mode generates its kind"}}, nil
	case written.Obstacles != nil:
		return place{reasons: written.Obstacles}, nil
	}
	for _, relaxation := range relaxations {
		relaxation.apply(&narrowed)
		if _, found, err := find(&narrowed); err != nil || found {
			return place{reasons: []string{relaxation.reason}}, err
		}
	}
	reason := "the modes allow its literals, but not this rule: it may be redundant, or mean the same as a shorter one"
	if f.task.StrictTypes {
		reason += ", or lack an atom that --strict-types adds"
	}
	return place{reasons: []string{reason}}, nil
}

// relaxations lift, one after another, what only the generator can test.
var relaxations = []struct {
	reason string
	apply  func(*learner.Task)
}{
	{"with --version, it is dropped as ILASP drops it", func(t *learner.Task) { t.Version = "" }},
	{"#bias rules it out", func(t *learner.Task) {
		isConstraint := func(r syntax.Rule) bool { return r.Choice == nil && len(r.Head) == 0 }
		t.Bias.Rules = slices.DeleteFunc(slices.Clone(t.Bias.Rules), isConstraint)
	}},
	{"a recall is too low, as a literal counts against each mode that gives it", func(t *learner.Task) {
		for _, modes := range [][]syntax.Mode{t.Modes, t.BodyModes} {
			for i := range modes {
				modes[i].Recall = 0
			}
		}
	}},
}

// weakName also ignores the terms of a tuple that cannot tell its instances apart.
func weakName(w syntax.Weak) string {
	w.Body = oriented(w.Body)
	w.Terms = slices.DeleteFunc(slices.Clone(w.Terms), func(t syntax.Term) bool {
		isWeight := t.String() == w.Weight.String() || syntax.Negate(t).String() == w.Weight.String()
		return isWeight || !t.Contains(syntax.Variable)
	})
	return theory.WeakName(w)
}

func ruleName(r syntax.Rule) string {
	r.Body = oriented(r.Body)
	r.Choice = space.PlainBounds(r.Choice)
	return theory.RuleName(r)
}

// oriented writes each comparison both ways, so that it does not matter which way it was.
func oriented(body []syntax.Literal) []syntax.Literal {
	both := slices.Clone(body)
	for _, l := range body {
		if l.Kind == syntax.ComparisonLiteral {
			both = append(both, l.Flipped())
		}
	}
	return both
}

// withoutAnonymous gives each "_" in a positive atom of the body a name, which keeps the meaning.
func withoutAnonymous(r syntax.Rule) syntax.Rule {
	count := 0
	name := func(t syntax.Term) (syntax.Term, bool) {
		if t.Kind != syntax.Variable || t.Name != "_" {
			return t, false
		}
		count++
		return syntax.Var(fmt.Sprint("_Anonymous'", count)), true
	}
	r.Body = slices.Clone(r.Body)
	for i, l := range r.Body {
		if l.IsPositiveAtom() {
			r.Body[i] = syntax.Atom(l.Atom.Replace(name))
		}
	}
	return r
}
