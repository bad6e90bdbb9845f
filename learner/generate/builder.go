package generate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// builder writes a task and keeps the hidden theory's score as it goes.
type builder struct {
	*rand.Rand
	task            Task
	text, orderings strings.Builder
	examples, pairs int
}

func newBuilder(name string, seed uint64) *builder {
	return &builder{Rand: rand.New(rand.NewPCG(seed, 0)), task: Task{Name: name}}
}

func (b *builder) finish() *Task {
	b.task.Text = b.text.String() + "\n" + b.orderings.String()
	return &b.task
}

func (b *builder) between(low, high int) int { return low + b.IntN(high-low+1) }
func (b *builder) chance(p float64) bool     { return b.Float64() < p }

// two returns different numbers below n.
func (b *builder) two(n int) (i, j int) {
	i = b.IntN(n)
	return i, (i + 1 + b.IntN(n-1)) % n
}

func (b *builder) write(text string) { b.text.WriteString(text) }

func (b *builder) line(format string, args ...any) { fmt.Fprintf(&b.text, format+"\n", args...) }

// hide adds a rule to the hidden theory. The tag in its tuple keeps it apart
// from others on its level.
func (b *builder) hide(body []string, weight string, level int, variables ...string) {
	tag := fmt.Sprint("r", strings.Count(b.task.Hidden, "\n")+1)
	b.task.Hidden += fmt.Sprintf(":~ %s.[%s@%d, %s]\n",
		strings.Join(body, ", "), weight, level, strings.Join(append([]string{tag}, variables...), ", "))
	b.task.HiddenScore += int64(len(body))
}

// state is an example with one answer set.
type state struct {
	context string
	costs   []int // under the hidden theory, highest level first
	id      string
}

// declare writes the example, once, and returns its id.
func (b *builder) declare(s *state) string {
	if s.id == "" {
		s.id = b.example("", "", s.context)
	}
	return s.id
}

func (b *builder) example(inclusions, exclusions, context string) (id string) {
	b.examples++
	b.line("#pos(e%d, {%s}, {%s}, {%s}).", b.examples, inclusions, exclusions, strings.TrimSpace(context))
	return fmt.Sprint("e", b.examples)
}

// labelling says how a family writes its orderings.
type labelling struct {
	penalty  int     // 0 makes them hard
	noise    float64 // share of labels replaced by a wrong one
	ties     bool    // whether pairs that tie are kept
	cautious bool
}

// price returns what follows the id of an example or an ordering, which is nothing for a hard one.
func price(penalty int) string {
	if penalty <= 0 {
		return ""
	}
	return fmt.Sprint("@", penalty)
}

// order writes an ordering. The outcome is -1 if first is preferred, and 0 or 1 likewise.
func (b *builder) order(how labelling, first, second string, outcome int) {
	b.pairs++
	kind := "brave"
	if how.cautious {
		kind = "cautious"
	}
	operator := "<=>"[outcome+1]
	fmt.Fprintf(&b.orderings, "#%s_ordering(o%d%s, %s, %s, %c).\n",
		kind, b.pairs, price(how.penalty), first, second, operator)
}

// claim writes an ordering, which the hidden theory pays for if it disagrees.
func (b *builder) claim(how labelling, first, second *state, outcome int) {
	if outcome != slices.Compare(first.costs, second.costs) {
		b.task.HiddenScore += int64(how.penalty)
	}
	b.order(how, b.declare(first), b.declare(second), outcome)
}

// label writes n orderings between the pairs that draw gives.
func (b *builder) label(n int, how labelling, draw func() (first, second *state)) {
	for b.pairs < n {
		first, second := draw()
		outcome := slices.Compare(first.costs, second.costs)
		if outcome == 0 && !how.ties {
			continue
		}
		if b.chance(how.noise) {
			outcome = -outcome
			if outcome == 0 {
				outcome = b.sign()
			}
		}
		b.claim(how, first, second, outcome)
	}
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
