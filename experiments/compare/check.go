package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/internal/tasklist"
	"github.com/loas/loas/learner"
)

func (a *answer) sameClaims(b *answer) bool {
	return a.status == b.status && a.bound == b.bound && slices.Equal(a.rules, b.rules) &&
		scoreText(a.score) == scoreText(b.score)
}

// check turns an answer into a row, with a score of our own.
func (s *subject) check(ctx context.Context, a *answer) (Row, error) {
	row := Row{Status: a.status, Rules: a.rules, Recorded: a.recorded, Note: a.note, OtherSpace: a.otherSpace}
	row.fewerRules = a.fewerRules
	if a.bound > 0 {
		row.LowerBound = new(a.bound)
	}
	if a.status != Optimal && a.status != Feasible {
		return row, nil
	}
	coverage, err := learner.Score(ctx, s.task, strings.Join(a.rules, "\n"))
	if err != nil {
		return row, fmt.Errorf("scoring its theory: %w", err)
	}
	if len(coverage.Hard) > 0 {
		row.Status = Invalid
		failed := english.Count(len(coverage.Hard), "hard example")
		row.faults = []string{fmt.Sprintf("its theory fails %s, first %s", failed, coverage.Hard[0])}
		return row, nil
	}
	row.Score = new(coverage.Score())
	if a.ignoredLimit != nil && *row.Score >= *a.ignoredLimit {
		row.OtherSpace = true
		row.Note = "its version ignores #max_penalty"
	}
	if a.status == Optimal {
		row.LowerBound = row.Score
	}
	if a.score != nil && *a.score != *row.Score {
		row.faults = []string{fmt.Sprintf("it claims score %d for a theory that scores %d", *a.score, *row.Score)}
	}
	return row, nil
}

// faultsAmong gathers what is wrong with any run of one solver on one task.
func faultsAmong(runs []Row) (faults []string) {
	for _, run := range runs {
		faults = append(faults, run.faults...)
		if run.Proven() && runs[0].Proven() && run.floor() != runs[0].floor() {
			faults = append(faults, fmt.Sprintf("one run claims %s and another %s", runs[0].claim(), run.claim()))
		}
	}
	slices.Sort(faults)
	return slices.Compact(faults)
}

// floor is the least score that the row says is possible.
func (r Row) floor() int64 {
	switch {
	case r.Status == Unsatisfiable:
		return learner.Infinite
	case r.LowerBound != nil:
		return *r.LowerBound
	}
	return 0
}

func (r Row) claim() string {
	if r.floor() == learner.Infinite {
		return "that there is no solution"
	}
	return fmt.Sprintf("that nothing scores below %d", r.floor())
}

// crossCheck holds the rows of one task against each other and the index. A
// theory that we have scored refutes any higher bound, so the bound is blamed.
func crossCheck(rows []Row, known tasklist.Known) {
	best := learner.Infinite
	witness := ""
	consider := func(score *int64, source string) {
		if score != nil && *score < best {
			best = *score
			witness = source
		}
	}
	for _, row := range rows {
		if !row.OtherSpace {
			consider(row.Score, row.Solver+" found")
		}
	}
	consider(known.Optimum, "index.tsv gives")
	consider(known.UpperBound, "index.tsv gives")
	for i := range rows {
		row := &rows[i]
		row.Disagreements = slices.Clone(row.faults)
		switch {
		case row.floor() <= best:
		case row.fewerRules:
			row.Note = fmt.Sprintf("%s score %d, perhaps with a rule that ILASP drops: compare with --version=4",
				witness, best)
		default:
			row.Disagreements = append(row.Disagreements,
				fmt.Sprintf("it claims %s, but %s score %d", row.claim(), witness, best))
		}
		if row.Score != nil && !row.OtherSpace && known.Optimum != nil && *row.Score < *known.Optimum {
			indexed := Row{LowerBound: known.Optimum}
			row.Disagreements = append(row.Disagreements,
				fmt.Sprintf("it found score %d, but index.tsv claims %s", *row.Score, indexed.claim()))
		}
	}
}
