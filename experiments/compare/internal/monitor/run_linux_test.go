package monitor

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(script string) Job { return Job{Path: "sh", Args: []string{"-c", script}} }

// cancelling ends a context at the first output.
type cancelling struct {
	text   []byte
	cancel context.CancelFunc
}

func (c *cancelling) Write(p []byte) (int, error) {
	c.text = append(c.text, p...)
	c.cancel()
	return len(p), nil
}

func TestADescendantInASessionOfItsOwnIsEnded(t *testing.T) {
	const escape = `echo $(setsid sh -c 'echo $$; exec sleep 60 >/dev/null' &)`
	for script, stopped := range map[string]bool{escape: false, escape + "; sleep 60": true} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		out := &cancelling{cancel: func() {}}
		if stopped {
			out.cancel = cancel
		}
		job := shell(script)
		job.Stdout = out
		usage, err := job.Run(ctx)
		pid, notNumber := strconv.Atoi(strings.TrimSpace(string(out.text)))
		if err != nil || notNumber != nil || usage.Killed != stopped {
			t.Fatalf("got %+v, %v and the output %q", usage, err, out.text)
		}
		if err := syscall.Kill(pid, 0); !errors.Is(err, syscall.ESRCH) {
			t.Errorf("the descendant of %q is still there: %v", script, err)
		}
	}
}

func TestTheCPUTimeOfAnOrphanCounts(t *testing.T) {
	var out strings.Builder
	job := shell(`( (i=0; while [ $i -lt 100000 ]; do i=$((i+1)); done; times) & ) | cat`)
	job.Stdout = &out
	usage, err := job.Run(t.Context())
	userTime, _, _ := strings.Cut(out.String(), " ")
	reported, _ := time.ParseDuration(userTime)
	if err != nil || reported == 0 || usage.CPU < reported {
		t.Errorf("got %+v, %v, and the orphan reported %q", usage, err, &out)
	}
}

func TestPeakMemoryIsTheJobsAlone(t *testing.T) {
	const size = 96 << 20
	ours := bytes.Repeat([]byte{1}, size)
	small, err := shell("true").Run(t.Context())
	runtime.KeepAlive(ours)
	if err != nil || small.PeakBytes <= 0 || small.PeakBytes >= size {
		t.Errorf("a small job: got %+v, %v", small, err)
	}
	large, err := shell("dd if=/dev/zero of=/dev/null count=1 bs=" + strconv.Itoa(size) + "; true").Run(t.Context())
	if err != nil || large.PeakBytes < size || large.PeakBytes > 2*size {
		t.Errorf("a job with a large child: got %+v, %v", large, err)
	}
}

func TestAProgramThatCannotStartIsAnError(t *testing.T) {
	if _, err := (Job{Path: "./absent"}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("got %v", err)
	}
}
