package syntax

// How tightly each form binds, as in clingo.
const (
	bindsInterval = 1 + iota
	bindsXor
	bindsOr
	bindsAnd
	bindsSum
	bindsProduct
	bindsPower
	bindsUnary
)

func (o Op) binding() int {
	return [...]int{
		Add: bindsSum, Subtract: bindsSum,
		Multiply: bindsProduct, Divide: bindsProduct, Modulo: bindsProduct,
		Power:  bindsPower,
		BitAnd: bindsAnd, BitOr: bindsOr, BitXor: bindsXor,
	}[o]
}

func (t Term) binding() int {
	switch t.Kind {
	case Interval:
		return bindsInterval
	case Binary:
		return t.Op.binding()
	}
	return bindsUnary
}

func (t Term) startsWithMinus() bool {
	return t.Negated || t.Kind == Integer && t.Int < 0 || t.Kind == Unary && t.Op == Minus
}

func (p *printer) term(t Term) {
	switch t.Kind {
	case Integer:
		p.int(t.Int)
	case String:
		p.quoted(t.Name)
	case Variable:
		p.text(t.Name)
	case Infimum:
		p.text("#inf")
	case Supremum:
		p.text("#sup")
	case Function:
		p.function(t)
	case Pool:
		p.pool(t)
	case Unary:
		p.text(t.Op.String())
		p.operand(t.Args[0], t.Op != Absolute && (t.Args[0].binding() < bindsUnary || t.Args[0].startsWithMinus()))
		if t.Op == Absolute {
			p.text("|")
		}
	case Interval:
		p.term(t.Args[0])
		p.text("..")
		p.operand(t.Args[1], t.Args[1].Kind == Interval)
	case Binary:
		left, right := t.Args[0], t.Args[1]
		p.operand(left, left.binding() < t.binding() || t.Op == Power && left.binding() == bindsPower)
		p.text(t.Op.String())
		p.operand(right, right.binding() <= t.binding() || right.startsWithMinus())
	}
}

func (p *printer) operand(t Term, bracket bool) {
	if !bracket {
		p.term(t)
		return
	}
	p.text("(")
	p.term(t)
	p.text(")")
}

func (p *printer) functor(t Term) {
	if t.Negated {
		p.text("-")
	}
	p.text(t.Name)
}

func (p *printer) arguments(t Term) { printList(p, t.Args, ",", (*printer).term) }

func (p *printer) function(t Term) {
	p.functor(t)
	if len(t.Args) == 0 && t.Name != "" {
		return
	}
	p.text("(")
	p.arguments(t)
	if len(t.Args) == 1 && t.Name == "" {
		p.text(",")
	}
	p.text(")")
}

func (p *printer) pool(t Term) {
	alternative := (*printer).term
	if t.IsAtom() {
		p.functor(t.Args[0])
		alternative = (*printer).arguments
	}
	p.text("(")
	printList(p, t.Args, ";", alternative)
	p.text(")")
}

func (p *printer) quoted(text string) {
	p.text(`"`)
	for i := range len(text) {
		switch c := text[i]; c {
		case '"', '\\':
			p.buf = append(p.buf, '\\', c)
		case '\n':
			p.text(`\n`)
		default:
			p.buf = append(p.buf, c)
		}
	}
	p.text(`"`)
}
