package bnb

import "math/bits"

// weighAlone fills in n.alone.
func (s *searcher) weighAlone(n *node) {
	if len(n.alone) == len(n.rows) {
		return
	}
	v, alone := n.view, resized(n.alone, len(n.rows))
	v.Fails.Weigh(alone, n.rows, n.open)
	for i, row := range n.rows {
		alone[i] += int64(v.traits[row].length)
	}
	n.alone = alone
	s.spend(len(n.rows) * (v.Words() + 3))
}

// solveOne returns the least score of an expanded node with one level.
func (s *searcher) solveOne(n *node) int64 {
	value := unbounded
	if s.mayBeEmpty(1) {
		value = n.tie
	}
	s.weighAlone(n)
	for i, alone := range n.alone {
		if alone < value && s.allows(n.view, n.rows[i], 1) {
			value = alone
		}
	}
	return value
}

// tails are the moves for a node's last level, sorted into buckets by how they score alone.
type tails struct {
	rows   []int32
	ends   [tailBuckets]int32
	lowest int64
	shift  int // the logarithm of a bucket's width
}

const tailBuckets = 64

// sortTails collects the tails that score below highest. None scores below lowest.
func (s *searcher) sortTails(n *node, lowest, highest int64) {
	t := &s.tails
	t.lowest, t.shift = lowest, bits.Len64(uint64(highest-lowest)/tailBuckets)
	clear(t.ends[:])
	chosen := s.chosen[:0]
	for i, alone := range n.alone {
		if alone < highest && s.allows(n.view, n.rows[i], 1) {
			chosen = append(chosen, int32(i))
			t.ends[t.bucket(alone)]++
		}
	}
	start := int32(0)
	for b, count := range t.ends {
		t.ends[b], start = start, start+count
	}
	t.rows = resized(t.rows, len(chosen))
	for _, i := range chosen {
		end := &t.ends[t.bucket(n.alone[i])]
		t.rows[*end] = n.rows[i]
		*end++
	}
	s.chosen = chosen
	s.spend(2*len(n.alone) + 6*len(chosen) + 2*tailBuckets)
}

func (t *tails) bucket(score int64) int64 { return (score - t.lowest) >> t.shift % tailBuckets }

// below returns the tails that score less than score, which is above lowest, and perhaps some more.
func (t *tails) below(score int64) []int32 {
	const vector = 4 // fewer rows than this are no quicker
	return t.rows[:min(max(int(t.ends[t.bucket(score-1)]), vector), len(t.rows))]
}

// solveTwo lowers value by the lists of two levels that have one of n's branches on top. Like
// solve, it is exact below limit. The branches were listed with below, n's score with one level.
//
// A move on top saves a tail no more than its gain, so it is paired only with the tails that
// score, alone, less than its gain above the best so far. Those are usually few.
func (s *searcher) solveTwo(n *node, below, value, limit int64) int64 {
	if len(n.branches) == 0 {
		return value
	}
	value = min(value, limit)
	highest := below
	for i := range n.branches {
		highest = max(highest, value+n.branches[i].gain)
	}
	s.sortTails(n, below, highest)
	v := n.view
	open := s.mask[:v.Words()]
	for i := 0; i < len(n.branches) && !s.stopped; i++ {
		b := &n.branches[i]
		if b.atLeast >= value {
			continue
		}
		if s.mayBeEmpty(1) {
			value = min(value, n.alone[b.index])
		}
		rows := s.tails.below(max(value+b.gain, below+1))
		v.Leave(open, n.open, b.row)
		fails := s.sums[:len(rows)]
		v.Fails.Weigh(fails, rows, open)
		for j, fail := range fails {
			if score := b.cost + fail; score < value {
				value = min(value, score+int64(v.traits[rows[j]].length))
			}
		}
		s.spend((len(rows) + 4) * (v.Words() + 2))
	}
	return value
}
