// Package sat builds propositional formulas, and solves weighted MaxSAT on gini.
//
// A [Formula] collects clauses and builds gates, pseudo-Boolean constraints and
// copies of ground programs. A [Solver] is a Formula that can be solved again
// and again under assumptions, and an [Optimizer] minimises a sum over its models.
package sat

import (
	"context"
	"encoding/binary"
	"iter"
	"slices"
)

// Lit is a variable (positive) or its negation (negative), as in DIMACS.
type Lit int32

// True and False are the constants of every Formula.
const (
	True  Lit = 1
	False Lit = -1
)

// Not returns the negation of l.
func (l Lit) Not() Lit { return -l }

func (l Lit) variable() Lit { return max(l, -l) }

// byVariable puts a literal next to its negation.
func byVariable(a, b Lit) int {
	if d := int(a.variable() - b.variable()); d != 0 {
		return d
	}
	return int(a) - int(b)
}

// Formula is a growing set of clauses. The zero value is empty and ready to use.
type Formula struct {
	allocated int
	clauses   []Lit // each ends with 0
	literals  int
	gates     map[string]Lit
	inputs    []Lit
	keyBytes  []byte
}

// NewLit returns a fresh variable.
func (f *Formula) NewLit() Lit {
	f.allocated++
	return Lit(f.Vars())
}

// NewLits returns n fresh variables.
func (f *Formula) NewLits(n int) []Lit {
	lits := make([]Lit, n)
	for i := range lits {
		lits[i] = f.NewLit()
	}
	return lits
}

// Vars returns the number of variables, the constant included.
func (f *Formula) Vars() int { return f.allocated + 1 }

// Size returns the number of literals in all clauses added so far.
func (f *Formula) Size() int { return f.literals }

// Add requires that one of the literals holds.
func (f *Formula) Add(clause ...Lit) {
	if slices.Contains(clause, True) {
		return
	}
	for _, l := range clause {
		if l != False {
			f.clauses = append(f.clauses, l)
			f.literals++
		}
	}
	f.clauses = append(f.clauses, 0)
}

// Clauses yields the clauses, which never mention the constants.
func (f *Formula) Clauses() iter.Seq[[]Lit] {
	return func(yield func([]Lit) bool) {
		for rest := f.clauses; len(rest) > 0; {
			end := slices.Index(rest, 0)
			if !yield(rest[:end:end]) {
				return
			}
			rest = rest[end+1:]
		}
	}
}

// replay passes add the clauses from a place in f.clauses on, and moves the place past them.
func (f *Formula) replay(ctx context.Context, place *int, add func(clause ...Lit)) error {
	const clausesPerLook = 1 << 14
	for n := 0; *place < len(f.clauses); n++ {
		if n%clausesPerLook == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		rest := f.clauses[*place:]
		end := slices.Index(rest, 0)
		add(rest[:end]...)
		*place += end + 1
	}
	return nil
}

// And returns a literal that holds exactly when all of lits do. Equal
// conjunctions share one gate.
func (f *Formula) And(lits ...Lit) Lit {
	f.inputs = append(f.inputs[:0], lits...)
	return f.conjoinInputs()
}

// Or returns a literal that holds exactly when one of lits does.
func (f *Formula) Or(lits ...Lit) Lit {
	f.inputs = f.inputs[:0]
	for _, l := range lits {
		f.inputs = append(f.inputs, l.Not())
	}
	return f.conjoinInputs().Not()
}

func (f *Formula) conjoinInputs() Lit {
	slices.SortFunc(f.inputs, byVariable)
	inputs := slices.DeleteFunc(slices.Compact(f.inputs), func(l Lit) bool { return l == True })
	for i, l := range inputs {
		if l == False || i > 0 && l == inputs[i-1].Not() {
			return False
		}
	}
	switch len(inputs) {
	case 0:
		return True
	case 1:
		return inputs[0]
	}
	key := f.key(inputs)
	if gate, ok := f.gates[string(key)]; ok {
		return gate
	}
	if f.gates == nil {
		f.gates = map[string]Lit{}
	}
	gate := f.NewLit()
	f.gates[string(key)] = gate
	for i, l := range inputs {
		f.Add(gate.Not(), l)
		inputs[i] = l.Not()
	}
	f.Add(append(inputs, gate)...)
	return gate
}

// key returns a map key for lits, valid until the next call.
func (f *Formula) key(lits []Lit) []byte {
	f.keyBytes = f.keyBytes[:0]
	for _, l := range lits {
		f.keyBytes = binary.LittleEndian.AppendUint32(f.keyBytes, uint32(l))
	}
	return f.keyBytes
}

// AtMostOne forbids any two of lits to hold together.
func (f *Formula) AtMostOne(lits []Lit) {
	const group = 4 // up to here, pairwise clauses are the smallest encoding
	if len(lits) <= group+1 {
		for i, a := range lits {
			for _, b := range lits[:i] {
				f.Add(a.Not(), b.Not())
			}
		}
		return
	}
	var commanders []Lit
	for chunk := range slices.Chunk(lits, group) {
		f.AtMostOne(chunk)
		commanders = append(commanders, f.Or(chunk...))
	}
	f.AtMostOne(commanders)
}
