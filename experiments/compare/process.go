package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/loas/loas/internal/child"
)

// process is a program that has run.
type process struct {
	stdin          io.Reader
	stdout, stderr stream
	seconds        float64
	exitCode       int
	state          string
	killed         bool // at the limit
}

// stream keeps what a program writes, and when it reported each score.
type stream struct {
	data    []byte
	cut     bool
	began   time.Time
	scores  *regexp.Regexp // of a line that reports one; may be nil
	scanned int
	curve   []Sample
}

func (s *stream) Write(p []byte) (int, error) {
	if s.cut || len(s.data)+len(p) > maxOutput {
		s.cut = true
		return len(p), nil
	}
	s.data = append(s.data, p...)
	if s.scores == nil || !bytes.Contains(p, []byte("\n")) {
		return len(p), nil
	}
	seconds := time.Since(s.began).Seconds()
	end := bytes.LastIndexByte(s.data, '\n')
	for _, match := range s.scores.FindAllSubmatch(s.data[s.scanned:end], -1) {
		score, err := strconv.ParseInt(string(match[1]), 10, 64)
		if err == nil && (s.curve == nil || score < s.curve[len(s.curve)-1].Score) {
			s.curve = append(s.curve, Sample{seconds, score})
		}
	}
	s.scanned = end
	return len(p), nil
}

// run runs a command line to its end, or ends its process group at the limit.
func (p *process) run(ctx context.Context, limit time.Duration, path string, args ...string) error {
	ctx, cancel := withLimit(ctx, limit)
	defer cancel()
	cmd := child.Command(ctx, path, args...)
	cmd.Stdin = p.stdin
	cmd.Stdout = &p.stdout
	cmd.Stderr = &p.stderr
	began := time.Now()
	p.stdout.began = began
	p.stderr.began = began
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	p.seconds = time.Since(began).Seconds()
	_ = child.Kill(cmd) // whatever it left running would slow the next solver
	if cmd.ProcessState == nil {
		return err
	}
	p.exitCode = cmd.ProcessState.ExitCode()
	p.state = cmd.ProcessState.String()
	p.killed = ctx.Err() != nil && err != nil && !errors.Is(err, exec.ErrWaitDelay)
	if p.stdout.cut {
		return fmt.Errorf("it wrote over %d MB", maxOutput>>20)
	}
	return nil
}

func withLimit(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit > 0 {
		return context.WithTimeout(ctx, limit)
	}
	return context.WithCancel(ctx)
}

// lastWords returns the last line on stderr, or else the first on stdout, where
// a program prints its usage.
func (p *process) lastWords() string {
	text := strings.TrimSpace(string(p.stderr.data))
	text = text[strings.LastIndexByte(text, '\n')+1:]
	if text == "" {
		text, _, _ = strings.Cut(strings.TrimSpace(string(p.stdout.data)), "\n")
	}
	return fmt.Sprintf("%.200s", strings.TrimSpace(text))
}

// failure explains an ending that was not expected.
func (p *process) failure() error {
	if words := p.lastWords(); words != "" {
		return fmt.Errorf("%s: %s", p.state, words)
	}
	return fmt.Errorf("%s, with no output", p.state)
}

// operand keeps a file's name from being read as a flag.
func operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
