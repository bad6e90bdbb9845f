package space_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/learner/space"
)

// plainMode is a declaration whose pattern has T and U for variables of two
// types, and C for a constant.
type plainMode struct {
	pattern            string
	recall             int
	positive, negative bool
	distinct           bool
}

func (m plainMode) isComparison() bool { return strings.Contains(m.pattern, "<") }

func (m plainMode) String() string {
	options := "symmetric"
	for _, option := range []struct {
		set  bool
		name string
	}{{m.positive, "positive"}, {m.negative, "negative"}, {m.distinct, "anti_reflexive"}} {
		if option.set {
			options += "," + option.name
		}
	}
	atom := strings.NewReplacer("T", "var(t)", "U", "var(u)", "C", "const(c)").Replace(m.pattern)
	return fmt.Sprintf("#modeo(%d, %s, (%s)).", m.recall, atom, options)
}

// instances returns the literals of m over variables V1.. of the given types.
func (m plainMode) instances(types string) (literals []string) {
	var fill func(text string, used []string)
	fill = func(text string, used []string) {
		at := strings.IndexAny(text, "TUC")
		if at < 0 {
			if len(used) == 2 && used[0] == used[1] && (m.distinct || m.isComparison()) {
				return
			}
			if !m.negative {
				literals = append(literals, text)
			}
			if !m.positive && !m.isComparison() {
				literals = append(literals, "not "+text)
			}
			return
		}
		values := []string{"a", "b"}
		if text[at] != 'C' {
			values = nil
			for v := range types {
				if types[v] == text[at] {
					values = append(values, fmt.Sprint("V", v+1))
				}
			}
		}
		for _, value := range values {
			fill(text[:at]+value+text[at+1:], append(slices.Clip(used), value))
		}
	}
	fill(m.pattern, nil)
	return literals
}

// canonical returns the least text of a rule over all renamings of three variables.
func canonical(body []string, weight string) string {
	var forms []string
	for _, order := range []string{"123", "132", "213", "231", "312", "321"} {
		rename := strings.NewReplacer("V1", "V"+order[:1], "V2", "V"+order[1:2], "V3", "V"+order[2:])
		var renamed []string
		for _, literal := range body {
			renamed = append(renamed, rename.Replace(literal))
		}
		slices.Sort(renamed)
		forms = append(forms, strings.Join(renamed, "; ")+" @ "+rename.Replace(weight))
	}
	return slices.Min(forms)
}

// plainSpace tries every set of up to three literals under every typing.
func plainSpace(modes []plainMode) map[string]bool {
	rules := map[string]bool{}
	for _, types := range []string{"TTT", "TTU", "TUU", "UUU"} {
		var byMode [][]string
		for _, m := range modes {
			byMode = append(byMode, m.instances(types))
		}
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(byMode...))))
		var grow func(body, rest []string)
		grow = func(body, rest []string) {
			if len(body) > 0 && allowed(body, modes, byMode) {
				rules[canonical(body, "1")] = true
				for v := range types {
					name := fmt.Sprint("V", v+1)
					if types[v] == 'T' && strings.Contains(strings.Join(body, ""), name) {
						rules[canonical(body, name)] = true
						rules[canonical(body, "-"+name)] = true
					}
				}
			}
			for i := 0; i < len(rest) && len(body) < 3; i++ {
				grow(append(slices.Clip(body), rest[i]), rest[i+1:])
			}
		}
		grow(nil, all)
	}
	return rules
}

func withinRecalls(body []string, modes []plainMode, byMode [][]string) bool {
	for i, m := range modes {
		matching := slices.DeleteFunc(slices.Clone(body), func(l string) bool { return !slices.Contains(byMode[i], l) })
		if m.recall > 0 && len(matching) > m.recall {
			return false
		}
	}
	return true
}

func allowed(body []string, modes []plainMode, byMode [][]string) bool {
	if !withinRecalls(body, modes, byMode) {
		return false
	}
	positive := slices.DeleteFunc(slices.Clone(body), func(l string) bool {
		return strings.HasPrefix(l, "not ") || strings.Contains(l, "<")
	})
	for _, name := range []string{"V1", "V2", "V3"} {
		if strings.Contains(strings.Join(body, ""), name) && !strings.Contains(strings.Join(positive, ""), name) {
			return false
		}
	}
	return true
}

func TestMatchesPlainEnumeration(t *testing.T) {
	patterns := []string{
		"p", "q(T)", "q(U)", "q(C)", "q(a)", "r(T,T)", "r(T,U)", "r(C,C)",
		"s(f(T),C)", "T < T", "T < C", "T < U",
	}
	for seed := range uint64(80) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := "#constant(c,a). #constant(c,b). #weight(1). #weight(t). #maxp(1)."
		var modes []plainMode
		for range 1 + random.IntN(4) {
			m := plainMode{
				pattern:  patterns[random.IntN(len(patterns))],
				recall:   random.IntN(3),
				positive: random.IntN(2) == 0,
				negative: random.IntN(6) == 0,
				distinct: random.IntN(3) == 0,
			}
			modes = append(modes, m)
			text += "\n" + m.String()
		}
		got := map[string]bool{}
		for _, c := range generate(t, text, space.Options{}).Candidates {
			var body []string
			for _, literal := range c.Rule.Body {
				body = append(body, literal.String())
			}
			got[canonical(body, c.Rule.Weight.String())] = true
		}
		if want := plainSpace(modes); !maps.Equal(got, want) {
			t.Fatalf("%s\ngot %q\nwant %q", text, slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)))
		}
	}
}
