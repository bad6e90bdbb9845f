package maxsat

import (
	"cmp"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/strategy/internal/decisionlist"
)

// A prefix is the first rules of a decision list.
//
// Prefix Q dominates P if it has no more rules, and costs no more even when it is charged for all
// the orderings that it leaves open and P does not. Whatever follows P then scores no worse after
// Q. Now take an optimal list with the fewest rules. Its first k rules can be swapped for a prefix
// that dominates them, and that has k rules too, or the list had not the fewest. So, by induction
// on k, some optimal list starts with an undominated prefix of each length up to its own.
type prefix struct {
	parent int               // among the prefixes with one rule less
	moves  decisionlist.List // its rules

	cost int64 // its length, and the penalties of what it decides wrongly
	open bitset.Set
}

// maxPrefixes is how many may be kept, of all lengths together. Comparing them takes quadratic time.
const maxPrefixes = 4096

// maxExtensions keeps the making of a layer under a tenth of a second.
const maxExtensions = 1 << 18

// prefixFinder lists undominated prefixes.
type prefixFinder struct {
	table *decisionlist.Table
	run   *learner.Run
	meter *learner.Meter

	// The prefixes kept so far.
	opens *bitset.Matrix
	rows  []int32
	costs []int64

	// Scratch space.
	decided bitset.Set
	charges [64]int64
}

// findPrefixes returns the undominated prefixes with one rule, with two, and so on up to depth,
// for as long as they are few. It offers run each of them, and the empty one, as a whole list. So
// only lists that go on from one of the longest are still to be searched.
func findPrefixes(table *decisionlist.Table, run *learner.Run, meter *learner.Meter, depth int) (layers [][]prefix) {
	f := &prefixFinder{
		table: table, run: run, meter: meter, opens: table.Decided.Blank(maxPrefixes), decided: table.NewSet(),
	}
	layer := []prefix{{open: table.All}}
	f.keep(layer[0])
	for range depth {
		var complete bool
		layer, complete = f.nextLayer(layer)
		if !complete {
			break
		}
		layers = append(layers, layer)
	}
	return layers
}

// An extension is a prefix with one more rule, before it is known to be worth building.
type extension struct {
	parent     int
	move       int32
	cost       int64
	openWeight int64
}

// extensions returns those that might beat the target. Each comes before all that it dominates,
// but for its equals.
func (f *prefixFinder) extensions(parents []prefix) []extension {
	table := f.table
	limit := f.run.Target() - table.Floor
	var all []extension
	for i, parent := range parents {
		open := table.Weight(parent.open, parent.open)
		for m, move := range table.Moves {
			cost := move.Length + table.Weight(parent.open, table.Wrong.Row(m))
			decided := table.Weight(parent.open, table.Decided.Row(m))
			dominatedByParent := decided <= cost
			if !dominatedByParent && parent.cost+cost < limit {
				all = append(all, extension{i, int32(m), parent.cost + cost, open - decided})
			}
		}
		f.meter.Spend(int64(2 * len(table.Moves) * table.Words()))
		if f.meter.Stopped() {
			return nil
		}
	}
	slices.SortStableFunc(all, func(a, b extension) int {
		return cmp.Or(cmp.Compare(a.cost, b.cost), cmp.Compare(a.openWeight, b.openWeight))
	})
	return all
}

// nextLayer returns the undominated extensions of parents, unless they are too many.
func (f *prefixFinder) nextLayer(parents []prefix) (layer []prefix, complete bool) {
	if len(parents)*len(f.table.Moves) > maxExtensions {
		return nil, false
	}
	open := f.table.NewSet()
	for _, e := range f.extensions(parents) {
		parent := parents[e.parent]
		f.table.Leave(open, parent.open, e.move)
		dominated := f.dominated(e.cost, open)
		if f.meter.Stopped() || !dominated && len(f.rows) == maxPrefixes {
			return nil, false
		}
		if !dominated {
			p := prefix{e.parent, append(slices.Clip(parent.moves), e.move), e.cost, open.Clone()}
			f.keep(p)
			layer = append(layer, p)
		}
	}
	return layer, !f.meter.Stopped()
}

// dominated reports whether a kept prefix dominates one with this cost and these open orderings.
func (f *prefixFinder) dominated(cost int64, open bitset.Set) bool {
	copy(f.decided, f.table.All)
	f.decided.AndNot(open)
	for rows := range slices.Chunk(f.rows, len(f.charges)) {
		f.opens.Weigh(f.charges[:], rows, f.decided)
		f.meter.Spend(int64(len(rows) * len(open) / 2))
		for i, row := range rows {
			if f.costs[row]+f.charges[i] <= cost {
				return true
			}
		}
	}
	return false
}

func (f *prefixFinder) keep(p prefix) {
	copy(f.opens.Row(len(f.rows)), p.open)
	f.rows = append(f.rows, int32(len(f.rows)))
	f.costs = append(f.costs, p.cost)
	if score := f.table.Floor + p.cost + f.table.Weight(p.open, f.table.TieFails); score < f.table.Hard {
		f.run.Offer(f.table.Hypothesis(p.moves), score)
	}
}
