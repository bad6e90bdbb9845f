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
	ilasp := func(script string) Solver { return ILASP{mock(t, script)} }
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
		{ilasp("echo nonsense"), "failed  its output:1: expected a weak constraint"},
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
	peer := ILASP{mock(t, "(echo started; sleep 20; echo survived) > '"+pipePath+"' &\nwait")}
	row := compareOn(t, Config{Solvers: []Solver{peer}, Limit: time.Second, Repeats: 3}, "")[0]
	if text := <-written; row.Status != Timeout || len(row.Runs) != 1 || text != "started\n" {
		t.Errorf("got %+v, and the descendant wrote %q", row, text)
	}
}
