package asp

import (
	"slices"
	"strconv"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/naming"
	"github.com/loas/loas/learner/table/rule"
)

// shapeReader recognises the weak constraints that a Rule can stand for. An
// item has at most one fact for each column, so such a constraint has at most
// one instance, whatever its tuple.
type shapeReader struct {
	byAtom    map[string]encoding.Encoding
	variables map[string]encoding.Encoding // each bound by value(column, Variable)
	rule      rule.Rule
}

// ruleOf is the inverse of Weak.
func ruleOf(w syntax.Weak, byAtom map[string]encoding.Encoding) (rule.Rule, bool) {
	s := shapeReader{byAtom: byAtom, variables: map[string]encoding.Encoding{}, rule: rule.Rule{Level: w.Level.Int}}
	present, ok := s.bindVariables(w.Body)
	if !ok {
		return rule.Rule{}, false
	}
	for _, l := range w.Body {
		if !s.literal(l) {
			return rule.Rule{}, false
		}
	}
	if !s.weight(w.Weight) || slices.ContainsFunc(w.Terms, s.mayFail) {
		return rule.Rule{}, false
	}
	bound := s.rule.BoundColumns()
	for _, column := range present {
		if !slices.Contains(bound, column) {
			s.rule.Conditions = append(s.rule.Conditions, rule.Condition{Column: column, Op: rule.Present})
		}
	}
	return s.rule, true
}

// bindVariables returns the columns of the literals value(column, Variable). It
// fails if one is negated, or if two share their column or their variable.
func (s *shapeReader) bindVariables(literals []syntax.Literal) (columns []string, ok bool) {
	for _, l := range literals {
		atom, value, ok := valueLiteral(l)
		if !ok || value.Kind != syntax.Variable {
			continue
		}
		column := s.column(atom)
		_, joined := s.variables[value.Name]
		if joined || l.Sign != syntax.Positive || slices.Contains(columns, column.Name) {
			return nil, false
		}
		columns = append(columns, column.Name)
		if value.Name != "_" {
			s.variables[value.Name] = column
		}
	}
	return columns, true
}

// mayFail reports whether a term of the tuple could be undefined, which drops the instance.
func (s *shapeReader) mayFail(term syntax.Term) bool {
	_, bound := s.variable(term)
	return !bound && !term.IsValue()
}

func (s *shapeReader) column(atom string) encoding.Encoding {
	if e, ok := s.byAtom[atom]; ok {
		return e
	}
	return encoding.Encoding{Name: atom, Atom: atom}
}

func (s *shapeReader) variable(term syntax.Term) (encoding.Encoding, bool) {
	e, ok := s.variables[term.Name]
	return e, ok && term.Kind == syntax.Variable
}

func isSymbol(term syntax.Term) bool { return isCall(term, 0) }

func isCall(term syntax.Term, arity int) bool {
	return term.Kind == syntax.Function && !term.Negated && len(term.Args) == arity && naming.IsIdentifier(term.Name)
}

func isInteger(term syntax.Term) bool {
	return term.Kind == syntax.Integer && encoding.FitsClingo(int64(term.Int))
}

// valueLiteral takes value(atom, value) apart.
func valueLiteral(l syntax.Literal) (atom string, value syntax.Term, ok bool) {
	if l.Kind != syntax.AtomLiteral || !isCall(*l.Atom, 2) {
		return "", value, false
	}
	if l.Atom.Name != ValuePredicate || !isSymbol(l.Atom.Args[0]) {
		return "", value, false
	}
	return l.Atom.Args[0].Name, l.Atom.Args[1], true
}

func (s *shapeReader) literal(l syntax.Literal) bool {
	if l.Kind == syntax.ComparisonLiteral {
		return l.Sign == syntax.Positive && s.comparison(*l.Left, l.Relation, *l.Right)
	}
	c := rule.Condition{Op: rule.Is}
	if atom, value, ok := valueLiteral(l); ok {
		e := s.column(atom)
		if !isInteger(value) {
			return value.Kind == syntax.Variable
		}
		c.Column = e.Name
		c.Number = e.Number(int64(value.Int))
	} else if l.Kind == syntax.AtomLiteral && isCall(*l.Atom, 1) {
		e := s.column(l.Atom.Name)
		c.Column = e.Name
		c.Category = categoryName(e, l.Atom.Args[0])
		if c.Category == "" {
			return false
		}
	} else {
		return false
	}
	if l.Sign == syntax.Negative {
		c.Op = rule.IsNot
	}
	s.rule.Conditions = append(s.rule.Conditions, c)
	return true
}

// categoryName returns "" for a term that cannot be a category.
func categoryName(e encoding.Encoding, term syntax.Term) string {
	switch {
	case term.Kind == syntax.String:
		return term.Name
	case term.Kind == syntax.Integer:
		term.Name = strconv.Itoa(term.Int)
	case !isSymbol(term):
		return ""
	}
	if i := slices.IndexFunc(e.Categories, func(k encoding.Category) bool { return k.Term == term.Name }); i >= 0 {
		return e.Categories[i].Name
	}
	return term.Name
}

func (s *shapeReader) comparison(left syntax.Term, relation syntax.Relation, right syntax.Term) bool {
	if left.Kind == syntax.Integer {
		left, right = right, left
		relation = relation.Flip()
	}
	e, bound := s.variable(left)
	if !bound || !isInteger(right) {
		return false
	}
	op := rule.AtLeast
	n := int64(right.Int)
	switch relation {
	case syntax.Greater:
		n++
	case syntax.LessEqual:
		op = rule.AtMost
	case syntax.Less:
		op = rule.AtMost
		n--
	case syntax.Equal, syntax.NotEqual:
		return false
	}
	s.rule.Conditions = append(s.rule.Conditions, rule.Condition{Column: e.Name, Op: op, Number: e.Number(n)})
	return encoding.FitsClingo(n)
}

// weight takes N, V, -V or N*V, the last three perhaps over a positive divisor.
func (s *shapeReader) weight(term syntax.Term) bool {
	if isInteger(term) {
		s.rule.Weight = term.Int
		return true
	}
	if term.Kind == syntax.Binary && term.Op == syntax.Divide && isInteger(term.Args[1]) && term.Args[1].Int > 0 {
		s.rule.Divisor = term.Args[1].Int
		term = term.Args[0]
	}
	s.rule.Weight = 1
	if term.Kind == syntax.Unary && term.Op == syntax.Minus {
		s.rule.Weight = -1
		term = term.Args[0]
	} else if term.Kind == syntax.Binary && term.Op == syntax.Multiply && isInteger(term.Args[0]) {
		s.rule.Weight = term.Args[0].Int
		term = term.Args[1]
	}
	e, bound := s.variable(term)
	s.rule.Times = e.Name
	return bound
}
