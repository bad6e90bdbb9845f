package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/loas/loas/experiments/explain"
)

const (
	usualResamples = 5
	// The settings of the paper's main experiments.
	paperComponents = 8
	paperSigma      = 0.1
)

func explainFlags() []cli.Flag {
	return []cli.Flag{
		textFlag("oracle", "the `MODEL` to explain: onnx:FILE, exec:COMMAND or mlp:PAIRS.csv"),
		switchFlag("reverse", "the model's lower score is the better one, or its classes are in the other order"),
		&cli.DurationFlag{
			Name:  "oracle-timeout",
			Value: time.Minute,
			Usage: "give an exec: model this `TIME` for each answer",
		},
		whereFlag(),
		listFlag("local", "explain the choice between the items `A,B`; may be repeated"),
		inputFlag("queries", "explain each pair in this `FILE`, which has the columns first and second"),
		outputFlag("report", "also write a self-contained HTML page to this `FILE`"),
		switchFlag("quiet", "print the rules only", "q"),
		&cli.StringFlag{
			Name:  "sampling",
			Value: "recombined",
			Usage: "`HOW` to choose training pairs: recombined, random, paper or, if not local, balanced or mmd",
		},
		&cli.IntFlag{
			Name:        "samples",
			Base:        10,
			DefaultText: "8,000; 190 for paper, balanced and mmd; 150 if local",
			Usage:       "train on `N` pairs",
		},
		&cli.Float64Flag{
			Name:  "sigma",
			Value: paperSigma,
			Usage: "the `SIZE` of the noise in the paper's local sampling, which it implies",
		},
		&cli.StringFlag{
			Name:  "pca",
			Value: "none",
			Usage: "the `MODE` of PCA: none, indirect, direct or direct-indirect",
		},
		numberFlag("components", paperComponents, "let PCA use the first `N` components"),
		switchFlag("all-columns", "allow rules on columns that the model is seen to ignore"),
		&cli.IntFlag{
			Name:        "resamples",
			Base:        10,
			DefaultText: fmt.Sprintf("%d; 0 for many queries", usualResamples),
			Usage:       "fit `N` more theories to see which rules are stable",
		},
	}
}

func isLocal(c *cli.Context) bool { return c.IsSet("local") || c.IsSet("queries") }

func manyQueries(c *cli.Context) bool { return len(c.StringSlice("local")) > 1 || c.IsSet("queries") }

func oracleSpec(c *cli.Context) (kind, argument string) {
	kind, argument, _ = strings.Cut(c.String("oracle"), ":")
	return strings.ToLower(kind), argument
}

// explainRequest has the options for either kind of explanation.
type explainRequest struct {
	global explain.GlobalOptions
	local  explain.LocalOptions
}

func readExplainFlags(c *cli.Context, known strategies) (r explainRequest, err error) {
	opts := explain.Options{Resamples: c.Int("resamples")}
	opts.Fit, err = fitOptions(c, known)
	if err != nil {
		return r, err
	}
	opts.Features, err = readFeatureFlags(c)
	if err != nil {
		return r, err
	}
	if !manyQueries(c) {
		opts.Fit.Curve = wantsJSON(c) || c.IsSet("report")
		if !c.IsSet("resamples") && !c.Bool("quiet") {
			opts.Resamples = usualResamples
		}
	}
	if !c.IsSet("model") {
		opts.Fit.Model = "" // each kind of explanation has its own default
	}
	name := strings.ToLower(c.String("sampling"))
	sampling, ok := map[string]explain.Sampling{
		"recombined": explain.Recombined,
		"random":     explain.Random,
		"paper":      explain.Clique,
		"balanced":   explain.Balanced,
		"mmd":        explain.ByMMD,
	}[name]
	if !ok {
		return r, fmt.Errorf("--sampling is recombined, random, paper, balanced or mmd, not %q", name)
	}
	r.global = explain.GlobalOptions{Options: opts, Sampling: sampling, Pairs: c.Int("samples")}
	r.global.Profiles = c.IsSet("report")
	r.local = explain.LocalOptions{Options: opts, Pairs: c.Int("samples")}
	if sampling == explain.Clique || c.IsSet("sigma") {
		r.local.Sigma = c.Float64("sigma")
	}
	return r, checkExplainFlags(c, sampling)
}

func readFeatureFlags(c *cli.Context) (explain.Features, error) {
	choice, known := map[string]explain.FeatureChoice{
		"none":            explain.Influential,
		"indirect":        explain.Indirect,
		"direct":          explain.Direct,
		"direct-indirect": explain.DirectThenIndirect,
	}[strings.ToLower(c.String("pca"))]
	features := explain.Features{Choice: choice, Components: c.Int("components")}
	switch withPCA := choice != explain.Influential; {
	case !known:
		return features, fmt.Errorf("--pca is none, indirect, direct or direct-indirect, not %q", c.String("pca"))
	case c.IsSet("components") && !withPCA:
		return features, errors.New("--components needs --pca")
	case c.Bool("all-columns") && withPCA:
		return features, errors.New("give --all-columns or --pca, not both")
	case c.Bool("all-columns"):
		features.Choice = explain.All
	}
	return features, nil
}

// checkExplainFlags refuses a flag that would otherwise do nothing.
func checkExplainFlags(c *cli.Context, sampling explain.Sampling) error {
	kind, _ := oracleSpec(c)
	switch {
	case c.String("oracle") == "":
		return missingFlag(c, "oracle")
	case c.IsSet("report") && c.String("report") == "":
		return errors.New("--report needs the name of a file")
	case c.IsSet("where") && kind != "mlp":
		return errors.New("--where filters the pairs of an mlp: oracle")
	case c.Duration("oracle-timeout") <= 0, !(c.Float64("sigma") > 0), c.IsSet("samples") && c.Int("samples") < 1:
		return errors.New("--oracle-timeout, --sigma and --samples must be above 0")
	case c.IsSet("sigma") && (!isLocal(c) || c.IsSet("sampling") && sampling != explain.Clique):
		return errors.New("--sigma is for --local or --queries, with the paper's sampling")
	case isLocal(c) && (sampling == explain.Balanced || sampling == explain.ByMMD):
		return fmt.Errorf("--sampling %s is not for a local explanation", c.String("sampling"))
	}
	return nil
}
