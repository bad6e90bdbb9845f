package theory

import (
	"fmt"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/space"
)

// RuleLength returns the length of the shortest explicit candidate that a rule matches,
// or else the length that it has as a generated rule, less any atoms that strictTypes adds.
func RuleLength(rule syntax.Rule, explicit []syntax.RuleCandidate, strictTypes bool) int {
	length := space.Length(rule)
	listed := false
	head, body := headTexts(rule), sortedTexts(rule.Body)
	for _, c := range explicit {
		if listed && c.Length >= length || len(c.Rule.Body) != len(body) {
			continue
		}
		if slices.Equal(headTexts(c.Rule), head) && slices.Equal(sortedTexts(c.Rule.Body), body) {
			length = c.Length
			listed = true
		}
	}
	if strictTypes && !listed {
		length -= typeAtoms(rule.Body)
	}
	return length
}

// headTexts ignores the order of the elements.
func headTexts(rule syntax.Rule) (texts []string) {
	for _, e := range rule.HeadElements() {
		texts = append(texts, elementText(e))
	}
	slices.Sort(texts)
	if rule.Choice != nil {
		empty := syntax.Aggregate{Func: rule.Choice.Func, Guards: rule.Choice.Guards}
		texts = append(texts, syntax.Rule{Choice: &empty}.String())
	}
	return texts
}

// elementText ignores the order of the condition.
func elementText(e syntax.Element) string {
	return fmt.Sprint(e.Terms, e.Literal, sortedTexts(e.Condition))
}

// typeAtoms counts the variables that are the only argument of some positive atom.
func typeAtoms(body []syntax.Literal) int {
	typed := map[string]bool{}
	for _, l := range body {
		if l.IsPositiveAtom() && len(l.Atom.Args) == 1 && l.Atom.Args[0].Kind == syntax.Variable {
			typed[l.Atom.Args[0].Name] = true
		}
	}
	delete(typed, "_")
	return len(typed)
}
