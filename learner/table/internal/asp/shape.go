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
	strict    map[int]bool // the conditions that were written with < or >
}

// ruleOf is the inverse of Weak.
func ruleOf(w syntax.Weak, byAtom map[string]encoding.Encoding) (rule.Rule, bool) {
	s := shapeReader{byAtom: byAtom, variables: map[string]encoding.Encoding{}, rule: rule.Rule{Level: w.Level.Int}}
	s.strict = map[int]bool{}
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
		if isEmptiness(l) {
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

// isEmptiness reports whether the literal is "not value(column,_)".
func isEmptiness(l syntax.Literal) bool {
	_, value, ok := valueLiteral(l)
	return ok && l.Sign == syntax.Negative && value.Kind == syntax.Variable && value.Name == "_"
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
	if l.Kind == syntax.AtomLiteral && l.Atom.Kind == syntax.Pool {
		return l.Sign == syntax.Positive && s.pool(l.Atom.Args)
	}
	c := rule.Condition{Op: rule.Is}
	if atom, value, ok := valueLiteral(l); ok {
		e := s.column(atom)
		if isEmptiness(l) {
			s.rule.Conditions = append(s.rule.Conditions, rule.Condition{Column: e.Name, Op: rule.Empty})
		}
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

// pool takes the categories of one column, as in colour(red;blue).
func (s *shapeReader) pool(atoms []syntax.Term) bool {
	e := s.column(atoms[0].Name)
	c := rule.Condition{Column: e.Name, Op: rule.OneOf}
	for _, atom := range atoms {
		if !isCall(atom, 1) || atom.Name != e.Atom || categoryName(e, atom.Args[0]) == "" {
			return false
		}
		c.Categories = append(c.Categories, categoryName(e, atom.Args[0]))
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
	s.strict[len(s.rule.Conditions)] = n != int64(right.Int)
	s.rule.Conditions = append(s.rule.Conditions, rule.Condition{Column: e.Name, Op: op, Number: e.Number(n)})
	return encoding.FitsClingo(n)
}

// weight takes N, A, -A or N*A for an amount A, the last three perhaps over a positive divisor.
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
	return s.hinge(term) || s.clamp(term)
}

// difference takes V, V-N or V+N apart.
func (s *shapeReader) difference(term syntax.Term) (e encoding.Encoding, subtracted int64, ok bool) {
	term, subtracted = cutConstant(term)
	e, ok = s.variable(term)
	return e, subtracted, ok
}

// cutConstant is the inverse of minus.
func cutConstant(term syntax.Term) (rest syntax.Term, subtracted int64) {
	switch {
	case term.Kind != syntax.Binary || !isInteger(term.Args[1]):
	case term.Op == syntax.Subtract:
		return term.Args[0], int64(term.Args[1].Int)
	case term.Op == syntax.Add:
		return term.Args[0], -int64(term.Args[1].Int)
	}
	return term, 0
}

// hinge takes a value, or its distance from where a strict comparison starts to hold.
func (s *shapeReader) hinge(term syntax.Term) bool {
	e, knot, ok := s.difference(term)
	if !ok {
		return false
	}
	s.rule.Times = e.Name
	for i, c := range s.rule.Conditions {
		if c.Column != e.Name || !s.strict[i] {
			continue
		}
		switch n := e.Integer(c.Number); {
		case c.Op == rule.AtLeast && n == knot+1:
			s.rule.From = new(e.Number(knot))
		case c.Op == rule.AtMost && n == knot-1:
			s.rule.To = new(e.Number(knot))
		default:
			continue
		}
		s.rule.Conditions = slices.Delete(s.rule.Conditions, i, i+1)
		return e.Integer(e.Number(knot)) == knot
	}
	return knot == 0
}

// clamp is the inverse of twiceClamped, and takes the half from the divisor.
func (s *shapeReader) clamp(term syntax.Term) bool {
	term, subtracted := cutConstant(term)
	if term.Kind != syntax.Binary || term.Op != syntax.Subtract || s.rule.Denominator()%2 != 0 {
		return false
	}
	var columns [2]encoding.Encoding
	var ends [2]int64
	for i, distance := range term.Args {
		if distance.Kind != syntax.Unary || distance.Op != syntax.Absolute {
			return false
		}
		e, end, ok := s.difference(distance.Args[0])
		if !ok || e.Integer(e.Number(end)) != end {
			return false
		}
		columns[i], ends[i] = e, end
	}
	s.rule.Times = columns[0].Name
	s.rule.From = new(columns[0].Number(ends[0]))
	s.rule.To = new(columns[0].Number(ends[1]))
	s.rule.Divisor /= 2
	return columns[0].Name == columns[1].Name && subtracted < 0 && subtracted == ends[0]-ends[1]
}
