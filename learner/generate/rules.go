package generate

import (
	"fmt"
	"strings"
)

// RuleFamilies returns the families that learn rules. The last two learn weak constraints too.
func RuleFamilies() []Family {
	return []Family{
		{
			Name:  "screening",
			About: "rules for an observed label, on a table with 5% noise",
			Sizes: []int{100, 2000},
			write: screening,
		},
		{
			Name:  "doors",
			About: "rules that show only through a recursive background",
			Sizes: []int{20, 500},
			write: doors,
		},
		{
			Name:  "seating",
			About: "hard constraints over a choice background",
			Sizes: []int{30, 500},
			write: seating,
		},
		{
			Name:  "pipes",
			About: "a recursive rule with an exception",
			Sizes: []int{10, 300},
			write: pipes,
		},
		{
			Name:  "transfers",
			About: "an invented predicate",
			Sizes: []int{6, 100},
			write: transfers,
		},
		{
			Name:  "shifts",
			About: "choice rules with bounds",
			Sizes: []int{30, 500},
			write: shifts,
		},
		{
			Name:  "game",
			About: "negation through recursion, on graphs with cycles",
			Sizes: []int{20, 300},
			write: game,
		},
		{
			Name:  "automaton",
			About: "the transitions of an automaton, as explicit facts",
			Sizes: []int{20, 300},
			write: automaton,
		},
		{
			Name:  "banquet",
			About: "hard constraints and preferences; brave and cautious orderings",
			Sizes: []int{12, 200},
			write: banquet,
		},
		{
			Name:  "commutes",
			About: "preferences over a helper rule that no example names; 5% noise",
			Sizes: []int{30, 300},
			write: commutes,
		},
	}
}

// hideRule adds a rule that is no weak constraint to the hidden theory.
func (b *builder) hideRule(length int, rule string) {
	b.task.Hidden += rule + "\n"
	b.task.HiddenScore += int64(length)
}

// scene is a #pos or #neg that is being put together.
type scene struct {
	facts, inclusions, exclusions []string
	negative                      bool
	penalty                       int
}

func atom(name string, args ...int) string {
	if len(args) == 0 {
		return name
	}
	return name + "(" + strings.ReplaceAll(strings.Trim(fmt.Sprint(args), "[]"), " ", ",") + ")"
}

// state makes an atom a fact of the context if it holds, and returns that.
func (s *scene) state(holds bool, atom string) bool {
	if holds {
		s.facts = append(s.facts, atom+".")
	}
	return holds
}

// observe makes an atom an inclusion if it holds, and else an exclusion.
func (s *scene) observe(holds bool, atom string) {
	if holds {
		s.inclusions = append(s.inclusions, atom)
	} else {
		s.exclusions = append(s.exclusions, atom)
	}
}

func (s *scene) context() string { return strings.Join(s.facts, " ") }

func (b *builder) show(s *scene) {
	b.examples++
	kind := "pos"
	if s.negative {
		kind = "neg"
	}
	b.line("#%s(e%d%s, {%s}, {%s}, {%s}).", kind, b.examples, price(s.penalty),
		strings.Join(s.inclusions, ", "), strings.Join(s.exclusions, ", "), s.context())
}

// flags states a predicate of each of so many things by chance, and returns where it holds.
func (b *builder) flags(s *scene, name string, things int, chance float64) []bool {
	holds := make([]bool, things)
	for i := range holds {
		holds[i] = s.state(b.chance(chance), atom(name, i))
	}
	return holds
}

// edges does so for each pair of different things.
func (b *builder) edges(s *scene, name string, things int, chance float64) (pairs [][2]int) {
	for from := range things {
		for to := range things {
			if s.state(from != to && b.chance(chance), atom(name, from, to)) {
				pairs = append(pairs, [2]int{from, to})
			}
		}
	}
	return pairs
}

// spread marks all that edges lead to from the marked things.
func spread(marked []bool, edges [][2]int) {
	for range marked {
		for _, e := range edges {
			marked[e[1]] = marked[e[1]] || marked[e[0]]
		}
	}
}
