package syntax

import (
	"slices"
	"strings"
)

func (p *parser) rule() Rule {
	r := Rule{Pos: p.pos()}
	if p.text != ":-" {
		p.head(&r)
	}
	if p.accept(":-") {
		r.Body = p.body()
	} else if !p.accept(".") {
		p.expected(`"." or ":-"`)
	}
	return r
}

func (p *parser) head(r *Rule) {
	first := p.literal(inHead)
	if first.Kind == AggregateLiteral {
		if first.Sign != Positive {
			p.failAt(r.Pos, "an aggregate in a head cannot be negated")
		}
		r.Choice = first.Aggregate
		return
	}
	r.Head = []Element{{Literal: &first, Condition: p.condition()}}
	for p.accept(";") || p.accept("|") || p.accept(",") {
		r.Head = append(r.Head, p.conditional())
	}
}

// body parses literals up to and including the full stop.
func (p *parser) body() []Literal {
	var room [8]Literal
	body := room[:0]
	for more := p.text != "."; more; more = p.accept(",") || p.accept(";") {
		l := p.literal(inBody)
		if l.Kind != AggregateLiteral && p.text == ":" {
			l = Literal{Kind: ConditionalLiteral, Conditional: &Element{Literal: new(l), Condition: p.condition()}}
		}
		body = append(body, l)
	}
	if !p.accept(".") {
		p.expected(`"," or "."`)
	}
	return append([]Literal(nil), body...)
}

func (p *parser) conditional() Element {
	return Element{Literal: new(p.literal(inCondition)), Condition: p.condition()}
}

// condition parses ": a, b, ..." if it is there.
func (p *parser) condition() []Literal {
	if !p.accept(":") || p.text == ";" || p.text == "}" || p.text == "." {
		return nil
	}
	condition := []Literal{p.literal(inCondition)}
	for p.accept(",") {
		condition = append(condition, p.literal(inCondition))
	}
	return condition
}

// place is where a literal stands, which decides what aggregates it may be.
type place uint8

const (
	inHead place = iota
	inBody
	inCondition
)

// literal parses each distinct atom of the explicit rules once: thousands of them are made of a few dozen.
func (p *parser) literal(where place) Literal {
	p.countPart()
	if !p.inCandidate {
		return p.signed(where)
	}
	text := p.plainLiteral()
	end := p.start + len(text)
	if l, ok := p.literals[text]; ok {
		p.scan(end)
		return l
	}
	l := p.signed(where)
	if l.Kind == AtomLiteral && p.start == end {
		p.literals[text] = l
	}
	return l
}

// plainLiteral returns the text up to the sign that ends the literal here, if it has only words, brackets and commas.
func (p *parser) plainLiteral() string {
	rest := p.src[p.start:]
	open := 0
	for i := range len(rest) {
		switch c := rest[i]; {
		case open == 0 && (c == ',' || c == ';' || c == ':' || c == '.' && !strings.HasPrefix(rest[i:], "..")):
			return rest[:i]
		case classes[c] == '.':
			return ""
		case c == '(':
			open++
		case c == ')':
			open--
		}
	}
	return ""
}

func (p *parser) signed(where place) Literal {
	sign := Positive
	for sign < Doubled && p.accept("not") {
		sign++
	}
	l := p.unsigned(where)
	l.Sign = sign
	return l
}

func (p *parser) unsigned(where place) Literal {
	switch {
	case p.accept("#true"):
		return Literal{Kind: TrueLiteral}
	case p.accept("#false"):
		return Literal{Kind: FalseLiteral}
	case p.atAggregate():
		return p.aggregate(where, nil)
	}
	pos := p.pos()
	return p.afterTerm(where, pos, p.term())
}

// afterTerm finishes a literal that began with the term left.
func (p *parser) afterTerm(where place, pos Pos, left Term) Literal {
	if p.atAggregate() {
		return p.aggregate(where, []Guard{{GreaterEqual, left}})
	}
	relation, ok := p.relation()
	switch {
	case !ok && left.IsAtom():
		return Atom(left)
	case !ok && left.Kind == Variable:
		p.failAt(pos, "expected an atom, found the variable %.40s: names start with a small letter", left.Name)
	case !ok && looksHyphenated(left):
		p.failAt(pos, "%.60s is a subtraction, not an atom: a name cannot hold a hyphen, so write _ in its place", left)
	case !ok:
		p.failAt(pos, "expected an atom or a comparison, found the term %.60s", left)
	case p.atAggregate():
		return p.aggregate(where, []Guard{{relation.Flip(), left}})
	}
	return p.comparison(left, relation)
}

// comparison parses what follows "left relation", which may be a chain.
func (p *parser) comparison(left Term, relation Relation) Literal {
	right := p.term()
	next, chained := p.relation()
	if !chained {
		return Comparison(left, relation, right)
	}
	chain := &Chain{Terms: []Term{left, right}, Relations: []Relation{relation}}
	for chained {
		if p.atAggregate() {
			p.fail("an aggregate cannot stand in a chain of comparisons")
		}
		chain.Relations = append(chain.Relations, next)
		chain.Terms = append(chain.Terms, p.term())
		next, chained = p.relation()
	}
	return Literal{Kind: ChainLiteral, Chain: chain}
}

func (p *parser) relation() (Relation, bool) {
	switch {
	case p.kind != signToken:
		return 0, false
	case p.accept("=="):
		return Equal, true
	case p.accept("<>"):
		return NotEqual, true
	}
	p.refuseForeignRelation()
	for r := Less; r <= NotEqual; r++ {
		if p.accept(r.String()) {
			return r, true
		}
	}
	return 0, false
}

func (p *parser) aggregateFunc() (AggregateFunc, bool) {
	for f := Count; f <= Max && p.kind == directiveToken; f++ {
		if p.text == f.String() {
			return f, true
		}
	}
	return Set, p.text == "{"
}

func (p *parser) atAggregate() bool {
	_, ok := p.aggregateFunc()
	return ok
}

func (p *parser) aggregate(where place, guards []Guard) Literal {
	if where == inCondition {
		p.fail("an aggregate cannot stand here")
	}
	a := &Aggregate{Guards: guards}
	a.Func, _ = p.aggregateFunc()
	if a.Func != Set {
		p.next()
	}
	p.openWith("{")
	// ILASP 3 separates the atoms of a choice with commas.
	for more := p.text != "}"; more; more = p.accept(";") || a.Func == Set && p.accept(",") {
		a.Elements = append(a.Elements, p.element(a.Func, where))
	}
	p.closeWith("}")
	if relation, ok := p.relation(); ok {
		a.Guards = append(a.Guards, Guard{relation, p.term()})
	} else if p.kind != endToken && !slices.Contains([]string{".", ",", ";", ":-", ":", "}", ")"}, p.text) {
		a.Guards = append(a.Guards, Guard{LessEqual, p.term()})
	}
	return Literal{Kind: AggregateLiteral, Aggregate: a}
}

func (p *parser) element(f AggregateFunc, where place) Element {
	if f == Set {
		return p.conditional()
	}
	var terms []Term
	if p.text != ":" {
		terms = p.moreTerms(p.term())
	}
	if where == inBody {
		return Element{Terms: terms, Condition: p.condition()}
	}
	p.expect(":")
	e := p.conditional()
	e.Terms = terms
	return e
}

func (p *parser) weak() Weak {
	w := Weak{Pos: p.pos()}
	p.expect(":~")
	w.Body = p.body()
	if p.text != "[" {
		p.expected("the cost of the weak constraint, such as [1@1]")
	}
	p.openWith("[")
	p.cost(&w)
	if p.text == ":" {
		p.fail("write the cost as [WEIGHT@LEVEL], not [WEIGHT:LEVEL]")
	}
	p.closeWith("]")
	if p.text == "." {
		p.fail(`a weak constraint ends at its "]", with no full stop after it`)
	}
	return w
}

// cost parses "weight@level, terms".
func (p *parser) cost(w *Weak) {
	w.Weight = p.term()
	if p.accept("@") {
		w.Level = p.term()
	}
	w.Terms = p.moreTerms()
}

// optimise parses #minimize or #maximize into weak constraints.
func (p *parser) optimise(maximise bool) (weaks []Weak) {
	p.openWith("{")
	for more := p.text != "}"; more; more = p.accept(";") {
		w := Weak{Pos: p.pos()}
		p.cost(&w)
		w.Body = p.condition()
		if maximise {
			w.Weight = Negate(w.Weight)
		}
		weaks = append(weaks, w)
	}
	p.closeWith("}")
	return weaks
}

// show parses what follows #show, with its full stop.
func (p *parser) show(pos Pos) Show {
	if p.accept(".") {
		return Show{Pos: pos}
	}
	t := p.term()
	if p.accept(":") {
		return Show{Pos: pos, Term: &t, Body: p.body()}
	}
	p.expect(".")
	if t.Kind == Binary && t.Op == Divide {
		name, arity := t.Args[0], t.Args[1]
		if name.IsAtom() && len(name.Args) == 0 && arity.Kind == Integer && arity.Int >= 0 {
			return Show{Pos: pos, Signature: Signature{name.Name, arity.Int, name.Negated}}
		}
	}
	return Show{Pos: pos, Term: &t}
}
