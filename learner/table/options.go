package table

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"

	"github.com/loas/loas/internal/spelling"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/fit"
)

// Model is the form of the theory that Fit learns.
type Model string

const (
	// Auto takes the model that agrees better on items that it was not fitted to.
	Auto Model = "auto"
	// Lexicographic has one rule on each level.
	Lexicographic Model = "lexicographic"
	// Scorecard has several rules on one level, whose points add up.
	Scorecard Model = "scorecard"
)

// Bias is the set of rule bodies that Fit chooses from.
type Bias string

const (
	// Paper is the bias of Fossemò et al.: a value, a category, or one of each.
	Paper Bias = "paper"
	// Rich adds thresholds, equalities and negations and, in a scorecard, hinges,
	// clamps and sets of categories.
	Rich Bias = "rich"
)

// Direction is the way in which a column of numbers must count.
type Direction int

const (
	Up   Direction = 1  // more is never worse
	Down Direction = -1 // more is never better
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
	// Monotone gives some columns of numbers a direction, by name.
	Monotone map[string]Direction

	// Strategy searches for a lexicographic theory; nil means the automatic one.
	Strategy learner.Strategy
	// Effort multiplies the default budget, which is counted in work rather
	// than time so that results repeat. 0 stands for 1, and +Inf lets a
	// lexicographic search run until it has a proof.
	Effort  float64
	Seed    uint64
	Threads int // 0 means all cores; the result does not depend on it

	// Start is a lexicographic theory to improve on, such as a global one for a local fit.
	// Rules that are outside the bias are passed over.
	Start *Theory
	// Validate asks for Result.HeldOut also of a Lexicographic model, which needs none to be fitted.
	Validate bool
	// Quick fits a Scorecard model once, with no validation. It suits many small fits that the caller tests.
	Quick bool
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

func (o Options) checkMonotone(items *Items) error {
	for _, name := range slices.Sorted(maps.Keys(o.Monotone)) {
		column, ok := items.findColumn(name)
		switch {
		case !ok:
			return fmt.Errorf("there is no column %q to keep monotone%s",
				name, spelling.Suggest(name, columnNames(items.columns)))
		case items.columns[column].Categorical():
			return fmt.Errorf("column %q holds categories, which have no order to keep", name)
		case o.Monotone[name] != Up && o.Monotone[name] != Down:
			return fmt.Errorf("the direction of column %q must be up or down", name)
		}
	}
	return nil
}

// table returns the items as the search for a model sees them.
func (o Options) table(model Model, items *Items, features encoding.Features) *body.Table {
	table := features.Table(items.Len(), o.rich(model))
	for name, direction := range o.Monotone {
		if column, _ := items.findColumn(name); column < len(features) {
			table.Columns[column].Direction = int(direction)
		}
	}
	return table
}

// search returns the options as the searches over these features take them.
func (o Options) search(items *Items, features encoding.Features) fit.Options {
	search := fit.Options{
		MaxRules: o.MaxRules,
		Levels:   o.Levels,
		Strategy: o.Strategy,
		Effort:   o.Effort,
		Seed:     o.Seed,
		Threads:  o.Threads,
		Curve:    o.Curve,
		Validate: o.Validate,
		Quick:    o.Quick && o.Model == Scorecard,
	}
	if o.Model != Lexicographic {
		search.Scorecard = o.table(Scorecard, items, features)
	}
	if o.Model != Scorecard {
		search.Lexicographic = o.table(Lexicographic, items, features)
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
