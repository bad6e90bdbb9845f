package learner_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/clingotest"
	"github.com/loas/loas/internal/sharedtest"
	"github.com/loas/loas/internal/tasklist"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/strategy/maxsat"
)

func eachTask(t *testing.T, folder string, count int, test func(*testing.T, tasklist.Entry, *learner.Task)) {
	entries, err := tasklist.Find(folder)
	if err != nil || len(entries) != count {
		t.Fatalf("found %d tasks, want %d: %v", len(entries), count, err)
	}
	for _, entry := range entries {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			task, err := learner.ReadTask(t.Context(), nil, entry.Flags, entry.Path)
			if err != nil {
				t.Fatal(err)
			}
			test(t, entry, task)
		})
	}
}

func learn(t *testing.T, task *learner.Task, opts learner.Options) *learner.Result {
	t.Helper()
	if opts.Strategy == nil {
		opts.Strategy = auto.Strategy{}
	}
	result, err := learner.Learn(t.Context(), task, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantProven(t *testing.T, result *learner.Result, optimum int64) {
	t.Helper()
	if result.Score != optimum || result.LowerBound != optimum {
		t.Errorf("%s gave %s with score %d and bound %d, want a proof of %d",
			result.Strategy, result.Status, result.Score, result.LowerBound, optimum)
	}
}

// spaceOf returns a task's rules as a set: sorted, and each with its body sorted.
func spaceOf(t *testing.T, task *learner.Task) (lines []string) {
	space, err := task.Space(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for c := range space.Rules() {
		c.Rule.Body = slices.SortedFunc(slices.Values(c.Rule.Body), func(a, b syntax.Literal) int {
			return strings.Compare(a.String(), b.String())
		})
		lines = append(lines, c.String())
	}
	slices.Sort(lines)
	return lines
}

func TestConformance(t *testing.T) {
	eachTask(t, "testdata/conformance", 36, func(t *testing.T, entry tasklist.Entry, task *learner.Task) {
		var opts learner.Options
		wantProven(t, learn(t, task, opts), *entry.Optimum)

		base := strings.TrimSuffix(entry.Path, ".las")
		listed, err := learner.ReadFiles(t.Context(), base+".space")
		if err != nil {
			t.Fatal(err)
		}
		if got, want := spaceOf(t, task), spaceOf(t, listed); !slices.Equal(got, want) {
			t.Errorf("the space is\n%s\nbut ILASP's is\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
		}

		explicit := *task
		explicit.Modes = nil
		explicit.Candidates = listed.Candidates
		wantProven(t, learn(t, &explicit, opts), *entry.Optimum)

		if *entry.Optimum != learner.Infinite {
			coverage, err := learner.ScoreFile(t.Context(), task, nil, base+".out")
			if err != nil || coverage.Score() != *entry.Optimum {
				t.Errorf("ILASP's theory gives %+v, %v", coverage, err)
			}
		}
	})
}

func TestRelational(t *testing.T) {
	if testing.Short() {
		t.Skip("the same searches run on smaller tasks")
	}
	eachTask(t, "testdata/relational", 15, func(t *testing.T, entry tasklist.Entry, task *learner.Task) {
		hidden, err := learner.ScoreFile(t.Context(), task, nil, strings.TrimSuffix(entry.Path, ".las")+".hidden.lp")
		if err != nil || hidden.Score() != *entry.UpperBound {
			t.Errorf("the hidden theory gives %+v, %v; want score %d", hidden, err, *entry.UpperBound)
		}
		if entry.Optimum != nil {
			wantProven(t, learn(t, task, learner.Options{}), *entry.Optimum)
		} else if result := learn(t, task, learner.Options{Work: 2e9}); result.Score > *entry.UpperBound {
			t.Errorf("score %d, want at most %d", result.Score, *entry.UpperBound)
		}
	})
}

func TestRecordedRecipes(t *testing.T) {
	folder := filepath.Join(sharedtest.Dir(t), "recipes", "recorded")
	eachTask(t, folder, 14, func(t *testing.T, entry tasklist.Entry, task *learner.Task) {
		result := learn(t, task, learner.Options{})
		wantProven(t, result, *entry.Optimum)
		if len(task.Orderings) <= 45 && !testing.Short() {
			wantProven(t, learn(t, task, learner.Options{Strategy: maxsat.Strategy{}}), *entry.Optimum)
		}
		if got := result.Length + clingoPenalty(t, task, result.Rules); got != *entry.Optimum {
			t.Errorf("clingo gives the theory score %d, want %d", got, *entry.Optimum)
		}
	})
}

func TestPrintedTheoryMeansTheSameInClingo(t *testing.T) {
	noughts, err := os.ReadFile("testdata/relational/noughts_30.las")
	if err != nil {
		t.Fatal(err)
	}
	const examples = `#pos(a,{},{},{p.}). #pos(b,{},{},{q.}). #pos(c,{},{},{p. q.}).
		#brave_ordering(a,c). #brave_ordering(b,c).`
	for name, text := range map[string]string{
		"two learned rules":           "1 ~ :~ p.[1@1, x]  1 ~ :~ q.[1@1, x]" + examples,
		"a rule and the background":   ":~ p.[1@1]  1 ~ :~ q.[1@1]" + examples,
		"a theory learned earlier":    ":~ p.[1@1, loas(1)]  1 ~ :~ q.[1@1]" + examples,
		"a level given by a variable": "l(1). :~ p, l(L).[1@L]  1 ~ :~ q.[1@1]" + examples,
		"noughts and crosses":         string(noughts),
	} {
		t.Run(name, func(t *testing.T) {
			task := parse(t, text)
			task.MultiWC = true
			task.MaxLength = 4
			result := learn(t, task, learner.Options{})
			if result.Status != learner.Optimal || clingoPenalty(t, task, result.Rules) != 0 {
				t.Errorf("%s: in clingo, %q fails an ordering", result.Status, result.Rules)
			}
		})
	}
}

// clingoPenalty scores rules on a task whose examples are facts with one answer
// set each. A hard ordering counts 1000.
func clingoPenalty(t *testing.T, task *learner.Task, rules []string) (penalty int64) {
	var program strings.Builder
	fmt.Fprintf(&program, "%v\n%s\n1 { on(0..%d) } 1. #show on/1.\n",
		task.Background, strings.Join(rules, "\n"), len(task.Examples)-1)
	for i, e := range task.Examples {
		for _, fact := range e.Context.Facts {
			fmt.Fprintf(&program, "%v :- on(%d).\n", fact, i)
		}
	}
	costs := map[string][]int{}
	var id string
	for line := range strings.Lines(clingotest.Run(t, program.String(), "0", "-V0", "-Wnone", "--opt-mode=enum")) {
		var i int
		if _, err := fmt.Sscanf(line, "on(%d)", &i); err == nil {
			id = task.Examples[i].ID
		} else if vector, ok := strings.CutPrefix(line, "Optimization:"); ok {
			for field := range strings.FieldsSeq(vector) {
				cost, _ := strconv.Atoi(field)
				costs[id] = append(costs[id], cost)
			}
		}
	}
	if len(costs) != len(task.Examples) {
		t.Fatalf("clingo gave costs for %d of %d examples", len(costs), len(task.Examples))
	}
	for _, o := range task.Orderings {
		if !o.Relation.Holds(slices.Compare(costs[o.First], costs[o.Second])) {
			penalty += int64(cmp.Or(o.Penalty, 1000))
		}
	}
	return penalty
}
