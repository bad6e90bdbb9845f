package strategytest

// A task that learns rules has at most six atoms that rules can derive. A set of them is then a
// number below 64, and a set of such sets is one word.
const (
	maxOpenAtoms = 6
	worldCount   = 1 << maxOpenAtoms
)

// worlds is a set of sets of atoms.
type worlds uint64

func (w worlds) has(world int) bool { return w>>world&1 == 1 }

// formula is a truth table in the logic of here-and-there, which defines answer sets for every kind
// of rule (Pearce 1997, Ferraris 2005). For each set of atoms, it has the subsets that satisfy the
// formula's reduct by that set.
type formula [worldCount]worlds

var truth, falsity = subsetsWith(0), formula{}

// subsetsWith returns the conjunction of some atoms.
func subsetsWith(atoms int) (f formula) {
	for there := range f {
		for here := range worldCount {
			if here&^there == 0 && here&atoms == atoms {
				f[there] |= 1 << here
			}
		}
	}
	return f
}

var atomFormulas = func() (all [maxOpenAtoms]formula) {
	for a := range all {
		all[a] = subsetsWith(1 << a)
	}
	return all
}()

func fixed(holds bool) formula {
	if holds {
		return truth
	}
	return falsity
}

func (f formula) and(g formula) formula {
	for there := range f {
		f[there] &= g[there]
	}
	return f
}

func (f formula) or(g formula) formula {
	for there := range f {
		f[there] |= g[there]
	}
	return f
}

func (f formula) implies(g formula) formula {
	for there := range f {
		f[there] = (^f[there] | g[there]) & truth[there]
		if !f[there].has(there) {
			f[there] = 0
		}
	}
	return f
}

func (f formula) not() formula { return f.implies(falsity) }

// answerSets returns the sets of atoms that satisfy their own reduct, while no smaller one does.
func (f *formula) answerSets() (sets worlds) {
	for there, heres := range f {
		if heres == 1<<there {
			sets |= heres
		}
	}
	return sets
}

// weighted is a formula that adds a weight when it holds.
type weighted struct {
	formula
	weight int
}

// atLeast returns the formula for "positive weights add up to bound or more".
func atLeast(terms []weighted, bound int) formula {
	if bound <= 0 || len(terms) == 0 {
		return fixed(bound <= 0)
	}
	return terms[0].and(atLeast(terms[1:], bound-terms[0].weight)).or(atLeast(terms[1:], bound))
}
