// Package theory prints learned weak constraints, and reads and measures a theory that is given as text.
package theory

import (
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// Parse reads a theory. The name appears in error messages.
func Parse(ctx context.Context, name, text string) ([]syntax.Weak, error) {
	program, err := syntax.ParseProgram(ctx, name, text)
	if err != nil {
		return nil, err
	}
	return Rules(name, program)
}

// Rules returns the rules of a program, or an error if it is no theory.
func Rules(name string, program syntax.Program) ([]syntax.Weak, error) {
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
		texts = append(texts, literal.String())
	}
	slices.Sort(texts)
	return texts
}
