package space

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/grow"
)

// maxSteps limits the heads and conditions tried on bodies, so that a hopeless bias is refused within seconds.
const maxSteps = 100 * MaxRules

// stepsPerCheck is how many steps pass between two looks at the context.
const stepsPerCheck = 1 << 12

// plan is a rule while it is being built.
type plan struct {
	form   *headForm
	head   []*renderedLiteral
	bounds bounds
	body   *ruleBody
	typing *typing // of the body's variables, then those that only the head or a condition has
	global uint64  // the variables that are not local to an element with conditions

	// The conditions of each atom of the head and then of each literal of the body. Empty if there are none.
	conditions [][]*renderedLiteral
}

// element returns the literal that conditions[i] belongs to.
func (p *plan) element(i int) *renderedLiteral {
	if i < len(p.head) {
		return p.head[i]
	}
	return p.body.literals[i-len(p.head)]
}

// ruleMaker puts heads and conditions on bodies.
type ruleMaker struct {
	*renderer
	opts            Options
	maxVariables    int
	oneHeadVariable bool
	forms           []headForm
	typings         *typings
	bodies          *ruleBodies
	bias            *ruleBias // nil if it can refuse nothing

	hasConditions bool
	disjunction   bool     // is allowed, and with it conditions in any head
	laterTypes    []string // of the variables that a head or a condition may bring in
	mostGaps      int      // in one of those

	refusedByBias bool
	count         int // of the rules in complete lengths
	steps         int

	// The state of one call of appendRules.
	ctx    context.Context
	length int
	rules  []Rule
	limit  int // on len(rules)
	plan
	wanted int // the number of conditions that gives the rule its length
	copies copyFinder
}

func newRuleMaker(ctx context.Context, task *syntax.Task, l *language, opts Options) (*ruleMaker, error) {
	m := &ruleMaker{
		renderer: newRenderer(l, opts.StrictTypes), opts: opts, maxVariables: MaxV(task),
		oneHeadVariable: task.OneHeadVariable, disjunction: allowsDisjunction(task.Bias),
		hasConditions: len(l.templatesOf(syntax.ConditionMode)) > 0,
	}
	var err error
	m.forms, err = headForms(task, opts)
	if err != nil {
		return nil, err
	}
	m.bias, err = newRuleBias(ctx, task.Bias, m.renderer)
	if err != nil {
		return nil, err
	}
	m.typings = &typings{renderer: m.renderer, byKey: map[string]*typing{}}
	m.bodies = newRuleBodies(m.renderer, m.typings, opts, m.maxVariables, m.hasConditions)
	if !allowsConstraints(task, opts) {
		m.bodies.requireHeads(opts)
	}
	m.bodies.bias, err = newDraftBias(ctx, task.Bias)
	if err != nil {
		return nil, err
	}
	for _, mode := range l.modes {
		if opts.StrictTypes && mode.oddType != "" {
			return nil, syntax.Errorf(mode.pos,
				"with --strict-types a type names a predicate, which %.60s cannot", mode.oddType)
		}
		if mode.kind == syntax.ConditionMode || mode.kind != syntax.BodyMode && opts.StrictTypes {
			m.laterTypes = append(m.laterTypes, mode.varTypes...)
			m.mostGaps = max(m.mostGaps, len(mode.varTypes))
		}
	}
	m.laterTypes = slices.Compact(slices.Sorted(slices.Values(m.laterTypes)))
	return m, nil
}

// room returns the most literals, conditions included, that can join a head.
func (m *ruleMaker) room(form *headForm) int {
	room := m.opts.maxRuleLength() - form.atoms
	if m.hasConditions {
		// The rules with fewer conditions pass MaxRules before one has this many.
		const mostConditions = 64
		return min(room, min(m.bodies.mostLiterals(), room)+mostConditions)
	}
	return min(room, m.bodies.mostLiterals())
}

// lengthAfter returns the least greater length that a rule might have.
func (m *ruleMaker) lengthAfter(done int) (least int, ok bool) {
	for i := range m.forms {
		form := &m.forms[i]
		length := max(done+1, form.cost, 1)
		if length-form.cost <= m.room(form) && (!ok || length < least) {
			least, ok = length, true
		}
	}
	return least, ok
}

// appendRules appends the rules of one length.
func (m *ruleMaker) appendRules(ctx context.Context, rules []Rule, length int) ([]Rule, error) {
	m.ctx = ctx
	m.length = length
	m.rules = rules
	m.limit = len(rules) + MaxRules - m.count
	stepsBefore := m.steps
	for size := 0; size <= min(length, m.bodies.mostLiterals()); size++ {
		// A numberer cuts its work short once ctx has ended, so no rule found since then can be trusted.
		if err := cmp.Or(m.addBodiesOfSize(size), ctx.Err()); err != nil {
			m.steps = stepsBefore
			return nil, err
		}
	}
	m.count += len(m.rules) - len(rules)
	return m.rules, nil
}

func (m *ruleMaker) addBodiesOfSize(size int) error {
	var forms []*headForm
	for i := range m.forms {
		form := &m.forms[i]
		conditions := m.length - form.cost - size
		fits := conditions == 0 || conditions > 0 && m.hasConditions
		if fits && size+conditions <= m.room(form) && form.atoms+size > 0 {
			forms = append(forms, form)
		}
	}
	if len(forms) == 0 {
		return nil
	}
	bodies, err := m.bodies.ofLength(m.ctx, size)
	if err != nil {
		return err
	}
	for _, m.body = range bodies {
		m.copies.forget()
		for _, m.form = range forms {
			m.wanted = m.length - m.form.cost - size
			for _, t := range m.body.typings {
				if err := m.addVariables(t, 0); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (m *ruleMaker) step(count int) error {
	before := m.steps
	m.steps += count
	switch {
	case before/stepsPerCheck == m.steps/stepsPerCheck:
		return nil
	case m.steps > maxSteps:
		return errPastLimit
	}
	return m.ctx.Err()
}

// costlyStep is how many steps it takes to look up a typing or to number a rule's variables.
const costlyStep = 16

// addVariables tries a typing as it is, and with more variables of laterTypes[first:].
func (m *ruleMaker) addVariables(t *typing, first int) error {
	m.typing = t
	var atoms []*renderedLiteral
	if m.form.atoms > 0 {
		var err error
		atoms, err = m.typings.literals(t, m.form.modeKind())
		if err != nil {
			return err
		}
	}
	m.head = m.head[:0]
	if err := m.addHeadAtoms(atoms, 0); err != nil {
		return err
	}
	sources := m.wanted
	if m.strictTypes {
		sources += m.form.atoms
	}
	if len(t.types) >= min(m.maxVariables, bits.Len64(m.body.variables)+sources*m.mostGaps) {
		return nil
	}
	for i := first; i < len(m.laterTypes); i++ {
		if err := m.step(costlyStep); err != nil {
			return err
		}
		if err := m.addVariables(m.typings.of(append(slices.Clip(t.types), m.laterTypes[i])), i); err != nil {
			return err
		}
	}
	return nil
}

// addHeadAtoms completes the head from atoms in each way. It has these variables so far.
func (m *ruleMaker) addHeadAtoms(atoms []*renderedLiteral, variables uint64) error {
	missing := m.form.atoms - len(m.head)
	if missing == 0 {
		return m.finishHead(variables)
	}
	if err := m.step(1 + len(atoms)); err != nil {
		return err
	}
	for i := 0; i+missing <= len(atoms); i++ {
		atom := atoms[i]
		with := variables | atom.variables
		if m.oneHeadVariable && m.form.kind != normalRule && bits.OnesCount64(with) > 1 || m.body.mentions(atom) {
			continue
		}
		m.head = append(m.head, atom)
		if err := m.addHeadAtoms(atoms[i+1:], with); err != nil {
			return err
		}
		m.head = m.head[:len(m.head)-1]
	}
	return nil
}

// mentions reports whether the body has an atom, with either sign.
func (b *ruleBody) mentions(atom *renderedLiteral) bool {
	return slices.ContainsFunc(b.literals, func(l *renderedLiteral) bool { return l.literal.Atom == atom.literal.Atom })
}

func (m *ruleMaker) finishHead(variables uint64) error {
	if m.wanted > 0 {
		return m.addConditions()
	}
	m.conditions = m.conditions[:0]
	all := m.allVariables()
	m.global = all
	isSafe := m.strictTypes || m.body.bound == all
	if variables|m.body.variables != all || !isSafe {
		return nil
	}
	return m.offer()
}

func (m *ruleMaker) allVariables() uint64 { return 1<<len(m.typing.types) - 1 }

// offer adds the planned rule with each pair of bounds with which it belongs in the space.
func (m *ruleMaker) offer() error {
	for _, m.bounds = range m.form.bounds {
		ok, err := m.belongs()
		if err != nil {
			return err
		}
		if !ok {
			continue
		}
		if len(m.rules) == m.limit {
			return errPastLimit
		}
		m.rules = append(grow.Doubling(m.rules, 1), Rule{m.length, m.rule(&m.plan)})
	}
	return nil
}

func (m *ruleMaker) belongs() (bool, error) {
	admitted, err := m.admits(m.allVariables())
	if err != nil || !admitted {
		m.refusedByBias = true
		return false, err
	}
	if redundant, err := m.isRedundant(); err != nil || redundant {
		return false, err
	}
	isCopy, steps := m.copies.isCopy(m.ctx, &m.plan, m.strictTypes)
	return !isCopy, m.step(1 + steps*costlyStep)
}

// admits asks the #bias about the planned rule, cut down to the literals that have only these variables.
func (m *ruleMaker) admits(variables uint64) (bool, error) {
	if m.bias == nil {
		return true, nil
	}
	ok, err := m.bias.admits(m.ctx, &m.plan, variables)
	if err != nil {
		return false, err
	}
	return ok, m.step(1 + len(m.head) + len(m.body.literals))
}

// isRedundant reports whether the space has a shorter rule that means the same.
func (m *ruleMaker) isRedundant() (bool, error) {
	// The shorter rule numbers its variables in its own way.
	if len(m.body.maps.shrinking) == 0 || len(m.conditions) > 0 || m.bias != nil && m.bias.seesNumbers {
		return false, nil
	}
	var inHead uint64
	for _, atom := range m.head {
		inHead |= atom.variables
	}
	for _, s := range m.body.maps.shrinking {
		if inHead&m.body.variables&^s.fixed != 0 {
			continue
		}
		if ok, err := m.admits(s.reached | inHead); err != nil || ok {
			return ok, err
		}
	}
	return false, m.step(len(m.body.maps.shrinking))
}
