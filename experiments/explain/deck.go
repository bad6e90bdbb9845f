package explain

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A deck deals the pairs of a table at random, each at most once. A pair, its
// mirror image and the same pair among duplicate rows are one card, so nothing
// dealt for training can come up again for testing.
type deck struct {
	random    *rand.Rand
	originals []int
	distinct  []int // the rows that duplicate no earlier one
	taken     map[Pair]bool

	// A shuffle of the numbers below left, which holds only those that moved.
	left  int
	moved map[int]int
}

func newDeck(originals []int, random *rand.Rand) *deck {
	d := &deck{random: random, originals: originals, taken: map[Pair]bool{}, moved: map[int]int{}}
	for row, original := range originals {
		if row == original {
			d.distinct = append(d.distinct, row)
		}
	}
	d.left = pairsAmong(len(d.distinct))
	return d
}

func pairsAmong(items int) int { return items * (items - 1) / 2 }

func (d *deck) card(p Pair) Pair {
	a, b := d.originals[p.First], d.originals[p.Second]
	return Pair{min(a, b), max(a, b)}
}

// remaining is the number of pairs not taken yet.
func (d *deck) remaining() int { return max(0, pairsAmong(len(d.distinct))-len(d.taken)) }

func (d *deck) remove(pairs []Pair) {
	for _, p := range pairs {
		d.taken[d.card(p)] = true
	}
}

func (d *deck) holds(p Pair) bool { return !d.taken[d.card(p)] }

// deal returns n pairs, or all that are left, each in a random direction.
func (d *deck) deal(n int) []Pair {
	var dealt []Pair
	for len(dealt) < n && d.left > 0 {
		at := d.random.IntN(d.left)
		d.left--
		number := d.numberAt(at)
		d.moved[at] = d.numberAt(d.left)

		// Pairs are numbered by their later item, then by their earlier one.
		later := int((1 + math.Sqrt(float64(1+8*number))) / 2)
		if p := (Pair{d.distinct[number-pairsAmong(later)], d.distinct[later]}); !d.taken[p] {
			d.taken[p] = true
			if d.random.IntN(2) == 0 {
				p = Pair{p.Second, p.First}
			}
			dealt = append(dealt, p)
		}
	}
	return dealt
}

func (d *deck) numberAt(position int) int {
	if number, ok := d.moved[position]; ok {
		return number
	}
	return position
}

// clique returns all pairs among the fewest random items that have n pairs.
func (d *deck) clique(n int) []Pair {
	rows := slices.Clone(d.distinct)
	d.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	var pairs []Pair
	for k := 0; k < len(rows) && len(pairs) < n; k++ {
		for _, earlier := range rows[:k] {
			pairs = append(pairs, Pair{earlier, rows[k]})
		}
	}
	d.random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	return pairs
}
