package cdcl

import "context"

// What each step costs, in the units of Solver.Meter.
const (
	workPerAssignment       = 10
	workPerUndo             = 4
	workPerWatch            = 2
	workPerClause           = 14
	workPerTerm             = 12
	workPerDecision         = 30
	workPerResolvedLiteral  = 12
	workPerMinimizedLiteral = 4
	workPerAddedLiteral     = 20
)

// workPerReport is a fraction of a millisecond.
const workPerReport = 200_000

// Report tells Meter of the work since the last report, and returns an error if
// Meter or ctx says to stop.
func (s *Solver) Report(ctx context.Context) error {
	work := s.work - s.metered
	s.metered = s.work
	if err := ctx.Err(); err != nil || s.Meter == nil {
		return err
	}
	return s.Meter(work)
}

// Poll is Report, if enough work has been done for one.
func (s *Solver) Poll(ctx context.Context) error {
	if s.work-s.metered < workPerReport {
		return nil
	}
	return s.Report(ctx)
}
