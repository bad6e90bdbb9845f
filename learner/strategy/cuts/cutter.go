package cuts

import (
	"cmp"
	"math"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
	"github.com/loas/loas/learner/strategy/cuts/internal/simplex"
)

const (
	minViolation  = 0.01
	rowsPerRound  = 20
	seedsPerRound = 500
	poolSize      = 3000 // clauses kept for other nodes
)

// cutter chooses the rows to add to the relaxation.
type cutter struct {
	*grower
	limit *simplex.Row // no more rules than levels
	pool  []*simplex.Row
	seed  int
	found []cut
}

type cut struct {
	row   *simplex.Row
	depth float64 // the point's distance from the row
}

func newCutter(p *learner.Problem, f *formulation) *cutter {
	limit := &simplex.Row{Sign: -1, Bound: -float64(len(p.Levels))}
	for c := range p.Candidates {
		limit.Vars = append(limit.Vars, int32(c))
	}
	return &cutter{grower: newGrower(f, len(p.Orderings)), limit: limit}
}

// violated returns rows that x violates. If x is integral and there are any, it
// finds one.
func (c *cutter) violated(x []float64) []*simplex.Row {
	if c.limit.Slack(x) < -minViolation {
		return []*simplex.Row{c.limit}
	}
	c.found = c.found[:0]
	for _, row := range c.pool {
		c.consider(row, x)
	}
	if len(c.found) < rowsPerRound/3 {
		c.growNew(x)
	}
	if len(c.found) == 0 {
		if _, stuck := c.arrange(x); stuck != nil {
			c.consider(c.clause(c.shrink(c.used(x), stuck)), x)
		}
	}
	slices.SortStableFunc(c.found, func(a, b cut) int { return cmp.Compare(b.depth, a.depth) })
	var rows []*simplex.Row
	for _, cut := range c.found[:min(len(c.found), rowsPerRound)] {
		rows = append(rows, cut.row)
	}
	return rows
}

func (c *cutter) consider(row *simplex.Row, x []float64) bool {
	c.work += int64(len(row.Vars))
	violation := -row.Slack(x)
	if violation > minViolation {
		c.found = append(c.found, cut{row, violation / math.Sqrt(float64(len(row.Vars)))})
	}
	return violation > minViolation
}

// growNew tries the orderings as seeds, going on from where it last stopped.
func (c *cutter) growNew(x []float64) {
	c.setPoint(x)
	orderings := len(c.changes)
	var sets []bitset.Set
	for n := 0; n < min(seedsPerRound, orderings) && len(sets) < 2*rowsPerRound; n++ {
		c.seed = (c.seed + 1) % orderings
		if !c.tieFails.Has(c.seed) {
			continue
		}
		set := c.grow(c.seed)
		if set == nil || slices.ContainsFunc(sets, set.Equal) {
			continue
		}
		sets = append(sets, set)
		row := c.clause(set)
		known := slices.ContainsFunc(c.found, func(other cut) bool { return slices.Equal(other.row.Vars, row.Vars) })
		if !known && c.consider(row, x) {
			c.pool = append(c.pool, row)
		}
	}
	c.pool = slices.Delete(c.pool, 0, max(0, len(c.pool)-poolSize))
}
