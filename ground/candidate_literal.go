package ground

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/loas/loas/ground/syntax"
)

// bodyLiteral is a literal that any number of candidates have in their bodies.
type bodyLiteral struct {
	syntax.Literal
	number     int
	own, inner variableSet // the variables of its own terms, and of its elements
	binds      variableSet // those to which it gives values by itself
	reads      []functor
	exotic     bool // no tree can take it

	// A positive atom is its template with these constants.
	template  *template
	constants []value

	notedBy   *family // the last that was told of its reads
	dependent bool    // it reads atoms that may depend on the candidates
	priority  int     // the lower, the earlier in a join
}

// template is the literals that differ only in their constants.
type template struct {
	syntax.Literal // with a variable for each constant
	number         int
	uses           int // in bodies
}

// literalTable holds each distinct literal of the candidates once.
type literalTable struct {
	moves     *movePlanner
	variables variableNames
	all       []*bodyLiteral
	byKey     map[string]*bodyLiteral
	templates map[string]*template
	key       []byte
}

func newLiteralTable(p *planner) *literalTable {
	t := &literalTable{byKey: map[string]*bodyLiteral{}, templates: map[string]*template{}}
	t.moves = newMovePlanner(p, &t.variables)
	return t
}

func (t *literalTable) find(l *syntax.Literal) *bodyLiteral {
	t.key = appendLiteralKey(t.key[:0], l)
	found, ok := t.byKey[string(t.key)]
	if !ok {
		found = &bodyLiteral{Literal: *l, number: len(t.all)}
		t.byKey[string(t.key)] = found
		t.all = append(t.all, found)
		t.describe(found)
	}
	return found
}

func (t *literalTable) describe(l *bodyLiteral) {
	terms := l.AppendTerms(nil)
	l.own = t.variablesOf(terms)
	l.inner = t.variablesIn(l.Elements())
	l.reads = t.moves.appendReads(nil, l.Literal)
	l.exotic = (l.own|l.inner)&manyVariables != 0 || isNegatedChain(l.Literal) || anyContains(terms, syntax.Pool)
	general := l.Literal
	switch {
	case l.exotic || isNested(l.Literal):
	case l.IsPositiveAtom() && isPattern(l.Atom):
		l.binds = l.own
		general = t.withoutConstants(l)
	case l.IsPositiveAtom() && t.moves.step(t.moves.empty, l) != nil:
		l.binds = l.own
	default:
		l.exotic = t.moves.step(t.moves.scopeOf(l.own), l) == nil
	}
	t.key = appendLiteralKey(t.key[:0], &general)
	l.template = t.templates[string(t.key)]
	if l.template == nil {
		l.template = &template{Literal: general, number: len(t.templates)}
		t.templates[string(t.key)] = l.template
	}
}

// isPattern reports whether t has only values, functions and named variables.
func isPattern(t *syntax.Term) bool {
	for i := range t.Args {
		if t.Kind != syntax.Function || !isPattern(&t.Args[i]) {
			return false
		}
	}
	return t.Kind != syntax.Variable || t.Name != anonymous
}

// withoutConstants moves the constants of a positive atom to l.constants.
func (t *literalTable) withoutConstants(l *bodyLiteral) syntax.Literal {
	atom := *l.Atom
	atom.Args = slices.Clone(atom.Args)
	for i, arg := range atom.Args {
		atom.Args[i] = arg.Replace(func(term syntax.Term) (syntax.Term, bool) {
			if !term.IsValue() {
				return term, false
			}
			l.constants = append(l.constants, t.moves.constant(&term))
			return syntax.Var(hiddenMark + "constant" + strconv.Itoa(len(l.constants))), true
		})
	}
	return syntax.Atom(atom)
}

// variablesOf leaves out "_".
func (t *literalTable) variablesOf(terms []syntax.Term) (set variableSet) {
	eachVariable(terms, func(name string) {
		if name != anonymous {
			set |= t.variables.bit(name)
		}
	})
	return set
}

func (t *literalTable) variablesIn(elements []syntax.Element) (set variableSet) {
	for _, e := range elements {
		set |= t.variablesOf(whole(e).ownTerms())
	}
	return set
}

// rankAll puts the literals in one order, so that bodies begin alike. The most
// used come first, and those that may leave something undecided last.
func (t *literalTable) rankAll(dependent map[functor]bool) {
	for _, l := range t.all {
		l.dependent = slices.ContainsFunc(l.reads, func(f functor) bool { return dependent[f] })
	}
	class := func(l *bodyLiteral) int {
		switch {
		case isNested(l.Literal):
			return 2
		case l.dependent:
			return 1
		}
		return 0
	}
	order := slices.Clone(t.all)
	slices.SortFunc(order, func(a, b *bodyLiteral) int {
		t.moves.machine.tick(1)
		return cmp.Or(class(a)-class(b), b.template.uses-a.template.uses, a.template.number-b.template.number,
			a.number-b.number)
	})
	for i, l := range order {
		l.priority = i
	}
}

// appendLiteralKey appends bytes that identify l. It is many times quicker than printing.
func appendLiteralKey(key []byte, l *syntax.Literal) []byte {
	key = append(key, byte(l.Kind), byte(l.Sign), byte(l.Relation))
	switch l.Kind {
	case syntax.AtomLiteral:
		return appendTermKey(key, l.Atom)
	case syntax.ComparisonLiteral:
		return appendTermKey(appendTermKey(key, l.Left), l.Right)
	case syntax.ConditionalLiteral:
		return appendElementKey(key, l.Conditional)
	}
	return appendTextKey(key, l.String())
}

// appendElementKey is for an element that has a literal and no terms.
func appendElementKey(key []byte, e *syntax.Element) []byte {
	key = binary.AppendUvarint(appendLiteralKey(key, e.Literal), uint64(len(e.Condition)))
	for i := range e.Condition {
		key = appendLiteralKey(key, &e.Condition[i])
	}
	return key
}

func appendTermKey(key []byte, t *syntax.Term) []byte {
	if t.Negated {
		key = append(key, '-')
	}
	key = append(key, byte(t.Kind), byte(t.Op))
	if t.Kind == syntax.Integer {
		return binary.AppendVarint(key, int64(t.Int))
	}
	key = binary.AppendUvarint(appendTextKey(key, t.Name), uint64(len(t.Args)))
	for i := range t.Args {
		key = appendTermKey(key, &t.Args[i])
	}
	return key
}

func appendTextKey(key []byte, text string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(text))), text...)
}
