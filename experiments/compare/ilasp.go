package compare

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/loas/loas/learner"
)

// ILASP runs the user's copy of ILASP, with --version=4 unless its own flags or
// the task's name another.
type ILASP struct {
	Path  string
	Flags []string // such as --version=2i or --restarts; see [CheckILASPFlags]
	Label string   // tells apart several copies; "ILASP" if empty
}

// Name returns the label and the flags.
func (i ILASP) Name() string { return nameWithFlags(cmp.Or(i.Label, "ILASP"), i.Flags) }

func (i ILASP) file(*subject) string { return programFile(i.Path) }

func (i ILASP) solve(ctx context.Context, s *subject, limit time.Duration) (*answer, error) {
	setting, err := readSetting(i.Flags)
	if err != nil {
		return nil, err
	}
	given := setting.applied(*s.task)
	args := slices.Concat(given.Flags(), setting.tuning, []string{operand(s.Path)})
	var p process
	if err := p.run(ctx, limit, i.Path, args...); err != nil {
		return nil, err
	}
	if p.Killed {
		return p.measured(&answer{status: Timeout}), nil
	}
	out, err := readILASP(ctx, "its output", bytes.NewReader(p.stdout.data))
	switch {
	case p.ExitCode == 1 && err == nil && out.unsatisfiable: // as algorithms 2 and 2i end
	case p.ExitCode != 0 || len(p.stdout.data) == 0:
		return nil, p.failure()
	case err != nil:
		return nil, err
	}
	return p.measured(out.answer(s.task, given)), nil
}

// RecordedILASP stands in for ILASP with the file NAME.out beside NAME.las. A
// task without one has no row.
type RecordedILASP struct{}

// Name returns "ILASP (recorded)".
func (RecordedILASP) Name() string { return "ILASP (recorded)" }

// file passes over an empty record, such as the shell makes for "> NAME.out".
func (RecordedILASP) file(s *subject) string {
	path := strings.TrimSuffix(s.Path, filepath.Ext(s.Path)) + ".out"
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return ""
	}
	return path
}

func (r RecordedILASP) solve(ctx context.Context, s *subject, _ time.Duration) (*answer, error) {
	path := r.file(s)
	if s.altered || path == "" {
		return nil, errAbsent
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	out, err := readILASP(ctx, path, file)
	if err != nil {
		return nil, err
	}
	a := out.answer(s.task, s.task)
	a.seconds = cmp.Or(out.seconds, s.ILASPSeconds)
	a.recorded = true
	return a, nil
}

// answer keeps the rules as printed. Two of them may have equal tuples, which
// learner.Score keeps apart, as ILASP did while learning. Given is the task
// with the version that ILASP ran under.
func (out *ilaspOutput) answer(task, given *learner.Task) *answer {
	fewerRules := task.Version == "" && task.HasRuleModes()
	if out.unsatisfiable {
		a := &answer{status: Unsatisfiable, fewerRules: fewerRules}
		if given.IsVersion2() && given.MaxPenalty == nil {
			a.note = "with no #max_penalty, its algorithms 2 and 2i admit only scores below 15"
		}
		return a
	}
	a := &answer{status: Optimal, rules: out.rules(), fewerRules: fewerRules}
	if limit, honoured := task.ScoreLimit(); honoured && !given.IsVersion2() {
		a.ignoredLimit = &limit
	}
	var levels []string
	for _, rule := range out.theory.Weaks {
		level := rule.Level.String()
		if slices.Contains(levels, level) && !task.SharesLevels() {
			a.otherSpace = given.SharesLevels()
			allowing := "ILASP 3"
			if a.otherSpace {
				allowing = "--version=" + given.Version
			}
			a.note = fmt.Sprintf("level %s has several rules, as %s allows: compare with --multi-wc", level, allowing)
		}
		levels = append(levels, level)
	}
	return a
}
