package compare

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/loas/loas/experiments/compare/internal/monitor"
)

// process is a program that has run.
type process struct {
	stdin          io.Reader
	stdout, stderr stream
	monitor.Usage
}

// stream keeps what a program writes, and when it reported each score and bound.
type stream struct {
	data           []byte
	cut            bool
	scanned        int
	scores, bounds figures
}

// figures are the numbers of one kind in a stream.
type figures struct {
	pattern *regexp.Regexp // of a line that reports one; may be nil
	values  []int64
	times   []time.Time
}

func (f *figures) scan(lines []byte) {
	if f.pattern == nil {
		return
	}
	now := time.Now()
	for _, match := range f.pattern.FindAllSubmatch(lines, -1) {
		if value, err := strconv.ParseInt(string(match[1]), 10, 64); err == nil {
			f.values = append(f.values, value)
			f.times = append(f.times, now)
		}
	}
}

func (s *stream) Write(p []byte) (int, error) {
	if s.cut || len(s.data)+len(p) > maxOutput {
		s.cut = true
		return len(p), nil
	}
	s.data = append(s.data, p...)
	if bytes.Contains(p, []byte("\n")) {
		end := bytes.LastIndexByte(s.data, '\n')
		s.scores.scan(s.data[s.scanned:end])
		s.bounds.scan(s.data[s.scanned:end])
		s.scanned = end
	}
	return len(p), nil
}

// run runs a command line to its end or its limit, and leaves nothing of it running.
func (p *process) run(ctx context.Context, limit time.Duration, path string, args ...string) (err error) {
	job := monitor.Job{Path: path, Args: args, Limit: limit, Stdin: p.stdin, Stdout: &p.stdout, Stderr: &p.stderr}
	p.Usage, err = job.Run(ctx)
	if err == nil && p.stdout.cut {
		return fmt.Errorf("it wrote over %d MB", maxOutput>>20)
	}
	return err
}

// measured adds to an answer what the run took, and the improvements that it reported on the way.
func (p *process) measured(a *answer) *answer {
	a.seconds = new(p.Wall.Seconds())
	a.cpuSeconds = new(p.CPU.Seconds())
	if p.PeakBytes > 0 {
		a.peakBytes = new(p.PeakBytes)
	}
	elapsed := func(at time.Time) float64 { return min(at.Sub(p.Began), p.Wall).Seconds() }
	for _, s := range []*stream{&p.stdout, &p.stderr} {
		for i, score := range s.scores.values {
			if a.curve == nil || score < a.curve[len(a.curve)-1].Score {
				a.curve = append(a.curve, Sample{elapsed(s.scores.times[i]), score})
			}
		}
		var highest int64
		for i, bound := range s.bounds.values {
			if bound > highest {
				highest = bound
				a.boundCurve = append(a.boundCurve, BoundSample{elapsed(s.bounds.times[i]), bound})
			}
		}
		a.bound = max(a.bound, highest)
	}
	return a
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
		return fmt.Errorf("%s: %s", p.State, words)
	}
	return fmt.Errorf("%s, with no output", p.State)
}

// operand keeps a file's name from being read as a flag.
func operand(path string) string {
	if strings.HasPrefix(path, "-") {
		return "./" + path
	}
	return path
}
