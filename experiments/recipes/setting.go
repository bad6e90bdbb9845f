package recipes

import (
	"fmt"
	"strings"

	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/learner/table"
)

// setting is what a row of the grid does for each user.
type setting struct {
	kind     kind
	features explain.Features
	pairs    int
	// levels is #maxp under the paper's bias. Zero asks for loas's default model.
	levels     int
	sampling   explain.Sampling
	sigma      float64
	fromGlobal bool
}

type kind string

const (
	networkKind    kind = "network"
	globalKind     kind = "global"
	classifierKind kind = "classifier"
	localKind      kind = "local"
)

const paperLevels = 5

func noPCA() explain.Features { return explain.Features{Choice: explain.All} }

func indirect(n int) explain.Features {
	return explain.Features{Choice: explain.Indirect, Components: n}
}

func direct(n int) explain.Features { return explain.Features{Choice: explain.Direct, Components: n} }

// global is the paper's method on one of its own samples.
func global(features explain.Features, pairs int) setting {
	return setting{kind: globalKind, features: features, pairs: pairs, levels: paperLevels, sampling: explain.Clique}
}

func local(features explain.Features, pairs int, sigma float64) setting {
	return setting{kind: localKind, features: features, pairs: pairs, levels: paperLevels, sigma: sigma}
}

func (t setting) sampled(sampling explain.Sampling) setting {
	t.sampling = sampling
	return t
}

func (t setting) withLevels(levels int) setting {
	t.levels = levels
	return t
}

func (t setting) startedFromGlobal() setting {
	t.fromGlobal = true
	return t
}

// options leave each fit its usual budget of work, so that results repeat and no cell runs away.
func (t setting) options(seed uint64) explain.Options {
	fit := table.Options{Seed: seed, Threads: 1, Noun: "recipes"}
	if t.levels > 0 {
		fit.Model = table.Lexicographic
		fit.Bias = table.Paper
		fit.Levels = t.levels
	}
	return explain.Options{Fit: fit, Features: t.features}
}

// key names the setting's files. It lists every field, so settings that differ never share one.
func (t setting) key() string {
	key := fmt.Sprintf("%s %s pairs%d maxp%d %s sigma%g",
		t.kind, t.method(), t.pairs, t.levels, t.samplingName(), t.sigma)
	if t.fromGlobal {
		key += " started"
	}
	return strings.NewReplacer(" ", "-", ",", "", "'", "").Replace(strings.ToLower(key))
}

func (t setting) method() string {
	return map[explain.FeatureChoice]string{
		explain.Influential:        "loas default",
		explain.All:                "no PCA",
		explain.Indirect:           fmt.Sprint("indirect ", t.features.Components),
		explain.Direct:             fmt.Sprint("direct ", t.features.Components),
		explain.DirectThenIndirect: fmt.Sprintf("direct %d, then indirect", t.features.Components),
	}[t.features.Choice]
}

func (t setting) samplingName() string {
	return map[explain.Sampling]string{
		explain.Recombined: "recombined",
		explain.Clique:     "paper's", explain.Random: "random", explain.Balanced: "balanced", explain.ByMMD: "by MMD",
	}[t.sampling]
}

// label is the setting's entry under a heading of a table.
func (t setting) label(heading string) string {
	switch heading {
	case "Experiment":
		return string(t.kind)
	case "Pairs":
		switch {
		case t.kind == classifierKind || t.kind == networkKind:
			return fmt.Sprint(trainingPairs)
		case t.pairs > 0:
			return fmt.Sprint(t.pairs)
		case t.kind == localKind:
			return fmt.Sprint(explain.DefaultLocalPairs)
		}
		return "8000"
	case "Sample":
		switch {
		case t.kind == classifierKind:
			return "survey"
		case t.kind != localKind:
			return t.samplingName()
		case t.sigma == 0:
			return "blends"
		}
		return fmt.Sprint("σ = ", t.sigma)
	case "Levels":
		return fmt.Sprint(t.levels)
	case "Start":
		return map[bool]string{false: "none", true: "global"}[t.fromGlobal]
	}
	return t.method()
}
