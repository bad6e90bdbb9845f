package table

import (
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/table/internal/body"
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

// Result is what Fit found. The score is the theory's length plus the
// penalties of the pairs that it does not cover.
type Result struct {
	Theory  *Theory
	Ranking *Ranking // of the items that it was fitted to
	Model   Model    // Lexicographic or Scorecard

	// Optimal is set only with a proof that no theory of this model, bias and
	// size has a lower score.
	Optimal    bool
	Score      int64
	LowerBound int64
	Length     int64
	Penalty    int64
	Uncovered  []int // indexes of pairs
	Strategy   string

	// BySize[k] is the best theory found with at most k rules. The first is
	// empty and the last is Theory. It is nil unless Options.Curve is set.
	BySize []*Theory
	// Trials are what Auto chose from.
	Trials []Trial
	// Notes say what was left out, and where empty cells may mislead.
	Notes []string

	fitter fitter
	pairs  []Pair
	rules  []body.Rule
}

// Summary returns the result in the form that commands print, without its time.
func (r *Result) Summary() learner.Summary {
	result := learner.Result{
		Status: learner.Feasible, Score: r.Score, LowerBound: r.LowerBound, Length: r.Length, Penalty: r.Penalty,
		Rules: r.Theory.ASP(), Uncovered: PairIDs(r.Uncovered), Strategy: r.Strategy,
	}
	if r.Optimal {
		result.Status = learner.Optimal
	}
	return result.Summary()
}

// Trial is the agreement of one model on pairs that it was not fitted to.
type Trial struct {
	Model     Model   `json:"model"`
	Pairs     int     `json:"pairs"`
	Agreement float64 `json:"agreement"`
}
