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
	Fidelity  float64 `json:"fidelity"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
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
	items, pairs, err := readPreferences(c, theory)
	if err != nil {
		return err
	}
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
		Fidelity:  confusion.Fidelity(),
		Precision: confusion.Precision(),
		Recall:    confusion.Recall(),
		Rules:     theory.ASP(),
		Uncovered: table.PairIDs(uncovered),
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
	fmt.Fprintf(w, "agreement  %.3f (%d of %d pairs)\n", s.Agreement, s.Pairs-len(s.Uncovered), s.Pairs)
	fmt.Fprintf(w, "fidelity   %.3f\nprecision  %.3f\nrecall     %.3f\n\n", s.Fidelity, s.Precision, s.Recall)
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
