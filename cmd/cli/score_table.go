package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner/table"
)

// scoreTableFlags are the flags of score that stand in for a task.
func scoreTableFlags() []cli.Flag { return slices.Concat(itemFlags(), preferenceFlags()) }

// tableScore is the JSON form of a theory's score on a table.
type tableScore struct {
	Version   int     `json:"version"`
	Score     int64   `json:"score"`
	Length    int64   `json:"length"`
	Penalty   int64   `json:"penalty"`
	Pairs     int     `json:"pairs"`
	Agreement float64 `json:"agreement"`
	// Ordered is what fit estimates for unseen items.
	Ordered   float64  `json:"ordered"`
	TopOne    *float64 `json:"top_1,omitempty"`
	Choices   int      `json:"choices,omitempty"`
	Fidelity  float64  `json:"fidelity"`
	Precision float64  `json:"precision"`
	Recall    float64  `json:"recall"`
	// Confusion is by the pairs' label, then the theory's, each in the order 1, 0, -1.
	Confusion [3][3]int `json:"confusion"`
	Rules     []string  `json:"rules"`
	Uncovered []string  `json:"uncovered"`
}

// scoreTable scores --theory on the items and preferences of scoreTableFlags.
func scoreTable(c *cli.Context) error {
	if err := noArguments(c); err != nil {
		return err
	}
	theory, err := readTheory(c)
	if err != nil {
		return err
	}
	parts, err := readPreferences(c, theory, "")
	if err != nil {
		return err
	}
	items := parts[0].items
	pairs := parts[0].Pairs
	ranking, err := applyTheory(c, theory, items)
	if err != nil {
		return err
	}
	uncovered, penalty := ranking.Uncovered(pairs)
	confusion := ranking.Confusion(pairs)
	length := int64(theory.Length())
	s := tableScore{
		Version:   tableJSONVersion,
		Score:     length + penalty,
		Length:    length,
		Penalty:   penalty,
		Pairs:     len(pairs),
		Agreement: confusion.Agreement(),
		Ordered:   confusion.Ordered(),
		Fidelity:  confusion.Fidelity(),
		Precision: confusion.Precision(),
		Recall:    confusion.Recall(),
		Rules:     theory.ASP(),
		Uncovered: table.PairIDs(uncovered),
	}
	if parts[0].Choices {
		s.TopOne = new(0.0)
		*s.TopOne, s.Choices = ranking.TopOne(pairs)
	}
	for i, truth := range table.Labels() {
		for j, predicted := range table.Labels() {
			s.Confusion[i][j] = confusion.Count(truth, predicted)
		}
	}
	if wantsJSON(c) {
		return jsonEncoder(c.App.Writer).Encode(s)
	}
	if err := s.print(c.App.Writer); err != nil {
		return err
	}
	r := ranker{Ranking: ranking, theory: theory, items: items}
	return r.printUncovered(c.App.Writer, pairs, uncovered)
}

func (s tableScore) print(w io.Writer) error {
	fmt.Fprintf(w, "score      %d (length %d + penalty %d)\n", s.Score, s.Length, s.Penalty)
	fmt.Fprintf(w, "agreement  %s (%d of %d pairs)\n", english.Fraction(s.Agreement), s.Pairs-len(s.Uncovered), s.Pairs)
	fmt.Fprintf(w, "ordered    %s\n", english.Fraction(s.Ordered))
	if s.TopOne != nil {
		fmt.Fprintf(w, "top-1      %s (of %s)\n", english.Fraction(*s.TopOne), english.Count(s.Choices, "choice"))
	}
	fmt.Fprintf(w, "fidelity   %s\nprecision  %s\nrecall     %s\n\n",
		english.Fraction(s.Fidelity), english.Fraction(s.Precision), english.Fraction(s.Recall))
	rows := [][]string{{"label", "theory: first", "tie", "second"}}
	for i, name := range []string{"first", "tie", "second"} {
		row := []string{name}
		for _, count := range s.Confusion[i] {
			row = append(row, strconv.Itoa(count))
		}
		rows = append(rows, row)
	}
	return printColumns(w, rows)
}

func (r ranker) printUncovered(w io.Writer, pairs []table.Pair, uncovered []int) error {
	const most = 20
	if len(uncovered) == 0 {
		return nil
	}
	shown := uncovered[:min(len(uncovered), most)]
	rows := [][]string{nil, {"not covered", "first", "second", "label", "theory"}}
	for i, id := range table.PairIDs(shown) {
		p := pairs[shown[i]]
		label, rule := r.Decide(p.First, p.Second)
		verdict := label.String()
		if label != table.Tie {
			verdict += fmt.Sprint(" by rule ", rule+1)
		}
		first := english.Display(r.items.ID(p.First))
		second := english.Display(r.items.ID(p.Second))
		rows = append(rows, []string{id, first, second, p.Label.String(), verdict})
	}
	if len(uncovered) > most {
		rows = append(rows, []string{fmt.Sprintf("and %d more, which --format json lists", len(uncovered)-most)})
	}
	return printColumns(w, rows)
}
