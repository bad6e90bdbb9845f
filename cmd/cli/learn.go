package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/ilaspflag"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/auto"
	"github.com/loas/loas/learner/space"
)

func learnCommand(known strategies) *cli.Command {
	return &cli.Command{
		Name:      "learn",
		Usage:     "learn the best theory for a task (the default command)",
		ArgsUsage: "TASK.las...",
		Description: `Reads the files as one task in ILASP's language, and prints the rules and weak
constraints of least score as an ASP program. Flags may stand before or after the
files. Ctrl-C prints the best theory so far.

Example:
   loas examples/journeys.las
   loas examples/rota.las
   loas --multi-wc --time-limit 10s --format json task.las
   loas --theories 10 --test new.las task.las`,
		Flags: slices.Concat(
			ilaspFlags(ilaspflag.Output), taskFlags(), searchFlags(known), theoriesFlags(), heldOutFlags()),
		Action: known.action(learn),
	}
}

func learn(c *cli.Context, known strategies) error {
	began := time.Now()
	ctx := c.Context
	opts, err := searchOptions(c, known)
	if err != nil {
		return err
	}
	if err := refuseHidden(c); err != nil {
		return err
	}
	opts.Theories = c.Int("theories")
	result := &learner.Result{Status: learner.Unknown, Strategy: opts.Strategy.Name()}
	var held holdOut
	task, err := readTask(c)
	if err == nil {
		held, err = planHoldOut(c, task)
	}
	switch {
	case err != nil && !cancel.Only(ctx, err):
		return err
	case err != nil: // stopped while reading
	case c.Bool("search-space"):
		return printSpace(ctx, c, task)
	default:
		learning, release := held.learning(ctx)
		defer release()
		result, err = learnWithProgress(learning, c, task, opts)
		if err != nil {
			return err
		}
		if err := held.measure(c, result, opts); err != nil {
			return err
		}
	}
	result.Elapsed = time.Since(began)
	if err := printResult(c, result, &held); err != nil {
		return err
	}
	if result.Status == learner.Unsatisfiable {
		return explainUnsatisfiable(ctx, c, task, opts)
	}
	noteTheories(c, result)
	return reportUnproven(c, result)
}

func learnWithProgress(
	ctx context.Context, c *cli.Context, task *learner.Task, opts learner.Options,
) (*learner.Result, error) {
	progress := startProgress(c)
	opts.OnProgress = progress.callback()
	result, err := learner.Learn(ctx, task, opts)
	progress.stop()
	if err != nil {
		return nil, err
	}
	for _, text := range result.Notes {
		// readTask has printed the parser's notes.
		if !slices.ContainsFunc(task.Notes, func(n syntax.Note) bool { return n.String() == text }) {
			note(c, text)
		}
	}
	return result, nil
}

// notedSpace generates the task's space, and prints the notes on it.
func notedSpace(ctx context.Context, c *cli.Context, task *learner.Task) (*space.Space, error) {
	s, err := task.Space(ctx)
	if err != nil {
		return nil, err
	}
	for _, n := range s.Notes {
		note(c, n.String())
	}
	if s.WhyEmpty != "" && !task.LearnsRules() {
		note(c, "the hypothesis space is empty: "+s.WhyEmpty)
	}
	return s, nil
}

func printSpace(ctx context.Context, c *cli.Context, task *learner.Task) error {
	weaks, err := notedSpace(ctx, c, task)
	if err != nil {
		return err
	}
	var rules []space.Rule
	if task.LearnsRules() {
		rules, err = notedRules(ctx, c, task, weaks)
		if err != nil {
			return err
		}
	}
	if err := printEach(ctx, c.App.Writer, slices.Values(rules)); err != nil {
		return err
	}
	return printEach(ctx, c.App.Writer, weaks.Rules())
}

// notedRules generates all the candidates that are not weak constraints, and prints the notes on them.
func notedRules(ctx context.Context, c *cli.Context, task *learner.Task, weaks *space.Space) ([]space.Rule, error) {
	s, err := task.RuleSpace(ctx)
	if err != nil {
		return nil, err
	}
	notes, err := s.Notes(ctx)
	if err != nil {
		return nil, err
	}
	for _, n := range notes {
		note(c, n.String())
	}
	rules, err := s.UpTo(ctx, math.MaxInt)
	for _, n := range s.BiasNotes() {
		note(c, n.String())
	}
	if err == nil && len(rules)+len(weaks.Candidates) == 0 {
		note(c, "the hypothesis space is empty: "+s.WhyEmpty())
	}
	return rules, err
}

func printEach[T fmt.Stringer](ctx context.Context, w io.Writer, lines iter.Seq[T]) error {
	for line := range lines {
		if _, err := io.WriteString(w, line.String()+"\n"); err != nil || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
	return nil
}

func printResult(c *cli.Context, result *learner.Result, held *holdOut) error {
	w := c.App.Writer
	switch {
	case wantsJSON(c):
		return jsonEncoder(w).Encode(held.report(result))
	case result.Status == learner.Unknown:
	case result.Status == learner.Unsatisfiable:
		fmt.Fprintln(w, "UNSATISFIABLE")
	case c.Bool("score-only"):
		printScores(w, result)
	default:
		printLines(w, result.Rules)
		fmt.Fprintln(w)
		if !c.Bool("quiet") {
			printSummary(w, result)
		}
		held.print(w, 0)
		printTheories(w, result, held)
	}
	return nil
}

func printSummary(w io.Writer, result *learner.Result) {
	fmt.Fprintf(w, "%%%% Score   : %d (length %d + penalty %d)\n", result.Score, result.Length, result.Penalty)
	if result.Status == learner.Optimal {
		fmt.Fprintln(w, "%% Status  : optimal")
	} else {
		fmt.Fprintf(w, "%%%% Status  : unproven, lower bound %d\n", result.LowerBound)
	}
	fmt.Fprintf(w, "%%%% Strategy: %s\n", result.Strategy)
	fmt.Fprintf(w, "%%%% Total   : %.3fs\n", result.Elapsed.Seconds())
}

// reportUnproven says so when a search was stopped, and fails if it has nothing to show.
func reportUnproven(c *cli.Context, result *learner.Result) error {
	switch result.Status {
	case learner.Unknown:
		return errNoAnswer
	case learner.Feasible:
		note(c, fmt.Sprintf("this theory is unproven: its score is %d, and none is below %d",
			result.Score, result.LowerBound))
	}
	return nil
}

// diagnosisTime bounds the search for a reason, which comes on top of the answer.
const diagnosisTime = 3 * time.Second

func explainUnsatisfiable(ctx context.Context, c *cli.Context, task *learner.Task, opts learner.Options) error {
	ctx, release := context.WithTimeout(ctx, diagnosisTime)
	defer release()
	opts.Theories = 0
	opts.Strategy = auto.Strategy{} // the chosen one may not take the variants
	diagnosis, err := learner.Diagnose(ctx, task, opts)
	if err != nil {
		return err
	}
	diagnosis.EmptySpace = "" // the result had it as a note
	lines := diagnosis.Lines()
	if len(lines) == 0 {
		lines = []string{"the hard examples conflict, but no small set of them was found in time"}
	}
	noteAll(c, lines)
	return nil
}
