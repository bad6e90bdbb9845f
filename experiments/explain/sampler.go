package explain

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
)

// A pairSampler draws the pairs of a table at random, each at most once. A pair, its
// mirror image and the same pair among duplicate rows count as one, so nothing
// drawn for training can come up again for testing.
type pairSampler struct {
	random    *rand.Rand
	originals []int
	distinct  []int // the rows that duplicate no earlier one
	taken     map[Pair]bool

	// A shuffle of the numbers below left, which holds only those that moved.
	left  int
	moved map[int]int
}

func newPairSampler(originals []int, random *rand.Rand) *pairSampler {
	s := &pairSampler{random: random, originals: originals, taken: map[Pair]bool{}, moved: map[int]int{}}
	for row, original := range originals {
		if row == original {
			s.distinct = append(s.distinct, row)
		}
	}
	s.left = pairsAmong(len(s.distinct))
	return s
}

func pairsAmong(items int) int { return items * (items - 1) / 2 }

func (s *pairSampler) canonical(p Pair) Pair {
	a, b := s.originals[p.First], s.originals[p.Second]
	return Pair{min(a, b), max(a, b)}
}

// among returns a sampler of only these rows, which draws no pair that s has taken.
func (s *pairSampler) among(rows []int) *pairSampler {
	narrow := *s
	narrow.distinct = slices.Sorted(slices.Values(rows))
	narrow.left = pairsAmong(len(rows))
	narrow.moved = map[int]int{}
	return &narrow
}

// shuffled returns the distinct rows in a random order.
func (s *pairSampler) shuffled() []int {
	rows := slices.Clone(s.distinct)
	s.random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows
}

func (s *pairSampler) remove(pairs []Pair) {
	for _, p := range pairs {
		s.taken[s.canonical(p)] = true
	}
}

func (s *pairSampler) available(p Pair) bool { return !s.taken[s.canonical(p)] }

// draw returns n pairs, or all that are left, each in a random direction.
// It returns fewer if ctx ends.
func (s *pairSampler) draw(ctx context.Context, n int) []Pair {
	var drawn []Pair
	for len(drawn) < n && s.left > 0 && ctx.Err() == nil {
		at := s.random.IntN(s.left)
		s.left--
		number := s.numberAt(at)
		s.moved[at] = s.numberAt(s.left)

		// Pairs are numbered by their later item, then by their earlier one.
		later := int((1 + math.Sqrt(float64(1+8*number))) / 2)
		p := Pair{s.distinct[number-pairsAmong(later)], s.distinct[later]}
		if s.taken[p] {
			continue
		}
		s.taken[p] = true
		if s.random.IntN(2) == 0 {
			p = Pair{p.Second, p.First}
		}
		drawn = append(drawn, p)
	}
	return drawn
}

func (s *pairSampler) numberAt(position int) int {
	if number, ok := s.moved[position]; ok {
		return number
	}
	return position
}

// clique returns all pairs among the fewest random items that have n pairs.
func (s *pairSampler) clique(n int) []Pair {
	rows := s.shuffled()
	var pairs []Pair
	for k := 0; k < len(rows) && len(pairs) < n; k++ {
		for _, earlier := range rows[:k] {
			pairs = append(pairs, Pair{earlier, rows[k]})
		}
	}
	s.random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	return pairs
}
