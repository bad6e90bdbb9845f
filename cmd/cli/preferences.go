package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
)

// preferenceFlags are the ways to give preferences between the items.
func preferenceFlags() []cli.Flag {
	return []cli.Flag{
		inputFlag("pairs", "a `FILE` with the columns winner and loser, or first, second and perhaps label"),
		inputFlag("rankings", "in place of pairs, a `FILE` of rankings"),
		&cli.StringFlag{
			Name:    "score-column",
			Aliases: []string{"score"},
			Usage:   "in place of pairs, the `COLUMN` of the items in which higher is better",
		},
		textFlag("rank-column", "in place of pairs, the `COLUMN` of the items in which lower is better"),
		textFlag("chosen", "in place of pairs, the `COLUMN` that marks the chosen row of each --group"),
		groupFlag(),
		personFlag(),
		whereFlag(),
		textFlag("preference-sheet", "the sheet to read, by `NAME`, if --pairs or --rankings is a workbook"),
	}
}

func groupFlag() cli.Flag {
	return textFlag("group", "compare only the rows that agree in this `COLUMN`, such as one choice set")
}

func personFlag() cli.Flag {
	return textFlag("person", "the `COLUMN` that says whose each row is; fit then tests on unseen people")
}

// labelled is items with preferences between them.
type labelled struct {
	table.Preferences
	items *table.Items
	part  string // its value in the column of --by
}

// readPreferences reads itemFlags and preferenceFlags, in one part for each value of the column by.
func readPreferences(c *cli.Context, theory *table.Theory, by string) ([]labelled, error) {
	if err := checkPreferenceFlags(c); err != nil {
		return nil, err
	}
	read := readScoredRows
	if c.String("pairs") != "" {
		read = readPairParts
	} else if c.String("rankings") != "" {
		read = readRankingParts
	}
	parts, err := read(c, theory, by)
	if err != nil {
		return nil, err
	}
	var usable []labelled
	for _, part := range parts {
		if len(part.Pairs) > 0 {
			usable = append(usable, part)
		} else if by != "" {
			note(c, fmt.Sprintf("%s %q has no two items to compare, and is left out", by, part.part))
		}
	}
	switch {
	case len(usable) > 0:
		return usable, nil
	case c.String("chosen") != "":
		return nil, errors.New("no set has both a chosen row and another, so there are no pairs")
	}
	return nil, errors.New("no ranking has two items, so there are no pairs")
}

func checkPreferenceFlags(c *cli.Context) error {
	given := 0
	for _, name := range []string{"pairs", "rankings", "score-column", "rank-column", "chosen"} {
		if c.String(name) != "" {
			given++
		}
	}
	inItems := c.String("pairs") == "" && c.String("rankings") == ""
	switch {
	case given != 1:
		return seeHelp(c, "give one of --pairs, --rankings, --score-column, --rank-column and --chosen")
	case c.String("chosen") != "" && c.String("group") == "":
		return seeHelp(c, "--chosen needs --group, the column that tells the choice sets apart")
	case !inItems && (c.IsSet("group") || c.IsSet("person")):
		return errors.New("--group and --person go with --chosen, --score-column or --rank-column")
	case inItems && c.IsSet("preference-sheet"):
		return errors.New("--preference-sheet goes with --pairs or --rankings; --sheet is for the items")
	}
	return nil
}

// readScoredRows is for preferences in a column of the items.
func readScoredRows(c *cli.Context, theory *table.Theory, by string) ([]labelled, error) {
	rows, err := readRows(c, theory, sheet.Layout{
		Score:  c.String("score-column"),
		Rank:   c.String("rank-column"),
		Chosen: c.String("chosen"),
		Group:  c.String("group"),
		Person: c.String("person"),
		By:     by,
		Where:  c.StringSlice("where"),
	})
	if err != nil {
		return nil, err
	}
	var parts []labelled
	for _, part := range rows.Split() {
		preferences, implied := part.Value.Preferences(c.Uint64("seed"))
		noteSampling(c, preferences.Pairs, implied)
		parts = append(parts, labelled{Preferences: preferences, items: part.Value.Items, part: part.Name})
	}
	return parts, nil
}

func noteSampling(c *cli.Context, pairs []table.Pair, implied int64) {
	if int64(len(pairs)) < implied {
		note(c, fmt.Sprintf("using a random %d of the %d pairs", len(pairs), implied))
	}
}

func readPairParts(c *cli.Context, theory *table.Theory, by string) ([]labelled, error) {
	items, err := readItems(c, theory)
	if err != nil {
		return nil, err
	}
	read := func(name string, r io.Reader) ([]sheet.Part[[]table.Pair], []string, error) {
		return sheet.ReadPairsBy(c.Context, name, r, items, by, pairOptions(c))
	}
	file, err := readTable(c, c.String("pairs"), c.String("preference-sheet"), read)
	var parts []labelled
	for _, part := range file {
		preferences := table.Preferences{Pairs: part.Value}
		parts = append(parts, labelled{Preferences: preferences, items: items, part: part.Name})
	}
	return parts, err
}

func readRankingParts(c *cli.Context, theory *table.Theory, by string) ([]labelled, error) {
	items, err := readItems(c, theory)
	if err != nil {
		return nil, err
	}
	read := func(name string, r io.Reader) (sheet.Rankings, []string, error) {
		return sheet.ReadRankingsBy(c.Context, name, r, items, by, pairOptions(c))
	}
	file, err := readTable(c, c.String("rankings"), c.String("preference-sheet"), read)
	if theory == nil {
		items = file.Items
	}
	var parts []labelled
	for _, part := range file.Parts {
		pairs, implied := table.PairsOf(part.Value, c.Uint64("seed"))
		noteSampling(c, pairs, implied)
		parts = append(parts, labelled{Preferences: table.Preferences{Pairs: pairs}, items: items, part: part.Name})
	}
	return parts, err
}
