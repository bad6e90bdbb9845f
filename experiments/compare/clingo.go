package compare

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/export"
)

// Clingo runs clingo on the task's ASP export. Its time leaves out the export,
// in which loas has already grounded the task and dropped useless candidates;
// a row's note gives that time.
type Clingo struct {
	Path  string
	Flags []string // such as --opt-strategy=usc
}

// Name returns "clingo" and the flags.
func (c Clingo) Name() string { return nameWithFlags("clingo", c.Flags) }

func (c Clingo) file(*subject) string { return programFile(c.Path) }

func (c Clingo) solve(ctx context.Context, s *subject, limit time.Duration) (*answer, error) {
	began := time.Now()
	var program bytes.Buffer
	problem, err := s.task.Problem(ctx)
	if err == nil {
		err = export.ASP(ctx, &program, problem)
	}
	if errors.Is(err, export.ErrUnsupported) || errors.Is(err, learner.ErrLearnsRules) {
		return &answer{status: Declined, note: err.Error()}, nil
	} else if err != nil {
		return nil, err
	}
	note := fmt.Sprintf("after an export of %s s", rounded(time.Since(began).Seconds()))

	p := process{stdin: &program}
	p.stdout.scores.pattern = regexp.MustCompile(`(?m)^Optimization: (\d+)`)
	p.stdout.bounds.pattern = regexp.MustCompile(`(?m)^Progression : \[ *(\d+);`)
	args := slices.Concat(c.Flags, []string{"-"})
	if below, ok := s.task.ScoreLimit(); ok {
		args = append(args, fmt.Sprint("--opt-mode=opt,", below-1))
	}
	if err := p.run(ctx, limit, c.Path, args...); err != nil {
		return nil, err
	}
	a, err := readClingo(string(p.stdout.data), problem)
	switch {
	case err != nil:
		return nil, err
	case a.status == Unknown && p.Killed:
		a.status = Timeout
	case !p.Killed && (a.status == Unknown || !slices.Contains(clingoAnswers, p.ExitCode)):
		return nil, p.failure()
	}
	a.note = note
	return p.measured(a), nil
}

// clingoAnswers are its exit codes for a model, for a model when interrupted,
// for no model, and for an optimum. Its Python build always exits with 0.
var clingoAnswers = []int{0, 10, 11, 20, 30}

// readClingo takes the last whole model from output that may have been cut short.
func readClingo(output string, problem *learner.Problem) (*answer, error) {
	a := &answer{status: Unknown}
	var previous, model string
	for line := range strings.Lines(output[:strings.LastIndexByte(output, '\n')+1]) {
		line = strings.TrimSpace(line)
		switch cost, isCost := strings.CutPrefix(line, "Optimization: "); {
		case isCost:
			score, err := strconv.ParseInt(cost, 10, 64)
			if err != nil {
				return nil, fmt.Errorf("its output has the cost %.40q", cost)
			}
			a.status = Feasible
			a.score = &score
			model = previous
		case line == "OPTIMUM FOUND" && a.status == Feasible:
			a.status = Optimal
		case line == "UNSATISFIABLE":
			a.status = Unsatisfiable
		}
		previous = line
	}
	hypothesis, err := export.ParseModel(model)
	if err != nil {
		return nil, fmt.Errorf("its last model: %w", err)
	}
	for _, r := range hypothesis {
		hasCandidate := 0 <= r.Candidate && r.Candidate < len(problem.Candidates)
		hasLevel := 0 <= r.Level && r.Level < len(problem.Levels)
		if !hasCandidate || !hasLevel || !problem.Candidates[r.Candidate].Allows(r.Level) {
			return nil, fmt.Errorf("its last model has use(%d,%d), which is outside the space", r.Candidate, r.Level)
		}
	}
	a.rules = problem.Rules(hypothesis)
	return a, nil
}
