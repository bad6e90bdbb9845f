package compare

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/loas/loas/internal/tasklist"
	"github.com/loas/loas/learner"
)

// In this task, good scores 1, poor scores 3, and the empty theory fails o1.
const (
	taskText = `1 ~ :~ p.[1@1]
1 ~ :~ q.[1@1]
#pos(none, {}, {}, {}). #pos(both, {}, {}, {p. q.}). #pos(onlyP, {}, {}, {p.}).
#brave_ordering(o1, none, both). #brave_ordering(o2@2, none, onlyP).
`
	good = ":~ p.[1@1]"
	poor = ":~ q.[1@1]"
)

func writeFile(t *testing.T, folder, name, text string) string {
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

// canned is a solver that gives its answers in turn.
type canned struct {
	name    string
	answers []answer
	before  func()
}

func says(name string, answers ...answer) *canned { return &canned{name: name, answers: answers} }

func (c *canned) Name() string { return c.name }

func (*canned) file(*subject) string { return "" }

func (c *canned) solve(context.Context, *subject, time.Duration) (*answer, error) {
	if c.before != nil {
		c.before()
	}
	if len(c.answers) == 0 {
		return nil, errors.New("asked too often")
	}
	a := c.answers[0]
	c.answers = c.answers[1:]
	return &a, nil
}

func theory(status Status, seconds float64, rules ...string) answer {
	return answer{status: status, rules: rules, seconds: &seconds}
}

func compareOn(t *testing.T, config Config, index string) []Row {
	folder := t.TempDir()
	writeFile(t, folder, "index.tsv", "name\toptimal_score\n"+index)
	results, err := Run(t.Context(), config, writeFile(t, folder, "task.las", taskText))
	if err != nil {
		t.Fatal(err)
	}
	return results.Rows
}

func TestDisagreementsBlameTheRefutedClaim(t *testing.T) {
	boast := theory(Feasible, 1, poor)
	bounded := theory(Feasible, 1, poor)
	boast.score = new(int64(2))
	bounded.bound = 2
	for _, c := range []struct {
		answer answer
		want   string
	}{
		{theory(Optimal, 1, good), ""},
		{theory(Feasible, 1, poor), ""},
		{theory(Timeout, 1), ""},
		{theory(Optimal, 1, poor), "it claims that nothing scores below 3, but right found score 1"},
		{bounded, "it claims that nothing scores below 2, but right found score 1"},
		{theory(Unsatisfiable, 1), "it claims that there is no solution, but right found score 1"},
		{theory(Optimal, 1), "its theory fails 1 hard example, first o1"},
		{boast, "it claims score 2 for a theory that scores 3"},
	} {
		solvers := []Solver{says("right", theory(Optimal, 1, good)), says("other", c.answer)}
		rows := compareOn(t, Config{Solvers: solvers}, "")
		if got := strings.Join(rows[1].Disagreements, "; "); got != c.want || rows[0].Disagreements != nil {
			t.Errorf("got %q and %q, want none and %q", rows[0].Disagreements, got, c.want)
		}
	}
}

func TestTheIndexIsHeldAgainstTheRows(t *testing.T) {
	for optimum, want := range map[string]string{
		"1":     "",
		"0":     "it claims that nothing scores below 1, but index.tsv gives score 0",
		"UNSAT": "it found score 1, but index.tsv claims that there is no solution",
	} {
		rows := compareOn(t, Config{Solvers: []Solver{says("s", theory(Optimal, 1, good))}}, "task\t"+optimum)
		if got := strings.Join(rows[0].Disagreements, "; "); got != want {
			t.Errorf("optimum %s: got %q, want %q", optimum, got, want)
		}
	}
}

func TestRepeats(t *testing.T) {
	rows := compareOn(t, Config{Repeats: 3, Limit: 10 * time.Second, Solvers: []Solver{
		says("steady", theory(Optimal, 5, good), theory(Optimal, 1, good), theory(Optimal, 2, good)),
		says("slow", theory(Timeout, 10)),
		says("fickle", theory(Optimal, 2, good), theory(Optimal, 1, poor), theory(Optimal, 3, good)),
	}}, "")
	if *rows[0].Seconds != 2 || !slices.Equal(rows[0].Runs, []float64{5, 1, 2}) {
		t.Errorf("got %v s of %v, want the median", *rows[0].Seconds, rows[0].Runs)
	}
	if rows[1].Status != Timeout {
		t.Errorf("a run that reached the limit was repeated: %+v", rows[1])
	}
	if len(rows[2].Disagreements) != 1 {
		t.Errorf("runs with different optima gave %q", rows[2].Disagreements)
	}
}

func TestAnInterruptionKeepsFinishedRows(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	folder := t.TempDir()
	cut := says("cut", theory(Feasible, 1, poor))
	cut.before = cancel
	config := Config{Solvers: []Solver{says("done", theory(Optimal, 1, good)), cut}}
	results, err := Run(ctx, config, writeFile(t, folder, "a.las", taskText), writeFile(t, folder, "b.las", taskText))
	if err != nil || results.Complete || len(results.Rows) != 1 || results.Rows[0].Solver != "done" {
		t.Errorf("got %+v, %v", results, err)
	}
}

func TestAnIndexMarksNoSolutionAsTheLearnerDoes(t *testing.T) {
	if tasklist.NoSolution != learner.Infinite {
		t.Errorf("%d is not %d", tasklist.NoSolution, learner.Infinite)
	}
}

func TestTheUsersFlagsFollowThoseOfTheIndex(t *testing.T) {
	entry := tasklist.Entry{
		Path:    writeFile(t, t.TempDir(), "task.las", taskText),
		Known:   tasklist.Known{Flags: []string{"--2i", "--max-wc-length", "4"}, Optimum: new(int64(1))},
		Indexed: true,
	}
	for _, c := range []struct {
		flag, forILASP string
		altered        bool
	}{
		{"-mw", "--version=2i --multi-wc --max-wc-length=4", false},
		{"--version=4", "--version=4 --max-wc-length=4", true},
		{"--strict-types", "--version=2i --strict-types --max-wc-length=4", true},
	} {
		s, err := readSubject(t.Context(), entry, []string{c.flag})
		if err != nil {
			t.Fatal(err)
		}
		got := strings.Join(setting{}.applied(*s.task).Flags(), " ")
		if got != c.forILASP || (s.Optimum == nil) != c.altered {
			t.Errorf("%+v: got the flags %q and the optimum %v", c, got, s.Optimum)
		}
	}
}
