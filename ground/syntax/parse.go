package syntax

import (
	"context"
	"slices"
	"strings"
)

// scope says which statements may stand in the text being parsed.
type scope uint8

const (
	taskScope scope = iota
	programScope
	contextScope
)

// parser reads any number of files into one task, by recursive descent.
type parser struct {
	lexer
	ctx   context.Context
	task  *Task
	scope scope
	into  *Program // where ASP statements go

	depth  int // of the descent into the current term
	height int // of the term parsed last
	open   int // brackets open in the current rule

	facts      map[string]*Term // by their text
	spareFacts []*Term          // room in which a context gathers its facts
	statements int
	includes   includes
}

// run calls parse with a new parser, and turns an abort into an error.
func run(ctx context.Context, s scope, parse func(*parser)) (task *Task, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			task, err = nil, r.err
		default:
			panic(r)
		}
	}()
	p := &parser{ctx: ctx, task: new(Task), scope: s, facts: map[string]*Term{}}
	p.into = &p.task.Background
	parse(p)
	return p.task, nil
}

// within calls parse on other text, which begins at pos.
func (p *parser) within(pos Pos, text string, parse func()) {
	outer := p.lexer
	p.lexer = lexer{src: text, mark: pos, notes: &p.task.Notes}
	p.scan(0)
	parse()
	p.lexer = outer
}

func (p *parser) source(pos Pos, text string) {
	p.within(pos, text, func() {
		for p.kind != endToken {
			p.statement()
		}
	})
}

func (p *parser) statement() {
	if p.statements%1024 == 0 && p.ctx.Err() != nil {
		panic(abort{p.ctx.Err()})
	}
	p.statements++
	switch {
	case p.kind == nameToken:
		p.factOrRule()
	case p.kind == directiveToken && p.directive():
	case p.kind == numberToken && p.follows("~"):
		p.candidate()
	case p.text == ":~":
		p.outsideContext(p.pos(), "a weak constraint")
		p.into.Weaks = append(p.into.Weaks, p.weak())
	default:
		p.addRule(p.rule())
	}
}

// factOrRule parses each distinct fact once: most of a large task is the same
// few thousand facts over and over.
func (p *parser) factOrRule() {
	text := p.plainStatement()
	if fact, ok := p.facts[text]; ok {
		p.into.Facts = append(p.into.Facts, fact)
		p.scan(p.start + len(text))
		return
	}
	if fact := p.addRule(p.rule()); fact != nil && text != "" {
		p.facts[text] = fact
	}
}

// plainStatement returns the statement that starts here, with its full stop, if
// it is free of strings, comments, intervals and bodies.
func (p *parser) plainStatement() string {
	rest, i := p.src[p.start:], len(p.text)
	for i < len(rest) && classes[rest[i]] != '.' {
		i++
	}
	if !strings.HasPrefix(rest[i:], ".") || strings.HasPrefix(rest[i:], "..") {
		return ""
	}
	return rest[:i+1]
}

// addRule stores r, and returns its atom if it was stored as a fact.
func (p *parser) addRule(r Rule) *Term {
	if len(r.Head) == 1 && len(r.Body) == 0 && len(r.Head[0].Condition) == 0 {
		if l := r.Head[0].Literal; l.Kind == AtomLiteral && l.Sign == Positive && l.Atom.IsValue() {
			p.into.Facts = append(p.into.Facts, l.Atom)
			return l.Atom
		}
	}
	p.into.Rules = append(p.into.Rules, r)
	return nil
}

func (p *parser) outsideContext(pos Pos, what string) {
	if p.scope == contextScope {
		p.failAt(pos, "%s cannot stand in the context of an example: move it to the background", what)
	}
}

// directive parses a statement that starts with "#", unless that begins a rule.
func (p *parser) directive() bool {
	if p.atAggregate() || slices.Contains([]string{"#true", "#false", "#inf", "#sup", "#infimum", "#supremum"}, p.text) {
		return false
	}
	pos, name := p.pos(), p.text
	switch name {
	case "#const":
		p.outsideContext(pos, name)
		p.next()
		c := Const{Pos: pos, Name: p.name("the name of a constant")}
		p.expect("=")
		c.Value = p.groundTerm("a #const")
		p.into.Consts = append(p.into.Consts, c)
	case "#show":
		p.outsideContext(pos, name)
		p.next()
		p.into.Shows = append(p.into.Shows, p.show(pos))
		return true
	case "#minimize", "#minimise", "#maximize", "#maximise":
		p.outsideContext(pos, name)
		p.next()
		p.into.Weaks = append(p.into.Weaks, p.optimise(strings.HasPrefix(name, "#max"))...)
	case "#include":
		p.next()
		p.include(pos)
	case "#defined": // it only silences one of clingo's warnings
		p.next()
		p.term()
	case "#program":
		if p.next(); !p.accept("base") {
			p.failAt(pos, "#program parts other than base are not supported")
		}
	case "#script", "#external", "#theory", "#heuristic", "#edge", "#project", "#disjoint":
		p.fail("%s is not supported", name)
	default:
		p.taskStatement(pos, name)
	}
	p.expect(".")
	return true
}
