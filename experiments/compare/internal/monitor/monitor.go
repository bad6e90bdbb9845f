// Package monitor runs a program under a time limit, measures it, and ends all that it started.
package monitor

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"time"

	"github.com/loas/loas/internal/child"
)

// Job is a program to run.
type Job struct {
	Path           string
	Args           []string
	Limit          time.Duration // 0 means none
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Usage is how a job ended, and what it took.
type Usage struct {
	Began     time.Time
	Wall      time.Duration
	CPU       time.Duration // user and system, with that of its descendants
	PeakBytes int64         // resident, of its largest process; 0 if it is not known
	ExitCode  int
	State     string // such as "exit status 1"
	Killed    bool   // at the limit, or when the context ended
}

// runDirectly runs the job as a child of this process, and ends its process group.
func (j Job) runDirectly(ctx context.Context) (Usage, error) {
	usage := Usage{Began: time.Now()}
	if j.Limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, usage.Began.Add(j.Limit))
		defer cancel()
	}
	cmd := child.Command(ctx, j.Path, j.Args...)
	cmd.Stdin = j.Stdin
	cmd.Stdout = j.Stdout
	cmd.Stderr = j.Stderr
	err := cmd.Run()
	usage.Wall = time.Since(usage.Began)
	state := cmd.ProcessState
	if state == nil {
		if errors.Is(err, context.DeadlineExceeded) { // before it could start
			usage.Killed = true
			return usage, nil
		}
		return usage, err
	}
	_ = child.Kill(cmd) // whatever it left running would slow the next job
	usage.CPU = state.UserTime() + state.SystemTime()
	usage.PeakBytes = peakBytes(state)
	usage.ExitCode = state.ExitCode()
	usage.State = state.String()
	usage.Killed = ctx.Err() != nil && err != nil && !errors.Is(err, exec.ErrWaitDelay)
	return usage, nil
}
