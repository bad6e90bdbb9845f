package kbest

import "slices"

// Rule converts from learner.Rule.
type Rule struct{ Candidate, Level int }

// In place of a level, NoLevel marks a rule that is no weak constraint, and
// AnyLevel stands for a weak constraint wherever it is.
const (
	NoLevel  = -1
	AnyLevel = -2
)

// Anywhere returns r without its level.
func (r Rule) Anywhere() Rule {
	if r.Level != NoLevel {
		r.Level = AnyLevel
	}
	return r
}

func has(rules []Rule, r Rule) bool {
	return slices.Contains(rules, r) || slices.Contains(rules, r.Anywhere())
}

// Part is a set of hypotheses.
type Part struct {
	Required []Rule
	Banned   []Rule

	// Exactly, unless nil, are the candidates that each hypothesis uses, on whatever levels.
	Exactly []Rule
}

// Allows reports whether a hypothesis of the part may have r.
func (p *Part) Allows(r Rule) bool {
	return !has(p.Banned, r) && (p.Exactly == nil || has(p.Exactly, r))
}

// Requires reports whether each hypothesis of the part has r.
func (p *Part) Requires(r Rule) bool { return has(p.Required, r) }

// Query asks for the best hypothesis of a part, under the lengths and penalties that it gives.
type Query struct {
	Part
	AtLeast int64 // the search may stop at this score
	Below   int64

	// scale, unless 0, multiplies the score. Each rule that is not required is then a
	// little cheaper, so that a hypothesis with one wins a tie against those with none.
	scale int64
}

// Length returns what a rule of that length costs in this query.
func (q *Query) Length(r Rule, length int64) int64 {
	switch {
	case q.scale == 0:
		return length
	case q.Requires(r):
		return q.scale * length
	}
	return q.scale*length - 1
}

// Penalty returns what a penalty is in this query, where 0 means hard.
func (q *Query) Penalty(penalty int64) int64 {
	switch {
	case q.scale == 0:
		return penalty
	case penalty > q.Below/q.scale:
		return 0
	}
	return q.scale * penalty
}
