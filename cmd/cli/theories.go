package cli

import (
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/learner"
)

func theoriesFlags() []cli.Flag {
	const usage = "list the `N` best theories, and the rules that all optimal ones share"
	return []cli.Flag{countFlag("theories", usage, 1, learner.MaxTheories)}
}

// refuseHidden fails if a flag stands beside a switch that would hide its outcome.
func refuseHidden(c *cli.Context) error {
	for _, pair := range [][2]string{
		{"theories", "search-space"}, {"folds", "search-space"}, {"test", "search-space"},
		{"folds", "score-only"}, {"test", "score-only"},
	} {
		if c.IsSet(pair[0]) && c.Bool(pair[1]) {
			return fmt.Errorf("--%s does not go with --%s", pair[0], pair[1])
		}
	}
	return nil
}

func printScores(w io.Writer, result *learner.Result) {
	fmt.Fprintln(w, result.Score)
	if result.Listing != nil {
		for _, t := range result.Listing.Theories[1:] {
			fmt.Fprintln(w, t.Score)
		}
	}
}

// printTheories writes the others as comments, so that the output stays one theory.
func printTheories(w io.Writer, result *learner.Result, held *holdOut) {
	listing := result.Listing
	if listing == nil || result.Status != learner.Optimal {
		return
	}
	optimal := 1
	for i, t := range listing.Theories[1:] {
		standing := ""
		if t.Score == result.Score {
			standing = ", optimal"
			optimal++
		} else if !t.Ranked {
			standing = ", but a better one may be missing"
		}
		fmt.Fprintf(w, "\n%%%% Theory %d: score %d (length %d + penalty %d)%s\n",
			i+2, t.Score, t.Length, t.Penalty, standing)
		printCommented(w, t.Rules)
		held.print(w, i+1)
	}
	fmt.Fprintln(w)
	switch {
	case listing.AllOptimal == nil:
		fmt.Fprintf(w, "%%%% Optimal theories: at least %d\n", optimal)
	case *listing.AllOptimal:
		fmt.Fprintf(w, "%%%% Optimal theories: %d\n", optimal)
	default:
		fmt.Fprintf(w, "%%%% Optimal theories: more than %d\n", optimal)
	}
	switch {
	case listing.Shared == nil:
		fmt.Fprintln(w, "%% Which rules they all share is not known")
	case !result.Tied:
	case len(listing.Shared) == 0:
		fmt.Fprintln(w, "%% No rule is in all of them")
	default:
		fmt.Fprintln(w, "%% Every one of them has, on some level:")
		printCommented(w, listing.Shared)
	}
}

func printCommented(w io.Writer, rules []string) {
	if len(rules) == 0 {
		fmt.Fprintln(w, "% (no rules)")
	}
	for _, rule := range rules {
		fmt.Fprintln(w, "%", rule)
	}
}

func noteTheories(c *cli.Context, result *learner.Result) {
	switch listing := result.Listing; {
	case listing == nil && result.Tied && !c.Bool("quiet") && !c.Bool("score-only"):
		note(c, "another theory has the same score; --theories 10 lists the best ones")
	case listing == nil || !result.Found():
	case result.Status != learner.Optimal:
		note(c, "other theories are listed only once the best one is proven")
	case !listing.Complete:
		note(c, "the list of theories is unfinished")
	case len(listing.Theories) < c.Int("theories"):
		note(c, "there are no more theories, but for those that add needless rules to these")
	}
}
