package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/table"
)

func fitCommand(known strategies) *cli.Command {
	return &cli.Command{
		Name:  "fit",
		Usage: "learn a theory from a table of items and preferences between them",
		Description: `Prints weak constraints, each under its reading in English. Saved to a file,
they are all that "loas rank" needs to order new items.

Example:
   loas fit --items examples/recipes/recipes.csv --pairs examples/recipes/preferences.csv --where user=4
   loas fit --items examples/tables/resumes.csv --score-column score --out theory.lp`,
		Flags: slices.Concat(itemFlags(), preferenceFlags(), modelFlags(), []cli.Flag{
			outputFlag("out", "also save the theory in this `FILE`", "o"),
			outputFlag("emit-task", "also write the equivalent learning task to this `FILE`"),
			switchFlag("quiet", "print the rules only", "q"),
		}, searchFlags(known)),
		Before: noArguments,
		Action: known.action(fit),
	}
}

// fitSummary is the JSON form of a fit.
type fitSummary struct {
	learner.Summary
	Model     table.Model   `json:"model"`
	English   []string      `json:"english"`
	Theory    string        `json:"theory"`
	Pairs     int           `json:"pairs"`
	Agreement float64       `json:"agreement"`
	HeldOut   []table.Trial `json:"held_out,omitempty"`
}

func fit(c *cli.Context, known strategies) error {
	began := time.Now()
	ctx := c.Context
	opts, err := fitOptions(c, known)
	if err != nil {
		return err
	}
	items, pairs, err := readPreferences(c, nil)
	if err != nil {
		return err
	}
	result, err := table.Fit(ctx, items, pairs, opts)
	if err != nil {
		return err
	}
	noteAll(c, result.Notes)
	if ctx.Err() != nil && !result.Optimal {
		note(c, stoppedEarly)
	}
	summary := fitSummary{
		Summary:   result.Summary(),
		Model:     result.Model,
		English:   result.Theory.English(),
		Theory:    result.Theory.String(),
		Pairs:     len(pairs),
		Agreement: result.Ranking.Confusion(pairs).Agreement(),
		HeldOut:   result.Trials,
	}
	summary.Seconds = time.Since(began).Seconds()
	// The theory is printed first, so that a file that cannot be written does not lose it.
	return cmp.Or(printFit(c, summary), saveFit(c, result))
}

func printFit(c *cli.Context, s fitSummary) error {
	w := c.App.Writer
	if wantsJSON(c) {
		return jsonEncoder(w).Encode(s)
	}
	if c.Bool("quiet") {
		printLines(w, s.Rules)
		return nil
	}
	fmt.Fprintln(w, s.Theory)
	model := string(s.Model)
	if s.Model == table.Scorecard {
		model += ", in which more points are better"
	}
	fmt.Fprintf(w, "%%%% Model   : %s\n", model)
	fmt.Fprintf(w, "%%%% Agrees  : with %s of the %d pairs that it was fitted to\n",
		english.Percent(s.Agreement), s.Pairs)
	if len(s.HeldOut) > 0 {
		var trials []string
		for _, t := range s.HeldOut {
			trials = append(trials, fmt.Sprintf("%s %s", t.Model, english.Percent(t.Agreement)))
		}
		fmt.Fprintf(w, "%%%% Held out: %s, of %d pairs, in brief trials\n",
			strings.Join(trials, ", "), s.HeldOut[0].Pairs)
	}
	printSummary(w, &learner.Result{
		Status:     s.Status,
		Score:      *s.Score,
		LowerBound: *s.LowerBound,
		Length:     s.Length,
		Penalty:    s.Penalty,
		Strategy:   s.Strategy,
		Elapsed:    time.Duration(s.Seconds * float64(time.Second)),
	})
	return nil
}

func saveFit(c *cli.Context, result *table.Result) error {
	writeTheory := func(w io.Writer) error {
		_, err := io.WriteString(w, result.Theory.String())
		return err
	}
	// A fit that was stopped still gets its task.
	writeTask := func(w io.Writer) error { return result.WriteTask(context.WithoutCancel(c.Context), w) }
	return errors.Join(save(c, "out", writeTheory), save(c, "emit-task", writeTask))
}
