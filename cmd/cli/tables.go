package cli

import (
	"cmp"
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
		inputFlag("items", "the items: a CSV or TSV `FILE` with a header and one row for each"),
		&cli.StringFlag{Name: "id", DefaultText: "id, or the first", Usage: "the `COLUMN` that names the items"},
		listFlag("categorical", "take this `COLUMN` as categories, even if it has numbers"),
		listFlag("numeric", "take this `COLUMN` as numbers, even if it is called category, type or kind"),
		listFlag("ignore", "leave out this `COLUMN`"),
		&cli.StringFlag{
			Name:        "decimal",
			DefaultText: "as the numbers show",
			Usage:       "the decimal `MARK`: point or comma",
		},
	}
}

func whereFlag() cli.Flag {
	return listFlag("where", "keep only the preferences in rows with `COLUMN=VALUE`")
}

// preferenceFlags are the ways to give preferences between the items.
func preferenceFlags() []cli.Flag {
	return []cli.Flag{
		inputFlag("pairs", "a `FILE` with the columns first, second, label and perhaps penalty"),
		inputFlag("rankings", "in place of pairs, a `FILE` of rankings"),
		&cli.StringFlag{
			Name:    "score-column",
			Aliases: []string{"score"},
			Usage:   "in place of pairs, the `COLUMN` of the items in which higher is better",
		},
		textFlag("rank-column", "in place of pairs, the `COLUMN` of the items in which lower is better"),
		whereFlag(),
	}
}

// modelFlags choose the kind of theory to fit.
func modelFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{
			Name:  "model",
			Value: string(table.Auto),
			Usage: "the `KIND` of theory: lexicographic, scorecard or auto",
		},
		numberFlag("max-rules", table.DefaultMaxRules, "learn at most `N` rules"),
		numberFlag("levels", table.DefaultLevels, "give a lexicographic theory at most `N` levels"),
		&cli.StringFlag{
			Name:        "bias",
			DefaultText: "paper if lexicographic, else rich",
			Usage:       "the `SET` of rule bodies: paper, or rich for thresholds and negations too",
		},
		&cli.Float64Flag{Name: "effort", Value: 1, Usage: "multiply the work of the search by `X`"},
		&cli.StringFlag{Name: "noun", Value: "items", Usage: "the `PLURAL` that the English uses for the items"},
	}
}

// fitOptions reads modelFlags and searchFlags.
func fitOptions(c *cli.Context, known strategies) (table.Options, error) {
	opts := table.Options{
		Model:   table.Model(c.String("model")),
		Bias:    table.Bias(c.String("bias")),
		Levels:  c.Int("levels"),
		Effort:  c.Float64("effort"),
		Seed:    c.Uint64("seed"),
		Threads: c.Int("threads"),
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

func missingFlag(c *cli.Context, name string) error {
	return seeHelp(c, "--"+name+" is missing")
}

// readItems reads itemFlags. With a theory, it keeps only the columns that that uses.
func readItems(c *cli.Context, theory *table.Theory) (*table.Items, error) {
	items, _, err := readScoredItems(c, theory, "")
	return items, err
}

// readScoredItems also takes the column named score, if any, out of the items.
func readScoredItems(c *cli.Context, theory *table.Theory, score string) (*table.Items, []float64, error) {
	if c.String("items") == "" {
		return nil, nil, missingFlag(c, "items")
	}
	opts := sheet.ItemOptions{
		ID:          c.String("id"),
		Categorical: c.StringSlice("categorical"),
		Numeric:     c.StringSlice("numeric"),
		Ignore:      c.StringSlice("ignore"),
		Decimal:     sheet.Decimal(c.String("decimal")),
		For:         theory,
	}
	type scoredItems struct {
		items  *table.Items
		scores []float64
	}
	read, err := readInput(c, c.String("items"), func(name string, r io.Reader) (scoredItems, []string, error) {
		items, scores, notes, err := sheet.ReadScoredItems(c.Context, name, r, score, opts)
		return scoredItems{items, scores}, notes, err
	})
	return read.items, read.scores, err
}

func pairOptions(c *cli.Context) sheet.PairOptions {
	return sheet.PairOptions{Where: c.StringSlice("where"), Decimal: sheet.Decimal(c.String("decimal"))}
}

func readPairs(c *cli.Context, path string, items *table.Items) ([]table.Pair, error) {
	return readInput(c, path, func(name string, r io.Reader) ([]table.Pair, []string, error) {
		return sheet.ReadPairs(c.Context, name, r, items, pairOptions(c))
	})
}

// readPreferences reads itemFlags and preferenceFlags.
func readPreferences(c *cli.Context, theory *table.Theory) (*table.Items, []table.Pair, error) {
	if err := checkPreferenceFlags(c); err != nil {
		return nil, nil, err
	}
	items, column, err := readScoredItems(c, theory, cmp.Or(c.String("score-column"), c.String("rank-column")))
	if err != nil {
		return nil, nil, err
	}
	if path := c.String("pairs"); path != "" {
		pairs, err := readPairs(c, path, items)
		return items, pairs, err
	}
	rankings, err := readRankings(c, items, column)
	if err != nil {
		return nil, nil, err
	}
	pairs, total := table.PairsOf(rankings, c.Uint64("seed"))
	if total == 0 {
		return nil, nil, errors.New("no ranking has two items, so there are no pairs")
	}
	if int64(len(pairs)) < total {
		note(c, fmt.Sprintf("using a random %d of the %d pairs", len(pairs), total))
	}
	return items, pairs, nil
}

func checkPreferenceFlags(c *cli.Context) error {
	given := 0
	for _, name := range []string{"pairs", "rankings", "score-column", "rank-column"} {
		if c.String(name) != "" {
			given++
		}
	}
	switch {
	case given != 1:
		return seeHelp(c, "give one of --pairs, --rankings, --score-column and --rank-column")
	case c.IsSet("where") && c.String("pairs") == "" && c.String("rankings") == "":
		return errors.New("--where filters --pairs or --rankings, not the items")
	}
	return nil
}

// readRankings reads --rankings, or else ranks the items by the column that was taken out of them.
func readRankings(c *cli.Context, items *table.Items, column []float64) ([][]table.Scored, error) {
	switch {
	case c.String("score-column") != "":
		return [][]table.Scored{table.ByScore(column)}, nil
	case c.String("rank-column") != "":
		return [][]table.Scored{table.ByRank(column)}, nil
	}
	return readInput(c, c.String("rankings"), func(name string, r io.Reader) ([][]table.Scored, []string, error) {
		return sheet.ReadRankings(c.Context, name, r, items, pairOptions(c))
	})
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
	ranking, err := cancel.Await(c.Context, func() (*table.Ranking, error) {
		return theory.Apply(c.Context, items)
	})
	if err == nil {
		noteAll(c, ranking.Notes)
	}
	return ranking, err
}

// noArguments catches a file that was given without its flag.
func noArguments(c *cli.Context) error {
	if c.Args().Present() {
		return seeHelp(c, fmt.Sprintf("unexpected argument %q: each file follows its flag", c.Args().First()))
	}
	return nil
}
