package monitor

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// On Linux a job runs under a supervisor, which is a fresh copy of this program:
//
//   - The kernel starts a child's peak memory at that of its parent, and this
//     process may hold large tasks. The supervisor's is a few megabytes.
//   - The supervisor adopts the job's orphans. So it can end those that left the
//     process group, and count the CPU time of those that nobody waited for.
//   - It outlives a crash of this process for long enough to end the job.
const (
	supervisorName = "loas-supervisor" // its os.Args[0], which the limit and the job's command line follow
	reportFD       = 3
	timeToCleanUp  = 400 * time.Millisecond
)

func init() {
	if len(os.Args) >= 3 && os.Args[0] == supervisorName {
		syscall.CloseOnExec(reportFD)
		usage, err := supervise(os.Args[1], os.Args[2], os.Args[3:])
		r := report{Usage: usage}
		if err != nil {
			r.Error = err.Error()
		}
		_ = json.NewEncoder(os.NewFile(reportFD, "report")).Encode(r) // fails only if nobody is left to read it
		syscall.Exit(0)
	}
}

// report is what the supervisor tells its parent.
type report struct {
	Usage Usage
	Error string
}

// Run runs the job to its end or its limit, or until ctx ends. An error means that it could not be run.
func (j Job) Run(ctx context.Context) (Usage, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return Usage{}, err
	}
	defer reader.Close()
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Args = append([]string{supervisorName, j.Limit.String(), j.Path}, j.Args...)
	cmd.Stdin = j.Stdin
	cmd.Stdout = j.Stdout
	cmd.Stderr = j.Stderr
	cmd.ExtraFiles = []*os.File{writer}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = timeToCleanUp
	runErr := cmd.Run()
	writer.Close()
	var r report
	if err := json.NewDecoder(reader).Decode(&r); err != nil {
		return Usage{}, fmt.Errorf("supervising %s: %w", j.Path, cmp.Or(runErr, err))
	}
	if r.Error != "" {
		return Usage{}, errors.New(r.Error)
	}
	return r.Usage, nil
}

func supervise(limit, path string, args []string) (usage Usage, err error) {
	job := Job{Path: path, Args: args, Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	job.Limit, err = time.ParseDuration(limit)
	if err != nil {
		return usage, err
	}
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return usage, fmt.Errorf("adopting its orphans: %w", err)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	usage, err = job.runDirectly(ctx)
	if err != nil {
		return usage, err
	}
	endOrphans()
	var total syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_CHILDREN, &total); err != nil {
		return usage, err
	}
	usage.CPU = time.Duration(total.Utime.Nano() + total.Stime.Nano())
	usage.PeakBytes = int64(total.Maxrss) * 1024
	return usage, nil
}

// endOrphans kills and waits for the children of this process, then for theirs as it adopts them.
func endOrphans() {
	for options := syscall.WNOHANG; ; {
		pid, err := syscall.Wait4(-1, nil, options, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		options = syscall.WNOHANG
		if allAlive := pid == 0; allAlive {
			if killChildren() == 0 {
				return // those that are left are not ours to kill
			}
			options = 0
		}
	}
}

func killChildren() (killed int) {
	self := strconv.Itoa(os.Getpid())
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file) // "PID (NAME) STATE PARENT ...", or nothing if it has gone
		afterName := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(afterName) < 2 || string(afterName[1]) != self {
			continue
		}
		pid, err := strconv.Atoi(filepath.Base(filepath.Dir(file)))
		if err == nil && syscall.Kill(pid, syscall.SIGKILL) == nil {
			killed++
		}
	}
	return killed
}
