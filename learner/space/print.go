package space

import (
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/ground/syntax"
)

// PrintRule returns a rule in ILASP's form, which clingo and package syntax also
// read. In a generated rule, it numbers the variables of the head first.
func PrintRule(rule syntax.Rule) string {
	var p rulePrinter
	p.renumbers = rule.Pos == syntax.Pos{} && !slices.ContainsFunc(rule.Body, isNeverGenerated) &&
		(rule.Choice == nil || hasPlainBounds(rule.Choice))
	head := p.head(rule)
	if head != "" && len(rule.Body) == 0 {
		return head + "."
	}
	body := p.literals(rule.Body)
	if p.renumbers {
		slices.Sort(body)
	}
	return head + " :- " + strings.Join(body, "; ") + "."
}

func isNeverGenerated(l syntax.Literal) bool { return l.Kind == syntax.AggregateLiteral }

func hasPlainBounds(choice *syntax.Aggregate) bool {
	guards := choice.Guards
	return choice.Func == syntax.Set && len(guards) == 2 &&
		guards[0].Relation == syntax.GreaterEqual && guards[0].Term.Kind == syntax.Integer &&
		guards[1].Relation == syntax.LessEqual && guards[1].Term.Kind == syntax.Integer
}

type rulePrinter struct {
	renumbers bool
	names     []string // of the variables met so far
}

func (p *rulePrinter) head(rule syntax.Rule) string {
	if rule.Choice != nil && !hasPlainBounds(rule.Choice) {
		return syntax.Literal{Kind: syntax.AggregateLiteral, Aggregate: rule.Choice}.String()
	}
	var elements []string
	for _, e := range rule.HeadElements() {
		elements = append(elements, p.element(e))
	}
	if rule.Choice == nil {
		return strings.Join(elements, "; ")
	}
	guards := rule.Choice.Guards
	return guards[0].Term.String() + " {" + strings.Join(elements, ";") + " } " + guards[1].Term.String()
}

func (p *rulePrinter) element(e syntax.Element) string {
	text := p.literal(*e.Literal)
	if len(e.Condition) == 0 {
		return text
	}
	return text + " : " + strings.Join(p.literals(e.Condition), ", ")
}

func (p *rulePrinter) literals(literals []syntax.Literal) []string {
	texts := make([]string, len(literals))
	for i, l := range literals {
		texts[i] = p.literal(l)
	}
	return texts
}

func (p *rulePrinter) literal(l syntax.Literal) string {
	switch {
	case !p.renumbers:
	case l.Kind == syntax.ConditionalLiteral && len(l.Conditional.Condition) == 0:
		return p.literal(*l.Conditional.Literal) + " : #true"
	case l.Kind == syntax.ConditionalLiteral:
		return p.element(*l.Conditional)
	case l.Kind == syntax.ChainLiteral:
		terms := syntax.Tuple(l.Chain.Terms...).Replace(p.rename).Args
		l.Chain = &syntax.Chain{Terms: terms, Relations: l.Chain.Relations}
	case l.Kind == syntax.AtomLiteral || l.Kind == syntax.ComparisonLiteral:
		l = rewrite(l, p.rename)
	}
	return l.String()
}

func (p *rulePrinter) rename(t syntax.Term) (syntax.Term, bool) {
	if t.Kind != syntax.Variable || t.Name == "_" {
		return t, false
	}
	v := slices.Index(p.names, t.Name)
	if v < 0 {
		v = len(p.names)
		p.names = append(p.names, t.Name)
	}
	return numberedVariable(v), true
}

func numberedVariable(v int) syntax.Term { return syntax.Var("V" + strconv.Itoa(v+1)) }
