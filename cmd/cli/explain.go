package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/experiments/report"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
	"github.com/loas/loas/oracle"
)

func explainCommand(known strategies) *cli.Command {
	return &cli.Command{
		Name:  "explain",
		Usage: "describe a black-box preference model with a few readable rules",
		Description: `Asks the model about the items and recombinations of them, fits a theory to its
answers, and measures that on unseen items. The model sees the table's columns in
their order and units, without the ids, and a higher score is preferred.

Example:
   loas explain --items examples/hiring/candidates.csv --oracle mlp:examples/hiring/biased.csv --report hiring.html
   loas explain --items examples/hiring/candidates.csv --oracle mlp:examples/hiring/biased.csv --local c01,c02`,
		Flags:  slices.Concat(itemFlags(), explainFlags(), modelFlags(), searchFlags(known)),
		Before: noArguments,
		Action: known.action(runExplain),
	}
}

func runExplain(c *cli.Context, known strategies) error {
	ctx := c.Context
	began := time.Now()
	request, err := readExplainFlags(c, known)
	if err != nil {
		return err
	}
	if err := guard(c, oracle.Files(ctx, c.String("oracle"))); err != nil {
		return err
	}
	items, err := readItems(c, nil)
	if err != nil {
		return err
	}
	queries, err := readQueries(ctx, c, items)
	if err != nil {
		return err
	}
	model, err := openOracle(ctx, c, items)
	if err != nil {
		return err
	}
	defer model.Close()
	var asked oracle.Oracle = model
	if c.Bool("reverse") {
		asked = explain.Reversed(model)
	}
	explainer := explain.New(items, asked)
	if manyQueries(c) {
		return explainMany(c, explainer, queries, request.local)
	}
	var x *explain.Explanation
	if queries != nil {
		x, err = explainer.Local(ctx, queries[0], request.local)
	} else {
		x, err = explainer.Global(ctx, request.global)
	}
	if err != nil {
		return err
	}
	x.Elapsed = time.Since(began)
	noteAll(c, x.Fit.Notes)
	if x.Stopped {
		note(c, stoppedEarly)
	}
	if wantsJSON(c) {
		err = jsonEncoder(c.App.Writer).Encode(x.Summary())
	} else {
		printExplanation(c, x)
	}
	return cmp.Or(err, saveReport(c, x.Page))
}

func openOracle(ctx context.Context, c *cli.Context, items *table.Items) (oracle.Model, error) {
	columns, rows := explain.Encode(items)
	return oracle.Open(ctx, c.String("oracle"), oracle.Config{
		Columns: columns, Items: rows, Seed: c.Uint64("seed"), Timeout: c.Duration("oracle-timeout"),
		ReadExamples: func(path string) ([]oracle.Example, error) {
			pairs, err := readPairs(c, path, items)
			return explain.Examples(rows, pairs), err
		},
	})
}

// readQueries returns nil for a global explanation.
func readQueries(ctx context.Context, c *cli.Context, items *table.Items) (queries []explain.Pair, err error) {
	for _, text := range c.StringSlice("local") {
		first, second, err := twoItems(items, "--local", text)
		if err != nil {
			return nil, err
		}
		queries = append(queries, explain.Pair{First: first, Second: second})
	}
	if !c.IsSet("queries") {
		return queries, nil
	}
	pairs, err := readInput(c, c.String("queries"), func(name string, r io.Reader) ([]table.Pair, []string, error) {
		opts := sheet.PairOptions{Unlabelled: true, Decimal: pairOptions(c).Decimal}
		return sheet.ReadPairs(ctx, name, r, items, opts)
	})
	return append(queries, explain.Unlabelled(pairs)...), err
}

// explainMany keeps the finished explanations if a later one fails or is stopped.
func explainMany(c *cli.Context, e *explain.Explainer, queries []explain.Pair, opts explain.LocalOptions) error {
	ctx := c.Context
	var failure error
	var summaries []explain.Summary
	done := 0
	for x, err := range e.Locals(ctx, queries, opts) {
		if err != nil {
			failure = err
			break
		}
		if wantsJSON(c) || c.IsSet("report") {
			summaries = append(summaries, x.Summary())
		}
		if !wantsJSON(c) {
			if done > 0 {
				fmt.Fprintln(c.App.Writer, "\n%"+strings.Repeat("-", 79))
			}
			printExplanation(c, x)
		}
		done++
	}
	if done == 0 {
		return failure
	}
	if done < len(queries) {
		note(c, fmt.Sprintf("stopped after %d of %d queries", done, len(queries)))
	}
	if ctx.Err() != nil {
		failure = nil
	}
	if wantsJSON(c) {
		failure = cmp.Or(failure, jsonEncoder(c.App.Writer).Encode(summaries))
	}
	overview := func(model string) report.Page { return explain.Overview(model, summaries) }
	return cmp.Or(failure, saveReport(c, overview))
}

func printExplanation(c *cli.Context, x *explain.Explanation) {
	if !c.Bool("quiet") {
		fmt.Fprintf(c.App.Writer, "%s%%%% Total   : %.3fs\n", x, x.Elapsed.Seconds())
		return
	}
	noteAll(c, x.Warnings())
	printLines(c.App.Writer, x.Fit.Theory.ASP())
}

// saveReport names the model by its file alone: a report is for passing on, and
// a path or a command line may be private.
func saveReport(c *cli.Context, page func(model string) report.Page) error {
	if !c.IsSet("report") {
		return nil
	}
	model := "the model"
	switch kind, path := oracleSpec(c); kind {
	case "onnx":
		model = filepath.Base(path)
	case "mlp":
		model = "a network trained on " + filepath.Base(path)
	}
	return save(c, "report", page(model).WriteHTML)
}
