package audit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/internal/audit"
	"github.com/loas/loas/learner/internal/examples"
	"github.com/loas/loas/learner/internal/resolve"
)

const (
	atoms  = 4
	levels = 3
)

// literal is p(atom) or its negation. A set of atoms is a bit mask.
type literal struct {
	atom     int
	positive bool
}

func randomLiteral(rng *rand.Rand) literal { return literal{rng.IntN(atoms), rng.IntN(2) == 0} }

func (l literal) holds(set int) bool { return (set&(1<<l.atom) != 0) == l.positive }

func (l literal) String() string {
	if l.positive {
		return fmt.Sprintf("p(%d)", l.atom)
	}
	return fmt.Sprintf("not p(%d)", l.atom)
}

type weak struct {
	body          [2]literal
	weight, level int
}

// randomExample writes an example, and returns the costs of its answer sets, found by trying every set of atoms.
func randomExample(rng *rand.Rand, text *strings.Builder, id int, theory []weak) [][]int {
	var required []literal
	var inclusions, exclusions, context []string
	for range rng.IntN(6) {
		l := randomLiteral(rng)
		required = append(required, l)
		atom := literal{l.atom, true}.String()
		switch inContext := rng.IntN(3) == 0; {
		case inContext && l.positive:
			context = append(context, atom+".")
			context = append(context, ":- not "+atom+".")
		case inContext:
			context = append(context, ":- "+atom+".")
		case l.positive:
			inclusions = append(inclusions, atom)
		default:
			exclusions = append(exclusions, atom)
		}
	}
	fmt.Fprintf(text, "#pos(e%d, {%s}, {%s}, {%s}).\n",
		id, strings.Join(inclusions, ","), strings.Join(exclusions, ","), strings.Join(context, " "))
	var all [][]int
	for set := range 1 << atoms {
		if slices.ContainsFunc(required, func(l literal) bool { return !l.holds(set) }) {
			continue
		}
		costs := make([]int, levels)
		for _, w := range theory {
			if w.body[0].holds(set) && w.body[1].holds(set) {
				costs[levels-1-w.level] += w.weight
			}
		}
		all = append(all, costs)
	}
	return all
}

func holdsOverAllPairs(o resolve.Ordering, answerSets [][][]int) bool {
	for _, first := range answerSets[o.Examples[0]] {
		for _, second := range answerSets[o.Examples[1]] {
			if o.Relation.Holds(slices.Compare(first, second)) != o.Cautious {
				return !o.Cautious
			}
		}
	}
	return o.Cautious
}

func TestTheoryMatchesAllPairsOfAnswerSets(t *testing.T) {
	const examples = 4
	for seed := range uint64(300) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var text, theoryText strings.Builder
		theory := make([]weak, rng.IntN(6))
		for i := range theory {
			w := weak{[2]literal{randomLiteral(rng), randomLiteral(rng)}, rng.IntN(7) - 3, rng.IntN(levels)}
			format := ":~ %v, %v.[%d@%d, %d]\n"
			if seed%3 == 0 { // the same, with atoms that the examples' own programs lack
				format = ":~ 2 #count { 1 : %v; 2 : %v }.[%d@%d, %d]\n"
			}
			fmt.Fprintf(&theoryText, format, w.body[0], w.body[1], w.weight, w.level, i)
			theory[i] = w
		}
		fmt.Fprintf(&text, "{ p(0..%d) }.\n", atoms-1)
		var answerSets [][][]int
		for id := range examples {
			answerSets = append(answerSets, randomExample(rng, &text, id, theory))
		}
		for _, kind := range []string{"brave", "cautious"} {
			for relation := range syntax.NotEqual + 1 {
				first, second := rng.IntN(examples), rng.IntN(examples)
				fmt.Fprintf(&text, "#%s_ordering(e%d, e%d, %v).\n", kind, first, second, relation)
			}
		}
		task, report := auditText(t, text.String(), theoryText.String())
		for i, sets := range answerSets {
			if report.Examples[i] != (len(sets) > 0) {
				t.Fatalf("wrong on example %d of\n%s", i, &text)
			}
		}
		for i, o := range task.Orderings {
			if report.Orderings[i] != holdsOverAllPairs(o, answerSets) {
				t.Fatalf("wrong on %v of\n%s%s", o.Ordering, &text, &theoryText)
			}
		}
	}
}

func auditText(t *testing.T, taskText, theoryText string) (*resolve.Task, *audit.Report) {
	t.Helper()
	parsed, err := syntax.ParseTask(t.Context(), "task", taskText)
	if err != nil {
		t.Fatal(err)
	}
	task, err := resolve.IDs(parsed)
	if err != nil {
		t.Fatal(err)
	}
	theory, err := syntax.ParseProgram(t.Context(), "theory", theoryText)
	if err != nil {
		t.Fatal(err)
	}
	solved, err := examples.Solve(t.Context(), task, 2)
	if err != nil {
		t.Fatal(err)
	}
	report, err := audit.Theory(t.Context(), solved, theory.Weaks, 2)
	if err != nil {
		t.Fatal(err)
	}
	return task, report
}

// The hint claims an answer set that the constraint forbids, and in which the ordering would hold.
func TestAFalseHintChangesNoVerdict(t *testing.T) {
	program := &ground.Program{
		Atoms: 2,
		Rules: []ground.Rule{{Head: []ground.Atom{1, 2}, Choice: true}, {Body: []ground.Lit{1, 2}}},
		Levels: []ground.Level{{Cost: ground.Cost{Tuples: []ground.Tuple{
			{Weight: -1, Bodies: [][]ground.Lit{{1}}},
			{Weight: -1, Bodies: [][]ground.Lit{{2}}},
		}}}},
	}
	var finder audit.Finder
	open, err := finder.Solve(t.Context(), program, nil, []ground.Model{{false, true, true}})
	if err != nil {
		t.Fatal(err)
	}
	var orderings []audit.Ordering
	for _, cost := range []int64{-1, 0} {
		fixed := &audit.Example{Costs: audit.Costs{{Cost: cost}}}
		orderings = append(orderings, audit.Ordering{First: open, Second: fixed, Less: true})
	}
	holds, err := audit.Orderings(t.Context(), orderings, 1)
	if err != nil || !slices.Equal(holds, []bool{false, true}) {
		t.Errorf("got %v, %v", holds, err)
	}
}
