package oracle

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"github.com/loas/loas/internal/child"
)

const (
	// maxReplyBytes is a hundred times the answer to the largest request.
	maxReplyBytes = 16 << 20
	// stderrBytes is enough for the end of a Python traceback.
	stderrBytes = 4 << 10
	// exitGrace is how long a child may take to end by itself once its input is closed.
	exitGrace = 200 * time.Millisecond
)

var errEnded = errors.New("ended without answering")

// process is a child that answers each line with a line. After one failure it gives only that error.
type process struct {
	line    string
	timeout time.Duration
	cmd     *exec.Cmd
	alive   context.Context
	stdin   io.WriteCloser
	stdout  *bufio.Scanner
	stderr  tail
	stop    func() error // ends the child, once, and returns how it ended
	turn    chan struct{}
	failure error // guarded by turn
}

func startProcess(ctx context.Context, line string, timeout time.Duration) (*process, error) {
	p := &process{line: line, timeout: timeout, cmd: child.Shell(ctx, line), alive: ctx, turn: make(chan struct{}, 1)}
	p.cmd.Stderr = &p.stderr
	stdout, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.stdin, err = p.cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, fmt.Errorf("cannot start the oracle %q: %w", line, err)
	}
	p.stdout = bufio.NewScanner(stdout)
	p.stdout.Buffer(nil, maxReplyBytes)
	p.stop = sync.OnceValue(func() error {
		p.stdin.Close()
		kill := func() { _ = child.Kill(p.cmd) } // it fails only if nothing is left to kill
		defer kill()
		defer time.AfterFunc(exitGrace, kill).Stop()
		return p.cmd.Wait()
	})
	return p, nil
}

// Close ends the child and its descendants. How they end no longer matters.
func (p *process) Close() error {
	_ = p.stop()
	return nil
}

// ask sends a line and gives the answer to accept. If ctx ends first, the exchange finishes in the
// background, so that other callers still get their own answers.
func (p *process) ask(ctx context.Context, request []byte, accept func(reply []byte) error) error {
	select {
	case p.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	done := make(chan error, 1)
	go func() {
		defer func() { <-p.turn }()
		if p.failure == nil {
			if err := p.exchange(request, accept); err != nil {
				p.failure = p.diagnose(err)
			}
		}
		done <- p.failure
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *process) exchange(request []byte, accept func(reply []byte) error) error {
	// Writing while reading cannot block on a child that prints before it has read everything.
	// A failed write shows as a missing answer.
	go p.stdin.Write(request)
	answered := make(chan bool, 1)
	go func() { answered <- p.stdout.Scan() }()
	select {
	case ok := <-answered:
		if ok {
			return accept(p.stdout.Bytes())
		}
		if errors.Is(p.stdout.Err(), bufio.ErrTooLong) {
			return fmt.Errorf("answered with a line of over %d MB", maxReplyBytes>>20)
		}
		return errEnded
	case <-time.After(p.timeout):
		return fmt.Errorf("gave no answer in %v (does it end each answer with a newline, and flush?)", p.timeout)
	}
}

// diagnose stops a child that has failed, and adds what it said.
func (p *process) diagnose(failure error) error {
	if exit := p.stop(); exit != nil && errors.Is(failure, errEnded) {
		failure = fmt.Errorf("%w (%v)", failure, exit)
	}
	if err := p.alive.Err(); err != nil {
		return err
	}
	said := "its standard error was empty"
	if text := strings.TrimSpace(string(p.stderr)); text != "" {
		said = "its standard error:\n" + strings.ToValidUTF8(text, "?")
	}
	return fmt.Errorf("the oracle %q %w; %s", p.line, failure, said)
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	if len(*t) > stderrBytes {
		*t = bytes.Clone((*t)[len(*t)-stderrBytes:])
	}
	return len(data), nil
}
