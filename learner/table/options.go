package table

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/fit"
)

// Model is the form of the theory that Fit learns.
type Model string

const (
	// Auto learns both models on most of the pairs and takes the one that agrees
	// better with the rest.
	Auto Model = "auto"
	// Lexicographic has one rule on each level.
	Lexicographic Model = "lexicographic"
	// Scorecard has several rules on one level, with small integer weights.
	Scorecard Model = "scorecard"
)

// Bias is the set of rule bodies that Fit chooses from.
type Bias string

const (
	// Paper is the bias of Fossemò et al.: a value, a category, or one of each.
	Paper Bias = "paper"
	// Rich adds thresholds, equalities and negations, in bodies of up to
	// three literals.
	Rich Bias = "rich"
)

// The values that stand in for zero options.
const (
	DefaultMaxRules = 10
	DefaultLevels   = 5
)

// MaxFitRules is the most rules or levels that Fit takes. Few people would read twenty.
const MaxFitRules = 100

// Options steer Fit. The zero value gives the defaults.
type Options struct {
	Model    Model // Auto by default
	Bias     Bias  // by default Paper for a lexicographic theory, Rich for a scorecard
	MaxRules int
	Levels   int // the most levels of a lexicographic theory, like #maxp

	// Strategy searches for a lexicographic theory; nil means the automatic one.
	Strategy learner.Strategy
	// Effort multiplies the default budget, which is counted in work rather
	// than time so that results repeat. 0 stands for 1, and +Inf lets a
	// lexicographic search run until it has a proof.
	Effort  float64
	Seed    uint64
	Threads int // 0 means all cores; the result does not depend on it

	// Start is a theory to improve on, such as a global one for a local fit.
	// Rules that are outside the bias are passed over.
	Start *Theory
	// Curve asks for Result.BySize.
	Curve bool
	// Noun becomes the theory's noun.
	Noun string
}

func (o Options) check() error {
	switch {
	case !slices.Contains([]Model{"", Auto, Lexicographic, Scorecard}, o.Model):
		return fmt.Errorf("unknown model %q: use %s, %s or %s", o.Model, Auto, Lexicographic, Scorecard)
	case !slices.Contains([]Bias{"", Paper, Rich}, o.Bias):
		return fmt.Errorf("unknown bias %q: use %s or %s", o.Bias, Paper, Rich)
	case min(o.MaxRules, o.Levels) < 0 || max(o.MaxRules, o.Levels) > MaxFitRules:
		return fmt.Errorf("the number of rules and of levels must be from 1 to %d", MaxFitRules)
	case !(o.Effort >= 0):
		return errors.New("the effort must be above 0")
	case o.Threads < 0:
		return errors.New("the number of threads must not be negative")
	}
	return nil
}

func (o Options) withDefaults() Options {
	o.Model = cmp.Or(o.Model, Auto)
	o.MaxRules = cmp.Or(o.MaxRules, max(DefaultMaxRules, o.Levels))
	o.Levels = min(cmp.Or(o.Levels, DefaultLevels), o.MaxRules)
	o.Effort = cmp.Or(o.Effort, 1)
	o.Threads = cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	return o
}

// rich reports whether a model is to have the rich bias.
func (o Options) rich(model Model) bool { return o.Bias == Rich || o.Bias == "" && model == Scorecard }

// search returns the options as the searches over these features take them.
func (o Options) search(features encoding.Features) fit.Options {
	search := fit.Options{
		MaxRules: o.MaxRules,
		Levels:   o.Levels,
		Strategy: o.Strategy,
		Effort:   o.Effort,
		Seed:     o.Seed,
		Threads:  o.Threads,
		Curve:    o.Curve,
	}
	if o.Start != nil {
		for _, r := range o.Start.Rules {
			if encoded, ok := features.Encode(r); ok {
				search.Start = append(search.Start, encoded)
			}
		}
	}
	return search
}
