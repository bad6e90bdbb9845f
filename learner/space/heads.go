package space

import (
	"math"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

const (
	// MaxChoiceBound limits #maxhl. Each pair of bounds up to it gives a rule.
	MaxChoiceBound = 100

	// MaxChoiceAtoms limits the atoms of a generated choice, whose length grows as 2 to that power.
	MaxChoiceAtoms = 16
)

// ruleKind is a kind of generated rule.
type ruleKind uint8

const (
	constraintRule ruleKind = iota
	normalRule
	choiceRule
	disjunctiveRule
)

// headForm is the heads of one kind, size and cost, whatever their atoms.
type headForm struct {
	kind   ruleKind
	atoms  int
	cost   int
	bounds []bounds // of a choice; any other form has one, which is unused
}

type bounds struct{ lower, upper int }

// modeKind returns the declarations that give the atoms.
func (f *headForm) modeKind() syntax.ModeKind {
	if f.kind == choiceRule {
		return syntax.ChoiceMode
	}
	return syntax.HeadMode
}

func headForms(task *syntax.Task, opts Options) ([]headForm, error) {
	var forms []headForm
	add := func(kind ruleKind, atoms int) { forms = append(forms, headForm{kind, atoms, atoms, []bounds{{}}}) }
	if allowsConstraints(task, opts) {
		add(constraintRule, 0)
	}
	if len(task.HeadModes) > 0 {
		add(normalRule, 1)
	}
	if len(task.HeadModes) > 0 && allowsDisjunction(task.Bias) {
		// The smaller heads alone pass MaxRules before one has this many atoms.
		const mostAtoms = 64
		for atoms := 2; atoms <= min(opts.maxRuleLength(), mostAtoms); atoms++ {
			add(disjunctiveRule, atoms)
		}
	}
	if len(task.ChoiceModes) == 0 || opts.NoAggregates {
		return forms, nil
	}
	maxHL := valueOr(task.MaxHL, defaultMaxHL)
	mostAtoms := min(maxHL, opts.maxRuleLength())
	if maxHL > MaxChoiceBound || mostAtoms > MaxChoiceAtoms {
		return nil, syntax.Errorf(task.ChoiceModes[0].Pos,
			"#maxhl(%d) takes this #modeha past the limit of %d atoms in a choice, or of %d as its bound",
			maxHL, MaxChoiceAtoms, MaxChoiceBound)
	}
	for atoms := max(valueOr(task.MinHL, defaultMinHL), 1); atoms <= mostAtoms; atoms++ {
		forms = append(forms, choiceForms(atoms, maxHL)...)
	}
	return forms, nil
}

// choiceForms has every pair of bounds, as ILASP does, even those that the atoms cannot reach.
func choiceForms(atoms, maxHL int) (forms []headForm) {
	for upper := 1; upper <= maxHL; upper++ {
		for lower := range upper + 1 {
			b := bounds{lower, upper}
			cost := choiceCost(atoms, b)
			at := slices.IndexFunc(forms, func(f headForm) bool { return f.cost == cost })
			if at < 0 {
				at = len(forms)
				forms = append(forms, headForm{kind: choiceRule, atoms: atoms, cost: cost})
			}
			forms[at].bounds = append(forms[at].bounds, b)
		}
	}
	return forms
}

// allowsConstraints follows ILASP, where #minhl(0) allows a head of no atoms in spite of -nc.
func allowsConstraints(task *syntax.Task, opts Options) bool {
	return !opts.NoConstraints || opts.AsILASP && !opts.NoAggregates && valueOr(task.MinHL, defaultMinHL) == 0
}

func allowsDisjunction(bias syntax.Program) bool {
	isSwitch := func(atom *syntax.Term) bool { return atom.Signature() == syntax.Signature{Name: "allow_disjunction"} }
	return slices.ContainsFunc(bias.Facts, isSwitch) || slices.ContainsFunc(bias.Rules, func(r syntax.Rule) bool {
		return len(r.Head) == 1 && len(r.Body) == 0 && r.Head[0].Literal.IsPositiveAtom() &&
			isSwitch(r.Head[0].Literal.Atom)
	})
}

// choiceCost is ILASP's: the atoms times the subsets of each size within the
// bounds, where a size that cannot be reached counts as all subsets.
func choiceCost(atoms int, b bounds) int {
	subsets := 0.0
	ofSize := 1.0
	for size := 0; size <= min(atoms, b.upper); size++ {
		if size >= b.lower {
			subsets += ofSize
		}
		ofSize = ofSize * float64(atoms-size) / float64(size+1)
	}
	if unreachable := b.upper - max(b.lower-1, atoms); unreachable > 0 {
		subsets += math.Ldexp(float64(unreachable), atoms)
	}
	return int(min(float64(atoms)*subsets, math.MaxInt32))
}

// Length returns the length that ILASP gives a generated rule: the cost of the
// head, plus the literals of the body and all conditions.
func Length(rule syntax.Rule) int {
	length := int64(len(rule.Head) + len(rule.Body))
	if rule.Choice != nil {
		length += int64(choiceCost(len(rule.Choice.Elements), boundsOf(rule.Choice)))
	}
	for _, e := range rule.HeadElements() {
		length += int64(len(e.Condition))
	}
	for _, l := range rule.Body {
		if l.Kind == syntax.ConditionalLiteral {
			length += int64(len(l.Conditional.Condition))
		}
	}
	return int(min(length, math.MaxInt32))
}

// boundsOf takes a bound that is absent, or not an integer, as no restriction.
func boundsOf(choice *syntax.Aggregate) bounds {
	b := bounds{0, len(choice.Elements)}
	for _, guard := range choice.Guards {
		if guard.Term.Kind != syntax.Integer {
			continue
		}
		switch n := guard.Term.Int; guard.Relation {
		case syntax.GreaterEqual:
			b.lower = n
		case syntax.Greater:
			b.lower = n + 1
		case syntax.LessEqual:
			b.upper = n
		case syntax.Less:
			b.upper = n - 1
		case syntax.Equal:
			b = bounds{n, n}
		}
	}
	return b
}
