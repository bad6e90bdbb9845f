package learner

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

// Score returns how a theory, the text of some weak constraints, fares on a
// task. It need not be in the task's space. As while learning, the tuples of
// different rules never merge. A rule's length is that of the explicit
// candidate that it matches, or else the number of its literals.
func Score(ctx context.Context, task *Task, theory string) (*Coverage, error) {
	rules, err := parseTheory(ctx, "theory", theory)
	if err != nil {
		return nil, err
	}
	return scoreRules(ctx, task, rules)
}

// ScoreFile is Score for a theory in a file. Unless stdin is nil, it reads that for the path "-".
func ScoreFile(ctx context.Context, task *Task, stdin io.Reader, path string) (*Coverage, error) {
	program, err := syntax.ReadProgram(ctx, stdin, path)
	if err != nil {
		return nil, err
	}
	return ScoreProgram(ctx, task, path, program)
}

// ScoreProgram is Score for a theory that is already parsed. The name appears in messages.
func ScoreProgram(ctx context.Context, task *Task, name string, program syntax.Program) (*Coverage, error) {
	rules, err := theoryRules(name, program)
	if err != nil {
		return nil, err
	}
	return scoreRules(ctx, task, rules)
}

func scoreRules(ctx context.Context, task *Task, rules []syntax.Weak) (*Coverage, error) {
	threads := Options{}.threads()
	examples, err := groundExamples(ctx, &task.Task, threads)
	if err != nil {
		return nil, err
	}
	return examples.score(ctx, task, rules, threads)
}

func parseTheory(ctx context.Context, name, text string) ([]syntax.Weak, error) {
	program, err := syntax.ParseProgram(ctx, name, text)
	if err != nil {
		return nil, err
	}
	return theoryRules(name, program)
}

func theoryRules(name string, program syntax.Program) ([]syntax.Weak, error) {
	const only = "a theory holds only weak constraints"
	switch {
	case len(program.Rules) > 0:
		return nil, syntax.Errorf(program.Rules[0].Pos, only)
	case len(program.Consts) > 0:
		return nil, syntax.Errorf(program.Consts[0].Pos, only)
	case len(program.Facts) > 0:
		return nil, fmt.Errorf("%s: %s, but this has the fact %v", name, only, program.Facts[0])
	}
	for _, rule := range program.Weaks {
		if rule.Level.Kind != syntax.Integer {
			return nil, syntax.Errorf(rule.Pos, "the level of a theory's rule must be an integer")
		}
	}
	return program.Weaks, nil
}

func (g *groundTask) score(ctx context.Context, task *Task, rules []syntax.Weak, threads int) (*Coverage, error) {
	candidates := make([]space.Candidate, len(rules))
	for i, rule := range rules {
		candidates[i] = space.Candidate{Length: task.lengthOf(rule), Rule: rule, Levels: []int{rule.Level.Int}}
	}
	p, err := g.problem(ctx, candidates, threads)
	if err != nil {
		return nil, err
	}
	p.MultiWC = true
	h := make(Hypothesis, len(rules))
	for i, rule := range rules {
		h[i] = Rule{i, slices.IndexFunc(p.Levels, func(l Level) bool { return l.Priority == rule.Level.Int })}
	}
	coverage, err := p.Coverage(ctx, h)
	if err != nil {
		return nil, err
	}
	coverage.Orderings = len(g.orderings) // less those that stand for failed examples
	return coverage, nil
}

func (t *Task) lengthOf(rule syntax.Weak) int {
	length, listed := len(rule.Body), false
	for _, c := range t.Candidates {
		if sameRule(c.Rule, rule) && (!listed || c.Length < length) {
			length, listed = c.Length, true
		}
	}
	if t.StrictTypes && !listed {
		length = max(length-len(unmarked(rule)), 0) // one type atom for each variable
	}
	return length
}

// sameRule ignores the order of the bodies, which ILASP changes.
func sameRule(a, b syntax.Weak) bool {
	equal := func(x, y syntax.Term) bool { return syntax.Compare(x, y) == 0 }
	texts := func(body []syntax.Literal) []string {
		var texts []string
		for _, literal := range body {
			texts = append(texts, literal.String())
		}
		slices.Sort(texts)
		return texts
	}
	return equal(a.Level, b.Level) && equal(a.Weight, b.Weight) &&
		slices.EqualFunc(unmarked(a), unmarked(b), equal) && slices.Equal(texts(a.Body), texts(b.Body))
}
