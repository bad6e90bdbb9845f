// Package space turns a task's mode bias and explicit rules into candidates,
// the same ones that ILASP 4.1.2 generates.
package space

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// ILASP's defaults.
const (
	DefaultMaxLength = 3
	defaultMaxP      = 2
	defaultMaxV      = 3
)

const (
	// MaxCandidates limits the bodies, and the pairs of a body and a weight.
	// The largest published spaces have some tens of thousands.
	MaxCandidates = 1_000_000

	// MaxLiterals limits the constants, and the literals that the modes make
	// with them. A table of 200 features has 400.
	MaxLiterals = 100_000

	// MaxLevels limits #maxp. Published tasks use about ten.
	MaxLevels = 1000

	// maxAttempts limits the bodies tried, most of which are copies of others,
	// so that a hopeless bias is refused within seconds.
	maxAttempts = 10 * MaxCandidates

	// maxVariables lets a set of variables fit in one word.
	maxVariables = 64
)

var errTooLarge = fmt.Errorf("the mode bias is too large: the limit is %d candidates; "+
	"lower a recall, #maxv or --max-wc-length, or use fewer constants", MaxCandidates)

// Options are the parts of the bias that ILASP takes from the command line.
type Options struct {
	MaxLength   int  // the most literals in a generated body; 0 means DefaultMaxLength
	StrictTypes bool // add type(V) for each variable V, at no length
}

// Candidate is a weak constraint that may stand on several levels.
type Candidate struct {
	Length int
	Rule   syntax.Weak // its Level is not set
	Levels []int       // rising
}

// At returns the candidate's rule on one level.
func (c Candidate) At(level int) syntax.Weak {
	rule := c.Rule
	rule.Level = syntax.Int(level)
	return rule
}

// Space is a hypothesis space.
type Space struct {
	Candidates []Candidate
	Notes      []syntax.Note // on declarations that had no effect
	WhyEmpty   string        // the cause, if there are no candidates
}

// Rules returns each candidate on each of its levels, as ILASP's -s lists them.
func (s *Space) Rules() iter.Seq[syntax.Candidate] {
	return func(yield func(syntax.Candidate) bool) {
		for _, c := range s.Candidates {
			for _, level := range c.Levels {
				if !yield(syntax.Candidate{Length: c.Length, Rule: c.At(level)}) {
					return
				}
			}
		}
	}
}

// Generate returns the candidates of the mode bias, then the explicit ones.
func Generate(ctx context.Context, task *syntax.Task, opts Options) (*Space, error) {
	s := &Space{}
	if err := s.addGenerated(ctx, task, opts); err != nil {
		return nil, err
	}
	if err := s.addExplicit(task.Candidates); err != nil {
		return nil, err
	}
	if len(s.Candidates) > 0 {
		s.WhyEmpty = ""
	}
	return s, nil
}

// MaxP returns the highest level of a generated rule.
func MaxP(task *syntax.Task) int { return valueOr(task.MaxP, defaultMaxP) }

func valueOr(set *int, fallback int) int {
	if set == nil {
		return fallback
	}
	return *set
}

func (s *Space) addGenerated(ctx context.Context, task *syntax.Task, opts Options) error {
	maxP := MaxP(task)
	switch {
	case maxP > MaxLevels:
		return fmt.Errorf("#maxp(%d) is past the limit of %d levels", maxP, MaxLevels)
	case opts.MaxLength < 0:
		return fmt.Errorf("the most literals in a rule cannot be %d", opts.MaxLength)
	case len(task.Modes) == 0:
		s.WhyEmpty = "the task has no #modeo and no explicit rule"
		return nil
	case len(task.Weights) == 0:
		s.WhyEmpty = "the task has no #weight"
		return nil
	case maxP <= 0:
		s.WhyEmpty = fmt.Sprintf("#maxp(%d) allows no level", maxP)
		return nil
	}
	if opts.MaxLength == 0 {
		opts.MaxLength = DefaultMaxLength
	}
	language, err := newLanguage(ctx, task)
	if err != nil {
		return err
	}
	s.Notes = language.notes
	bodies, err := language.bodies(ctx, opts, min(valueOr(task.MaxV, defaultMaxV), maxVariables))
	if err != nil {
		return err
	}
	levels := make([]int, maxP)
	for i := range levels {
		levels[i] = i + 1
	}
	if s.Candidates, err = language.candidates(ctx, bodies, levels, opts.StrictTypes); err != nil {
		return err
	}
	switch {
	case len(bodies) == 0 && len(s.Notes) > 0:
		s.WhyEmpty = s.Notes[0].String()
	case len(bodies) == 0:
		s.WhyEmpty = "the modes give no safe body within #maxv: each variable must occur in a positive atom"
	case len(s.Candidates) == 0:
		s.WhyEmpty = "no #weight is an integer or the type of a variable in a body"
	case !task.Bias.Empty():
		s.WhyEmpty = "#bias rules out every candidate"
		s.Candidates, err = admitted(ctx, task.Bias, s.Candidates)
	}
	return err
}

// addExplicit joins rules that differ only in level into one candidate, so that
// it is evaluated once. A rule that is listed twice stays two rules.
func (s *Space) addExplicit(rules []syntax.Candidate) error {
	byText := map[string][]int{}
	levels := map[int]bool{}
	for _, explicit := range rules {
		level := explicit.Rule.Level.Int
		if explicit.Rule.Level.Kind != syntax.Integer || level < 0 {
			return syntax.Errorf(explicit.Rule.Pos, "the level of an explicit rule must be an integer of at least 0")
		}
		if levels[level] = true; len(levels) > MaxLevels {
			return syntax.Errorf(explicit.Rule.Pos, "the explicit rules use more than the limit of %d levels", MaxLevels)
		}
		explicit.Rule.Level = syntax.Term{}
		text := explicit.String()
		at := slices.IndexFunc(byText[text], func(c int) bool { return !slices.Contains(s.Candidates[c].Levels, level) })
		if at < 0 {
			at, byText[text] = len(byText[text]), append(byText[text], len(s.Candidates))
			s.Candidates = append(s.Candidates, Candidate{Length: explicit.Length, Rule: explicit.Rule})
		}
		c := &s.Candidates[byText[text][at]]
		c.Levels = append(c.Levels, level)
		slices.Sort(c.Levels)
	}
	return nil
}
