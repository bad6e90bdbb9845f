package learner

import (
	"cmp"

	"github.com/loas/loas/internal/ilaspflag"
	"github.com/loas/loas/learner/space"
)

// DefaultVersion is the algorithm of ILASP whose meaning a task has unless it names another.
const DefaultVersion = "4"

// SetFlags replaces the task's settings with those of ILASP's flags, such as "--version=2i" and "-mw".
func (t *Task) SetFlags(flags ...string) error {
	settings, err := ilaspflag.Parse(flags)
	if err != nil {
		return err
	}
	t.Version = settings.Version
	t.MultiWC = settings.MultiWC
	t.MaxLength = settings.MaxLength
	t.StrictTypes = settings.StrictTypes
	t.MaxBodyLength = settings.MaxBodyLength
	t.MaxRuleLength = settings.MaxRuleLength
	t.NoConstraints = settings.NoConstraints
	t.NoAggregates = settings.NoAggregates
	return nil
}

// Flags spells the task's settings as SetFlags and ILASP read them.
func (t *Task) Flags() []string {
	return ilaspflag.Settings{
		Version:       t.Version,
		MultiWC:       t.MultiWC,
		MaxLength:     t.MaxLength,
		StrictTypes:   t.StrictTypes,
		MaxBodyLength: t.MaxBodyLength,
		MaxRuleLength: t.MaxRuleLength,
		NoConstraints: t.NoConstraints,
		NoAggregates:  t.NoAggregates,
	}.Args()
}

// IsVersion2 reports whether the task has the meaning of ILASP's algorithms 2 and 2i.
func (t *Task) IsVersion2() bool { return t.Version == "2" || t.Version == "2i" }

// SharesLevels reports whether several learned rules may stand on one level.
func (t *Task) SharesLevels() bool { return t.MultiWC || t.IsVersion2() }

// ScoreLimit returns what every score must be below, if the task has a #max_penalty that its version honours.
func (t *Task) ScoreLimit() (limit int64, ok bool) {
	if t.MaxPenalty == nil || !t.IsVersion2() {
		return 0, false
	}
	return int64(*t.MaxPenalty), true
}

// SameSettings reports whether the settings of two tasks give their statements the same meaning.
func (t *Task) SameSettings(u *Task) bool {
	hasRuleModes := t.HasRuleModes() || u.HasRuleModes()
	return t.IsVersion2() == u.IsVersion2() &&
		t.SharesLevels() == u.SharesLevels() &&
		t.StrictTypes == u.StrictTypes &&
		cmp.Or(t.MaxLength, space.DefaultMaxLength) == cmp.Or(u.MaxLength, space.DefaultMaxLength) &&
		(!hasRuleModes || t.spaceOptions().SameRules(u.spaceOptions()))
}

func (t *Task) checkVersion() error { return ilaspflag.CheckVersion(cmp.Or(t.Version, DefaultVersion)) }

// withScoreLimit lowers opts.ScoreBelow to the task's own limit.
func (t *Task) withScoreLimit(opts Options) Options {
	limit, ok := t.ScoreLimit()
	if ok && (opts.ScoreBelow == 0 || limit < opts.ScoreBelow) {
		opts.ScoreBelow = cmp.Or(limit, -1) // 0 would mean no limit
	}
	return opts
}

// ignoredLimitNotes tells of a #max_penalty that has no effect.
func (t *Task) ignoredLimitNotes() []string {
	if t.MaxPenalty == nil || t.IsVersion2() {
		return nil
	}
	return []string{"#max_penalty is ignored, as in ILASP 4; --version=2i honours it"}
}
