package generate

import (
	"slices"
	"strings"
)

const agentBias = `#modeo(1, select(dock), (positive)).
#modeo(1, select(mop), (positive)).
#modeo(1, select(detour), (positive)).
#modeo(1, select(deliver), (positive)).
#modeo(1, select(idle), (positive)).
#modeo(1, select(scan), (positive)).
#modeo(1, select(fetch(var(crate))), (positive)).
#modeo(1, low_battery).
#modeo(1, loaded).
#modeo(1, aisle_blocked).
#modeo(1, spill).
#modeo(1, shift_over).
#modeo(1, urgent(var(crate)), (positive)).
#modeo(1, near(var(crate)), (positive)).
#bias(":- not 1 #count { Option : weak_body(select(Option)) } 1.").
#bias(":- 2 #count { Atom : weak_body(naf(Atom)) }.").
#weight(-1).
#maxv(1).
`

func agent(b *builder, orderings int) {
	policy := [][]string{
		{"select(dock)", "low_battery"},
		{"select(mop)", "spill", "not loaded"},
		{"select(detour)", "aisle_blocked"},
		{"select(deliver)", "loaded"},
		{"select(fetch(X))", "urgent(X)"},
		{"select(idle)", "shift_over"},
		{"select(fetch(X))", "near(X)", "not loaded"},
		{"select(scan)", "not shift_over"},
	}
	policy = policy[:4+2*count(orderings >= 50)+2*count(orderings >= 200)]
	b.Shuffle(len(policy), func(i, j int) { policy[i], policy[j] = policy[j], policy[i] })
	b.write(agentBias)
	b.line("#maxp(%d).\n", len(policy)+4)
	for rank, body := range policy {
		b.hide(body, "-1", len(policy)-rank, slices.Repeat([]string{"X"}, strings.Count(body[0], "X"))...)
	}

	crates := []string{"c1", "c2", "c3"}
	options := []string{"dock", "mop", "detour", "deliver", "idle", "scan", "fetch(c1)", "fetch(c2)", "fetch(c3)"}
	choose := func(situation []string, option int) *state {
		facts := append(slices.Clone(situation), "select("+options[option]+")")
		s := &state{context: strings.Join(facts, ". ") + "."}
		for _, body := range policy {
			fires := slices.ContainsFunc(crates, func(crate string) bool { return holds(body, crate, facts) })
			s.costs = append(s.costs, -count(fires))
		}
		return s
	}
	b.label(orderings, labelling{penalty: 10, noise: 0.03}, func() (*state, *state) {
		situation := slices.DeleteFunc([]string{
			"low_battery", "loaded", "aisle_blocked", "spill", "shift_over",
			"urgent(" + crates[b.IntN(3)] + ")", "near(" + crates[b.IntN(3)] + ")",
		}, func(string) bool { return b.chance(0.4) })
		i, j := b.two(len(options))
		return choose(situation, i), choose(situation, j)
	})
}

// holds reports whether body is true of the facts with crate for X.
func holds(body []string, crate string, facts []string) bool {
	return !slices.ContainsFunc(body, func(literal string) bool {
		atom, negated := strings.CutPrefix(strings.ReplaceAll(literal, "X", crate), "not ")
		return slices.Contains(facts, atom) == negated
	})
}
