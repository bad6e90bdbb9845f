package ground

import "github.com/loas/loas/internal/grow"

// shape is one way to look into a predicate. Its pattern is an atom whose
// variables are columns: first the outs that a lookup binds, then the keys that
// it supplies. So p(f(X),a) with X free, and p(f(Y),Z) with Z bound, share a shape.
type shape struct {
	id         int
	pattern    expr
	outs, keys int
}

// index holds the atoms that fit a shape, chained by key from the newest to the
// oldest. Taking entries off in reverse restores the table exactly, even with
// linear probing, because a rebuild inserts them in their first order.
type index struct {
	shape    *shape
	relation *relation
	rows     int     // of the relation, seen so far
	width    int     // of an entry
	entries  []value // a blank word, then the entries; an entry is named by its offset
	slots    []value // the newest entry of each key, or 0
	groups   int     // slots in use
}

// The words of an entry.
const (
	entryNext  = iota // the next older entry with this key, or 0
	entryRow          // in the relation
	entryCount        // of the chain from here on
	entrySlot
	entryColumns
)

// index returns the up-to-date index for a shape.
func (w *worker) index(s *shape) *index {
	if s.id < len(w.indexes) {
		if ix := w.indexes[s.id]; ix != nil && ix.rows == len(ix.relation.atoms) {
			return ix
		}
	}
	return w.updateIndex(s)
}

func (w *worker) updateIndex(s *shape) *index {
	w.indexes = grow.ToLength(w.indexes, s.id+1)
	ix := w.indexes[s.id]
	if ix == nil {
		r := w.relation(s.pattern.functor)
		ix = &index{
			shape:    s,
			relation: r,
			width:    entryColumns + s.outs + s.keys,
			entries:  make([]value, 1),
			slots:    make([]value, 16),
		}
		w.indexes[s.id] = ix
		r.indexes = append(r.indexes, ix)
		w.key = grow.ToLength(w.key, s.keys)
	}
	for ; ix.rows < len(ix.relation.atoms); ix.rows++ {
		w.tick(1)
		if !w.store.Load().mayMatch(&s.pattern, ix.relation.atoms[ix.rows]) {
			continue
		}
		e := len(ix.entries)
		ix.entries = grow.ToLength(ix.entries, e+ix.width)
		if !w.match(&s.pattern, ix.relation.atoms[ix.rows], ix.entries[e+entryColumns:]) {
			ix.entries = ix.entries[:e]
			continue
		}
		ix.entries[e+entryRow] = value(ix.rows)
		ix.link(e)
		if 3*ix.groups > len(ix.slots) {
			ix.slots = make([]value, 4*len(ix.slots))
			ix.groups = 0
			for e := 1; e < len(ix.entries); e += ix.width {
				ix.link(e)
			}
		}
		w.charge(ix.width * wordBytes)
	}
	return ix
}

// mayMatch compares only the functors of the arguments. Where one predicate
// holds many kinds of term, as holds/2 does, that rejects most atoms.
func (t *store) mayMatch(pattern *expr, atom value) bool {
	for i := range pattern.args {
		if arg := &pattern.args[i]; arg.kind == functionExpr {
			if v := t.words[int(atom)+headerWords+i]; v.small() || functor(t.words[v]) != arg.functor {
				return false
			}
		}
	}
	return true
}

// find returns the slot of a key, and the newest entry there or 0.
func (ix *index) find(key []value) (slot uint32, entry int) {
	mask := uint32(len(ix.slots) - 1)
	offset := ix.width - len(key)
probe:
	for slot = hash(0, key) & mask; ; slot = (slot + 1) & mask {
		entry = int(ix.slots[slot])
		if entry != 0 {
			for i, k := range key {
				if ix.entries[entry+offset+i] != k {
					continue probe
				}
			}
		}
		return slot, entry
	}
}

func (ix *index) link(e int) {
	entry := ix.entries[e : e+ix.width]
	slot, older := ix.find(entry[ix.width-ix.shape.keys:])
	entry[entryNext] = value(older)
	entry[entrySlot] = value(slot)
	entry[entryCount] = 1
	if older == 0 {
		ix.groups++
	} else {
		entry[entryCount] += ix.entries[older+entryCount]
	}
	ix.slots[slot] = value(e)
}

// truncate forgets all but the first rows of the relation.
func (ix *index) truncate(rows int) {
	ix.rows = min(ix.rows, rows)
	for e := len(ix.entries) - ix.width; e > 0 && int(ix.entries[e+entryRow]) >= rows; e -= ix.width {
		older := ix.entries[e+entryNext]
		ix.slots[ix.entries[e+entrySlot]] = older
		if older == 0 {
			ix.groups--
		}
		ix.entries = ix.entries[:e]
	}
}
