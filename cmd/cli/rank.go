package cli

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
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
			inputFlag("theory", "the theory: a `FILE` of weak constraints"),
			groupFlag(),
			textFlag("person", "the `COLUMN` within which the groups are numbered, if they start anew for each person"),
			switchFlag("why", "say which rule puts each item above the next"),
			textFlag("between", "only compare the two items `A,B`, rule by rule"),
			timeLimitFlag(),
			formatFlag("csv"),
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
	rows   sheet.Rows // set by rank, for its groups
}

func rank(c *cli.Context) error {
	theory, err := readTheory(c)
	if err != nil {
		return err
	}
	rows, err := readRows(c, theory, sheet.Layout{Group: c.String("group"), Person: c.String("person")})
	if err != nil {
		return err
	}
	ranking, err := applyTheory(c, theory, rows.Items)
	if err != nil {
		return err
	}
	r := ranker{Ranking: ranking, theory: theory, items: rows.Items, rows: rows}
	if c.IsSet("between") {
		return r.printComparison(c, c.App.Writer)
	}
	// Sorting and laying out a large table takes seconds, and part of an order is no answer.
	text, err := cancel.Await(c.Context, func() (*bytes.Buffer, error) {
		var text bytes.Buffer
		return &text, r.printOrder(c, &text)
	})
	if err != nil {
		return err
	}
	_, err = text.WriteTo(c.App.Writer)
	return err
}

type rankedItem struct {
	Group string  `json:"group,omitempty"`
	Rank  int     `json:"rank"`
	ID    string  `json:"id"`
	Costs []int64 `json:"costs"`
	// Rule, from 1, puts the item above the next. It is absent for a tie.
	Rule int `json:"above_next_by_rule,omitempty"`
	// Points are a scorecard's, if they are not simply its cost negated.
	Points *float64 `json:"points,omitempty"`

	last bool // of its group
}

// rankReport is the JSON form of an order.
type rankReport struct {
	Version int          `json:"version"`
	Rules   []string     `json:"rules"`
	English []string     `json:"english"`
	Levels  []int        `json:"levels"`
	Ranking []rankedItem `json:"ranking"`
}

func (r ranker) rankedItems() []rankedItem {
	ranked := []rankedItem{}
	for _, set := range r.rows.Sets() {
		members := make([]int, len(set))
		for i, s := range set {
			members[i] = s.Item
		}
		for i, p := range r.PlacesAmong(members) {
			item := rankedItem{
				Group: r.rows.SetName(p.Item),
				Rank:  p.Rank,
				ID:    r.items.ID(p.Item),
				Costs: r.Costs(p.Item),
				Rule:  p.Rule + 1,
				last:  i == len(set)-1,
			}
			if len(item.Costs) == 1 && r.showsPoints() {
				item.Points = new(r.theory.Points(item.Costs[0]))
			}
			ranked = append(ranked, item)
		}
	}
	return ranked
}

func (r ranker) showsPoints() bool { return r.theory.Points(-1) != 1 }

func (r ranker) printOrder(c *cli.Context, w io.Writer) error {
	places := r.rankedItems()
	english := r.theory.English()
	if wantsJSON(c) {
		return jsonEncoder(w).Encode(rankReport{
			Version: tableJSONVersion,
			Rules:   r.theory.ASP(),
			English: english,
			Levels:  r.theory.Levels(),
			Ranking: places,
		})
	}
	header := []string{"rank", "id"}
	grouped := places[0].Group != ""
	if grouped {
		header = slices.Insert(header, 0, "group")
	}
	for _, level := range r.theory.Levels() {
		header = append(header, fmt.Sprint("cost@", level))
	}
	if places[0].Points != nil {
		header = append(header, "points")
	}
	if c.Bool("why") {
		header = append(header, "above the next by")
	}
	rows := [][]string{header}
	for _, p := range places {
		row := []string{strconv.Itoa(p.Rank), textCell(c, p.ID)}
		if grouped {
			row = slices.Insert(row, 0, textCell(c, p.Group))
		}
		for _, cost := range p.Costs {
			row = append(row, fmt.Sprint(cost))
		}
		if p.Points != nil {
			row = append(row, strconv.FormatFloat(*p.Points, 'f', -1, 64))
		}
		switch {
		case !c.Bool("why"):
		case p.Rule > 0:
			row = append(row, fmt.Sprintf("rule %d: %s", p.Rule, english[p.Rule-1]))
		case !p.last:
			row = append(row, "a tie")
		default:
			row = append(row, "")
		}
		rows = append(rows, row)
	}
	return printRows(c, w, rows)
}

type ruleCosts struct {
	Rule    string   `json:"rule"`
	English string   `json:"english"`
	Level   int      `json:"level"`
	Costs   [2]int64 `json:"costs"`
}

// comparisonReport is the JSON form of --between.
type comparisonReport struct {
	Version int         `json:"version"`
	First   string      `json:"first"`
	Second  string      `json:"second"`
	Label   table.Label `json:"label"`
	Rule    int         `json:"deciding_rule,omitempty"`
	Rules   []ruleCosts `json:"rules"`
}

func (r ranker) printComparison(c *cli.Context, w io.Writer) error {
	first, second, err := twoItems(r.items, "--between", c.String("between"))
	if err != nil {
		return err
	}
	label, decider := r.Decide(first, second)
	english := r.theory.English()
	rules := []ruleCosts{}
	for i, rule := range r.theory.ASP() {
		rules = append(rules, ruleCosts{
			Rule:    rule,
			English: english[i],
			Level:   r.theory.Rules[i].Level,
			Costs:   [2]int64{r.RuleCost(i, first), r.RuleCost(i, second)},
		})
	}
	if wantsJSON(c) {
		return jsonEncoder(w).Encode(comparisonReport{
			Version: tableJSONVersion,
			First:   r.items.ID(first),
			Second:  r.items.ID(second),
			Label:   label,
			Rule:    decider + 1,
			Rules:   rules,
		})
	}
	a := textCell(c, r.items.ID(first))
	b := textCell(c, r.items.ID(second))
	rows := [][]string{{"rule", "level", "cost of " + a, "cost of " + b, "reading"}}
	for i, rule := range rules {
		rows = append(rows, []string{
			strconv.Itoa(i + 1),
			strconv.Itoa(rule.Level),
			fmt.Sprint(rule.Costs[0]),
			fmt.Sprint(rule.Costs[1]),
			rule.English,
		})
	}
	if label == table.Second {
		a, b = b, a
	}
	switch {
	case wantsCSV(c):
	case label == table.Tie:
		fmt.Fprintf(w, "%s and %s tie.\n\n", a, b)
	default:
		fmt.Fprintf(w, "%s is preferred to %s by rule %d: %s.\n\n", a, b, decider+1, english[decider])
	}
	return printRows(c, w, rows)
}

// twoItems reads "A,B" as a row of CSV, so that an id with a comma can be quoted.
func twoItems(items *table.Items, flag, text string) (first, second int, err error) {
	ids, err := csv.NewReader(strings.NewReader(text)).Read()
	if err != nil || len(ids) != 2 {
		return 0, 0, fmt.Errorf("%s takes two ids with a comma between them, not %q", flag, text)
	}
	var rows [2]int
	for i, id := range ids {
		row, ok := items.Index(id)
		if !ok {
			return 0, 0, fmt.Errorf("%s: no item has the id %q", flag, id)
		}
		rows[i] = row
	}
	return rows[0], rows[1], nil
}
