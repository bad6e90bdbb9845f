package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/whynot"
)

func scoreCommand() *cli.Command {
	return &cli.Command{
		Name:      "score",
		Usage:     "score a theory on a task, or on a table of pairs",
		ArgsUsage: "[TASK.las...]",
		Description: `Prints a theory's score, the share of examples and orderings that it agrees with,
and what it does not cover. The theory may be the output of loas or of ILASP.
If the task has a bias, it also says why the theory is not the one that is learned.

Example:
   loas examples/journeys.las > theory.lp
   loas score --theory theory.lp examples/journeys.las
   loas score --theory examples/tables/hiring.lp --items examples/tables/resumes.csv --score-column score`,
		Flags: slices.Concat([]cli.Flag{
			inputFlag("theory", "the rules and weak constraints in `FILE`"),
			switchFlag("quiet", "do not say why the theory is not learned, which can take seconds", "q"),
		}, scoreTableFlags(), taskFlags(), []cli.Flag{timeLimitFlag(), formatFlag()}),
		Action: score,
	}
}

type scoreReport struct {
	Version   int      `json:"version"`
	Score     *int64   `json:"score"` // null if a hard example is uncovered
	Length    int64    `json:"length"`
	Penalty   int64    `json:"penalty"`
	Orderings int      `json:"orderings"`
	Covered   int      `json:"covered"`
	Agreement float64  `json:"agreement"`
	Uncovered []string `json:"uncovered"`
	Hard      []string `json:"uncovered_hard"`

	Examples        int `json:"examples"`
	CoveredExamples int `json:"covered_examples"`

	Why *whynot.Report `json:"why,omitempty"`
}

func score(c *cli.Context) error {
	if !c.IsSet("theory") {
		return seeHelp(c, "name the theory with --theory")
	}
	ctx := c.Context
	if slices.ContainsFunc(scoreTableFlags(), func(f cli.Flag) bool { return c.IsSet(f.Names()[0]) }) {
		return scoreTable(c)
	}
	task, err := readTask(c)
	if err != nil {
		return err
	}
	theory, err := readProgram(c, c.String("theory"))
	if err != nil {
		return err
	}
	coverage, err := cancel.Await(ctx, func() (*learner.Coverage, error) {
		return learner.ScoreProgram(ctx, task, c.String("theory"), theory)
	})
	if err != nil {
		return err
	}
	report := scoreReport{
		Version:   1,
		Length:    coverage.Length,
		Penalty:   coverage.Penalty,
		Orderings: coverage.Orderings,
		Covered:   coverage.Covered,
		Agreement: 1,
		Uncovered: append([]string{}, coverage.Uncovered...),
		Hard:      append([]string{}, coverage.Hard...),

		Examples:        coverage.Examples,
		CoveredExamples: coverage.CoveredExamples,
	}
	if coverage.Orderings > 0 {
		report.Agreement = float64(coverage.Covered) / float64(coverage.Orderings)
	}
	if len(coverage.Hard) == 0 {
		report.Score = new(coverage.Score())
	}
	if task.HasBias() && !c.Bool("quiet") {
		report.Why, err = explainTheory(c, task, theory, coverage)
		if err != nil {
			return err
		}
	}
	if wantsJSON(c) {
		return jsonEncoder(c.App.Writer).Encode(report)
	}
	report.print(c, task.LearnsRules() || len(theory.Rules)+len(theory.Facts) > 0)
	return nil
}

// explainTheory takes as long as a diagnosis may, unless the user has set a limit.
func explainTheory(
	c *cli.Context, task *learner.Task, theory syntax.Program, coverage *learner.Coverage,
) (*whynot.Report, error) {
	ctx, release := context.WithTimeout(c.Context, cmp.Or(timeLimit(c), diagnosisTime))
	defer release()
	return whynot.Explain(ctx, task, theory, coverage, learner.Options{Strategy: auto.Strategy{}, Seed: defaultSeed})
}

// print leaves out the examples unless there are rules, since weak constraints have no effect on them.
func (r scoreReport) print(c *cli.Context, hasRules bool) {
	w := c.App.Writer
	if r.Score != nil {
		fmt.Fprintf(w, "score      %d (length %d + penalty %d)\n", *r.Score, r.Length, r.Penalty)
	} else {
		fmt.Fprintf(w, "score      none, as hard examples are uncovered: %s\n", strings.Join(r.Hard, ", "))
	}
	if hasRules && r.Examples > 0 {
		share := english.Fraction(float64(r.CoveredExamples) / float64(r.Examples))
		fmt.Fprintf(w, "coverage   %s (%d of %d examples)\n", share, r.CoveredExamples, r.Examples)
	}
	if !hasRules || r.Orderings > 0 {
		fmt.Fprintf(w, "agreement  %s (%d of %d orderings)\n", english.Fraction(r.Agreement), r.Covered, r.Orderings)
	}
	if len(r.Uncovered) > 0 {
		fmt.Fprintf(w, "uncovered  %s\n", strings.Join(r.Uncovered, ", "))
	}
	if r.Why != nil {
		fmt.Fprintln(w)
		printLines(w, r.Why.Lines())
	}
}
