//go:build unix

package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// These tests keep a pipe waiting for as long as the command runs, so one that ignored its stop would never end.

// waiting is a command in a folder of its own, which has the examples and a FIFO named "pipe".
type waiting struct {
	*exec.Cmd
	pipe           string
	stdout, stderr bytes.Buffer
}

func newWaiting(t *testing.T, line string) *waiting {
	t.Helper()
	ctx, release := context.WithTimeout(t.Context(), time.Minute) // only so that a failure ends
	t.Cleanup(release)
	words := strings.Fields(line)
	w := &waiting{Cmd: exec.CommandContext(ctx, words[0], words[1:]...)}
	w.Dir = t.TempDir()
	w.Stdout = &w.stdout
	w.Stderr = &w.stderr
	w.pipe = filepath.Join(w.Dir, "pipe")
	must(t, syscall.Mkfifo(w.pipe, 0o600))
	examples, err := filepath.Abs("../../examples")
	must(t, err)
	must(t, os.Symlink(examples, filepath.Join(w.Dir, "examples")))
	return w
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startReading returns once the command has opened the FIFO, and so has set up its signals.
func (w *waiting) startReading(t *testing.T) *os.File {
	t.Helper()
	must(t, w.Start())
	for range 60_000 {
		if file, err := os.OpenFile(w.pipe, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
			t.Cleanup(func() { file.Close() })
			return file
		}
		time.Sleep(time.Millisecond)
	}
	t.Fatal("the command never opened the pipe")
	return nil
}

func (w *waiting) wantExit(t *testing.T, code int, message string) {
	t.Helper()
	err := w.Wait()
	if w.ProcessState.ExitCode() != code || !strings.Contains(w.stderr.String(), message) {
		t.Errorf("%s: ended with %v and %q, want code %d and %q", w.Args, err, w.stderr.String(), code, message)
	}
}

func newPipe(t *testing.T) (reader, writer *os.File) {
	reader, writer, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() {
		reader.Close()
		writer.Close()
	})
	return reader, writer
}

func TestStopsWhileAwaitingInput(t *testing.T) {
	const items = "--items examples/tables/resumes.csv"
	const model = "--oracle mlp:examples/hiring/biased.csv"
	for _, line := range []string{
		"learn pipe",
		"solve pipe",
		"export --to asp pipe",
		"score --theory pipe examples/journeys.las",
		"score --theory examples/tables/hiring.lp " + items + " --pairs pipe",
		"fit --items pipe --score-column score",
		"fit " + items + " --rankings pipe",
		"rank " + items + " --theory pipe",
		"rank --items pipe --theory examples/tables/hiring.lp",
		"explain --items pipe " + model,
		"explain " + items + " --queries pipe " + model,
		"explain " + items + " --oracle mlp:pipe",
		"explain " + items + " --oracle onnx:pipe",
		"explain " + items + " --oracle exec:cat<pipe",
	} {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			const message = "stopped before there was an answer"
			interrupted := newWaiting(t, "loas "+line)
			interrupted.startReading(t)
			must(t, interrupted.Process.Signal(os.Interrupt))
			interrupted.wantExit(t, exitNoAnswer, message)

			for _, input := range []string{"pipe", "-"} {
				if input == "-" && (strings.Contains(line, "onnx:") || strings.Contains(line, "exec:")) {
					continue // such a model never reads our standard input
				}
				limited := newWaiting(t, "loas "+strings.Replace(line, "pipe", input, 1)+" --time-limit 30ms")
				limited.Stdin, _ = newPipe(t)
				must(t, limited.Start())
				limited.wantExit(t, exitNoAnswer, message)
			}
		})
	}
}

func TestStopsWhileOutputIsBlocked(t *testing.T) {
	const message = "stopped while the output was not being read"
	t.Run("standard output", func(t *testing.T) {
		t.Parallel()
		w := newWaiting(t, "loas solve -")
		w.Stdin = strings.NewReader("{ p(1..60) }.")
		reader, writer := newPipe(t)
		w.Stdout = writer
		must(t, w.Start())
		_, err := reader.Read(make([]byte, 1))
		must(t, err)
		must(t, w.Process.Signal(os.Interrupt))
		w.wantExit(t, exitBadInput, message)
	})
	t.Run("a FIFO with no reader", func(t *testing.T) {
		t.Parallel()
		w := newWaiting(t, "loas export --to asp --out pipe --time-limit 100ms examples/journeys.las")
		must(t, w.Start())
		// On a slow machine the limit may come before the output does, so either message will do.
		if err := w.Wait(); !w.ProcessState.Exited() || !strings.Contains(w.stderr.String(), "stopped") {
			t.Errorf("ended with %v and %q", err, w.stderr.String())
		}
	})
}

func TestNohupProtectsARun(t *testing.T) {
	if _, err := exec.LookPath("nohup"); err != nil {
		t.Skip(err)
	}
	task, err := os.ReadFile("../../examples/journeys.las")
	must(t, err)
	w := newWaiting(t, "nohup loas pipe")
	pipe := w.startReading(t)
	must(t, w.Process.Signal(syscall.SIGHUP))
	time.Sleep(100 * time.Millisecond) // gives a hang-up that was heeded the time to show
	_, err = pipe.Write(task)
	must(t, err)
	must(t, pipe.Close())
	w.wantExit(t, exitAnswer, "")
	if !strings.Contains(w.stdout.String(), "optimal") {
		t.Errorf("it printed %q", w.stdout.String())
	}
}

func TestWritesThroughAFIFO(t *testing.T) {
	w := newWaiting(t, "loas export --to asp --out pipe examples/journeys.las")
	must(t, w.Start())
	pipe, err := os.Open(w.pipe)
	must(t, err)
	defer pipe.Close()
	if text, err := io.ReadAll(pipe); err != nil || !bytes.Contains(text, []byte("use(")) {
		t.Errorf("read %.80q, %v", text, err)
	}
	w.wantExit(t, exitAnswer, "")
}
