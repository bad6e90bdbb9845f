package sums

import (
	"math"
	"math/big"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategy/sums/internal/feasible"
)

// A core is a set of demands that cannot all be met, with a share of the cost of each. The shares
// that a demand gives to its cores add up to no more than its cost, so the sum of all shares is a lower bound.
type core struct {
	members []int32
	share   int64
}

func sumOfShares(cores []core) (sum int64) {
	for _, c := range cores {
		sum = plus(sum, c.share)
	}
	return sum
}

// maxExactRows limits the certificates that are solved in big integers, at a cubic cost.
const maxExactRows = 100

// cone is the relaxation to one level with any real weights, of the signs that the rules have.
type cone struct {
	*shared
	columns [][]int64
	lp      *feasible.System
}

// findCores returns sets of rows that no weights on any number of levels cover together.
// It packs them greedily, and so finds others each time.
func (s *shared) findCores() []core {
	c := s.newCone()
	if c == nil {
		return nil
	}
	for r, row := range s.rows {
		c.lp.Rows[r].Loose = row.penalty < learner.Infinite && s.rng.IntN(2) == 0
	}
	residual := make([]int64, len(s.rows))
	for r, row := range s.rows {
		residual[r] = row.penalty
	}
	var cores []core
	for {
		for r, row := range s.rows {
			bounds := &c.lp.Rows[r]
			bounds.Low = math.Inf(-1)
			bounds.High = math.Inf(1)
			if row.wants != notZero && residual[r] > 0 {
				bounds.High = float64(row.highest(true))
			}
		}
		s.meter.Count(int64(3 * len(s.rows)))
		if s.solveLP(c.lp) != feasible.Infeasible {
			return cores
		}
		found := core{share: learner.Infinite}
		for _, m := range c.lp.Certificate() {
			found.members = append(found.members, int32(m.Row))
			found.share = min(found.share, residual[m.Row])
		}
		if found.share == 0 || !c.refutes(found.members) {
			return cores
		}
		cores = append(cores, found)
		if found.share == learner.Infinite {
			return cores
		}
		for _, r := range found.members {
			residual[r] = excess(residual[r], found.share)
		}
	}
}

func (s *shared) solveLP(lp *feasible.System) feasible.Outcome {
	proceed := func() bool {
		work := lp.Work
		lp.Work = 0
		return s.proceed(int(work))
	}
	outcome := lp.Solve(proceed)
	if !proceed() {
		return feasible.Undecided
	}
	return outcome
}

// newCone returns nil if the tableau would be too large.
func (s *shared) newCone() *cone {
	c := &cone{shared: s}
	var bounds []feasible.Bounds
	for _, d := range s.directions {
		var b feasible.Bounds
		for _, m := range d.multiples {
			if m.factor < 0 {
				b.Low = math.Inf(-1)
			} else {
				b.High = math.Inf(1)
			}
		}
		c.columns = append(c.columns, d.gaps)
		bounds = append(bounds, b)
	}
	for _, level := range s.levels {
		if slices.ContainsFunc(level.background, func(gap int64) bool { return gap != 0 }) {
			c.columns = append(c.columns, level.background)
			bounds = append(bounds, feasible.Bounds{High: math.Inf(1)})
		}
	}
	if len(c.columns)*len(s.rows) > maxTableau {
		return nil
	}
	c.lp = feasible.New(c.columns, len(s.rows))
	copy(c.lp.Variables, bounds)
	return c
}

// refutes reports whether the rows of the last certificate are proven to be a core.
//
// Take positive multiples of the rows whose sum no rule and no background makes negative. If all
// the rows are covered, none has a positive gap on the first level where any has a gap, so the sum
// is negative there. So they all tie on every level, and that fails a row that wants a negative gap.
func (c *cone) refutes(rows []int32) bool {
	wants := func(d demand) bool {
		return slices.ContainsFunc(rows, func(r int32) bool { return c.rows[r].wants == d })
	}
	if len(rows) > maxExactRows || !wants(negative) || wants(notZero) {
		return false
	}
	multipliers := kernel(c.cancelled(), len(rows), c.meter)
	if multipliers == nil || slices.ContainsFunc(multipliers, func(m *big.Int) bool { return m.Sign() <= 0 }) {
		return false
	}
	var sum, product big.Int
	for v, column := range c.columns {
		sum.SetInt64(0)
		for i, r := range rows {
			sum.Add(&sum, product.Mul(product.SetInt64(column[r]), multipliers[i]))
		}
		if b := c.lp.Variables[v]; sum.Sign() < 0 && b.High > 0 || sum.Sign() > 0 && b.Low < 0 {
			return false
		}
	}
	c.meter.Spend(int64(bigWork * len(rows) * len(c.columns)))
	return true
}

// cancelled returns the columns, on the rows of the last certificate, that it seems to sum to 0.
func (c *cone) cancelled() [][]int64 {
	var columns [][]int64
	for _, column := range c.columns {
		var entries []int64
		var sum, size float64
		for _, m := range c.lp.Certificate() {
			entries = append(entries, column[m.Row])
			sum += m.Value * float64(column[m.Row])
			size += math.Abs(m.Value * float64(column[m.Row]))
		}
		if math.Abs(sum) < 1e-7*size {
			columns = append(columns, entries)
		}
	}
	return columns
}

// bigWork is the cost of a product and a sum of big integers.
const bigWork = 30

// kernel returns a solution of the first n-1 independent ones of some homogeneous equations in n
// unknowns, with the last unknown positive; or nil. It is Bareiss's elimination, whose divisions are exact.
func kernel(equations [][]int64, n int, meter *learner.Meter) []*big.Int {
	matrix := make([][]big.Int, len(equations))
	for i, equation := range equations {
		matrix[i] = make([]big.Int, n)
		for j, a := range equation {
			matrix[i][j].SetInt64(a)
		}
	}
	previous := big.NewInt(1)
	var left, right big.Int
	for k := range n - 1 {
		at := slices.IndexFunc(matrix[k:], func(equation []big.Int) bool { return equation[k].Sign() != 0 })
		meter.Spend(int64(4 * bigWork * len(matrix) * (n - k)))
		if at < 0 || meter.Stopped() {
			return nil
		}
		matrix[k], matrix[k+at] = matrix[k+at], matrix[k]
		pivot := matrix[k]
		for i, equation := range matrix {
			for j := k + 1; j < n && i != k; j++ {
				left.Mul(&equation[j], &pivot[k])
				right.Mul(&equation[k], &pivot[j])
				equation[j].Quo(left.Sub(&left, &right), previous)
			}
		}
		previous = &pivot[k]
	}
	// Equation k now says that previous times unknown k, and its last entry times the last unknown, sum to 0.
	solution := make([]*big.Int, n)
	solution[n-1] = new(big.Int).Abs(previous)
	for k := range n - 1 {
		solution[k] = new(big.Int).Mul(&matrix[k][n-1], big.NewInt(int64(-previous.Sign())))
	}
	return solution
}
