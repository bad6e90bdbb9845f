package explain

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/loas/loas/oracle"
)

// A neighbourhood makes altered copies of a query.
type neighbourhood struct {
	*Explainer
	query  Pair
	sigma  float64 // 0 for blends
	random *rand.Rand
	// blendsOnly keeps to the cells of the query, even if that gives few copies.
	blendsOnly bool
}

const (
	// In a blend, each cell comes from the other item with a chance that is drawn
	// from this range. Near a half, the model's answers vary enough to learn from.
	leastBlend, mostBlend = 0.1, 0.6
	// changedCategory is the paper's difference between two categories.
	changedCategory = 3
	// maxRepeats in a row mean that there are hardly any more different copies.
	maxRepeats = 50
)

// draw returns the query's two rows followed by those of up to n copies, and
// each copy's distance from the query. No copy equals the query or another
// copy, in either direction.
func (nb neighbourhood) draw(ctx context.Context, n int) (rows []oracle.Item, distances []int, err error) {
	rows = newRows(2+2*n, len(nb.columns))
	copy(rows[0], nb.rows[nb.query.First])
	copy(rows[1], nb.rows[nb.query.Second])
	seen := make(map[[2]uint64]bool, n+1)
	isNew := func(first, second oracle.Item) bool {
		a, b := fingerprint(first), fingerprint(second)
		key := [2]uint64{min(a, b), max(a, b)}
		repeated := seen[key]
		seen[key] = true
		return !repeated
	}
	isNew(rows[0], rows[1])
	for repeats := 0; len(distances) < n && repeats < maxRepeats && len(nb.columns) > 0; {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		pair := rows[2+2*len(distances):][:2]
		switch {
		case nb.sigma > 0:
			nb.addNoise(pair[0], rows[0])
			nb.addNoise(pair[1], rows[1])
		case repeats == 0 || nb.blendsOnly:
			chance := leastBlend + (mostBlend-leastBlend)*nb.random.Float64()
			blend(pair[0], rows[0], rows[1], chance, nb.random)
			blend(pair[1], rows[1], rows[0], chance, nb.random)
		default:
			// Items that differ in few columns have few blends, so go a step
			// further: one cell takes its value from anywhere in the table.
			j := nb.random.IntN(len(nb.columns))
			pair[nb.random.IntN(2)][j] = nb.rows[nb.random.IntN(len(nb.rows))][j]
		}
		repeats++
		if isNew(pair[0], pair[1]) {
			repeats = 0
			distance := nb.distance(pair[0], rows[0]) + nb.distance(pair[1], rows[1])
			distances = append(distances, int(math.Round(distance)))
		}
	}
	return rows[:2+2*len(distances)], distances, nil
}

// blend takes each cell from the other item with this chance.
func blend(to, own, other oracle.Item, chance float64, random *rand.Rand) {
	for j := range to {
		to[j] = own[j]
		if random.Float64() < chance {
			to[j] = other[j]
		}
	}
}

// addNoise moves a category to a neighbouring one if its noise rounds to a whole
// step. An empty cell stays empty.
func (nb neighbourhood) addNoise(to, from oracle.Item) {
	for j, x := range from {
		to[j] = x + nb.sigma*nb.random.NormFloat64()
		if categories := nb.columns[j].Categories; categories != nil {
			to[j] = min(max(math.Round(to[j]), 0), float64(len(categories)-1))
		}
	}
}

// distance is Euclidean. Noise is counted in steps of sigma, and in a blend
// every changed cell counts as one.
func (nb neighbourhood) distance(altered, original oracle.Item) float64 {
	var squares float64
	for j, x := range altered {
		switch {
		case sameCell(x, original[j]):
		case nb.sigma == 0:
			squares++
		case nb.columns[j].Categories != nil:
			squares += changedCategory * changedCategory
		default:
			steps := (x - original[j]) / nb.sigma
			squares += steps * steps
		}
	}
	return math.Sqrt(squares)
}

// differences counts the columns in which the query's items differ.
func (nb neighbourhood) differences() (count int) {
	for j, x := range nb.rows[nb.query.First] {
		if !sameCell(x, nb.rows[nb.query.Second][j]) {
			count++
		}
	}
	return count
}
