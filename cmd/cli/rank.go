package cli

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/csvsafe"
	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table"
)

func rankCommand() *cli.Command {
	return &cli.Command{
		Name:  "rank",
		Usage: "order a table of items by a theory",
		Description: `Prints the items from best to worst, with their costs; lower is better. The
theory comes from "loas fit", or is any weak constraints over value(column,N)
and column(category).

Example:
   loas rank --items examples/tables/applicants.csv --theory examples/tables/hiring.lp --why
   loas rank --items examples/tables/applicants.csv --theory examples/tables/hiring.lp --between Ada,Bo`,
		Flags: slices.Concat(itemFlags(), []cli.Flag{
			&cli.StringFlag{Name: "theory", TakesFile: true, Usage: "the theory: a `FILE` of weak constraints"},
			switchFlag("why", "say which rule puts each item above the next"),
			&cli.StringFlag{Name: "between", Usage: "only compare the two items `A,B`, rule by rule"},
			timeLimitFlag(),
			&cli.StringFlag{Name: "format", Value: "text", Usage: "print `text`, csv or json"},
		}),
		Before: noArguments,
		Action: rank,
	}
}

// tableJSONVersion numbers the JSON of rank, and of score on tables.
const tableJSONVersion = 1

// ranker is a theory applied to items.
type ranker struct {
	*table.Ranking
	theory *table.Theory
	items  *table.Items
}

func rank(c *cli.Context) error {
	if format := c.String("format"); !slices.Contains([]string{"text", "csv", "json"}, format) {
		return fmt.Errorf("--format is text, csv or json, not %q", format)
	}
	var r ranker
	var err error
	if r.theory, err = readTheory(c); err != nil {
		return err
	}
	if r.items, err = readItems(c, r.theory); err != nil {
		return err
	}
	if r.Ranking, err = applyTheory(c, r.theory, r.items); err != nil {
		return err
	}
	if c.IsSet("between") {
		return r.printComparison(c)
	}
	return r.printOrder(c)
}

type rankedItem struct {
	Rank  int     `json:"rank"`
	ID    string  `json:"id"`
	Costs []int64 `json:"costs"`
	// Rule, from 1, puts the item above the next. It is absent for a tie.
	Rule int `json:"above_next_by_rule,omitempty"`
}

// places gives tied items one rank, and skips as many after them.
func (r ranker) places() []rankedItem {
	order := r.Order()
	places := make([]rankedItem, len(order))
	for i, item := range order {
		places[i] = rankedItem{Rank: i + 1, ID: r.items.ID(item), Costs: r.Costs(item)}
		if i > 0 {
			label, rule := r.Decide(order[i-1], item)
			if places[i-1].Rule = rule + 1; label == table.Tie {
				places[i].Rank = places[i-1].Rank
			}
		}
	}
	return places
}

func (r ranker) printOrder(c *cli.Context) error {
	places, english := r.places(), r.theory.English()
	if wantsJSON(c) {
		return jsonEncoder(c.App.Writer).Encode(struct {
			Version int          `json:"version"`
			Rules   []string     `json:"rules"`
			English []string     `json:"english"`
			Levels  []int        `json:"levels"`
			Ranking []rankedItem `json:"ranking"`
		}{tableJSONVersion, r.theory.ASP(), english, r.theory.Levels(), places})
	}
	header := []string{"rank", "id"}
	for _, level := range r.theory.Levels() {
		header = append(header, fmt.Sprint("cost@", level))
	}
	if c.Bool("why") {
		header = append(header, "above the next by")
	}
	rows := [][]string{header}
	for i, p := range places {
		row := []string{strconv.Itoa(p.Rank), textCell(c, p.ID)}
		for _, cost := range p.Costs {
			row = append(row, fmt.Sprint(cost))
		}
		switch {
		case !c.Bool("why"):
		case p.Rule > 0:
			row = append(row, fmt.Sprintf("rule %d: %s", p.Rule, english[p.Rule-1]))
		case i+1 < len(places):
			row = append(row, "a tie")
		default:
			row = append(row, "")
		}
		rows = append(rows, row)
	}
	return printRows(c, rows)
}

type ruleCosts struct {
	Rule    string   `json:"rule"`
	English string   `json:"english"`
	Level   int      `json:"level"`
	Costs   [2]int64 `json:"costs"`
}

func (r ranker) printComparison(c *cli.Context) error {
	first, second, err := twoItems(r.items, "--between", c.String("between"))
	if err != nil {
		return err
	}
	label, decider := r.Decide(first, second)
	rules, english := []ruleCosts{}, r.theory.English()
	for i, rule := range r.theory.ASP() {
		rules = append(rules, ruleCosts{rule, english[i], r.theory.Rules[i].Level, [2]int64{r.RuleCost(i, first), r.RuleCost(i, second)}})
	}
	if wantsJSON(c) {
		return jsonEncoder(c.App.Writer).Encode(struct {
			Version int         `json:"version"`
			First   string      `json:"first"`
			Second  string      `json:"second"`
			Label   table.Label `json:"label"`
			Rule    int         `json:"deciding_rule,omitempty"`
			Rules   []ruleCosts `json:"rules"`
		}{tableJSONVersion, r.items.ID(first), r.items.ID(second), label, decider + 1, rules})
	}
	a, b := textCell(c, r.items.ID(first)), textCell(c, r.items.ID(second))
	rows := [][]string{{"rule", "level", "cost of " + a, "cost of " + b, "reading"}}
	for i, rule := range rules {
		rows = append(rows, []string{strconv.Itoa(i + 1), strconv.Itoa(rule.Level), fmt.Sprint(rule.Costs[0]), fmt.Sprint(rule.Costs[1]), rule.English})
	}
	if label == table.Second {
		a, b = b, a
	}
	switch w := c.App.Writer; {
	case c.String("format") == "csv":
	case label == table.Tie:
		fmt.Fprintf(w, "%s and %s tie.\n\n", a, b)
	default:
		fmt.Fprintf(w, "%s is preferred to %s by rule %d: %s.\n\n", a, b, decider+1, english[decider])
	}
	return printRows(c, rows)
}

// twoItems reads "A,B" as a row of CSV, so that an id with a comma can be quoted.
func twoItems(items *table.Items, flag, text string) (first, second int, err error) {
	ids, err := csv.NewReader(strings.NewReader(text)).Read()
	if err != nil || len(ids) != 2 {
		return 0, 0, fmt.Errorf("%s takes two ids with a comma between them, not %q", flag, text)
	}
	var rows [2]int
	for i, id := range ids {
		var ok bool
		if rows[i], ok = items.Index(id); !ok {
			return 0, 0, fmt.Errorf("%s: no item has the id %q", flag, id)
		}
	}
	return rows[0], rows[1], nil
}

// textCell keeps a user's text from acting as a formula or steering a terminal.
func textCell(c *cli.Context, text string) string {
	if c.String("format") != "csv" {
		return english.Display(text)
	}
	return csvsafe.Cell(text)
}

func printRows(c *cli.Context, rows [][]string) error {
	if c.String("format") == "csv" {
		return csv.NewWriter(c.App.Writer).WriteAll(rows)
	}
	return printColumns(c.App.Writer, rows)
}

func printColumns(w io.Writer, rows [][]string) error {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	return columns.Flush()
}
