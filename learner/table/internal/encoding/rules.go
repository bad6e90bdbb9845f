package encoding

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/rule"
)

// Decode puts a search's rule into the user's names and units.
func (fs Features) Decode(found body.Rule) rule.Rule {
	r := rule.Rule{Weight: int(found.Weight), Level: found.Level}
	if found.Scaled() {
		f := &fs[found.Times]
		r.Times = f.Name
		if found.Low != body.NoLow {
			r.From = new(f.Number(int64(found.Low)))
		}
		if found.High != body.NoHigh {
			r.To = new(f.Number(int64(found.High)))
		}
	}
	if found.Divisor > 1 {
		r.Divisor = int(found.Divisor)
	}
	for _, t := range found.Conditions() {
		f := &fs[t.Column]
		c := rule.Condition{Column: f.Name, Op: t.Op}
		switch {
		case t.Op == rule.OneOf:
			for _, k := range t.Members() {
				c.Categories = append(c.Categories, f.Categories[k].Name)
			}
		case f.Categorical:
			c.Category = f.Categories[t.Value].Name
		case t.Op != rule.Present && t.Op != rule.Empty:
			c.Number = f.Number(int64(t.Value))
		}
		r.Conditions = append(r.Conditions, c)
	}
	return r
}

// Encode is the inverse of Decode. It fails for a rule that no lexicographic search over
// these columns could find.
func (fs Features) Encode(r rule.Rule) (_ body.Rule, ok bool) {
	var b body.Body
	if r.Times != "" {
		column := fs.Index(r.Times)
		if column < 0 || fs[column].Categorical || r.From != nil || r.To != nil {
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
	encoded := body.Rule{Term: b.Term(), Weight: int64(r.Weight), Divisor: r.Denominator(), Level: r.Level}
	return encoded, r.Weight != 0 && b != body.Body{}
}

// operand is the integer that the condition compares a cell with.
func (e Encoding) operand(c rule.Condition) int64 {
	if c.Categorical() {
		return int64(e.FindCategory(c.Category))
	}
	return e.Integer(c.Number)
}

// Costs returns what a rule over these columns gives to each of so many items,
// and the first row where clingo's product would overflow. That is -1 if none does.
func (fs Features) Costs(r rule.Rule, items int) (costs []int64, overflow int) {
	names := r.Columns()
	table := &body.Table{Items: items}
	for _, name := range names {
		table.Columns = append(table.Columns, body.Column{Values: fs[fs.Index(name)].Values})
	}
	tests := make([]body.Test, len(r.Conditions))
	for i, c := range r.Conditions {
		tests[i] = fs[fs.Index(c.Column)].test(c)
		tests[i].Column = int32(slices.Index(names, c.Column))
	}
	values := make([]int64, items)
	weight := int64(r.Weight)
	divisor := int64(1)
	overflow = -1
	if r.Times == "" {
		body.EvaluateTests(table, body.Ramp(body.NoColumn, body.NoLow, body.NoHigh), tests, values)
	} else {
		ramp := fs[fs.Index(r.Times)].ramp(r)
		ramp.Times = slices.Index(names, r.Times)
		body.EvaluateTests(table, ramp, tests, values)
		written := int64(max(ramp.Knots(), 1)) // a clamp is written as half of twice its value
		overflows := func(v int64) bool { return !FitsClingo(written*v) || !FitsClingo(weight*written*v) }
		overflow = slices.IndexFunc(values, overflows)
		divisor = r.Denominator()
	}
	costs = make([]int64, items)
	body.AddCosts(costs, weight, divisor, values)
	return costs, overflow
}

// Amount is what the rule's weight multiplies, in the user's units.
func Amount(r rule.Rule, x float64) float64 {
	if r.From != nil {
		x = max(x, *r.From)
	}
	if r.To != nil {
		x = min(x, *r.To)
	}
	return x - *cmp.Or(r.From, r.To, new(0.0))
}

func (e Encoding) ramp(r rule.Rule) body.Term {
	end := func(x *float64, open int32) int32 {
		if x == nil {
			return open
		}
		return int32(min(max(e.Integer(*x), body.NoLow+1), body.NoHigh-1))
	}
	return body.Ramp(0, end(r.From, body.NoLow), end(r.To, body.NoHigh))
}

func (e Encoding) test(c rule.Condition) body.Test {
	if c.Op != rule.OneOf {
		return saturatedTest(c.Op, e.operand(c))
	}
	var members []int32
	for _, name := range c.Categories {
		if k := e.FindCategory(name); k >= 0 {
			members = append(members, int32(k))
		}
	}
	return body.OneOf(0, members)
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
