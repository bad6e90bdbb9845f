package bnb

import "math/bits"

// weighAlone fills in n.alone. A move's gain is what it saves against a tie everywhere, except
// on the orderings that the tie covers: there, right saves nothing and wrong costs.
func (s *searcher) weighAlone(n *node) {
	if len(n.alone) == len(n.moves) {
		return
	}
	alone := resized(n.alone, len(n.moves))
	s.decidedTies.Pack(s.openTies, n.open)
	if s.openTies.Empty() {
		clear(alone)
	} else {
		s.decidedTies.Weigh(alone, n.moves, s.openTies)
	}
	for i, gain := range n.gains[:len(alone)] {
		alone[i] += n.tie - gain
	}
	n.alone = alone
	s.spend(len(n.moves) * (len(s.openTies) + 2))
}

// solveOne returns the least score of an expanded node with one level.
func (s *searcher) solveOne(n *node) int64 {
	value := unbounded
	if s.mayBeEmpty(1) {
		value = n.tie
	}
	s.weighAlone(n)
	for i, alone := range n.alone {
		if alone < value && s.allows(n.moves[i], 1) {
			value = alone
		}
	}
	return value
}

// tails are the moves for a node's last level, sorted into buckets by how they score alone.
type tails struct {
	moves  []int32
	ends   [tailBuckets]int32
	lowest int64
	shift  int // the logarithm of a bucket's width
}

const tailBuckets = 64

// sortTails collects the tails that score below highest. None scores below lowest.
func (s *searcher) sortTails(n *node, lowest, highest int64) {
	t := &s.tails
	t.lowest = lowest
	t.shift = bits.Len64(uint64(highest-lowest) / tailBuckets)
	clear(t.ends[:])
	chosen := s.chosen[:0]
	for i, alone := range n.alone {
		if alone < highest && s.allows(n.moves[i], 1) {
			chosen = append(chosen, int32(i))
			t.ends[t.bucket(alone)]++
		}
	}
	start := int32(0)
	for b, count := range t.ends {
		t.ends[b] = start
		start += count
	}
	t.moves = resized(t.moves, len(chosen))
	for _, i := range chosen {
		end := &t.ends[t.bucket(n.alone[i])]
		t.moves[*end] = n.moves[i]
		*end++
	}
	s.chosen = chosen
	s.spend(2*len(n.alone) + 6*len(chosen) + 2*tailBuckets)
}

func (t *tails) bucket(score int64) int64 { return (score - t.lowest) >> t.shift % tailBuckets }

// below returns the tails that score less than score, which is above lowest, and perhaps some more.
func (t *tails) below(score int64) []int32 {
	const vector = 4 // fewer moves than this are no quicker
	return t.moves[:min(max(int(t.ends[t.bucket(score-1)]), vector), len(t.moves))]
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
	for i := 0; i < len(n.branches) && !s.meter.Stopped(); i++ {
		b := &n.branches[i]
		if b.atLeast >= value {
			continue
		}
		if s.mayBeEmpty(1) {
			value = min(value, n.alone[b.index])
		}
		moves := s.tails.below(max(value+b.gain, below+1))
		s.table.Leave(s.mask, n.open, b.move)
		fails := s.sums[:len(moves)]
		s.table.Fails.Weigh(fails, moves, s.mask)
		for j, fail := range fails {
			if score := b.cost + fail; score < value {
				value = min(value, score+int64(s.traits[moves[j]].length))
			}
		}
		s.spend((len(moves) + 4) * (len(s.mask) + 2))
	}
	return value
}
