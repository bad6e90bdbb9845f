package syntax

import (
	"math"
	"slices"
	"strings"

	"github.com/loas/loas/internal/spelling"
)

// taskStatement parses one of ILASP's directives, up to its full stop.
func (p *parser) taskStatement(pos Pos, name string) {
	var arguments func()
	switch name {
	case "#pos", "#neg":
		arguments = func() { p.example(pos, name == "#neg") }
	case "#brave_ordering", "#cautious_ordering":
		arguments = func() { p.ordering(pos, name == "#cautious_ordering") }
	case "#modeo", "#modeh", "#modeha", "#modeb", "#modec":
		arguments = func() { p.mode(pos, ModeKind(slices.Index(modeDirectives, name))) }
	case "#constant":
		arguments = func() { p.constant(pos) }
	case "#weight":
		arguments = p.weight
	case "#bias":
		arguments = p.bias
	case "#maxp":
		arguments = func() { p.task.MaxP = new(p.natural()) }
	case "#maxv":
		arguments = func() { p.task.MaxV = new(p.natural()) }
	case "#max_penalty":
		arguments = func() { p.task.MaxPenalty = new(p.natural()) }
	case "#minhl":
		arguments = func() { p.task.MinHL = new(p.natural()) }
	case "#maxhl":
		arguments = func() { p.task.MaxHL = new(p.natural()) }
	case "#disallow_multiple_head_variables":
		p.task.OneHeadVariable = true
	case "#ilasp_script":
		p.skipScript(pos)
	case "#modem", "#predicate":
		p.fail("%s is not supported: in place of metarules, use #modeh and #modeb, or explicit rules", name)
	case "#final_bias":
		p.fail("%s is FastLAS's syntax, which is not supported: a rule's cost is its length", name)
	case "#optimal_ordering", "#inject":
		p.fail("%s is not supported", name)
	default:
		p.fail("unknown directive %.40q%s", name, spelling.Suggest(name, directives))
	}
	p.onlyInTask(pos, name)
	p.next()
	if arguments != nil {
		p.openWith("(")
		arguments()
		p.closeWith(")")
	}
}

func (p *parser) onlyInTask(pos Pos, what string) {
	switch p.scope {
	case programScope, biasScope:
		p.failAt(pos, "%s belongs in a learning task, not in an ASP program", what)
	case contextScope:
		p.failAt(pos, `%s cannot stand in the context of an example: is a "})." missing before it?`, what)
	}
}

// skipScript moves to the #end of an #ilasp_script.
func (p *parser) skipScript(pos Pos) {
	length := strings.Index(p.src[p.start:], "#end.")
	if length < 0 {
		p.fail(`this #ilasp_script has no "#end."`)
	}
	p.note(pos, "skipped an #ilasp_script, which only steers ILASP's own search")
	p.scan(p.start + length)
}

// appendDoubling copies long lists less often than append does.
func appendDoubling[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

func (p *parser) natural() int { return p.number(math.MaxInt32) }

func (p *parser) id() string {
	p.refuseBadID()
	if !p.follows("(") {
		return p.name("an id")
	}
	return p.groundTerm("an id").String()
}

// label parses "ID", "ID@PENALTY" or, as ILASP 3 allows, "@PENALTY".
func (p *parser) label() (id string, penalty int, penalised bool) {
	if p.text != "@" {
		id = p.id()
	}
	penalised = p.accept("@")
	if penalised {
		if p.kind != numberToken {
			p.expected("a penalty, which is a whole number of at least 0")
		}
		penalty = p.natural()
	}
	p.expect(",")
	return id, penalty, penalised
}

func (p *parser) example(pos Pos, negative bool) {
	e := Example{Pos: pos, Negative: negative}
	if p.text != "{" {
		e.ID, e.Penalty, _ = p.label()
	}
	e.Inclusions = p.atoms("an inclusion")
	if p.text == ")" {
		p.fail("an example needs both {INCLUSIONS} and {EXCLUSIONS}, even if they are empty")
	}
	p.expect(",")
	e.Exclusions = p.atoms("an exclusion")
	if p.accept(",") {
		e.Context = p.context()
	}
	p.task.Examples = appendDoubling(p.task.Examples, e)
}

func (p *parser) atoms(what string) (atoms []Term) {
	p.expect("{")
	for more := p.text != "}"; more; more = p.accept(",") {
		pos := p.pos()
		if p.text == "not" {
			p.fail(`%s has no "not": the first braces list what must hold, and the second what must not`, what)
		}
		atom := p.term()
		if hasNamedVariable(atom) {
			p.failAt(pos, `%s cannot hold a variable, as %.60s does: "_" stands for any value`, what, atom)
		}
		if !atom.IsAtom() || atom.Contains(Pool) || atom.Contains(Interval) {
			p.failAt(pos, "%s must be one atom, which %.60s is not", what, atom)
		}
		atoms = append(atoms, atom)
	}
	if p.text == ";" {
		p.fail("commas separate the atoms here, not semicolons")
	}
	if p.text == "." || p.text == ":-" {
		p.fail("%s is an atom with no full stop: facts and rules go in the third braces, the context", what)
	}
	p.expect("}")
	return atoms
}

func hasNamedVariable(t Term) bool {
	return t.Kind == Variable && t.Name != "_" || slices.ContainsFunc(t.Args, hasNamedVariable)
}

// inner parses statements into a program of their own.
func (p *parser) inner(s scope, into *Program, parse func()) {
	outer := p.destination
	p.destination = destination{scope: s, into: into}
	parse()
	p.destination = outer
}

func (p *parser) context() Program {
	context := Program{Facts: p.spareFacts[:0]}
	p.expect("{")
	p.inner(contextScope, &context, func() {
		for p.text != "}" && p.kind != endToken {
			p.statement()
		}
	})
	p.expect("}")
	p.spareFacts = context.Facts
	context.Facts = append([]*Term(nil), context.Facts...)
	return context
}

func (p *parser) ordering(pos Pos, cautious bool) {
	o := Ordering{Pos: pos, Cautious: cautious}
	p.refuseCostList()
	label, penalty, penalised := p.label()
	ids := []string{label, p.orderedExample()}
	for p.accept(",") {
		relation, ok := p.relation()
		if ok {
			o.Relation = relation
			break
		}
		if len(ids) == 3 {
			p.expected("one of < <= > >= = !=")
		}
		ids = append(ids, p.orderedExample())
	}
	if len(ids) == 3 {
		o.ID = label
		o.Penalty = penalty
		ids = ids[1:]
	} else if penalised {
		p.failAt(pos, "an ordering needs two examples after its penalty")
	}
	o.First, o.Second = ids[0], ids[1]
	p.task.Orderings = appendDoubling(p.task.Orderings, o)
}

func (p *parser) orderedExample() string {
	p.refuseCostList()
	return p.id()
}

func (p *parser) mode(pos Pos, kind ModeKind) {
	m := Mode{Pos: pos}
	if p.kind == numberToken && p.follows(",") {
		m.Recall = p.natural()
		p.next()
	}
	if p.text == "not" {
		p.fail(`a mode has no "not", which is FastLAS's syntax: ` +
			"its negation is tried anyway, or alone with the option (negative)")
	}
	start := p.pos()
	m.Literal = p.afterTerm(inCondition, start, p.term())
	if m.Literal.Kind == ChainLiteral {
		p.failAt(start, "a mode cannot be a chain of comparisons: declare each on its own")
	}
	if (kind == HeadMode || kind == ChoiceMode) && m.Literal.Kind != AtomLiteral {
		p.failAt(start, "a %v is an atom, which %.60s is not", kind, m.Literal)
	}
	mayBeAnonymous := (kind == BodyMode || kind == ConditionMode) && m.Literal.Kind == AtomLiteral
	for _, t := range m.Literal.AppendTerms(nil) {
		if hasNamedVariable(t) || t.Contains(Variable) && !mayBeAnonymous {
			p.failAt(start, "a mode cannot hold a variable: write var(TYPE) in its place")
		}
		p.refuseNumericVariable(start, t)
	}
	if p.accept(",") {
		if !p.accept("(") {
			p.expected("the options of the mode in brackets, such as (positive)")
		}
		for more := true; more; more = p.accept(",") {
			p.modeOption(&m)
		}
		p.expect(")")
	}
	modes := p.task.modeLists()[kind]
	*modes = append(*modes, m)
}

func (p *parser) modeOption(m *Mode) {
	pos := p.pos()
	name := p.name("a mode option")
	var known []string
	for _, option := range m.options() {
		if option.name == name {
			*option.set = true
			return
		}
		known = append(known, option.name)
	}
	p.note(pos, "ignored the unknown mode option %.40q%s", name, spelling.Suggest(name, known))
}

func (p *parser) constant(pos Pos) {
	c := Constant{Pos: pos, Type: p.name("the name of a type")}
	p.expect(",")
	c.Value = p.groundTerm("a #constant")
	p.task.Constants = append(p.task.Constants, c)
}

func (p *parser) weight() {
	pos := p.pos()
	w := p.term()
	isType := w.IsAtom() && len(w.Args) == 0 && !w.Negated
	isRange := w.Kind == Interval && !w.Contains(Variable)
	if w.Kind != Integer && !isRange && !isType {
		p.failAt(pos, "a #weight is an integer, a range such as -9..9 or the name of a type, which %.60s is not", w)
	}
	p.task.Weights = append(p.task.Weights, w)
	p.task.WeightPositions = append(p.task.WeightPositions, pos)
}

func (p *parser) bias() {
	if p.kind != stringToken {
		p.expected("ASP rules in double quotes")
	}
	pos := p.pos()
	pos.Column++
	p.inner(biasScope, &p.task.Bias, func() { p.source(pos, p.unquote()) })
	p.next()
}

func (p *parser) candidate() {
	pos := p.pos()
	p.onlyInTask(pos, `a candidate rule ("N ~")`)
	c := Candidate{Length: p.natural()}
	p.expect("~")
	if p.text != ":~" {
		p.inCandidate = true
		p.task.RuleCandidates = appendDoubling(p.task.RuleCandidates, RuleCandidate{c.Length, p.rule()})
		p.inCandidate = false
		return
	}
	c.Rule = p.weak()
	if level := c.Rule.Level; level.Kind != Integer || level.Int < 0 {
		p.failAt(pos, "the level of a candidate must be a whole number of at least 0, not %.60s", level)
	}
	p.task.Candidates = append(p.task.Candidates, c)
}
