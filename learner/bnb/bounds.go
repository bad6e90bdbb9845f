package bnb

// The bounds in this file rest on one fact. Any list scores no more on a set A than on a set B
// plus the weight of A less B. So the value of B is at least that of A less that weight.

// siblings are the branches of a node that have been tried, with bounds on what they leave open.
type siblings struct {
	rows   []int32
	bounds []int64
}

func (s *siblings) clear() { s.rows, s.bounds = s.rows[:0], s.bounds[:0] }

func (s *siblings) add(row int32, bound int64) {
	s.rows, s.bounds = append(s.rows, row), append(s.bounds, bound)
}

// boundBySiblings compares what a branch leaves open with what the earlier ones left. Among other
// things, this cuts every move that decides no more than an earlier one and costs no less.
func (s *searcher) boundBySiblings(n *node, b *branch) (atLeast int64) {
	v := n.view
	decided := s.mask[:v.Words()]
	copy(decided, n.open)
	decided.And(v.Decided.Row(int(b.row)))
	both := s.sums
	v.Decided.Weigh(both, n.siblings.rows, decided)
	for i, bound := range n.siblings.bounds {
		atLeast = max(atLeast, bound-(b.cost+b.gain-both[i]))
	}
	s.spend(len(n.siblings.rows) * (v.Words() + 2))
	return atLeast
}

// boundByOmission compares child with the nodes whose paths lack one of its moves. The searches
// with fewer levels have mostly left their bounds in the memo. So every move on a path, not only
// the latest, must decide enough by itself. Unless it reaches limit, it fills in child.without.
func (s *searcher) boundByOmission(child, n *node, row int32, height int, limit int64) (atLeast int64) {
	b := s.board
	copy(child.without[n.depth], n.whole)
	open := int64(-1)
	for i, without := range n.without {
		wider := child.without[i]
		b.Leave(wider, without, n.view.moves[row])
		s.spend(4*len(wider) + 64)
		known := s.recall(s.hasher.of(wider), height).value
		if known < limit {
			continue
		}
		if open < 0 {
			open = b.Weight(child.whole, child.whole)
		}
		if atLeast = known - (b.Weight(wider, wider) - open); atLeast >= limit {
			break
		}
	}
	return atLeast
}
