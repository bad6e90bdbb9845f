package sat

import "slices"

// totalizer counts its inputs in unary. Outputs are built only when asked for
// (Martins et al., 2014), and are forced in one direction: up.
type totalizer struct {
	left, right *totalizer
	inputs      int
	outputs     []Lit // outputs[k] holds if at least k inputs do
}

// counter returns the totalizer over lits, which it sorts. Repeated queries
// meet the same cores, so totalizers are kept.
func (s *Solver) counter(lits []Lit) *totalizer {
	slices.SortFunc(lits, byVariable)
	key := s.key(lits)
	t := s.counters[string(key)]
	if t == nil {
		if s.counters == nil {
			s.counters = map[string]*totalizer{}
		}
		t = newTotalizer(lits)
		s.counters[string(key)] = t
	}
	return t
}

func newTotalizer(lits []Lit) *totalizer {
	if len(lits) == 1 {
		return &totalizer{inputs: 1, outputs: []Lit{True, lits[0]}}
	}
	half := len(lits) / 2
	return &totalizer{newTotalizer(lits[:half]), newTotalizer(lits[half:]), len(lits), []Lit{True}}
}

// atLeast returns a literal that holds if k or more inputs do.
func (t *totalizer) atLeast(f *Formula, k int) Lit {
	if k > t.inputs {
		return False
	}
	for n := len(t.outputs); n <= k; n++ {
		output := f.NewLit()
		t.outputs = append(t.outputs, output)
		for i := max(0, n-t.right.inputs); i <= min(n, t.left.inputs); i++ {
			f.Add(t.left.atLeast(f, i).Not(), t.right.atLeast(f, n-i).Not(), output)
		}
	}
	return t.outputs[k]
}
