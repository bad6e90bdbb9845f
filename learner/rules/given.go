package rules

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// Given returns the problem with more rules and weak constraints in its background, and with other candidates.
func (p *Problem) Given(more syntax.Program, s Space) *Problem {
	next := *p
	next.background.Rules = slices.Concat(p.background.Rules, more.Rules)
	next.background.Weaks = slices.Concat(p.background.Weaks, more.Weaks)
	return next.WithSpace(s)
}
