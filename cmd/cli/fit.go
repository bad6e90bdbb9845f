package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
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
   loas fit --items examples/tables/resumes.csv --score-column score --out theory.lp
   loas fit --items examples/tables/trips.csv --group trip --chosen chosen --person traveller`,
		Flags: slices.Concat(itemFlags(), preferenceFlags(), modelFlags(), []cli.Flag{
			textFlag("by", "fit each value of this `COLUMN`, such as each user, on its own"),
			outputFlag("out", "also save the theory in this `FILE`, or with --by each in this folder", "o"),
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
	Part      string         `json:"part,omitempty"`
	Model     table.Model    `json:"model"`
	English   []string       `json:"english"`
	Effects   []table.Effect `json:"effects"`
	Theory    string         `json:"theory"`
	Pairs     int            `json:"pairs"`
	Agreement float64        `json:"agreement"`
	Trials    []table.Trial  `json:"held_out,omitempty"`
	HeldOut   *table.HeldOut `json:"validation,omitempty"`
	Warning   string         `json:"warning,omitempty"`
}

func fit(c *cli.Context, known strategies) error {
	began := time.Now()
	opts, err := fitOptions(c, known)
	if err != nil {
		return err
	}
	opts.Validate = true
	parts, err := readPreferences(c, nil, c.String("by"))
	if err != nil {
		return err
	}
	if c.String("by") != "" {
		return fitEach(c, parts, opts)
	}
	result, summary, err := fitPart(c, parts[0], opts, "")
	if err != nil {
		return err
	}
	summary.Seconds = time.Since(began).Seconds()
	// The theory is printed first, so that a file that cannot be written does not lose it.
	if wantsJSON(c) {
		err = jsonEncoder(c.App.Writer).Encode(summary)
	} else {
		printFit(c, summary)
	}
	return cmp.Or(err, saveFit(c, result))
}

// fitPart starts each of its notes with prefix.
func fitPart(c *cli.Context, part labelled, opts table.Options, prefix string) (*table.Result, fitSummary, error) {
	began := time.Now()
	result, err := table.FitPreferences(c.Context, part.items, part.Preferences, opts)
	if err != nil {
		return nil, fitSummary{}, err
	}
	summary := fitSummary{
		Summary:   result.Summary(),
		Part:      part.part,
		Model:     result.Model,
		English:   result.Theory.English(),
		Effects:   result.Theory.Effects(),
		Theory:    result.Theory.String(),
		Pairs:     len(part.Pairs),
		Agreement: result.Ranking.Confusion(part.Pairs).Agreement(),
		Trials:    result.Trials,
		HeldOut:   result.HeldOut,
	}
	summary.Seconds = time.Since(began).Seconds()
	notes := result.Notes
	stopped := c.Context.Err() != nil
	if stopped && !result.Optimal {
		notes = append(notes, stoppedEarly)
	}
	if !stopped || result.HeldOut != nil {
		summary.Warning = result.HeldOut.Warning()
	}
	if summary.Warning != "" {
		notes = append(notes, "warning: "+summary.Warning)
	}
	for _, text := range notes {
		note(c, prefix+text)
	}
	return result, summary, nil
}

func printFit(c *cli.Context, s fitSummary) {
	w := c.App.Writer
	if c.Bool("quiet") {
		printLines(w, s.Rules)
		return
	}
	fmt.Fprintln(w, s.Theory)
	model := string(s.Model)
	if s.Model == table.Scorecard {
		model += ", in which more points are better"
	}
	fmt.Fprintf(w, "%%%% Model   : %s\n", model)
	if h := s.HeldOut; h != nil {
		fmt.Fprintf(w, "%%%% Held out: %s of pairs in order, for %d unseen %s\n", h.Agreement, h.Units, h.Unit)
		if h.TopOne != nil {
			fmt.Fprintf(w, "%%%% Top-1   : %s of their choices\n", h.TopOne)
		}
	}
	if s.Warning != "" {
		fmt.Fprintf(w, "%%%% Warning : %s\n", s.Warning)
	}
	fmt.Fprintf(w, "%%%% Agrees  : with %s of the %d pairs that it was fitted to\n",
		english.Percent(s.Agreement), s.Pairs)
	printSummary(w, &learner.Result{
		Status:     s.Status,
		Score:      *s.Score,
		LowerBound: *s.LowerBound,
		Length:     s.Length,
		Penalty:    s.Penalty,
		Strategy:   s.Strategy,
		Elapsed:    time.Duration(s.Seconds * float64(time.Second)),
	})
}

func saveFit(c *cli.Context, result *table.Result) error {
	// A fit that was stopped still gets its task.
	writeTask := func(w io.Writer) error { return result.WriteTask(context.WithoutCancel(c.Context), w) }
	return errors.Join(save(c, "out", theoryWriter(result.Theory)), save(c, "emit-task", writeTask))
}
