package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
	"github.com/loas/loas/learner/table/workbook"
)

// itemFlags name a table of items and say how to read it.
func itemFlags() []cli.Flag {
	return []cli.Flag{
		inputFlag("items", "the items: a CSV, TSV or .xlsx `FILE` with a header and one row for each"),
		&cli.StringFlag{Name: "sheet", DefaultText: "the first", Usage: "the `NAME` of the items' sheet in a workbook"},
		&cli.StringFlag{Name: "id", DefaultText: "id, or the first", Usage: "the `COLUMN` that names the items"},
		listFlag("categorical", "take this `COLUMN` as categories, even if it has numbers"),
		listFlag("numeric", "take this `COLUMN` as numbers, even if it is called category, type or kind"),
		listFlag("ignore", "leave out this `COLUMN`"),
		&cli.StringFlag{
			Name:        "decimal",
			DefaultText: "as the numbers show",
			Usage:       "the decimal `MARK`: point or comma",
		},
		&cli.StringFlag{
			Name:        "dates",
			DefaultText: "as the dates show",
			Usage:       "the `ORDER` in a date such as 01/02/2024: dmy or mdy",
		},
	}
}

func whereFlag() cli.Flag {
	return listFlag("where", "keep only the preferences in rows with `COLUMN=VALUE`")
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
		listFlag("monotone", "with `COLUMN=up` more of it is never worse, and with COLUMN=down never better"),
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
	opts.Monotone, err = monotoneColumns(c.StringSlice("monotone"))
	if err != nil {
		return opts, err
	}
	opts.Strategy, err = known.byName(c.String("strategy"))
	return opts, err
}

func monotoneColumns(given []string) (map[string]table.Direction, error) {
	directions := map[string]table.Direction{"up": table.Up, "down": table.Down}
	columns := map[string]table.Direction{}
	for _, text := range given {
		at := strings.LastIndex(text, "=")
		direction := directions[strings.ToLower(strings.TrimSpace(text[at+1:]))]
		if at < 1 || direction == 0 {
			return nil, fmt.Errorf("--monotone takes COLUMN=up or COLUMN=down, not %q", text)
		}
		column := strings.TrimSpace(text[:at])
		if columns[column] == -direction {
			return nil, fmt.Errorf("--monotone gives column %q both directions", column)
		}
		columns[column] = direction
	}
	return columns, nil
}

func missingFlag(c *cli.Context, name string) error {
	return seeHelp(c, "--"+name+" is missing")
}

// readItems reads itemFlags. With a theory, it keeps only the columns that that uses.
func readItems(c *cli.Context, theory *table.Theory) (*table.Items, error) {
	rows, err := readRows(c, theory, sheet.Layout{})
	return rows.Items, err
}

// readRows also takes the layout's columns out of the items.
func readRows(c *cli.Context, theory *table.Theory, layout sheet.Layout) (sheet.Rows, error) {
	if c.String("items") == "" {
		return sheet.Rows{}, missingFlag(c, "items")
	}
	opts := sheet.ItemOptions{
		ID:          c.String("id"),
		Categorical: c.StringSlice("categorical"),
		Numeric:     c.StringSlice("numeric"),
		Ignore:      c.StringSlice("ignore"),
		Decimal:     sheet.Decimal(c.String("decimal")),
		Dates:       sheet.DateOrder(c.String("dates")),
		DatesAsText: c.IsSet("oracle"), // a model was trained on the cells as they are written
		For:         theory,
	}
	read := func(name string, r io.Reader) (sheet.Rows, []string, error) {
		return sheet.ReadRows(c.Context, name, r, layout, opts)
	}
	return readTable(c, c.String("items"), c.String("sheet"), read)
}

// readTable is readInput for a file that may be a workbook.
func readTable[T any](c *cli.Context, path, sheetName string, read inputReader[T]) (T, error) {
	return readInput(c, path, func(name string, r io.Reader) (value T, notes []string, err error) {
		text, notes, err := workbook.Text(name, r, sheetName)
		if err != nil {
			return value, nil, err
		}
		value, more, err := read(name, text)
		return value, append(notes, more...), err
	})
}

func pairOptions(c *cli.Context) sheet.PairOptions {
	return sheet.PairOptions{Where: c.StringSlice("where"), Decimal: sheet.Decimal(c.String("decimal"))}
}

func readPairs(c *cli.Context, path string, items *table.Items) ([]table.Pair, error) {
	return readTable(c, path, "", func(name string, r io.Reader) ([]table.Pair, []string, error) {
		return sheet.ReadPairs(c.Context, name, r, items, pairOptions(c))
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
