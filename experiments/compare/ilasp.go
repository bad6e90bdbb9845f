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
)

// ILASP runs the user's copy of ILASP, with --version=4 unless the task's flags
// name another.
type ILASP struct{ Path string }

// Name returns "ILASP".
func (ILASP) Name() string { return "ILASP" }

func (i ILASP) file(*subject) string { return programFile(i.Path) }

func (i ILASP) solve(ctx context.Context, s *subject, limit time.Duration) (*answer, error) {
	var p process
	if err := p.run(ctx, limit, i.Path, append(s.ilaspFlags(), operand(s.Path))...); err != nil {
		return nil, err
	}
	if p.killed {
		return &answer{status: Timeout, seconds: &p.seconds}, nil
	}
	out, err := readILASP(ctx, "its output", bytes.NewReader(p.stdout.data))
	switch {
	case p.exitCode == 1 && err == nil && out.unsatisfiable: // as algorithms 2 and 2i end
	case p.exitCode != 0 || len(p.stdout.data) == 0:
		return nil, p.failure()
	case err != nil:
		return nil, err
	}
	a := out.answer(s)
	a.seconds = &p.seconds
	return a, nil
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
	a := out.answer(s)
	a.seconds = cmp.Or(out.seconds, s.ILASPSeconds)
	a.recorded = true
	return a, nil
}

// answer keeps the rules as printed. Two of them may have equal tuples, which
// learner.Score keeps apart, as ILASP did while learning.
func (out *ilaspOutput) answer(s *subject) *answer {
	if out.unsatisfiable {
		a := &answer{status: Unsatisfiable}
		if s.task.IsVersion2() && s.task.MaxPenalty == nil {
			a.note = "with no #max_penalty, its algorithms 2 and 2i admit only scores below 15"
		}
		return a
	}
	a := &answer{status: Optimal, rules: out.rules()}
	var levels []string
	for _, rule := range out.theory.Weaks {
		level := rule.Level.String()
		if slices.Contains(levels, level) && !s.task.SharesLevels() {
			a.note = fmt.Sprintf("level %s has several rules, as ILASP 3 allows: compare with --multi-wc", level)
		}
		levels = append(levels, level)
	}
	return a
}
