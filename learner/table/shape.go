package table

import (
	"slices"
	"strconv"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/naming"
)

// shapeReader recognises the weak constraints that a Rule can stand for. An
// item has at most one fact for each column, so such a constraint has at most
// one instance, whatever its tuple.
type shapeReader struct {
	byAtom    map[string]encoding
	variables map[string]encoding // each bound by value(column, Variable)
	rule      Rule
}

// ruleOf is the inverse of Rule.weak.
func ruleOf(w syntax.Weak, byAtom map[string]encoding) (Rule, bool) {
	s := shapeReader{byAtom: byAtom, variables: map[string]encoding{}, rule: Rule{Level: w.Level.Int}}
	var present []string
	for _, l := range w.Body {
		atom, value, ok := valueLiteral(l)
		if !ok || value.Kind != syntax.Variable {
			continue
		}
		column := s.column(atom)
		if _, joined := s.variables[value.Name]; joined || l.Sign != syntax.Positive || slices.Contains(present, column.Name) {
			return Rule{}, false
		}
		if present = append(present, column.Name); value.Name != "_" {
			s.variables[value.Name] = column
		}
	}
	for _, l := range w.Body {
		if !s.literal(l) {
			return Rule{}, false
		}
	}
	if !s.weight(w.Weight) || slices.ContainsFunc(w.Terms, s.mayFail) {
		return Rule{}, false
	}
	tested := s.rule.columns(Condition.bindsValue)
	for _, column := range present {
		if !slices.Contains(tested, column) {
			s.rule.Conditions = append(s.rule.Conditions, Condition{Column: column, Op: Present})
		}
	}
	return s.rule, true
}

func (s *shapeReader) mayFail(term syntax.Term) bool {
	_, bound := s.variable(term)
	return !bound && !term.IsValue()
}

func (s *shapeReader) column(atom string) encoding {
	if e, ok := s.byAtom[atom]; ok {
		return e
	}
	return encoding{Name: atom, Atom: atom}
}

func (s *shapeReader) variable(term syntax.Term) (encoding, bool) {
	e, ok := s.variables[term.Name]
	return e, ok && term.Kind == syntax.Variable
}

func isSymbol(term syntax.Term) bool { return isCall(term, 0) }

func isCall(term syntax.Term, arity int) bool {
	return term.Kind == syntax.Function && !term.Negated && len(term.Args) == arity && naming.IsIdentifier(term.Name)
}

func isInteger(term syntax.Term) bool {
	return term.Kind == syntax.Integer && fitsClingo(int64(term.Int))
}

// valueLiteral takes value(atom, value) apart.
func valueLiteral(l syntax.Literal) (atom string, value syntax.Term, ok bool) {
	if l.Kind != syntax.AtomLiteral || !isCall(*l.Atom, 2) || l.Atom.Name != valuePredicate || !isSymbol(l.Atom.Args[0]) {
		return "", value, false
	}
	return l.Atom.Args[0].Name, l.Atom.Args[1], true
}

func (s *shapeReader) literal(l syntax.Literal) bool {
	if l.Kind == syntax.ComparisonLiteral {
		return l.Sign == syntax.Positive && s.comparison(*l.Left, l.Relation, *l.Right)
	}
	var c Condition
	if atom, value, ok := valueLiteral(l); ok {
		e := s.column(atom)
		if !isInteger(value) {
			return value.Kind == syntax.Variable
		}
		c = Condition{Column: e.Name, Op: Equal, Number: e.number(int64(value.Int))}
	} else if l.Kind == syntax.AtomLiteral && isCall(*l.Atom, 1) {
		e := s.column(l.Atom.Name)
		if c = (Condition{Column: e.Name, Op: Is, Category: e.categoryName(l.Atom.Args[0])}); c.Category == "" {
			return false
		}
	} else {
		return false
	}
	if l.Sign == syntax.Negative {
		c.Op++ // each negation follows its test
	}
	s.rule.Conditions = append(s.rule.Conditions, c)
	return true
}

// categoryName returns "" for a term that cannot be a category.
func (e encoding) categoryName(term syntax.Term) string {
	switch {
	case term.Kind == syntax.String:
		return term.Name
	case term.Kind == syntax.Integer:
		term.Name = strconv.Itoa(term.Int)
	case !isSymbol(term):
		return ""
	}
	if i := slices.IndexFunc(e.Categories, func(k category) bool { return k.Term == term.Name }); i >= 0 {
		return e.Categories[i].Name
	}
	return term.Name
}

func (s *shapeReader) comparison(left syntax.Term, relation syntax.Relation, right syntax.Term) bool {
	if left.Kind == syntax.Integer {
		left, relation, right = right, relation.Flip(), left
	}
	e, bound := s.variable(left)
	if !bound || !isInteger(right) {
		return false
	}
	op, n := AtLeast, int64(right.Int)
	switch relation {
	case syntax.Greater:
		n++
	case syntax.LessEqual:
		op = AtMost
	case syntax.Less:
		op, n = AtMost, n-1
	case syntax.Equal, syntax.NotEqual:
		return false
	}
	s.rule.Conditions = append(s.rule.Conditions, Condition{Column: e.Name, Op: op, Number: e.number(n)})
	return fitsClingo(n)
}

// weight takes N, V, -V or N*V, the last three perhaps over a positive divisor.
func (s *shapeReader) weight(term syntax.Term) bool {
	if isInteger(term) {
		s.rule.Weight = term.Int
		return true
	}
	if term.Kind == syntax.Binary && term.Op == syntax.Divide && isInteger(term.Args[1]) && term.Args[1].Int > 0 {
		s.rule.Divisor, term = term.Args[1].Int, term.Args[0]
	}
	s.rule.Weight = 1
	if term.Kind == syntax.Unary && term.Op == syntax.Minus {
		s.rule.Weight, term = -1, term.Args[0]
	} else if term.Kind == syntax.Binary && term.Op == syntax.Multiply && isInteger(term.Args[0]) {
		s.rule.Weight, term = term.Args[0].Int, term.Args[1]
	}
	e, bound := s.variable(term)
	s.rule.Times = e.Name
	return bound
}
