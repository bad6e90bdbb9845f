package space

import (
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// TooLargeError says that the rules of some length pass MaxRules, or take too long to find.
type TooLargeError struct {
	Pos         syntax.Pos
	Declaration syntax.ModeKind // of the mode at Pos, which adds most to the space
	Mode        syntax.Literal
	Length      int // all shorter rules are within the limit
}

func (e *TooLargeError) Error() string {
	return syntax.Errorf(e.Pos, "the mode bias is too large: at length %d it passes the limit of %d rules "+
		"or of the work to find them, most of all through the %v of %.80s; "+
		"lower a recall, #maxv, #maxhl, -ml or --max-rule-length, or use fewer constants",
		e.Length, MaxRules, e.Declaration, e.Mode).Error()
}

// largestMode estimates which declaration multiplies the space most: its
// literals, to the power of how many of them a rule can hold.
func (m *ruleMaker) largestMode() declaration {
	literals := make([]float64, len(m.modes))
	for _, t := range m.templates {
		for _, mode := range t.modes {
			literals[mode] += math.Pow(float64(m.maxVariables), float64(len(t.types)))
		}
	}
	var atoms [syntax.ConditionMode + 1]int
	for i := range m.forms {
		form := &m.forms[i]
		if form.cost <= m.length {
			atoms[syntax.BodyMode] = max(atoms[syntax.BodyMode], min(m.length-form.cost, m.bodies.maxLength))
			atoms[form.modeKind()] = max(atoms[form.modeKind()], form.atoms)
		}
	}
	atoms[syntax.ConditionMode] = m.length - 1
	sizes := make([]float64, len(m.modes))
	for i, mode := range m.modes {
		count := atoms[mode.kind]
		if mode.kind == syntax.BodyMode && mode.recall > 0 {
			count = min(count, mode.recall)
		}
		sizes[i] = float64(count) * math.Log1p(literals[i])
	}
	return m.modes[slices.Index(sizes, slices.Max(sizes))]
}
