package refine

import (
	"cmp"
	"slices"

	"github.com/loas/loas/internal/graph"
)

// roles are sets of options, by what it does to the constraints if a hypothesis has one of a set.
type roles struct {
	helpful, harmful [][]int32
	banned           [][]int32
}

// maxRivals limits how many options are tried as a stand-in for one.
const maxRivals = 1000

// usefulOptions returns, ascending, options among which there is a best solution, if
// any costs less than limit. It also returns the work that it took.
//
// An option is useless if it is in no helpful set, or if another that is no longer is in
// all its helpful sets and in no other harmful one. Exchanging them moves each guard
// only in a way that does no harm, as constraints explains.
func usefulOptions(lengths []int64, r roles, limit int64) (useful []int32, work int64) {
	d := newDominance(lengths, r, limit)
	// In this order, an option comes after all that can stand in for it.
	slices.SortStableFunc(d.live, func(a, b int32) int {
		if lengths[a] != lengths[b] {
			return cmp.Compare(lengths[a], lengths[b])
		}
		return cmp.Or(len(d.helps.Of(b))-len(d.helps.Of(a)), len(d.harms.Of(a))-len(d.harms.Of(b)))
	})
	for _, option := range d.live {
		if !d.isDominated(option) {
			useful = append(useful, option)
			d.keep(option)
		}
	}
	slices.Sort(useful)
	return useful, d.work
}

type dominance struct {
	live         []int32
	helps, harms graph.Adjacency  // by option: the sets that it is in
	keptIn       [][]rival        // by helpful set
	seen         map[uint64]int32 // an earlier option, by the hash of its sets
	work         int64
}

// rival is a kept option, with a bit for each of its sets, modulo 64.
type rival struct {
	option       int32
	helps, harms uint64
}

func newDominance(lengths []int64, r roles, limit int64) *dominance {
	d := &dominance{keptIn: make([][]rival, len(r.helpful)), seen: map[uint64]int32{}}
	isLive := make([]bool, len(lengths))
	for _, set := range r.helpful {
		for _, option := range set {
			isLive[option] = lengths[option] < limit
		}
	}
	for _, set := range r.banned {
		for _, option := range set {
			isLive[option] = false
		}
	}
	for option, live := range isLive {
		if live {
			d.live = append(d.live, int32(option))
		}
	}
	membership := func(sets [][]int32) func(add func(from, to int32)) {
		return func(add func(from, to int32)) {
			for i, set := range sets {
				d.work += int64(len(set))
				for _, option := range set {
					if isLive[option] {
						add(option, int32(i))
					}
				}
			}
		}
	}
	d.helps.Build(len(lengths), membership(r.helpful))
	d.harms.Build(len(lengths), membership(r.harmful))
	d.work += int64(len(lengths) + 100*len(d.live))
	return d
}

func (d *dominance) rivalOf(option int32) rival {
	bits := func(sets []int32) (word uint64) {
		for _, set := range sets {
			word |= 1 << (set % 64)
		}
		return word
	}
	return rival{option, bits(d.helps.Of(option)), bits(d.harms.Of(option))}
}

func (d *dominance) keep(option int32) {
	r := d.rivalOf(option)
	for _, set := range d.helps.Of(option) {
		d.keptIn[set] = append(d.keptIn[set], r)
	}
}

func (d *dominance) isDominated(option int32) bool {
	helps := d.helps.Of(option)
	key := hashOf(helps) + 3*hashOf(d.harms.Of(option))
	if twin, known := d.seen[key]; known && d.standsIn(twin, option) {
		return true
	}
	d.seen[key] = option
	rivals := d.keptIn[helps[0]]
	for _, set := range helps[1:] {
		if len(d.keptIn[set]) < len(rivals) {
			rivals = d.keptIn[set]
		}
	}
	own := d.rivalOf(option)
	for _, r := range rivals[:min(len(rivals), maxRivals)] {
		d.work += 2
		if own.helps&^r.helps == 0 && r.harms&^own.harms == 0 && d.standsIn(r.option, option) {
			return true
		}
	}
	return false
}

func (d *dominance) standsIn(rival, option int32) bool {
	d.work += 20
	return isSubset(d.helps.Of(option), d.helps.Of(rival)) && isSubset(d.harms.Of(rival), d.harms.Of(option))
}

// isSubset takes ascending lists.
func isSubset(part, whole []int32) bool {
	for len(part) > 0 && len(part) <= len(whole) && whole[0] <= part[0] {
		if whole[0] == part[0] {
			part = part[1:]
		}
		whole = whole[1:]
	}
	return len(part) == 0
}
