package generate

import (
	"fmt"
	"strings"
)

// screening labels patients by three random rules over the grades of some tests.
func screening(b *builder, examples int) {
	const grades, penalty, noise = 3, 2, 0.05
	tests := min(6+examples/250, 12)
	b.task.NoConstraints = true
	b.line("#modeh(refer).\n#constant(grade, 0..%d).", grades-1)
	for test := range tests {
		b.line("#modeb(1, test%d(const(grade))).", test)
	}
	type finding struct {
		test, grade int
		negated     bool
	}
	var rules [][]finding
	for _, size := range []int{2, 2, 3} {
		var rule []finding
		var body []string
		for i, test := range b.Perm(tests)[:size] {
			f := finding{test, b.IntN(grades), i == 2}
			rule = append(rule, f)
			body = append(body, strings.Repeat("not ", count(f.negated))+atom(fmt.Sprint("test", test), f.grade))
		}
		rules = append(rules, rule)
		b.hideRule(1+size, "refer :- "+strings.Join(body, ", ")+".")
	}
	for range examples {
		s := &scene{penalty: penalty}
		results := make([]int, tests)
		for test := range results {
			results[test] = b.IntN(grades)
			s.state(true, atom(fmt.Sprint("test", test), results[test]))
		}
		refer := false
		for _, rule := range rules {
			applies := true
			for _, f := range rule {
				applies = applies && (results[f.test] == f.grade) != f.negated
			}
			refer = refer || applies
		}
		if b.chance(noise) {
			refer = !refer
			b.task.HiddenScore += penalty
		}
		s.observe(refer, "refer")
		b.show(s)
	}
}
