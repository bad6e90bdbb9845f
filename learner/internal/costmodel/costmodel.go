// Package costmodel holds the few values that pass between the stages of the
// learner: how costs compare, orderings, and programs whose answer sets have costs.
package costmodel

import (
	"cmp"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

// Relation is a set of the ways in which two lists of costs can compare, from
// the highest level down. Lower is preferred.
type Relation uint8

// The operator <= is Less|Equal, != is Less|Greater, and so on.
const (
	Less Relation = 1 << iota
	Equal
	Greater

	Always = Less | Equal | Greater
)

// RelationOf returns the outcomes that an operator accepts.
func RelationOf(operator syntax.Relation) Relation {
	return [...]Relation{
		syntax.Less:         Less,
		syntax.LessEqual:    Less | Equal,
		syntax.Equal:        Equal,
		syntax.Greater:      Greater,
		syntax.GreaterEqual: Greater | Equal,
		syntax.NotEqual:     Less | Greater,
	}[operator]
}

// Relate returns how cost a compares with cost b.
func Relate(a, b int64) Relation {
	// Less, Equal and Greater are consecutive bits, in the order of -1, 0 and 1.
	return Less << (cmp.Compare(a, b) + 1)
}

// Has reports whether r and other share an outcome.
func (r Relation) Has(other Relation) bool { return r&other != 0 }

// Not returns the outcomes that r lacks.
func (r Relation) Not() Relation { return Always &^ r }

// Mirror returns the relation with its two sides exchanged.
func (r Relation) Mirror() Relation {
	// Greater is two bits above Less.
	return r&Equal | (r&Less)<<2 | (r&Greater)>>2
}

// Range is an interval that holds a cost in every answer set of an example.
// Its ends need not be reached.
type Range struct{ Low, High int64 }

// Plus returns the range of the sum of two costs.
func (r Range) Plus(other Range) Range { return Range{r.Low + other.Low, r.High + other.High} }

// Possible returns the ways in which a value in r may compare with one in other.
func (r Range) Possible(other Range) Relation {
	var possible Relation
	if r.Low < other.High {
		possible |= Less
	}
	if r.Low <= other.High && other.Low <= r.High {
		possible |= Equal
	}
	if r.High > other.Low {
		possible |= Greater
	}
	return possible
}

// Ordering converts to and from learner.Ordering, which explains its fields.
type Ordering struct {
	ID            string
	First, Second int
	Accept        Relation
	Cautious      bool
	Penalty       int64
}

// AnswerSets are the stable models of a program in which all of Assumed hold.
// There is at least one.
type AnswerSets struct {
	*CostedProgram // shared by examples with equal contexts
	Assumed        []ground.Lit

	Samples []ground.Model // a few of them, or none
	Hints   *Hints
}

// CostedProgram is a ground program with the cost of each of its models.
type CostedProgram struct {
	Program    *ground.Program
	Candidates []ground.Cost // by candidate
	Background []ground.Cost // by level index
}

// VisibleAtoms returns the atoms that some cost depends on.
func (p *CostedProgram) VisibleAtoms() []ground.Atom {
	seen := make([]bool, p.Program.Atoms+1)
	var atoms []ground.Atom
	for _, cost := range slices.Concat(p.Candidates, p.Background) {
		for _, tuple := range cost.Tuples {
			for _, body := range tuple.Bodies {
				for _, l := range body {
					if !seen[l.Atom()] {
						seen[l.Atom()] = true
						atoms = append(atoms, l.Atom())
					}
				}
			}
		}
	}
	return atoms
}

// Many is nil, or has for each example its answer sets if they can differ in cost.
type Many []*AnswerSets

// Of returns nil for an example whose costs are in the matrix.
func (m Many) Of(example int) *AnswerSets {
	if m == nil {
		return nil
	}
	return m[example]
}

// Fixed reports whether the costs of both examples of o are in the matrix.
func (m Many) Fixed(o Ordering) bool { return m.Of(o.First) == nil && m.Of(o.Second) == nil }

// Hash returns a quick, weak hash of a column of costs.
func Hash(costs []int64) uint64 {
	var hash uint64
	for _, cost := range costs {
		hash = ExtendHash(hash, cost)
	}
	return hash
}

// ExtendHash returns the Hash of a column with one more cost.
func ExtendHash(hash uint64, cost int64) uint64 {
	// The shift brings down the high bits, which a product alone would lose.
	const multiplier = 0x9e3779b97f4a7c15
	return (hash ^ hash>>29 ^ uint64(cost)) * multiplier
}
