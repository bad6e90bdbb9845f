package ground

import "slices"

// simplifyPasses bounds the work of simplifyComponent. A longer chain of consequences stays
// in the program, which is as correct.
const simplifyPasses = 16

// simplifyComponent simplifies the rules of a component, from firstRule on, by what became
// known of its atoms after they were emitted. Its atoms are the named ones,
// numbered from first.
func (w *worker) simplifyComponent(firstRule int, first Lit, names []value) {
	known := truthValues{first, make([]Lit, len(names))}
	supported := make([]bool, len(names))
	for i, name := range names {
		if name != undefined && w.state[name/2] == always {
			known.truths[i] = always
		}
	}
	for pass, changed := 1, true; changed; pass++ {
		// The last pass decides nothing, so no decided atom is left in a rule.
		deciding := pass < simplifyPasses
		changed = false
		clear(supported)
		kept := w.rules[:firstRule]
		for _, r := range w.rules[firstRule:] {
			w.tick(1)
			switch {
			case !known.simplify(&r):
			case len(r.Body)+len(r.Head) == 0:
				w.inconsistent = true
			case len(r.Body) == 0 && len(r.Head) == 1 && !r.Choice && deciding:
				known.truths[r.Head[0].Pos()-first] = always
				changed = true
			default:
				kept = append(kept, r)
				for _, a := range r.Head {
					supported[a.Pos()-first] = true
				}
			}
		}
		w.rules = kept
		for i, t := range known.truths {
			if t == 0 && !supported[i] && deciding {
				known.truths[i] = never
				changed = true
			}
		}
	}
	for i, name := range names {
		if name != undefined && known.truths[i] != 0 {
			w.state[name/2] = known.truths[i]
		}
	}
}

// truthValues holds always, never or 0 for each atom from first on.
type truthValues struct {
	first  Lit
	truths []Lit
}

func (k truthValues) of(l Lit) Lit {
	switch {
	case l >= firstGuard:
	case l >= k.first:
		return k.truths[l-k.first]
	case -l >= k.first:
		return -k.truths[-l-k.first]
	}
	return 0
}

// simplify rewrites r in place, and reports whether it still says anything.
func (k truthValues) simplify(r *Rule) bool {
	if slices.ContainsFunc(r.Head, func(a Atom) bool { return k.of(a.Pos()) == always }) {
		return false
	}
	if r.Weights == nil {
		r.Body = slices.DeleteFunc(r.Body, func(l Lit) bool { return k.of(l) == always })
		return !slices.ContainsFunc(r.Body, func(l Lit) bool { return k.of(l) == never })
	}
	n := 0
	reachable := int64(0)
	for i, l := range r.Body {
		switch k.of(l) {
		case always:
			r.Bound -= r.Weights[i]
		case 0:
			reachable += r.Weights[i]
			r.Body[n], r.Weights[n] = l, r.Weights[i]
			n++
		}
	}
	r.Body, r.Weights = r.Body[:n], r.Weights[:n]
	if r.Bound <= 0 {
		r.Body, r.Weights = nil, nil
		r.Bound = 0
	}
	return reachable >= r.Bound
}
