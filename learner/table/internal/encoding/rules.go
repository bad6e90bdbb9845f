package encoding

import (
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

// Decode puts a search's rule into the user's names and units.
func (fs Features) Decode(found body.Rule) rule.Rule {
	r := rule.Rule{Weight: int(found.Weight), Level: found.Level}
	if column, ok := found.Body.Times(); ok {
		r.Times = fs[column].Name
	}
	if found.Divisor > 1 {
		r.Divisor = int(found.Divisor)
	}
	for _, t := range found.Body.Tests() {
		f := &fs[t.Column]
		c := rule.Condition{Column: f.Name, Op: t.Op}
		if f.Categorical {
			c.Category = f.Categories[t.Value].Name
		} else if t.Op != rule.Present {
			c.Number = f.Number(int64(t.Value))
		}
		r.Conditions = append(r.Conditions, c)
	}
	return r
}

// Encode is the inverse of Decode. It fails for a rule that no search over
// these columns could find.
func (fs Features) Encode(r rule.Rule) (_ body.Rule, ok bool) {
	var b body.Body
	if r.Times != "" {
		column := fs.Index(r.Times)
		if column < 0 || fs[column].Categorical {
			return body.Rule{}, false
		}
		b = body.Value(column)
	}
	for _, c := range r.Conditions {
		column := fs.Index(c.Column)
		if column < 0 || fs[column].Categorical != c.Categorical() {
			return body.Rule{}, false
		}
		value := fs[column].operand(c)
		if c.Categorical() && value < 0 || !FitsClingo(value) {
			return body.Rule{}, false
		}
		b, ok = b.With(body.Test{Column: int32(column), Op: c.Op, Value: int32(value)})
		if !ok {
			return body.Rule{}, false
		}
	}
	encoded := body.Rule{Body: b, Weight: int64(r.Weight), Divisor: r.Denominator(), Level: r.Level}
	return encoded, r.Weight != 0 && b != body.Body{}
}

// operand is the integer that the condition compares a cell with.
func (e Encoding) operand(c rule.Condition) int64 {
	if c.Categorical() {
		return int64(e.findCategory(c.Category))
	}
	return e.Integer(c.Number)
}

// Costs returns what a rule over these columns gives to each of so many items,
// or else the first row where its product overflows. That is -1 if none does.
func (fs Features) Costs(r rule.Rule, items int) (costs []int64, overflow int) {
	names := r.Columns()
	table := &body.Table{Items: items}
	for _, name := range names {
		table.Columns = append(table.Columns, body.Column{Values: fs[fs.Index(name)].Values})
	}
	tests := make([]body.Test, len(r.Conditions))
	for i, c := range r.Conditions {
		tests[i] = saturatedTest(c.Op, fs[fs.Index(c.Column)].operand(c))
		tests[i].Column = int32(slices.Index(names, c.Column))
	}
	values := make([]int64, items)
	weight := int64(r.Weight)
	divisor := int64(1)
	if r.Times == "" {
		body.EvaluateTests(table, body.NoColumn, tests, values)
	} else {
		body.EvaluateTests(table, slices.Index(names, r.Times), tests, values)
		if row := slices.IndexFunc(values, func(v int64) bool { return !FitsClingo(weight * v) }); row >= 0 {
			return nil, row
		}
		divisor = r.Denominator()
	}
	costs = make([]int64, items)
	body.AddCosts(costs, weight, divisor, values)
	return costs, -1
}

// saturatedTest also takes an operand beyond 32 bits, which compares alike with every cell.
func saturatedTest(op rule.Op, operand int64) body.Test {
	switch {
	case FitsClingo(operand):
		return body.Test{Op: op, Value: int32(operand)}
	case op == rule.IsNot:
		return body.Always
	case op == rule.Present, op == rule.AtLeast && operand < 0, op == rule.AtMost && operand > 0:
		return body.Test{Op: rule.Present}
	}
	return body.Never
}
