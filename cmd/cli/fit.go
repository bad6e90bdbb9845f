package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/safefile"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/table"
)

func fitCommand() *cli.Command {
	return &cli.Command{
		Name:  "fit",
		Usage: "learn a theory from a table of items and preferences between them",
		Description: `Prints weak constraints, each under its reading in English. Saved to a file,
they are all that "loas rank" needs to order new items.

Example:
   loas fit --items examples/recipes/recipes.csv --pairs examples/recipes/preferences.csv --where user=4
   loas fit --items examples/tables/resumes.csv --score-column score --out theory.lp`,
		Flags: slices.Concat(itemFlags(), preferenceFlags(), modelFlags(), []cli.Flag{
			&cli.StringFlag{Name: "out", Aliases: []string{"o"}, TakesFile: true, Usage: "also save the theory in this `FILE`"},
			&cli.StringFlag{Name: "emit-task", TakesFile: true, Usage: "also write the equivalent learning task to this `FILE`"},
			switchFlag("quiet", "print the rules only", "q"),
		}, searchFlags()),
		Before: noArguments,
		Action: fit,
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

func fit(c *cli.Context) error {
	began := time.Now()
	ctx, cancel := limitedContext(c)
	defer cancel()
	opts, err := fitOptions(c)
	if err = cmp.Or(err, keepInputs(c)); err != nil {
		return err
	}
	items, pairs, err := readPreferences(ctx, c, nil)
	if err != nil && ctx.Err() != nil {
		return errNoHypothesis
	} else if err != nil {
		return err
	}
	result, err := table.Fit(ctx, items, pairs, opts)
	if err != nil {
		return err
	}
	noteAll(c, result.Notes)
	if ctx.Err() != nil && !result.Optimal {
		note(c, "stopped early: this is the best theory so far, and it is unproven")
	}
	summary := fitSummary{
		Summary: result.Summary(), Model: result.Model, English: result.Theory.English(), Theory: result.Theory.String(),
		Pairs: len(pairs), Agreement: result.Ranking.Confusion(pairs).Agreement(), HeldOut: result.Trials,
	}
	summary.Seconds = time.Since(began).Seconds()
	// The theory is printed first, so that a file that cannot be written does not lose it.
	return cmp.Or(printFit(c, summary), saveFit(c, result))
}

// keepInputs refuses to write over a file that the command reads.
func keepInputs(c *cli.Context) error {
	for _, output := range []string{"out", "emit-task"} {
		target, err := os.Stat(c.String(output))
		for _, input := range []string{"items", "pairs", "rankings"} {
			if source, _ := os.Stat(c.String(input)); err == nil && target.Mode().IsRegular() && os.SameFile(source, target) {
				return fmt.Errorf("--%s would overwrite the file of --%s", output, input)
			}
		}
	}
	if path := c.String("out"); path != "" && path == c.String("emit-task") {
		return fmt.Errorf("--out and --emit-task both name %s", path)
	}
	return nil
}

func printFit(c *cli.Context, s fitSummary) error {
	w := c.App.Writer
	if wantsJSON(c) {
		return jsonEncoder(w).Encode(s)
	}
	if c.Bool("quiet") {
		for _, rule := range s.Rules {
			fmt.Fprintln(w, rule)
		}
		return nil
	}
	fmt.Fprintln(w, s.Theory)
	model := string(s.Model)
	if s.Model == table.Scorecard {
		model += ", in which more points are better"
	}
	fmt.Fprintf(w, "%%%% Model   : %s\n", model)
	fmt.Fprintf(w, "%%%% Agrees  : with %.1f%% of the %d pairs that it was fitted to\n", 100*s.Agreement, s.Pairs)
	if len(s.HeldOut) > 0 {
		var trials []string
		for _, t := range s.HeldOut {
			trials = append(trials, fmt.Sprintf("%s %.1f%%", t.Model, 100*t.Agreement))
		}
		fmt.Fprintf(w, "%%%% Held out: %s, of %d pairs, in brief trials\n", strings.Join(trials, ", "), s.HeldOut[0].Pairs)
	}
	printSummary(w, &learner.Result{
		Status: s.Status, Score: *s.Score, LowerBound: *s.LowerBound, Length: s.Length, Penalty: s.Penalty,
		Strategy: s.Strategy, Elapsed: time.Duration(s.Seconds * float64(time.Second)),
	})
	return nil
}

func saveFit(c *cli.Context, result *table.Result) error {
	if path := c.String("out"); path != "" {
		if err := safefile.WriteBytes(path, []byte(result.Theory.String())); err != nil {
			return err
		}
	}
	if path := c.String("emit-task"); path != "" {
		return safefile.Write(path, func(w io.Writer) error { return result.WriteTask(c.Context, w) })
	}
	return nil
}
