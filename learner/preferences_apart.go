package learner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/rules"
)

// preferenceProblems split a task that learns both rules and weak constraints.
//
// A score is what the rules cost, with the penalties of the examples, plus what the weak
// constraints cost, with those of the orderings. So lower bounds on the two add up. They
// meet the best score if the rules do not matter to the orderings, as is often so.
type preferenceProblems struct {
	rulesAlone *subproblem            // no orderings
	given      map[string]*subproblem // the whole task, by the rules that are fixed in it
	relaxed    *subproblem            // the orderings, with any rules for each answer set
}

// maxOptionalRules limits the rules of a relaxed task, which the plain grounder takes one by one.
const maxOptionalRules = 5000

func (s *subproblems) learnPreferencesApart(ctx context.Context, work int64) error {
	split := &s.preferences
	if split.rulesAlone == nil {
		p, err := s.upTo(ctx, int(min(s.run.Target(), math.MaxInt32)))
		if isTooLarge(err) {
			return nil // the search may yet find a score that needs only the shorter rules
		}
		if err != nil {
			return err
		}
		split.rulesAlone = s.newSubproblem(s.ruleSearch(withoutOrderings(p)), nil)
		split.given = map[string]*subproblem{}
	}
	if err := s.advance(ctx, split.rulesAlone, work, s.run.Target()); err != nil {
		return err
	}
	ruleBound := split.rulesAlone.run.LowerBound()
	s.run.Prove(min(ruleBound, s.run.Target()))
	for _, from := range []*Run{split.rulesAlone.run, s.run} {
		if h, found := (&RuleRun{from}).Best(); found {
			if err := s.learnWeaksGiven(ctx, h.Rules, work); err != nil {
				return err
			}
		}
	}
	if split.relaxed == nil {
		split.relaxed = s.newSubproblem(s.relaxedSearch(), nil)
	}
	err := s.advance(ctx, split.relaxed, work, s.roomAfter(ruleBound))
	s.run.Prove(min(ruleBound+split.relaxed.run.LowerBound(), s.run.Target()))
	return err
}

// roomAfter returns what the rest of a better score must be below, if a part of it is given.
func (s *subproblems) roomAfter(part int64) int64 {
	target := s.run.Target()
	if target == Infinite {
		return Infinite
	}
	return target - part
}

func withoutOrderings(p *rules.Problem) *rules.Problem {
	q := p.WithSpace(rules.Space{Rules: p.Rules})
	q.Requirements = slices.DeleteFunc(slices.Clone(p.Requirements), func(r rules.Requirement) bool {
		return len(r.Examples) == 2
	})
	return q
}

// learnWeaksGiven looks for the best weak constraints to go with some rules.
func (s *subproblems) learnWeaksGiven(ctx context.Context, fixed []int, work int64) error {
	p := s.problem.Load()
	length := p.Length(rules.Hypothesis{Rules: fixed})
	key := fmt.Sprint(fixed)
	if s.preferences.given[key] == nil {
		var learned syntax.Program
		for _, r := range fixed {
			learned.Rules = append(learned.Rules, p.Rules[r].Rule)
		}
		weaks := &weakSearch{subproblems: s, task: s.task.withRules(learned)}
		s.preferences.given[key] = s.newSubproblem(weaks.search, func(found Hypothesis, score int64) {
			h := rules.Hypothesis{Rules: fixed}
			for _, r := range weaks.problem.Original(found) {
				priority := weaks.problem.Levels[r.Level].Priority
				h.Weaks = append(h.Weaks, rules.Weak{Candidate: r.Candidate, Level: priority})
			}
			s.run.Offer(packed(h), length+score)
		})
	}
	return s.advance(ctx, s.preferences.given[key], work, s.roomAfter(length))
}

// relaxedSearch bounds what the weak constraints and the orderings cost, whatever the rules.
//
// With every rule optional, an example has each answer set that any hypothesis gives it.
// A brave ordering that holds under some rules then holds too. A cautious one implies
// the brave one if its examples must have answer sets, and is left out otherwise.
func (s *subproblems) relaxedSearch() searchFunc {
	var optional syntax.Program
	for i, candidate := range s.problem.Load().Rules {
		r := candidate.Rule
		if len(r.HeadElements()) == 0 {
			continue // a constraint gives no new answer set
		}
		used := syntax.Fun("#used", syntax.Int(i)) // no user can write this name
		r.Body = append(slices.Clip(r.Body), syntax.Atom(used))
		choice := syntax.Rule{Choice: &syntax.Aggregate{Elements: syntax.NewRule(used).Head}}
		optional.Rules = append(optional.Rules, r, choice)
		if len(optional.Rules) > 2*maxOptionalRules {
			return func(context.Context, *Run) error { return nil }
		}
	}
	task := s.task.withRules(optional)
	isHard := map[string]bool{}
	for _, e := range task.Examples {
		isHard[e.ID] = isHard[e.ID] || e.Penalty == 0
	}
	task.Orderings = nil
	for _, o := range s.task.Orderings {
		if !o.Cautious || isHard[o.First] && isHard[o.Second] {
			o.Cautious = false
			task.Orderings = append(task.Orderings, o)
		}
	}
	return (&weakSearch{subproblems: s, task: task, onlyOrderings: true}).search
}

// weakSearch learns the weak constraints of a task whose rules are in its background.
type weakSearch struct {
	*subproblems
	task          *Task
	onlyOrderings bool // the examples count for nothing

	problem   *Problem // simplified
	isGivenUp bool
}

func (w *weakSearch) search(ctx context.Context, run *Run) error {
	if w.isGivenUp {
		return nil
	}
	if w.problem == nil {
		compiled, err := w.task.compileSpace(ctx, w.weaks, run.Threads)
		if err != nil {
			// The plain grounder can pass a limit that the main search stays within. If
			// the fault is the task's own, that search or the audit reports it.
			w.isGivenUp = true
			return ctx.Err()
		}
		p := compiled.problem
		if w.onlyOrderings {
			p = p.with(p.Orderings[len(p.Orderings)-len(compiled.examples.Orderings):])
		}
		w.problem, err = p.simplified(ctx, run.Threads)
		if err != nil {
			return err
		}
	}
	err := startAndSearch(ctx, w.problem, Options{Strategy: w.strategy}, run)
	if errors.Is(err, ErrDeclined) {
		return nil
	}
	return err
}
