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
	biasScope
	contextScope
)

// destination is the program that is being parsed.
type destination struct {
	scope    scope
	into     *Program        // where ASP statements go
	included map[string]bool // the files that it has, by their canonical paths
	open     int             // brackets open in the current rule
}

// parser reads any number of files into one task, by recursive descent.
type parser struct {
	lexer
	destination
	ctx  context.Context
	task *Task

	depth  int // of the descent into the current term
	height int // of the term parsed last
	parts  int // terms and literals in the current statement

	facts       map[string]*Term   // by their text
	literals    map[string]Literal // of explicit rules, by their text
	inCandidate bool
	spareFacts  []*Term // room in which a context gathers its facts
	bytes       int     // an estimate of what the task takes
	includes    includes
}

// run calls parse with a new parser. It returns as soon as ctx ends, even while
// a read waits or one huge token is scanned; the parser stops at its next check.
func run(ctx context.Context, s scope, parse func(*parser)) (*Task, error) {
	p := &parser{ctx: ctx, task: new(Task), facts: map[string]*Term{}, literals: map[string]Literal{}}
	p.destination = destination{scope: s, into: &p.task.Background}
	p.includes.listed = map[string]bool{}
	done := make(chan error, 1)
	go func() { done <- p.try(parse) }()
	select {
	case err := <-done:
		if err != nil {
			return nil, err
		}
		return p.task, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// try calls parse, and turns an abort into an error.
func (p *parser) try(parse func(*parser)) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case abort:
			err = r.err
		default:
			panic(r)
		}
	}()
	p.checkContext()
	parse(p)
	return nil
}

func (p *parser) checkContext() {
	if err := p.ctx.Err(); err != nil {
		panic(abort{err})
	}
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

// MaxTaskBytes bounds the estimated memory of a parsed task. It allows two
// million facts that all differ, or fifty million that repeat.
const MaxTaskBytes = 1400 << 20

// MaxStatementSize is the most terms and literals in one statement; each of a
// context's counts on its own. The grounder could take few more.
const MaxStatementSize = 2_000_000

// What each thing counts toward MaxTaskBytes, with room for slices to grow.
const (
	repeatedFactBytes = 24
	partBytes         = 112
	statementBytes    = 256
)

// bytesPerCheck is how much is charged between two looks at the context.
const bytesPerCheck = 1 << 20

// charge counts memory.
func (p *parser) charge(bytes int) {
	before := p.bytes
	p.bytes += bytes
	if before/bytesPerCheck != p.bytes/bytesPerCheck {
		p.checkContext()
	}
	if p.bytes > MaxTaskBytes {
		p.fail("the input needs more than the limit of %d MB of memory", MaxTaskBytes>>20)
	}
}

// countPart counts a term or literal.
func (p *parser) countPart() {
	p.parts++
	if p.parts > MaxStatementSize {
		p.fail("this statement has more than %d terms and literals", MaxStatementSize)
	}
	p.charge(partBytes)
}

func (p *parser) statement() {
	p.parts = 0
	if p.kind == nameToken && p.scope != biasScope {
		p.factOrRule()
		return
	}
	p.charge(statementBytes)
	switch {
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
		p.charge(repeatedFactBytes)
		p.into.Facts = append(p.into.Facts, fact)
		p.scan(p.start + len(text))
		return
	}
	p.charge(statementBytes)
	if fact := p.addRule(p.rule()); fact != nil && text != "" {
		p.facts[text] = fact
	}
}

// plainStatement returns the statement that starts here, with its full stop, if
// it is free of escaped quotes, comments, intervals and bodies.
func (p *parser) plainStatement() string {
	rest := p.src[p.start:]
	i := len(p.text)
	for {
		for i < len(rest) && classes[rest[i]] != '.' {
			i++
		}
		if i == len(rest) || rest[i] != '"' {
			break
		}
		length := strings.IndexByte(rest[i+1:], '"')
		if length < 0 || rest[i+length] == '\\' {
			return ""
		}
		i += length + 2
	}
	if !strings.HasPrefix(rest[i:], ".") || strings.HasPrefix(rest[i:], "..") {
		return ""
	}
	return rest[:i+1]
}

// addRule stores r, and returns its atom if it was stored as a fact. The facts
// of a #bias stay rules, which have positions.
func (p *parser) addRule(r Rule) *Term {
	if p.scope != biasScope && len(r.Head) == 1 && len(r.Body) == 0 && len(r.Head[0].Condition) == 0 {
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

// hashWords are the literals and terms that start with "#".
var hashWords = []string{"#true", "#false", "#inf", "#sup", "#infimum", "#supremum"}

// directive parses a statement that starts with "#", unless that begins a rule.
func (p *parser) directive() bool {
	if p.atAggregate() || slices.Contains(hashWords, p.text) {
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
		p.next()
		if !p.accept("base") {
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
