package syntax

import "bytes"

// String returns the task as the text of a .las file.
func (t *Task) String() string { return printed((*printer).task, t) }

func (e Example) String() string   { return printed((*printer).example, e) }
func (o Ordering) String() string  { return printed((*printer).ordering, o) }
func (c Candidate) String() string { return printed((*printer).candidate, c) }

func (c RuleCandidate) String() string { return printed((*printer).ruleCandidate, c) }

// String returns the mode as a #modeo.
func (m Mode) String() string { return printed(func(p *printer, m Mode) { p.mode(WeakMode, m) }, m) }

func printLines[T any](p *printer, items []T, write func(*printer, T)) {
	for _, item := range items {
		write(p, item)
		p.text("\n")
	}
}

func (p *printer) task(t *Task) {
	p.lines(t.Background)
	for kind, modes := range t.modeLists() {
		printLines(p, *modes, func(p *printer, m Mode) { p.mode(ModeKind(kind), m) })
	}
	for _, c := range t.Constants {
		p.text("#constant(", c.Type, ", ", c.Value.String(), ").\n")
	}
	for _, w := range t.Weights {
		p.text("#weight(", w.String(), ").\n")
	}
	p.limit("#maxp", t.MaxP)
	p.limit("#maxv", t.MaxV)
	p.limit("#max_penalty", t.MaxPenalty)
	p.limit("#minhl", t.MinHL)
	p.limit("#maxhl", t.MaxHL)
	if t.OneHeadVariable {
		p.text("#disallow_multiple_head_variables.\n")
	}
	var bias printer
	bias.statements(t.Bias, func() {
		p.text("#bias(")
		p.quoted(string(bias.buf))
		p.text(").\n")
		bias.buf = bias.buf[:0]
	})
	printLines(p, t.Candidates, (*printer).candidate)
	printLines(p, t.RuleCandidates, (*printer).ruleCandidate)
	printLines(p, t.Examples, (*printer).example)
	printLines(p, t.Orderings, (*printer).ordering)
}

func (p *printer) limit(directive string, value *int) {
	if value != nil {
		p.text(directive, "(")
		p.int(*value)
		p.text(").\n")
	}
}

func (p *printer) candidate(c Candidate) {
	p.int(c.Length)
	p.text(" ~ ")
	p.weak(c.Rule)
}

func (p *printer) ruleCandidate(c RuleCandidate) {
	p.int(c.Length)
	p.text(" ~ ")
	p.rule(c.Rule)
}

func (p *printer) mode(kind ModeKind, m Mode) {
	p.text(kind.String(), "(")
	if m.Recall > 0 {
		p.int(m.Recall)
		p.text(", ")
	}
	p.literal(m.Literal)
	var names []string
	for _, option := range m.options() {
		if *option.set {
			names = append(names, option.name)
		}
	}
	if len(names) > 0 {
		p.text(", (")
		printList(p, names, ", ", func(p *printer, name string) { p.text(name) })
		p.text(")")
	}
	p.text(").")
}

type modeOption struct {
	name string
	set  *bool
}

func (m *Mode) options() [4]modeOption {
	return [...]modeOption{
		{"positive", &m.Positive}, {"negative", &m.Negative},
		{"anti_reflexive", &m.AntiReflexive}, {"symmetric", &m.Symmetric},
	}
}

func (p *printer) label(id string, penalty int) {
	if id == "" && penalty == 0 {
		return
	}
	p.text(id)
	if penalty != 0 {
		p.text("@")
		p.int(penalty)
	}
	p.text(", ")
}

func (p *printer) example(e Example) {
	if e.Negative {
		p.text("#neg(")
	} else {
		p.text("#pos(")
	}
	p.label(e.ID, e.Penalty)
	p.text("{")
	printList(p, e.Inclusions, ", ", (*printer).term)
	p.text("}, {")
	printList(p, e.Exclusions, ", ", (*printer).term)
	if !e.Context.Empty() {
		p.text("}, {")
		p.statements(e.Context, func() { p.text(" ") })
		p.buf = bytes.TrimSuffix(p.buf, []byte(" "))
	}
	p.text("}).")
}

func (p *printer) ordering(o Ordering) {
	if o.Cautious {
		p.text("#cautious_ordering(")
	} else {
		p.text("#brave_ordering(")
	}
	p.label(o.ID, o.Penalty)
	p.text(o.First, ", ", o.Second, ", ", o.Relation.String(), ").")
}
