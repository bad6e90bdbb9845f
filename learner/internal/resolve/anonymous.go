package resolve

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// someName is that of the atom that holds if some instance of a pattern does, as in loas_some("p(_)").
const someName = "loas_some"

// withGroundAtoms returns e, or a copy in which each inclusion or exclusion
// with "_" is a ground atom that a rule of the context derives from it.
func withGroundAtoms(e *syntax.Example) *syntax.Example {
	if !slices.ContainsFunc(e.Inclusions, isPattern) && !slices.ContainsFunc(e.Exclusions, isPattern) {
		return e
	}
	rewritten := *e
	rewritten.Inclusions = slices.Clone(e.Inclusions)
	rewritten.Exclusions = slices.Clone(e.Exclusions)
	rewritten.Context.Rules = slices.Clip(e.Context.Rules)
	for _, atoms := range [][]syntax.Term{rewritten.Inclusions, rewritten.Exclusions} {
		for i, atom := range atoms {
			if !isPattern(atom) {
				continue
			}
			atoms[i] = syntax.Fun(someName, syntax.Str(atom.String()))
			rule := syntax.NewRule(atoms[i], syntax.Atom(atom))
			rule.Pos = e.Pos
			rewritten.Context.Rules = append(rewritten.Context.Rules, rule)
		}
	}
	return &rewritten
}

func isPattern(atom syntax.Term) bool { return atom.Contains(syntax.Variable) }
