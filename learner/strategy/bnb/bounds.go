package bnb

// The bounds in this file rest on one fact. Any list scores no more on a set A than on a set B
// plus the weight of A less B. So the value of B is at least that of A less that weight.

// siblings are the branches of a node that have been tried, with bounds on what they leave open.
type siblings struct {
	moves  []int32
	bounds []int64
}

func (s *siblings) clear() {
	s.moves = s.moves[:0]
	s.bounds = s.bounds[:0]
}

func (s *siblings) add(move int32, bound int64) {
	s.moves = append(s.moves, move)
	s.bounds = append(s.bounds, bound)
}

// boundBySiblings compares what a branch leaves open with what the earlier ones left. Among other
// things, this cuts every move that decides no more than an earlier one and costs no less.
func (s *searcher) boundBySiblings(n *node, b *branch) (atLeast int64) {
	decided := s.mask
	copy(decided, n.open)
	decided.And(s.table.Decided.Row(int(b.move)))
	both := s.sums
	s.table.Decided.Weigh(both, n.siblings.moves, decided)
	for i, bound := range n.siblings.bounds {
		atLeast = max(atLeast, bound-(b.cost+b.gain-both[i]))
	}
	s.spend(len(n.siblings.moves) * (len(decided) + 2))
	return atLeast
}

// boundByOmission compares child with the nodes whose paths lack one of its moves. The searches
// with fewer levels have mostly left their bounds in the memo. So every move on a path, not only
// the latest, must decide enough by itself. Unless it reaches limit, it fills in child.without.
func (s *searcher) boundByOmission(child, n *node, move int32, height int, limit int64) (atLeast int64) {
	table := s.table
	copy(child.without[n.depth], n.open)
	open := int64(-1)
	for i, without := range n.without {
		wider := child.without[i]
		table.Leave(wider, without, move)
		s.spend(4*len(wider) + 64)
		known := s.recall(s.hasher.of(wider), height).value
		if known < limit {
			continue
		}
		if open < 0 {
			open = table.Weight(child.open, child.open)
		}
		atLeast = known - (table.Weight(wider, wider) - open)
		if atLeast >= limit {
			break
		}
	}
	return atLeast
}
