package bnb

// solveOne returns the least score of an expanded node with one level.
func (s *searcher) solveOne(n *node) int64 {
	value := int64(unbounded)
	if s.mayBeEmpty(1) {
		value = n.tie
	}
	for i := range n.options {
		if o := &n.options[i]; o.last < value && s.allows(n.view, o.row, 1) {
			value = o.last
		}
	}
	return value
}

// A tail is a move on the last level, with the node's score if it stands alone.
type tail struct {
	row   int32
	alone int64
}

// solveTwo lowers value by the lists of two levels that have one of n's branches on top. Like
// solve, it is exact below limit.
//
// A move on top saves a tail no more than its gain, so it is paired only with the tails that
// score, alone, less than its gain above the best so far. Those are usually few.
func (s *searcher) solveTwo(n *node, value, limit int64) int64 {
	if len(n.branches) == 0 {
		return value
	}
	v := n.view
	value = min(value, limit)
	most := n.branches[0].gain
	for i := range n.branches {
		most = max(most, n.branches[i].gain)
	}
	tails := s.tails[:0]
	for i := range n.options {
		if o := &n.options[i]; o.last < value+most && s.allows(v, o.row, 1) {
			tails = append(tails, tail{o.row, o.last})
		}
	}
	s.tails = tails
	open := s.mask[:v.Words()]
	for i := 0; i < len(n.branches) && !s.stopped; i++ {
		b := &n.branches[i]
		if b.atLeast >= value {
			continue
		}
		count, reach := 0, value+b.gain
		for _, t := range tails {
			s.rows[count] = t.row
			if t.alone < reach {
				count++
			}
		}
		rows, fails := s.rows[:count], s.sums[0][:count]
		v.Leave(open, n.open, b.row)
		v.Fails.Weigh(fails, rows, open)
		rest := int64(unbounded)
		if s.mayBeEmpty(1) {
			rest = b.last - b.cost
		}
		for j, row := range rows {
			rest = min(rest, fails[j]+v.lengths[row])
		}
		value = min(value, b.cost+rest)
		s.spend(len(tails) + (count+4)*(v.Words()+2))
	}
	return value
}
