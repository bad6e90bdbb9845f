package sat

// totalizer counts its inputs in unary. Outputs are built only when asked for
// (Martins et al., 2014), and are forced in one direction: up.
type totalizer struct {
	formula     *Formula
	left, right *totalizer
	inputs      int
	outputs     []Lit // outputs[k] holds if at least k inputs do
}

func (f *Formula) newTotalizer(lits []Lit) *totalizer {
	t := &totalizer{formula: f, inputs: len(lits), outputs: []Lit{True}}
	if len(lits) == 1 {
		t.outputs = append(t.outputs, lits[0])
		return t
	}
	half := len(lits) / 2
	t.left = f.newTotalizer(lits[:half])
	t.right = f.newTotalizer(lits[half:])
	return t
}

// Inputs returns how many literals it counts.
func (t *totalizer) Inputs() int { return t.inputs }

// AtLeast returns a literal that holds if k or more inputs do, for k up to Inputs.
func (t *totalizer) AtLeast(k int) Lit {
	for n := len(t.outputs); n <= k; n++ {
		output := t.formula.NewLit()
		t.outputs = append(t.outputs, output)
		for i := max(0, n-t.right.inputs); i <= min(n, t.left.inputs); i++ {
			t.formula.Add(t.left.AtLeast(i).Not(), t.right.AtLeast(n-i).Not(), output)
		}
	}
	return t.outputs[k]
}
