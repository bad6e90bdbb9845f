package space

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/grow"
)

// addConditions gives the planned rule the wanted number of conditions in each way.
func (m *ruleMaker) addConditions() error {
	literals, err := m.typings.literals(m.typing, syntax.ConditionMode)
	if err != nil {
		return err
	}
	m.conditions = grow.Zeroed(m.conditions, len(m.head)+len(m.body.literals))
	first := 0
	if m.form.kind != choiceRule && !m.disjunction {
		first = len(m.head)
	}
	return m.chooseConditions(literals, first, 0, m.wanted, m.opts.maxBodyLength()-len(m.body.literals))
}

// chooseConditions adds the missing conditions, each later than the last in the order
// of elements and then of literals. The body has room for some of them.
func (m *ruleMaker) chooseConditions(literals []*renderedLiteral, element, from, missing, room int) error {
	if missing == 0 {
		if !m.findGlobals() || !m.conditionsFit() {
			return nil
		}
		return m.offer()
	}
	for ; element < len(m.conditions); element, from = element+1, 0 {
		owner := m.element(element)
		roomLeft := room
		if element >= len(m.head) {
			roomLeft--
		}
		if roomLeft < 0 || owner.literal.Kind != syntax.AtomLiteral {
			continue
		}
		if err := m.step(1 + len(literals)*len(m.conditions)); err != nil {
			return err
		}
		before := m.conditions[element]
		for i := from; i < len(literals); i++ {
			if literals[i].text == owner.text {
				continue
			}
			m.conditions[element] = append(before, literals[i])
			if err := m.chooseConditions(literals, element, i+1, missing-1, roomLeft); err != nil {
				return err
			}
		}
		m.conditions[element] = before
	}
	return nil
}

// findGlobals sets the global variables of a rule with conditions, and reports whether they are safe.
// With strict types, a type makes a variable of an element global and safe unless its conditions bind it.
func (m *ruleMaker) findGlobals() (safe bool) {
	var bound uint64
	m.global = 0
	for i, conditions := range m.conditions {
		variables := m.element(i).variables
		for _, condition := range conditions {
			variables &^= condition.bound
		}
		if len(conditions) == 0 || m.strictTypes {
			m.global |= variables
		}
		if len(conditions) == 0 && i >= len(m.head) {
			bound |= m.element(i).bound
		}
	}
	return m.strictTypes || m.global&^bound == 0
}

// conditionsFit reports whether the rule uses all the variables of its typing, has each local
// variable in one element and binds it there, and has no condition that the body repeats.
func (m *ruleMaker) conditionsFit() bool {
	var taken, inConditions uint64
	for i, conditions := range m.conditions {
		variables := m.element(i).variables
		safe := m.global
		for _, condition := range conditions {
			variables |= condition.variables
			inConditions |= condition.variables
			safe |= condition.bound
		}
		if variables&^safe != 0 || variables&taken&^m.global != 0 || slices.ContainsFunc(conditions, m.bodyRequires) {
			return false
		}
		taken |= variables
	}
	// ILASP loses a rule that has a local variable, unless every global one is in a condition.
	if m.opts.AsILASP && m.global&^inConditions != 0 && taken != m.global {
		return false
	}
	return taken == m.allVariables()
}

// bodyRequires reports whether a literal stands in the body with no condition.
func (m *ruleMaker) bodyRequires(condition *renderedLiteral) bool {
	for i, l := range m.body.literals {
		if l.text == condition.text && len(m.conditions[len(m.head)+i]) == 0 {
			return true
		}
	}
	return false
}
