package compare

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/loas/loas/learner"
)

// grace is how long past the limit loas has to print its best theory.
const grace = 2 * time.Second

// Loas runs "loas learn" with one strategy. The time is that of the whole
// command, as a peer's is: starting, reading, grounding, searching and printing.
type Loas struct {
	Path     string
	Strategy string
	Flags    []string // such as --threads
}

// Name returns "loas" and the strategy.
func (l Loas) Name() string { return "loas " + l.Strategy }

func (l Loas) file(*subject) string { return programFile(l.Path) }

func (l Loas) solve(ctx context.Context, s *subject, limit time.Duration) (*answer, error) {
	command := []string{"learn", "-d", "--format=json", "--strategy=" + l.Strategy, "--time-limit=" + limit.String()}
	args := slices.Concat(command, l.Flags, s.Flags, []string{operand(s.Path)})
	killAfter := limit
	if limit > 0 {
		killAfter += grace
	}
	var p process
	p.stderr.scores.pattern = regexp.MustCompile(`(?m)^%%.*\bscore (\d+).*lower bound`)
	p.stderr.bounds.pattern = regexp.MustCompile(`(?m)^%%.*\bscore \w+, lower bound (\d+)`)
	if err := p.run(ctx, killAfter, l.Path, args...); err != nil {
		return nil, err
	}
	var summary learner.Summary
	if err := json.Unmarshal(p.stdout.data, &summary); err != nil {
		if p.Killed {
			note := fmt.Sprint("killed ", grace, " past the limit")
			return p.measured(&answer{status: Timeout, note: note}), nil
		}
		if _, reason, declined := strings.Cut(p.lastWords(), learner.ErrDeclined.Error()+": "); declined {
			return &answer{status: Declined, note: reason}, nil
		}
		return nil, p.failure()
	}
	a := &answer{status: Status(summary.Status), rules: summary.Rules, score: summary.Score}
	if summary.LowerBound != nil {
		a.bound = *summary.LowerBound
	}
	if a.status == Unknown && limit > 0 && p.Wall >= limit {
		a.status = Timeout
	}
	return p.measured(a), nil
}
