package space

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// The names in the facts that describe a rule that is not a weak constraint.
const (
	headName       = "head"
	inHeadName     = "in_head"
	lowerName      = "lb"
	upperName      = "ub"
	varName        = "var"
	operationName  = "bin_exp"
	weakKindName   = "weak_constraint"
	variableMarker = "var__"
)

var kindNames = [...]string{
	constraintRule: "constraint", normalRule: "normal_rule", choiceRule: "choice_rule",
	disjunctiveRule: "disjunctive_rule",
}

// ruleDescriptions are the predicates of those facts, and of those on weak constraints.
var ruleDescriptions = append([]syntax.Signature{
	{Name: headName, Arity: 1},
	{Name: inHeadName, Arity: 1},
	{Name: lowerName, Arity: 1},
	{Name: upperName, Arity: 1},
	{Name: varName, Arity: 2},
	{Name: kindNames[constraintRule]},
	{Name: kindNames[normalRule]},
	{Name: kindNames[choiceRule]},
	{Name: kindNames[disjunctiveRule]},
}, descriptions...)

// maxGroundings limits the rules that a #bias with no circuit is ground for, to some seconds of work.
const maxGroundings = 250_000

// ruleBias describes planned rules to a #bias.
type ruleBias struct {
	*biasFilter
	renderer    *renderer
	seesNumbers bool // it might tell a rule from a renaming of it

	kinds          [len(kindNames)]*biasFact
	lowers, uppers [MaxChoiceBound + 1]*biasFact
	facts          []*biasFact
	numbers        []uint8 // the old number of each variable, in printed order
}

// newRuleBias returns nil for a #bias that has an answer set whatever the facts.
func newRuleBias(ctx context.Context, bias syntax.Program, r *renderer) (*ruleBias, error) {
	if bias.Empty() {
		return nil, nil
	}
	filter, err := newBiasFilter(ctx, bias, ruleDescriptions)
	if err != nil || !slices.ContainsFunc(bias.Rules, mayRefuse) {
		return nil, err
	}
	return &ruleBias{biasFilter: filter, renderer: r, seesNumbers: seesNumbers(bias)}, nil
}

// mayRefuse reports whether a rule is anything but a positive one with one plain atom as its head.
func mayRefuse(rule syntax.Rule) bool {
	isPositive := func(l syntax.Literal) bool { return l.IsPositiveAtom() && !l.Atom.Negated }
	return len(rule.Head) != 1 || !isPositive(*rule.Head[0].Literal) || len(rule.Head[0].Condition) > 0 ||
		slices.ContainsFunc(rule.Body, func(l syntax.Literal) bool { return !isPositive(l) })
}

// seesNumbers reports whether a #bias names a variable, or puts terms in order.
func seesNumbers(bias syntax.Program) bool {
	sees := mentions(bias, variableMarker)
	for _, rule := range bias.Rules {
		eachLiteral(literalsOf(rule), func(l syntax.Literal) {
			switch l.Kind {
			case syntax.ComparisonLiteral:
				sees = sees || l.Relation != syntax.Equal && l.Relation != syntax.NotEqual
			case syntax.ChainLiteral:
				sees = true
			case syntax.AggregateLiteral:
				sees = sees || l.Aggregate.Func == syntax.Min || l.Aggregate.Func == syntax.Max
			}
		})
	}
	return sees
}

// admits describes the part of a rule that has only the given variables, with the facts that
// change least often first.
func (b *ruleBias) admits(ctx context.Context, p *plan, variables uint64) (bool, error) {
	if b.alone > maxGroundings {
		return false, errPastLimit
	}
	if b.seesNumbers {
		b.numberHeadFirst(p)
	}
	b.facts = b.facts[:0]
	for _, l := range p.body.literals {
		if l.variables&^variables == 0 {
			b.addLiteral(l, asBody)
		}
	}
	b.addTypes(p.typing, variables)
	if b.kinds[p.form.kind] == nil {
		b.kinds[p.form.kind] = b.fact(syntax.Fun(kindNames[p.form.kind]))
	}
	b.add(b.kinds[p.form.kind])
	for _, atom := range p.head {
		if p.form.kind == normalRule {
			b.addLiteral(atom, asHead)
		} else {
			b.addLiteral(atom, asPartOfHead)
		}
	}
	if p.form.kind == choiceRule {
		b.addBound(b.lowers[:], lowerName, p.bounds.lower)
		b.addBound(b.uppers[:], upperName, p.bounds.upper)
	}
	return b.holds(ctx, b.facts)
}

func (b *ruleBias) add(f *biasFact) {
	if f.matters {
		b.facts = append(b.facts, f)
	}
}

func (b *ruleBias) addBound(known []*biasFact, name string, bound int) {
	if known[bound] == nil {
		known[bound] = b.fact(syntax.Fun(name, syntax.Int(bound)))
	}
	b.add(known[bound])
}

// place is where a literal stands in a rule.
type place uint8

const (
	asBody place = iota
	asHead
	asPartOfHead
	inDraft // as in a body, but for the filter of a draftBias
)

var placeNames = [...]string{asBody: oldBodyName, asHead: headName, asPartOfHead: inHeadName, inDraft: oldBodyName}

func (f *biasFilter) literalFact(l *renderedLiteral, at place) *biasFact {
	if l.facts[at] == nil {
		l.facts[at] = f.fact(syntax.Fun(placeNames[at], describe(l.literal, namedOperation)))
	}
	return l.facts[at]
}

func (b *ruleBias) addLiteral(l *renderedLiteral, at place) {
	if b.seesNumbers {
		renamed := filled{l.filled.shape, make([]uint8, 0, 8)}
		for _, v := range l.filled.variables {
			renamed.variables = append(renamed.variables, uint8(slices.Index(b.numbers, v)))
		}
		l = b.renderer.literal(renamed)
	}
	b.add(b.literalFact(l, at))
}

func (b *ruleBias) addTypes(t *typing, variables uint64) {
	if !b.tests(syntax.Signature{Name: varName, Arity: 2}) {
		return
	}
	if b.seesNumbers || t.facts == nil {
		t.facts = t.facts[:0]
		for v, name := range t.types {
			if b.seesNumbers {
				v = slices.Index(b.numbers, uint8(v))
			}
			t.facts = append(t.facts, b.fact(syntax.Fun(varName, quotedVariable(v+1), syntax.Fun(name))))
		}
	}
	for v, f := range t.facts {
		if variables&(1<<v) != 0 {
			b.add(f)
		}
	}
}

// numberHeadFirst numbers the variables as PrintRule does.
func (b *ruleBias) numberHeadFirst(p *plan) {
	b.numbers = b.numbers[:0]
	meet := func(l *renderedLiteral) {
		for _, v := range l.filled.variables {
			if !slices.Contains(b.numbers, v) {
				b.numbers = append(b.numbers, v)
			}
		}
	}
	for i := range len(p.head) + len(p.body.literals) {
		meet(p.element(i))
		if len(p.conditions) > 0 {
			for _, condition := range p.conditions[i] {
				meet(condition)
			}
		}
	}
}
