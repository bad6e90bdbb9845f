// Package totalizer counts literals in unary, with clauses (Bailleux and Boufkhad, 2003).
package totalizer

// Literal is a solver's type of literals.
type Literal[L comparable] interface {
	comparable
	Not() L
}

// Formula is where a Totalizer puts its variables and clauses.
type Formula[L Literal[L]] interface {
	NewLit() L
	Add(clause ...L)
}

// Totalizer is a tree whose leaves are the inputs. Its outputs are forced in one
// direction only, and built when they are first asked for (Martins et al., 2014).
type Totalizer[L Literal[L]] struct {
	formula     Formula[L]
	left, right *Totalizer[L]
	outputs     []L // outputs[k-1] holds if at least k inputs do; the zero L if it is not built
}

// New returns a Totalizer over one or more inputs. It adds nothing to f yet.
func New[L Literal[L]](f Formula[L], inputs []L) *Totalizer[L] {
	t := &Totalizer[L]{formula: f, outputs: make([]L, len(inputs))}
	if len(inputs) == 1 {
		t.outputs[0] = inputs[0]
		return t
	}
	half := len(inputs) / 2
	t.left = New(f, inputs[:half])
	t.right = New(f, inputs[half:])
	return t
}

// Inputs returns their number.
func (t *Totalizer[L]) Inputs() int { return len(t.outputs) }

// AtLeast returns a literal that holds if k or more inputs do, for k from 1 to Inputs.
func (t *Totalizer[L]) AtLeast(k int) L {
	var unbuilt L
	if t.left == nil || t.outputs[k-1] != unbuilt {
		return t.outputs[k-1]
	}
	output := t.formula.NewLit()
	t.outputs[k-1] = output
	for fromLeft := max(0, k-t.right.Inputs()); fromLeft <= min(k, t.left.Inputs()); fromLeft++ {
		switch fromRight := k - fromLeft; {
		case fromLeft == 0:
			t.formula.Add(t.right.AtLeast(fromRight).Not(), output)
		case fromRight == 0:
			t.formula.Add(t.left.AtLeast(fromLeft).Not(), output)
		default:
			t.formula.Add(t.left.AtLeast(fromLeft).Not(), t.right.AtLeast(fromRight).Not(), output)
		}
	}
	return output
}
