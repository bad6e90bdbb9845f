package syntax

import (
	"math"
	"slices"
	"strings"
)

// taskStatement parses one of ILASP's directives, up to its full stop.
func (p *parser) taskStatement(pos Pos, name string) {
	var arguments func()
	switch name {
	case "#pos", "#neg":
		arguments = func() { p.example(pos, name == "#neg") }
	case "#brave_ordering", "#cautious_ordering":
		arguments = func() { p.ordering(pos, name == "#cautious_ordering") }
	case "#modeo":
		arguments = func() { p.mode(pos) }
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
	case "#minhl", "#maxhl":
		arguments = func() { p.natural() }
		p.noEffect(pos, name)
	case "#disallow_multiple_head_variables":
		p.noEffect(pos, name)
	case "#ilasp_script":
		p.skipScript(pos)
	case "#modeh", "#modeha", "#modeb", "#modec", "#modem":
		p.fail("%s is not supported: loas learns only weak constraints, which #modeo declares", name)
	case "#optimal_ordering", "#inject", "#predicate":
		p.fail("%s is not supported", name)
	default:
		p.fail("unknown directive %.40q", name)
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
	case programScope:
		p.failAt(pos, "%s belongs in a learning task, not in an ASP program", what)
	case contextScope:
		p.failAt(pos, `%s cannot stand in the context of an example: is a "})." missing before it?`, what)
	}
}

func (p *parser) noEffect(pos Pos, name string) {
	p.note(pos, "%s has no effect on weak constraints", name)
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
	if p.kind != nameToken {
		p.expected("an id, which starts with a small letter")
	}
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
	if penalised = p.accept("@"); penalised {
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
		atom := p.groundTerm(what)
		if !atom.IsAtom() || atom.Contains(Pool) || atom.Contains(Interval) {
			p.failAt(pos, "%s must be one atom, which %.60s is not", what, atom)
		}
		atoms = append(atoms, atom)
	}
	p.expect("}")
	return atoms
}

// inner parses statements into a program of their own.
func (p *parser) inner(s scope, into *Program, parse func()) {
	outerScope, outerInto, outerOpen, outerSeen := p.scope, p.into, p.open, p.includes.seen
	p.scope, p.into, p.open, p.includes.seen = s, into, 0, nil
	parse()
	p.scope, p.into, p.open, p.includes.seen = outerScope, outerInto, outerOpen, outerSeen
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
	p.spareFacts, context.Facts = context.Facts, append([]*Term(nil), context.Facts...)
	return context
}

func (p *parser) ordering(pos Pos, cautious bool) {
	o := Ordering{Pos: pos, Cautious: cautious}
	first, penalty, penalised := p.label()
	second, third := p.id(), ""
	if p.accept(",") {
		var ok bool
		if o.Relation, ok = p.relation(); !ok {
			if third = p.id(); p.accept(",") {
				if o.Relation, ok = p.relation(); !ok {
					p.expected("one of < <= > >= = !=")
				}
			}
		}
	}
	switch {
	case third != "":
		o.ID, o.Penalty, o.First, o.Second = first, penalty, second, third
	case penalised:
		p.failAt(pos, "an ordering needs two examples after its penalty")
	default:
		o.First, o.Second = first, second
	}
	p.task.Orderings = appendDoubling(p.task.Orderings, o)
}

func (p *parser) mode(pos Pos) {
	m := Mode{Pos: pos}
	if p.kind == numberToken && p.follows(",") {
		m.Recall = p.natural()
		p.next()
	}
	if p.text == "not" {
		p.fail(`a mode has no "not": its negation is tried anyway, or alone with the option (negative)`)
	}
	start := p.pos()
	m.Literal = p.afterTerm(inCondition, start, p.term())
	for _, t := range []*Term{m.Literal.Atom, m.Literal.Left, m.Literal.Right} {
		if t != nil && t.Contains(Variable) {
			p.failAt(start, "a mode cannot hold a variable: write var(TYPE) in its place")
		}
	}
	if p.accept(",") {
		p.expect("(")
		for more := true; more; more = p.accept(",") {
			p.modeOption(&m)
		}
		p.expect(")")
	}
	p.task.Modes = append(p.task.Modes, m)
}

func (p *parser) modeOption(m *Mode) {
	pos, name, options := p.pos(), p.name("a mode option"), m.options()
	if i := slices.IndexFunc(options[:], func(o modeOption) bool { return o.name == name }); i >= 0 {
		*options[i].set = true
	} else {
		p.note(pos, "ignored the unknown mode option %.40q", name)
	}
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
	if w.Kind != Integer && (!w.IsAtom() || len(w.Args) > 0 || w.Negated) {
		p.failAt(pos, "a #weight is one integer or the name of a type, which %.60s is not", w)
	}
	p.task.Weights = append(p.task.Weights, w)
}

func (p *parser) bias() {
	if p.kind != stringToken {
		p.expected("ASP rules in double quotes")
	}
	pos := p.pos()
	pos.Column++
	p.inner(programScope, &p.task.Bias, func() { p.source(pos, p.unquote()) })
	p.next()
}

func (p *parser) candidate() {
	pos := p.pos()
	p.onlyInTask(pos, `a candidate rule ("N ~")`)
	c := Candidate{Length: p.natural()}
	p.expect("~")
	if p.text != ":~" {
		p.failAt(pos, "candidates that are not weak constraints are not supported: loas learns only weak constraints")
	}
	c.Rule = p.weak()
	if level := c.Rule.Level; level.Kind != Integer || level.Int < 0 {
		p.failAt(pos, "the level of a candidate must be a whole number of at least 0, not %.60s", level)
	}
	p.task.Candidates = append(p.task.Candidates, c)
}
