package syntax

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// MaxNesting is the deepest that a written term may nest, counting each
// operator of a chain such as a+b+c. People write a few levels, and programs a
// sum over some hundred features.
const MaxNesting = 2000

func (p *parser) term() Term { return p.operators(bindsInterval) }

// nest records that the term just parsed has the given height.
func (p *parser) nest(height int) {
	p.height = height
	if height > MaxNesting || p.depth > MaxNesting {
		p.fail("this term is nested more than %d deep", MaxNesting)
	}
}

// operators parses a term whose operators bind at least as tightly as least.
func (p *parser) operators(least int) Term {
	p.countPart()
	p.depth++
	p.nest(0)
	left := p.operand()
	for {
		t, ok := p.infix()
		if !ok || t.binding() < least {
			p.depth--
			return left
		}
		p.next()
		leftHeight := p.height
		tighter := t.binding() + 1
		if t.binding() == bindsPower {
			tighter = bindsPower
		}
		t.Args = []Term{left, p.operators(tighter)}
		p.nest(max(leftHeight, p.height) + 1)
		left = t
	}
}

// infix returns a term, without arguments yet, for the current operator.
func (p *parser) infix() (Term, bool) {
	switch p.text {
	case ",", ")", ".":
		return Term{}, false
	case "..":
		return Term{Kind: Interval}, true
	}
	for op := Add; op < Minus; op++ {
		if p.text == op.String() {
			return Term{Kind: Binary, Op: op}, true
		}
	}
	return Term{}, false
}

func (p *parser) operand() Term {
	text := p.text
	switch p.kind {
	case numberToken:
		return Int(p.number(math.MaxInt32))
	case variableToken:
		if rest := strings.TrimLeft(text, "_"); text != "_" && (rest == "" || rest[0] < 'A' || rest[0] > 'Z') {
			p.fail("%.40q is neither a name nor a variable", text)
		}
		p.next()
		return Var(text)
	case stringToken:
		if strings.ContainsAny(text, "\n\x00") {
			p.fail("this string is not closed on its line")
		}
		t := Str(p.unquote())
		p.next()
		return t
	case nameToken:
		p.next()
		if p.text == "(" {
			return p.brackets(text)
		}
		return Fun(text)
	}
	switch text {
	case "(":
		return p.brackets("")
	case "-", "~", "|":
		return p.unary()
	case "#inf", "#infimum":
		p.next()
		return Term{Kind: Infimum}
	case "#sup", "#supremum":
		p.next()
		return Term{Kind: Supremum}
	case "@":
		p.fail("external functions (@) are not supported")
	case "&":
		p.fail("theory atoms (&) are not supported")
	case "[":
		p.fail("ASP has no lists: write a tuple, such as (a,b)")
	case `\`:
		if p.follows("+") {
			p.fail(`write "not" in place of "\+"`)
		}
	case "=":
		if p.start > 0 && p.src[p.start-1] == '\\' {
			p.fail(`write "!=" in place of "\="`)
		}
	}
	p.expected("a term")
	return Term{}
}

func (p *parser) unary() Term {
	sign := p.text
	p.next()
	var t Term
	switch {
	case sign == "-" && p.kind == numberToken:
		return Int(-p.number(-math.MinInt32))
	case sign == "-":
		t = Negate(p.operators(bindsUnary))
		if t.Int > math.MaxInt32 {
			p.fail("the integer %d is outside the range of 32 bits", t.Int)
		}
	case sign == "~":
		t = Term{Kind: Unary, Op: BitNot, Args: []Term{p.operators(bindsUnary)}}
	default:
		t = Term{Kind: Unary, Op: Absolute, Args: []Term{p.alternatives(p.term)}}
		p.expect("|")
	}
	p.nest(p.height + 1)
	return t
}

// number parses a natural number of at most limit.
func (p *parser) number(limit int64) int {
	if p.kind != numberToken {
		p.expected("a whole number of at least 0")
	}
	base := 10
	if len(p.text) > 2 && p.text[0] == '0' && !isDigit(p.text[1]) {
		base = 0 // 0x, 0o or 0b
	}
	n, err := strconv.ParseInt(p.text, base, 64)
	end := p.start + len(p.text)
	switch {
	case errors.Is(err, strconv.ErrSyntax):
		p.fail("%.40q is not a number", p.text)
	case err != nil || n > limit:
		p.fail("the integer %.40s is outside the range of 32 bits", p.text)
	case end+1 < len(p.src) && p.src[end] == '.' && isDigit(p.src[end+1]) && p.open > 0:
		p.fail("ASP has no decimal numbers: scale them to integers")
	}
	p.next()
	return int(n)
}

// alternatives parses "a; b; ..." into a pool, or returns a lone a.
func (p *parser) alternatives(one func() Term) Term {
	first := one()
	if p.text != ";" {
		return first
	}
	pool := Term{Kind: Pool, Args: []Term{first}}
	height := p.height
	for p.accept(";") {
		pool.Args = append(pool.Args, one())
		height = max(height, p.height)
	}
	p.nest(height + 1)
	return pool
}

// brackets parses the arguments of a function, or a tuple or bracketed term.
func (p *parser) brackets(name string) Term {
	p.openWith("(")
	t := p.alternatives(func() Term { return p.arguments(name) })
	p.closeWith(")")
	return t
}

func (p *parser) openWith(bracket string) {
	p.open++
	p.expect(bracket)
}

func (p *parser) closeWith(bracket string) {
	p.open--
	p.expect(bracket)
}

func (p *parser) arguments(name string) Term {
	var room [4]Term
	args := room[:0]
	height := 0
	comma := false
	for p.text != ")" && p.text != ";" || comma && name != "" {
		args = append(args, p.term())
		height = max(height, p.height)
		comma = p.accept(",")
		if !comma {
			break
		}
	}
	if name == "" && len(args) == 1 && !comma {
		return args[0]
	}
	p.nest(height + 1)
	if len(args) == 0 {
		return Fun(name)
	}
	return Fun(name, slices.Clone(args)...)
}

// moreTerms parses ", a, b, ..." onto terms.
func (p *parser) moreTerms(terms ...Term) []Term {
	for p.accept(",") {
		terms = append(terms, p.term())
	}
	return terms
}

func (p *parser) groundTerm(what string) Term {
	pos := p.pos()
	t := p.term()
	if t.Contains(Variable) {
		p.failAt(pos, "%s cannot hold a variable, as %.60s does", what, t)
	}
	return t
}

func (p *parser) name(what string) string {
	if p.kind != nameToken {
		p.expected(what)
	}
	p.refuseHyphen(what)
	name := p.text
	p.next()
	return name
}
