// Package space turns a task's mode bias and explicit rules into candidates.
// For a task that names a version of ILASP they are those of ILASP 4.1.2, with
// the exceptions that docs/from-ilasp.md lists.
package space

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// ILASP's defaults.
const (
	DefaultMaxLength     = 3
	DefaultMaxRuleLength = 5
	defaultMinHL         = 1
	defaultMaxHL         = 2
	defaultMaxP          = 2
	defaultMaxV          = 3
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
	MaxLength   int  // the most literals in a generated weak constraint; 0 means DefaultMaxLength
	StrictTypes bool // add type(V) for each variable V, at no length

	// OnePerLevel says that no level will get two rules, so that a range of
	// weights need not be listed if only their signs matter.
	OnePerLevel bool

	MaxBodyLength *int // the most literals in the body of any other rule; nil means DefaultMaxLength
	MaxRuleLength int  // the most literals in such a rule, with its head; 0 means DefaultMaxRuleLength
	NoConstraints bool // generate no hard constraints
	NoAggregates  bool // generate no choice rules

	// AsILASP drops, as ILASP does, each rule whose body maps into itself, even if no other rule can replace it.
	AsILASP bool
}

func (o Options) maxBodyLength() int { return valueOr(o.MaxBodyLength, DefaultMaxLength) }

func (o Options) maxRuleLength() int { return cmp.Or(o.MaxRuleLength, DefaultMaxRuleLength) }

// SameRules reports whether two sets of options generate the same rules, weak constraints apart.
func (o Options) SameRules(p Options) bool {
	return o.StrictTypes == p.StrictTypes &&
		o.maxBodyLength() == p.maxBodyLength() &&
		o.maxRuleLength() == p.maxRuleLength() &&
		o.NoConstraints == p.NoConstraints &&
		o.NoAggregates == p.NoAggregates &&
		o.AsILASP == p.AsILASP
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
	Notes      []syntax.Note // on likely slips, such as a mode that generates nothing
	WhyEmpty   string        // the cause, if there are no candidates

	Generated      int   // how many candidates, from the first, come from the modes
	OmittedWeights []int // those that Options.OnePerLevel made needless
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

// Generate returns the weak constraints of the mode bias, then the explicit ones, with
// notes on the slips that it finds in the task.
func Generate(ctx context.Context, task *syntax.Task, opts Options) (*Space, error) {
	s := &Space{}
	used := newReferences()
	if err := s.addGenerated(ctx, task, opts, used); err != nil {
		return nil, err
	}
	s.Generated = len(s.Candidates)
	if err := s.addExplicit(ctx, task.Candidates); err != nil {
		return nil, err
	}
	if len(task.Modes) == 0 && len(task.Candidates) > 0 && !LearnsRules(task, opts) {
		s.Notes = unusedWithoutModes(task)
	} else if s.WhyEmpty != "" && len(task.Modes) > 0 && len(task.Candidates) > 0 {
		s.Notes = append(s.Notes, syntax.Note{Message: "only the explicit rules can be learned: " + s.WhyEmpty})
	}
	if len(s.Candidates) > 0 {
		s.WhyEmpty = ""
	}
	for _, c := range task.Candidates {
		used.addBody(c.Rule.Pos, "this rule", c.Rule.Body...)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if !LearnsRules(task, opts) { // or else Rules.Notes has those on the examples
		if err := used.addExamples(ctx, task); err != nil {
			return nil, err
		}
	}
	notes, err := used.notes(ctx, task)
	if err != nil {
		return nil, err
	}
	s.Notes = append(s.Notes, notes...)
	return s, nil
}

// MaxP returns the highest level of a generated rule.
func MaxP(task *syntax.Task) int { return valueOr(task.MaxP, defaultMaxP) }

// MaxV returns the most variables in a generated rule.
func MaxV(task *syntax.Task) int { return min(valueOr(task.MaxV, defaultMaxV), maxVariables) }

func valueOr(set *int, fallback int) int {
	if set == nil {
		return fallback
	}
	return *set
}

func (s *Space) addGenerated(ctx context.Context, task *syntax.Task, opts Options, used *references) error {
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
	language, err := newLanguage(ctx, task, syntax.WeakMode)
	if err != nil {
		return err
	}
	if onlySignsMatter(task, opts) {
		s.OmittedWeights = language.keepFirstOfEachSign()
	}
	language.addReferences(used, task, opts)
	return s.addRules(ctx, task, language, opts)
}

// addRules generates the candidates of a language, or says why it has none.
func (s *Space) addRules(ctx context.Context, task *syntax.Task, language *language, opts Options) error {
	bodies, used, err := language.bodies(ctx, opts, MaxV(task))
	if err != nil {
		return err
	}
	levels := make([]int, MaxP(task))
	for i := range levels {
		levels[i] = i + 1
	}
	r := newRenderer(language, opts.StrictTypes)
	s.Candidates, err = r.candidates(ctx, bodies, levels)
	if err != nil {
		return err
	}
	var biasNotes []syntax.Note
	switch {
	case len(language.templates) == 0:
		s.WhyEmpty = language.modeNotes(task, used, opts)[0].String()
	case len(bodies) == 0:
		s.WhyEmpty = "the modes give no safe body within #maxv: each variable must occur in a positive atom"
	case len(s.Candidates) == 0:
		s.WhyEmpty = "no #weight is an integer or the type of a variable in a body"
	case !task.Bias.Empty():
		s.Candidates, biasNotes, err = applyBias(ctx, task, opts, s.Candidates)
		if err != nil {
			return err
		}
		used.admitted = r.modesIn(s.Candidates)
		if len(s.Candidates) == 0 {
			s.WhyEmpty = "#bias rules out every candidate"
		}
	}
	s.Notes = append(language.declarationNotes(task, used, opts), biasNotes...)
	return nil
}

// addExplicit joins rules that differ only in level into one candidate, so that
// it is evaluated once. A rule that is listed twice stays two rules.
func (s *Space) addExplicit(ctx context.Context, rules []syntax.Candidate) error {
	type placed struct {
		text  string
		level int
	}
	byText := map[string][]int{} // indexes of candidates
	copies := map[placed]int{}
	levels := map[int]bool{}
	for _, explicit := range rules {
		if err := ctx.Err(); err != nil {
			return err
		}
		pos := explicit.Rule.Pos
		level := explicit.Rule.Level.Int
		if explicit.Rule.Level.Kind != syntax.Integer || level < 0 {
			return syntax.Errorf(pos, "the level of an explicit rule must be an integer of at least 0")
		}
		levels[level] = true
		if len(levels) > MaxLevels {
			return syntax.Errorf(pos, "the explicit rules use more than the limit of %d levels", MaxLevels)
		}
		explicit.Rule.Level = syntax.Term{}
		text := explicit.String()
		// The nth copy of a rule on a level goes to the nth candidate with its text.
		n := copies[placed{text, level}]
		copies[placed{text, level}]++
		if n == len(byText[text]) {
			byText[text] = append(byText[text], len(s.Candidates))
			s.Candidates = append(s.Candidates, Candidate{Length: explicit.Length, Rule: explicit.Rule})
		}
		c := &s.Candidates[byText[text][n]]
		c.Levels = append(c.Levels, level)
		slices.Sort(c.Levels)
	}
	return nil
}
