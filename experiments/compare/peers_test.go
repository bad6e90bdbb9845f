//go:build unix

package compare

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/loas/loas/learner"
)

func mock(t *testing.T, script string) string {
	return writeFile(t, t.TempDir(), "peer", "#!/bin/sh\n"+script+"\n")
}

func TestPeersThatEndInEveryWay(t *testing.T) {
	ilasp := func(script string) Solver { return ILASP{Path: mock(t, script)} }
	clingo := func(script string) Solver { return Clingo{Path: mock(t, script)} }
	const model = `printf 'Answer: 1\nuse(1,0)\nOptimization: 3\n'; `
	for _, c := range []struct {
		solver Solver
		want   string // status, score and the start of the note
	}{
		{ilasp("echo '" + good + "'"), "optimal 1 "},
		{ilasp("echo UNSATISFIABLE; exit 1"), "unsatisfiable  "},
		{ilasp("echo 'Error opening task' >&2"), "failed  exit status 0: Error opening task"},
		{ilasp("echo '" + good + "'; exit 2"), "failed  exit status 2"},
		{ilasp("echo nonsense"), "failed  its output:1: expected a rule"},
		{clingo(model + "echo 'OPTIMUM FOUND'; exit 30"), "optimal 3 after an export"},
		{clingo("echo UNSATISFIABLE; exit 20"), "unsatisfiable  "},
		{clingo(model + "echo 'bad_alloc' >&2; exit 33"), "failed  exit status 33: bad_alloc"},
		{clingo(`printf 'use(9,0)\nOptimization: 1\n'`), "failed  its last model has use(9,0)"},
		{Loas{Path: mock(t, "echo 'loas: strategy s does not take this task: why' >&2; exit 1")}, "declined  why"},
	} {
		row := compareOn(t, Config{Solvers: []Solver{c.solver}}, "")[0]
		if got := string(row.Status) + " " + scoreText(row.Score) + " " + row.Note; !strings.HasPrefix(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestClingosLastWholeModelCounts(t *testing.T) {
	a, err := readClingo("Answer: 1\n\nOptimization: 9\nAnswer: 2\nuse(0,0)\nOptimization: 1", &learner.Problem{})
	if err != nil || a.status != Feasible || *a.score != 9 {
		t.Errorf("got %+v, %v", a, err)
	}
}

func TestTheLimitEndsThePeersDescendants(t *testing.T) {
	pipePath := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipePath, 0o666); err != nil {
		t.Fatal(err)
	}
	written := make(chan string)
	go func() {
		pipe, _ := os.Open(pipePath)
		defer pipe.Close()
		text, _ := io.ReadAll(pipe) // ends when the last process that holds the pipe has gone
		written <- string(text)
	}()
	peer := ILASP{Path: mock(t, "(echo started; sleep 20; echo survived) > '"+pipePath+"' &\nwait")}
	row := compareOn(t, Config{Solvers: []Solver{peer}, Limit: time.Second, Repeats: 3}, "")[0]
	if text := <-written; row.Status != Timeout || len(row.Runs) != 1 || text != "started\n" {
		t.Errorf("got %+v, and the descendant wrote %q", row, text)
	}
}

func TestBoundsMakeACurveEvenWithoutATheory(t *testing.T) {
	progress := `printf '%%%% 0.1s  best score %s, lower bound %s\n' none 0 none 1 none 1 >&2; `
	for _, solver := range []Solver{
		Loas{Path: mock(t, progress+`echo '{"status": "unknown"}'`)},
		Clingo{Path: mock(t, `printf 'Progression : [  1;inf]\nProgression : [1;3]\nuse(1,0)\nOptimization: 3\n'`)},
	} {
		row := compareOn(t, Config{Solvers: []Solver{solver}}, "")[0]
		if len(row.BoundCurve) != 1 || row.BoundCurve[0].LowerBound != 1 || row.floor() != 1 || row.CPUSeconds == nil {
			t.Fatalf("got %+v", row)
		}
		if plot, drawn := curves([]Row{row}); !drawn || len(plot.Series[1].Points) != 2 {
			t.Errorf("got the plot %+v", plot)
		}
	}
}

func TestATheoryFromAnotherSpaceRefutesNothing(t *testing.T) {
	const needsASum = `1 ~ :~ p.[1@1]  1 ~ :~ q.[1@1]
		#pos(none, {}, {}, {}). #pos(onlyP, {}, {}, {p.}). #pos(onlyQ, {}, {}, {q.}).
		#brave_ordering(o1@5, none, onlyP). #brave_ordering(o2@5, none, onlyQ).`
	both := mock(t, "echo '"+good+"\n"+poor+"'")
	for _, c := range []struct {
		taskFlag, limit, ownFlag string
		strict                   answer
		other                    bool
	}{
		{"--version=4", "", "--version=2i", theory(Optimal, 1, good), true},
		{"--version=4", "", "--version=3", theory(Optimal, 1, good), false},
		{"--version=2i", "#max_penalty(2).", "--version=4", theory(Unsatisfiable, 1), true},
	} {
		solvers := []Solver{says("strict", c.strict), ILASP{Path: both, Flags: []string{c.ownFlag}}}
		task := writeFile(t, t.TempDir(), "task.las", needsASum+c.limit)
		results, err := Run(t.Context(), Config{Solvers: solvers, Flags: []string{c.taskFlag}}, task)
		if err != nil || results.Rows[1].OtherSpace != c.other || results.Rows[0].disagrees() == c.other {
			t.Errorf("%+v: got %+v, %v", c, results, err)
		}
	}
}

func TestILASPIsNotBlamedForTheRulesThatItDrops(t *testing.T) {
	const needsADroppedRule = "#modeh(p(var(t),var(t))). #modeb(n(var(t))). n(1;2). #pos(a,{p(1,2)},{})."
	task := writeFile(t, t.TempDir(), "task.las", needsADroppedRule)
	for flags, sameSpace := range map[string]bool{"": false, "--version=4": true} {
		ours := says("ours", theory(Optimal, 1, "p(V1,V2) :- n(V1); n(V2)."))
		solvers := []Solver{ours, ILASP{Path: mock(t, "echo UNSATISFIABLE")}}
		results, err := Run(t.Context(), Config{Solvers: solvers, Flags: strings.Fields(flags)}, task)
		if err != nil {
			t.Fatal(err)
		}
		if row := results.Rows[1]; row.disagrees() != sameSpace || strings.Contains(row.Note, "drops") == sameSpace {
			t.Errorf("with %q: got %+v", flags, row)
		}
	}
}
