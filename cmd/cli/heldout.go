package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/internal/cancel"
	"github.com/loas/loas/internal/english"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/heldout"
)

func heldOutFlags() []cli.Flag {
	return []cli.Flag{
		countFlag("folds", "cross-validate, with the examples dealt into `K` folds", 2, heldout.MaxFolds),
		inputFlag("test", "measure the theory on the examples and orderings in `FILE`"),
	}
}

// holdOut is what --folds or --test asks for, and then its outcome. Its zero value asks for nothing.
type holdOut struct {
	folds *heldout.Folds
	test  *heldout.Test

	validation *heldout.Validation
	measures   []*heldout.Measure // of the theories, from the best on, as far as there was time
}

// planHoldOut runs before the search, so that a mistake costs no time.
func planHoldOut(c *cli.Context, task *learner.Task) (holdOut, error) {
	var h holdOut
	var err error
	switch {
	case c.IsSet("folds") && c.IsSet("test"):
		err = errors.New("give --folds or --test, not both")
	case c.IsSet("folds"):
		h.folds, err = cancel.Await(c.Context, func() (*heldout.Folds, error) {
			return heldout.Split(task, c.Int("folds"), c.Uint64("seed"))
		})
	case c.IsSet("test"):
		h.test, err = readTest(c, task)
	}
	return h, err
}

func readTest(c *cli.Context, task *learner.Task) (*heldout.Test, error) {
	path := c.String("test")
	switch {
	case path == "":
		return nil, seeHelp(c, "--test needs the name of a file")
	case path == "-" && slices.Contains(c.Args().Slice(), "-"):
		return nil, errors.New("standard input cannot be both the task and --test")
	}
	file, err := readTaskFiles(c, path)
	if err != nil {
		return nil, err
	}
	test, err := cancel.Await(c.Context, func() (*heldout.Test, error) { return heldout.NewTest(task, file) })
	if err != nil {
		return nil, fmt.Errorf("--test %s: %w", path, err)
	}
	if test.Seen > 0 {
		note(c, fmt.Sprintf("the task also has %d of the tests in %s, so those are not held out", test.Seen, path))
	}
	return test, nil
}

// learning returns the context of the main search, which leaves a part of the time limit for measuring.
func (h *holdOut) learning(ctx context.Context) (context.Context, context.CancelFunc) {
	switch {
	case h.folds != nil:
		return heldout.WithShare(ctx, 0.5)
	case h.test != nil:
		return heldout.WithShare(ctx, 0.9)
	}
	return ctx, func() {}
}

func (h *holdOut) measure(c *cli.Context, result *learner.Result, opts learner.Options) (err error) {
	switch {
	case !result.Found():
	case h.folds != nil:
		h.validation, err = h.folds.Validate(c.Context, opts)
		if err == nil {
			noteFolds(c, h.validation.Folds)
		}
	case h.test != nil:
		err = h.testEach(c.Context, result)
		if cancel.Only(c.Context, err) {
			note(c, "stopped before every theory was measured on --test")
			return nil
		}
	}
	return err
}

func (h *holdOut) testEach(ctx context.Context, result *learner.Result) error {
	theories := []learner.Theory{{Rules: result.Rules}}
	if result.Listing != nil {
		theories = result.Listing.Theories
	}
	for _, t := range theories {
		m, err := h.test.Measure(ctx, t.Rules)
		if err != nil {
			return err
		}
		h.measures = append(h.measures, m)
	}
	return nil
}

func noteFolds(c *cli.Context, folds []heldout.Fold) {
	unproven := 0
	for _, fold := range folds {
		if fold.HeldOut != nil && fold.Status != learner.Optimal {
			unproven++
		}
	}
	if unproven > 0 {
		note(c, fmt.Sprintf("the theory is unproven in %d of the %d folds", unproven, len(folds)))
	}
}

func (h *holdOut) measureOf(theory int) *heldout.Measure {
	if theory < len(h.measures) {
		return h.measures[theory]
	}
	return nil
}

// print writes the line on one theory, if there is any.
func (h *holdOut) print(w io.Writer, theory int) {
	if m := h.measureOf(theory); m != nil {
		fmt.Fprintf(w, "%%%% Held out: %s\n", describeMeasure(m))
	}
	v := h.validation
	if v == nil || theory > 0 {
		return
	}
	folds := english.Count(len(v.Folds), "fold")
	tested := slices.DeleteFunc(slices.Clone(v.Folds), func(f heldout.Fold) bool { return f.HeldOut == nil })
	if len(tested) < len(v.Folds) {
		folds = fmt.Sprintf("only %d of %s", len(tested), folds)
	}
	fmt.Fprintf(w, "%%%% Held out: %s, in %s", describeMeasure(&v.Measure), folds)
	if v.Untested > 0 {
		fmt.Fprintf(w, "; %s between folds went untested", english.Count(v.Untested, "ordering"))
	}
	fmt.Fprintln(w)
}

func describeMeasure(m *heldout.Measure) string {
	var parts []string
	add := func(share *float64, covered, all int, noun string) {
		if share != nil {
			whole := english.Count(all, noun)
			parts = append(parts, fmt.Sprintf("%s (%d of %s)", english.Percent(*share), covered, whole))
		}
	}
	add(m.Coverage, m.CoveredExamples, m.Examples, "example")
	add(m.Agreement, m.Covered, m.Orderings, "ordering")
	if parts == nil {
		return "nothing was measured"
	}
	return strings.Join(parts, " and ")
}

// learnReport is the JSON output of learn.
type learnReport struct {
	learner.Summary
	Theories []theoryReport `json:"theories,omitzero"` // in place of those of the summary
	HeldOut  *heldOutReport `json:"held_out,omitempty"`
}

type theoryReport struct {
	learner.Theory
	HeldOut *heldout.Measure `json:"held_out,omitempty"`
}

type heldOutReport struct {
	heldout.Measure
	Untested *int           `json:"untested_orderings,omitempty"`
	Folds    []heldout.Fold `json:"folds,omitempty"`
	Seen     *int           `json:"seen,omitempty"`
}

func (h *holdOut) report(result *learner.Result) learnReport {
	report := learnReport{Summary: result.Summary()}
	if result.Listing != nil {
		report.Theories = []theoryReport{}
		for i, t := range result.Listing.Theories {
			report.Theories = append(report.Theories, theoryReport{t, h.measureOf(i)})
		}
	}
	if v := h.validation; v != nil {
		report.HeldOut = &heldOutReport{Measure: v.Measure, Untested: &v.Untested, Folds: v.Folds}
	} else if m := h.measureOf(0); m != nil {
		report.HeldOut = &heldOutReport{Measure: *m, Seen: &h.test.Seen}
	}
	return report
}
