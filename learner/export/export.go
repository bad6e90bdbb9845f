// Package export writes a learner.Problem for other solvers: as weighted MaxSAT
// or as an ASP program. The optimum of either is the problem's least score, on
// one level, and every optimal model holds an optimal hypothesis.
package export

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
)

// ErrUnsupported is wrapped by the error for a problem that a format cannot
// hold exactly.
var ErrUnsupported = errors.New("cannot be exported")

// source is a problem made ready for export.
type source struct {
	*learner.Problem // simplified
	given            *learner.Problem
	background       []bool // by level
	fewPairs         int

	checker, lenient, strict *learner.Checker
}

func newSource(ctx context.Context, given *learner.Problem) (*source, error) {
	p, err := given.Simplified(ctx)
	if err != nil {
		return nil, err
	}
	return &source{
		Problem:    p,
		given:      given,
		fewPairs:   fewPairs,
		background: cnf.BackgroundLevels(p),
		checker:    p.NewChecker(),
		lenient:    cnf.CheckerAccepting(p, func(r learner.Relation) learner.Relation { return r | learner.Equal }),
		strict:     cnf.CheckerAccepting(p, func(r learner.Relation) learner.Relation { return r &^ learner.Equal }),
	}, nil
}

// number returns a candidate's index in the problem that the caller gave.
func (s *source) number(candidate int) int {
	if s.Problem == s.given {
		return candidate
	}
	return s.Original(learner.Hypothesis{{Candidate: candidate}})[0].Candidate
}

// legend names a rule and, if the problem came from a task, shows it. The
// result fits in a comment of one line.
func (s *source) legend(r learner.Rule) string {
	name := fmt.Sprintf(useAtom, s.number(r.Candidate), r.Level)
	text := strings.Join(s.Rules(learner.Hypothesis{r}), " ")
	lines := strings.FieldsFunc(text, endsLine)
	return strings.Join(append([]string{name}, lines...), " ")
}

func endsLine(r rune) bool { return r == '\n' || r == '\r' }

func (s *source) refuse(ordering int, reason string) error {
	name := s.Orderings[ordering].ID
	if name == "" {
		return fmt.Errorf("an ordering %w: %s", ErrUnsupported, reason)
	}
	return fmt.Errorf("ordering %s %w: %s", name, ErrUnsupported, reason)
}

const useAtom = "use(%d,%d)"

// ParseModel returns the hypothesis in a model of the ASP export, given as the
// line of atoms that clingo prints. It belongs to the problem that was exported.
func ParseModel(atoms string) (learner.Hypothesis, error) {
	h := learner.Hypothesis{}
	for atom := range strings.FieldsSeq(atoms) {
		var r learner.Rule
		_, err := fmt.Sscanf(atom, useAtom, &r.Candidate, &r.Level)
		if err != nil || atom != fmt.Sprintf(useAtom, r.Candidate, r.Level) {
			return nil, fmt.Errorf("%.40q is not an atom use(CANDIDATE,LEVEL)", atom)
		}
		h = append(h, r)
	}
	return h.Sorted(), nil
}
