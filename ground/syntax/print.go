package syntax

import "strconv"

// printer builds text by appending.
type printer struct{ buf []byte }

func printed[T any](write func(*printer, T), value T) string {
	p := printer{buf: make([]byte, 0, 64)}
	write(&p, value)
	return string(p.buf)
}

func printList[T any](p *printer, items []T, separator string, write func(*printer, T)) {
	for i, item := range items {
		if i > 0 {
			p.text(separator)
		}
		write(p, item)
	}
}

func (p *printer) text(parts ...string) {
	for _, s := range parts {
		p.buf = append(p.buf, s...)
	}
}

func (p *printer) int(n int) { p.buf = strconv.AppendInt(p.buf, int64(n), 10) }

func (t Term) String() string    { return printed((*printer).term, t) }
func (l Literal) String() string { return printed((*printer).literal, l) }
func (r Rule) String() string    { return printed((*printer).rule, r) }

// String returns the rule in ILASP 4's form, ":~ a(X), not b.[-X@2, X]".
func (w Weak) String() string { return printed((*printer).weak, w) }

// String returns the statements one to a line.
func (p Program) String() string { return printed((*printer).lines, p) }

func (r Relation) String() string { return [...]string{"<", "<=", ">", ">=", "=", "!="}[r] }

func (o Op) String() string {
	return [...]string{"+", "-", "*", "/", `\`, "**", "&", "?", "^", "-", "~", "|"}[o]
}

func (f AggregateFunc) String() string {
	return [...]string{"", "#count", "#sum", "#sum+", "#min", "#max"}[f]
}

func (s Signature) String() string {
	return Term{Kind: Function, Name: s.Name, Negated: s.Negated}.String() + "/" + strconv.Itoa(s.Arity)
}

func (p *printer) literal(l Literal) {
	p.text([...]string{"", "not ", "not not "}[l.Sign])
	switch l.Kind {
	case AtomLiteral:
		p.term(*l.Atom)
	case ComparisonLiteral:
		p.term(*l.Left)
		p.text(" ", l.Relation.String(), " ")
		p.term(*l.Right)
	case ChainLiteral:
		p.term(l.Chain.Terms[0])
		for i, relation := range l.Chain.Relations {
			p.text(" ", relation.String(), " ")
			p.term(l.Chain.Terms[i+1])
		}
	case TrueLiteral:
		p.text("#true")
	case FalseLiteral:
		p.text("#false")
	case AggregateLiteral:
		p.aggregate(l.Aggregate)
	case ConditionalLiteral:
		p.element(*l.Conditional)
		if len(l.Conditional.Condition) == 0 {
			p.text(" : #true")
		}
	}
}

// aggregate writes bounds bare where it can, the only form that ILASP reads.
func (p *printer) aggregate(a *Aggregate) {
	guards := a.Guards
	if len(guards) == 2 || len(guards) == 1 && guards[0].Relation == GreaterEqual {
		p.term(guards[0].Term)
		p.text(" ")
		if guards[0].Relation != GreaterEqual {
			p.text(guards[0].Relation.Flip().String(), " ")
		}
		guards = guards[1:]
	}
	if a.Func != Set {
		p.text(a.Func.String(), " ")
	}
	p.text("{ ")
	printList(p, a.Elements, "; ", func(p *printer, e Element) {
		if a.Func != Set {
			printList(p, e.Terms, ",", (*printer).term)
			if e.Literal != nil || len(e.Terms)+len(e.Condition) == 0 {
				p.text(" : ")
			}
		}
		p.element(e)
	})
	p.text(" }")
	for _, g := range guards {
		if g.Relation != LessEqual {
			p.text(" ", g.Relation.String())
		}
		p.text(" ")
		p.term(g.Term)
	}
}

func (p *printer) element(e Element) {
	if e.Literal != nil {
		p.literal(*e.Literal)
	}
	if len(e.Condition) > 0 {
		p.text(" : ")
		p.body(e.Condition)
	}
}

func (p *printer) body(body []Literal) {
	for i, l := range body {
		switch {
		case i > 0 && body[i-1].Kind == ConditionalLiteral:
			p.text("; ") // a comma would continue the condition
		case i > 0:
			p.text(", ")
		}
		p.literal(l)
	}
}

func (p *printer) rule(r Rule) {
	if r.Choice != nil {
		p.aggregate(r.Choice)
	}
	printList(p, r.Head, "; ", (*printer).element)
	switch {
	case r.Choice == nil && len(r.Head) == 0:
		p.text(":- ")
	case len(r.Body) > 0:
		p.text(" :- ")
	}
	p.body(r.Body)
	p.text(".")
}

func (p *printer) weak(w Weak) {
	p.text(":~ ")
	p.body(w.Body)
	p.text(".[")
	p.term(w.Weight)
	p.text("@")
	p.term(w.Level)
	for _, t := range w.Terms {
		p.text(", ")
		p.term(t)
	}
	p.text("]")
}

func (p *printer) show(s Show) {
	p.text("#show")
	switch {
	case s.Term != nil:
		p.text(" ")
		p.term(*s.Term)
		p.text(" : ")
		p.body(s.Body)
		if len(s.Body) == 0 {
			p.text("#true") // or else the term a/1 would read as a signature
		}
	case s.Signature.Name != "":
		p.text(" ", s.Signature.String())
	}
	p.text(".")
}

func (p *printer) lines(program Program) {
	p.statements(program, func() { p.text("\n") })
}

// statements writes each statement and calls end after it.
func (p *printer) statements(program Program, end func()) {
	for _, c := range program.Consts {
		p.text("#const ", c.Name, " = ")
		p.term(c.Value)
		p.text(".")
		end()
	}
	for _, f := range program.Facts {
		p.term(*f)
		p.text(".")
		end()
	}
	for _, r := range program.Rules {
		p.rule(r)
		end()
	}
	for _, w := range program.Weaks {
		p.weak(w)
		end()
	}
	for _, s := range program.Shows {
		p.show(s)
		end()
	}
}
