package table

import (
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
)

func (f *fitter) theory(found []body.Rule) (*Theory, error) {
	rules := make([]Rule, len(found))
	for i, r := range found {
		rules[i] = f.rule(r)
	}
	t, err := NewTheory(f.items, rules)
	if err == nil {
		t.Noun = f.Noun
	}
	return t, err
}

// rule puts a search's rule into the user's names and units.
func (f *fitter) rule(r body.Rule) Rule {
	rule := Rule{Weight: int(r.Weight), Level: r.Level}
	if column, ok := r.Body.Times(); ok {
		rule.Times = f.features[column].Name
	}
	if r.Divisor > 1 {
		rule.Divisor = int(r.Divisor)
	}
	for _, t := range r.Body.Tests() {
		feature := &f.features[t.Column]
		c := Condition{Column: feature.Name}
		if feature.categorical {
			c.Op, c.Category = categoryOps[t.Op], feature.Categories[t.Value].Name
		} else if c.Op = numberOps[t.Op]; c.Op != Present {
			c.Number = feature.number(int64(t.Value))
		}
		rule.Conditions = append(rule.Conditions, c)
	}
	return rule
}

var (
	categoryOps = [...]Op{body.Is: Is, body.IsNot: IsNot}
	numberOps   = [...]Op{body.Is: Equal, body.IsNot: NotEqual, body.Present: Present, body.AtLeast: AtLeast, body.AtMost: AtMost}
	searchOps   = [...]body.Op{Is: body.Is, IsNot: body.IsNot, Present: body.Present, AtLeast: body.AtLeast, AtMost: body.AtMost, Equal: body.Is, NotEqual: body.IsNot}
)

// startingRules returns the rules of Options.Start that make sense on this table.
func (f *fitter) startingRules() []body.Rule {
	if f.Start == nil {
		return nil
	}
	var rules []body.Rule
	for _, r := range f.Start.Rules {
		if b, ok := f.body(r); ok && r.Weight != 0 {
			rules = append(rules, body.Rule{Body: b, Weight: int64(r.Weight), Divisor: r.divisor(), Level: r.Level})
		}
	}
	return rules
}

func (f *fitter) body(r Rule) (b body.Body, ok bool) {
	find := func(name string, categorical bool) int {
		return slices.IndexFunc(f.features, func(x feature) bool { return x.Name == name && x.categorical == categorical })
	}
	if r.Times != "" {
		column := find(r.Times, false)
		if b = body.Value(column); column < 0 {
			return b, false
		}
	}
	for _, c := range r.Conditions {
		column := find(c.Column, c.categorical())
		if column < 0 {
			return b, false
		}
		value := c.operand(f.features[column].encoding)
		if c.categorical() && value < 0 || !fitsClingo(value) {
			return b, false
		}
		if b, ok = b.With(body.Test{Column: int32(column), Op: searchOps[c.Op], Value: int32(value)}); !ok {
			return b, false
		}
	}
	return b, b != body.Body{}
}
