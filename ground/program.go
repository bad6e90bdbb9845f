package ground

// Atom is a ground atom of one Program. Atoms are numbered from 1.
type Atom int32

// Lit is an atom (positive) or its default negation (negative).
type Lit int32

// Pos returns the literal that holds when a does.
func (a Atom) Pos() Lit { return Lit(a) }

// Neg returns the literal "not a".
func (a Atom) Neg() Lit { return Lit(-a) }

// Atom returns the atom under the literal.
func (l Lit) Atom() Atom { return Atom(max(l, -l)) }

// Program is what grounding left undecided. Facts are not part of it, so a
// stratified program grounds to no rules at all.
type Program struct {
	Atoms  int // atoms are 1..Atoms; one that heads no rule is false
	Rules  []Rule
	Levels []Level // costs of the weak constraints, highest priority first
}

// Rule is a ground rule. Its head is a disjunction, or a free choice among its
// atoms if Choice is set. An empty disjunction makes a constraint.
//
// With nil Weights the body is a conjunction. Otherwise it holds when the
// weights, all positive, of its true literals add up to at least Bound.
type Rule struct {
	Head    []Atom
	Choice  bool
	Body    []Lit
	Weights []int64
	Bound   int64
}

// Level is the cost that a program's weak constraints put on one priority.
type Level struct {
	Priority int
	Cost     Cost
}

// Cost is a function from answer sets to integers: Constant plus the weight of
// each tuple that holds.
type Cost struct {
	Constant int64
	Tuples   []Tuple
}

// Tuple adds its weight once if any of its bodies, each a conjunction, holds.
type Tuple struct {
	Weight int64
	Bodies [][]Lit
}

// Model is a set of atoms, indexed by Atom. Element 0 is unused.
type Model []bool

// Holds reports whether l is true in m.
func (m Model) Holds(l Lit) bool { return m[l.Atom()] == (l > 0) }

// HoldsAll reports whether every literal of body is true in m.
func (m Model) HoldsAll(body []Lit) bool {
	for _, l := range body {
		if !m.Holds(l) {
			return false
		}
	}
	return true
}

// Of returns the cost of m.
func (c Cost) Of(m Model) int64 {
	total := c.Constant
	for _, t := range c.Tuples {
		for _, body := range t.Bodies {
			if m.HoldsAll(body) {
				total += t.Weight
				break
			}
		}
	}
	return total
}
