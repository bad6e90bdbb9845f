package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
)

// itemFlags name a table of items and say how to read it.
func itemFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "items", TakesFile: true, Usage: "the items: a CSV or TSV `FILE` with a header and one row for each"},
		&cli.StringFlag{Name: "id", DefaultText: "id, or the first", Usage: "the `COLUMN` that names the items"},
		&cli.StringSliceFlag{Name: "categorical", Usage: "take this `COLUMN` as categories, even if it has numbers"},
		&cli.StringSliceFlag{Name: "numeric", Usage: "take this `COLUMN` as numbers, even if it is called category, type or kind"},
		&cli.StringSliceFlag{Name: "ignore", Usage: "leave out this `COLUMN`"},
		&cli.StringFlag{Name: "decimal", DefaultText: "as the numbers show", Usage: "the decimal `MARK`: point or comma"},
	}
}

func whereFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "where", Usage: "keep only the preferences in rows with `COLUMN=VALUE`"}
}

// preferenceFlags are the ways to give preferences between the items.
func preferenceFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "pairs", TakesFile: true, Usage: "a `FILE` with the columns first, second, label and perhaps penalty"},
		&cli.StringFlag{Name: "rankings", TakesFile: true, Usage: "in place of pairs, a `FILE` of rankings"},
		&cli.StringFlag{Name: "score-column", Aliases: []string{"score"}, Usage: "in place of pairs, the `COLUMN` of the items in which higher is better"},
		&cli.StringFlag{Name: "rank-column", Usage: "in place of pairs, the `COLUMN` of the items in which lower is better"},
		whereFlag(),
	}
}

// modelFlags choose the kind of theory to fit.
func modelFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "model", Value: string(table.Auto), Usage: "the `KIND` of theory: lexicographic, scorecard or auto"},
		&cli.IntFlag{Name: "max-rules", Base: 10, Value: table.DefaultMaxRules, Usage: "learn at most `N` rules"},
		&cli.IntFlag{Name: "levels", Base: 10, Value: table.DefaultLevels, Usage: "give a lexicographic theory at most `N` levels"},
		&cli.StringFlag{Name: "bias", DefaultText: "paper if lexicographic, else rich", Usage: "the `SET` of rule bodies: paper, or rich for thresholds and negations too"},
		&cli.Float64Flag{Name: "effort", Value: 1, Usage: "multiply the work of the search by `X`"},
		&cli.StringFlag{Name: "noun", Value: "items", Usage: "the `PLURAL` that the English uses for the items"},
	}
}

// fitOptions reads modelFlags and searchFlags.
func fitOptions(c *cli.Context, known strategies) (table.Options, error) {
	opts := table.Options{
		Model: table.Model(c.String("model")), Bias: table.Bias(c.String("bias")), Levels: c.Int("levels"),
		Effort: c.Float64("effort"), Seed: c.Uint64("seed"), Threads: c.Int("threads"),
	}
	if c.IsSet("max-rules") {
		opts.MaxRules = c.Int("max-rules")
	}
	if c.IsSet("noun") {
		opts.Noun = c.String("noun")
	}
	if c.Int("max-rules") < 1 || opts.Levels < 1 || !(opts.Effort > 0) {
		return opts, errors.New("--max-rules, --levels and --effort must be above 0")
	}
	var err error
	opts.Strategy, err = known.byName(c.String("strategy"))
	return opts, err
}

func noteAll(c *cli.Context, notes []string) {
	for _, text := range notes {
		note(c, text)
	}
}

func missingFlag(c *cli.Context, name string) error {
	return fmt.Errorf("--%s is missing (see %s --help)", name, c.Command.HelpName)
}

// readItems reads itemFlags. With a theory, it keeps only the columns that that uses.
func readItems(c *cli.Context, theory *table.Theory) (*table.Items, error) {
	items, _, err := readScoredItems(c.Context, c, theory, "")
	return items, err
}

func readScoredItems(ctx context.Context, c *cli.Context, theory *table.Theory, score string) (items *table.Items, scores []float64, err error) {
	if c.String("items") == "" {
		return nil, nil, missingFlag(c, "items")
	}
	opts := sheet.ItemOptions{
		ID: c.String("id"), Categorical: c.StringSlice("categorical"), Numeric: c.StringSlice("numeric"),
		Ignore: c.StringSlice("ignore"), Decimal: sheet.Decimal(c.String("decimal")), For: theory,
	}
	items, err = readInput(c, c.String("items"), func(name string, r io.Reader) (items *table.Items, notes []string, err error) {
		items, scores, notes, err = sheet.ReadScoredItems(ctx, name, r, score, opts)
		return items, notes, err
	})
	return items, scores, err
}

func pairOptions(c *cli.Context) sheet.PairOptions {
	return sheet.PairOptions{Where: c.StringSlice("where"), Decimal: sheet.Decimal(c.String("decimal"))}
}

func readPairs(ctx context.Context, c *cli.Context, path string, items *table.Items) ([]table.Pair, error) {
	return readInput(c, path, func(name string, r io.Reader) ([]table.Pair, []string, error) {
		return sheet.ReadPairs(ctx, name, r, items, pairOptions(c))
	})
}

// readPreferences reads itemFlags and preferenceFlags.
func readPreferences(ctx context.Context, c *cli.Context, theory *table.Theory) (*table.Items, []table.Pair, error) {
	given := 0
	for _, name := range []string{"pairs", "rankings", "score-column", "rank-column"} {
		if c.String(name) != "" {
			given++
		}
	}
	column := c.String("score-column") + c.String("rank-column")
	if given != 1 {
		return nil, nil, fmt.Errorf("give one of --pairs, --rankings, --score-column and --rank-column (see %s --help)", c.Command.HelpName)
	} else if column != "" && c.IsSet("where") {
		return nil, nil, errors.New("--where filters --pairs or --rankings, not the items")
	}
	items, scores, err := readScoredItems(ctx, c, theory, column)
	if err != nil {
		return nil, nil, err
	}
	if path := c.String("pairs"); path != "" {
		pairs, err := readPairs(ctx, c, path, items)
		return items, pairs, err
	}
	rankings := [][]table.Scored{nil}
	for item, score := range scores {
		if c.String("rank-column") != "" {
			score = -score
		}
		rankings[0] = append(rankings[0], table.Scored{Item: item, Score: score})
	}
	if column == "" {
		if rankings, err = readInput(c, c.String("rankings"), func(name string, r io.Reader) ([][]table.Scored, []string, error) {
			return sheet.ReadRankings(ctx, name, r, items, pairOptions(c))
		}); err != nil {
			return nil, nil, err
		}
	}
	pairs, total := table.PairsOf(rankings, c.Uint64("seed"))
	if total == 0 {
		return nil, nil, errors.New("no ranking has two items, so there are no pairs")
	} else if int64(len(pairs)) < total {
		note(c, fmt.Sprintf("using a random %d of the %d pairs", len(pairs), total))
	}
	return items, pairs, nil
}

func readTheory(c *cli.Context) (*table.Theory, error) {
	if c.String("theory") == "" {
		return nil, missingFlag(c, "theory")
	}
	theory, err := readInput(c, c.String("theory"), func(name string, r io.Reader) (*table.Theory, []string, error) {
		theory, err := table.ReadTheory(c.Context, name, r)
		if err == nil && len(theory.Rules) == 0 {
			return theory, []string{name + " has no weak constraints, so all items tie"}, nil
		}
		return theory, nil, err
	})
	if err != nil {
		return nil, err
	}
	return theory, guard(c, theory.Included)
}

func applyTheory(c *cli.Context, theory *table.Theory, items *table.Items) (*table.Ranking, error) {
	ranking, err := cancel.Await(c.Context, func() (*table.Ranking, error) { return theory.Apply(c.Context, items) })
	if err == nil {
		noteAll(c, ranking.Notes)
	}
	return ranking, err
}

// noArguments catches a file that was given without its flag.
func noArguments(c *cli.Context) error {
	if c.Args().Present() {
		return fmt.Errorf("unexpected argument %q: each file follows its flag (see %s --help)", c.Args().First(), c.Command.HelpName)
	}
	return nil
}
