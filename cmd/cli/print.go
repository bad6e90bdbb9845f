package cli

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/csvsafe"
	"github.com/loas/loas/internal/english"
)

// note tells the user something that is not part of the answer.
func note(c *cli.Context, text string) { fmt.Fprintln(c.App.ErrWriter, "loas:", text) }

func noteAll(c *cli.Context, notes []string) {
	for _, text := range notes {
		note(c, text)
	}
}

// stoppedEarly is the note on a theory of fit or explain that a stop cut short.
const stoppedEarly = "stopped early: this is the best theory so far, and it is unproven"

func printLines(w io.Writer, lines []string) {
	for _, line := range lines {
		fmt.Fprintln(w, line)
	}
}

// jsonEncoder leaves "<" and ">" readable, since rules are full of them.
func jsonEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder
}

// textCell keeps a user's text from acting as a formula or steering a terminal.
func textCell(c *cli.Context, text string) string {
	if !wantsCSV(c) {
		return english.Display(text)
	}
	return csvsafe.Cell(text)
}

func printRows(c *cli.Context, w io.Writer, rows [][]string) error {
	if wantsCSV(c) {
		return csv.NewWriter(w).WriteAll(rows)
	}
	return printColumns(w, rows)
}

func printColumns(w io.Writer, rows [][]string) error {
	columns := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, strings.TrimRight(strings.Join(row, "\t"), "\t"))
	}
	return columns.Flush()
}
