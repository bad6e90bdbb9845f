// Package theory prints learned weak constraints, and checks and measures a theory that is given as text.
package theory

import (
	"cmp"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// Check returns an error if a program is no theory. The name stands in for a missing position.
func Check(name string, program syntax.Program) error {
	place := func(pos syntax.Pos) syntax.Pos { return cmp.Or(pos, syntax.Pos{File: name}) }
	if len(program.Consts) > 0 {
		return syntax.Errorf(place(program.Consts[0].Pos), "a theory holds only rules and weak constraints, no #const")
	}
	for _, rule := range program.Weaks {
		if rule.Level.Kind != syntax.Integer {
			return syntax.Errorf(place(rule.Pos), "the level of a theory's rule must be an integer")
		}
	}
	return nil
}

// TotalLength adds up the lengths that the statements of a theory have in a task.
func TotalLength(program syntax.Program, task *syntax.Task, strictTypes bool) (length int64) {
	for _, fact := range program.Facts {
		length += int64(RuleLength(syntax.NewRule(*fact), task.RuleCandidates, strictTypes))
	}
	for _, rule := range program.Rules {
		length += int64(RuleLength(rule, task.RuleCandidates, strictTypes))
	}
	for _, weak := range program.Weaks {
		length += int64(Length(weak, task.Candidates, strictTypes))
	}
	return length
}

// Length returns the length of the shortest explicit candidate that a rule
// matches, or else the number of its literals, less any that strictTypes adds.
func Length(rule syntax.Weak, explicit []syntax.Candidate, strictTypes bool) int {
	length := len(rule.Body)
	listed := false
	for _, c := range explicit {
		if sameRule(c.Rule, rule) && (!listed || c.Length < length) {
			length = c.Length
			listed = true
		}
	}
	if strictTypes && !listed {
		length = max(length-len(unmarked(rule)), 0) // one type atom for each variable
	}
	return length
}

// sameRule ignores the order of the bodies, which ILASP changes.
func sameRule(a, b syntax.Weak) bool {
	equal := func(x, y syntax.Term) bool { return syntax.Compare(x, y) == 0 }
	return equal(a.Level, b.Level) && equal(a.Weight, b.Weight) &&
		slices.EqualFunc(unmarked(a), unmarked(b), equal) && slices.Equal(sortedTexts(a.Body), sortedTexts(b.Body))
}

func sortedTexts(body []syntax.Literal) (texts []string) {
	for _, literal := range body {
		if literal.Kind == syntax.ConditionalLiteral {
			texts = append(texts, elementText(*literal.Conditional))
		} else {
			texts = append(texts, literal.String())
		}
	}
	slices.Sort(texts)
	return texts
}
