package deepen

import (
	"cmp"
	"context"
	"math/bits"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/bitset"
)

// Rough costs in the units of learner.Run.Spend.
const (
	nodeWork     = 100
	blockWork    = 150
	glanceWork   = 500
	solveWork    = 100_000
	workPerCheck = 200_000 // between looks at the context and the budget
)

// Near the leaves a few conflicts are enough to end a branch; above them it
// pays to look for the narrowest.
const (
	conflictsNearLeaf = 12
	conflictsAbove    = 256
)

type search struct {
	ctx     context.Context
	problem *learner.Problem
	run     *learner.Run
	checker *learner.Checker
	table   *table
	open    []int // orderings that are not Fixed

	classes   []lengthClass
	nextTwin  []int
	gapLength int64 // the least that filling an empty level above a used one costs

	limit       int64 // the highest score of interest
	work, spent int64

	// The current node.
	rules     learner.Hypothesis
	onLevel   [][]int      // the columns of each level, background included
	used      []int        // how many rules each level has
	available []bitset.Set // by level: not in the hypothesis, nor tried by an earlier branch
	paid      []bool       // by ordering
	conflicts []conflict   // a stack, shared by the nodes on the path
	branches  []learner.Rule
}

func newSearch(ctx context.Context, p *learner.Problem, run *learner.Run) (*search, error) {
	s := &search{
		ctx: ctx, problem: p, run: run, checker: p.NewChecker(), table: newTable(p), classes: lengthClasses(p),
		onLevel: make([][]int, len(p.Levels)), used: make([]int, len(p.Levels)), paid: make([]bool, len(p.Orderings)),
	}
	var rows []row
	for i, o := range p.Orderings {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows = append(rows, s.table.rowsOf(s.checker, i)...)
		if !p.Fixed(o) {
			s.open = append(s.open, i)
		}
	}
	// Rows that few candidates move come first, so the first block is usually enough.
	slices.SortStableFunc(rows, func(a, b row) int {
		return cmp.Compare(a.lowers.count+a.raises.count, b.lowers.count+b.raises.count)
	})
	for _, r := range rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		s.table.add(r)
	}
	s.work = int64(len(rows) * len(p.Candidates))
	s.nextTwin = twins(s.table)
	s.available = openings(p, s.nextTwin)
	for level := range p.Levels {
		if p.Levels[level].Background != nil {
			s.onLevel[level] = []int{s.table.backgroundColumn(level)}
		}
	}
	if levelsAlike(p) && len(s.classes) > 0 {
		s.gapLength = s.classes[0].length
	}
	return s, nil
}

// visit searches the hypotheses that extend the current one, which has
// committed to the given part of its score.
func (s *search) visit(score int64) error {
	if err := s.tick(); err != nil {
		return err
	}
	base := len(s.conflicts)
	defer func() { s.conflicts = s.conflicts[:base] }()
	enough := conflictsAbove
	if n := len(s.classes); n == 0 || s.limit-score <= s.classes[n-1].length {
		enough = conflictsNearLeaf
	}
	s.conflicts = s.rowConflicts(s.conflicts, base+enough)
	if len(s.conflicts) == base {
		c, found, err := s.solvedConflict()
		if err != nil {
			return err
		}
		if !found {
			return s.offer()
		}
		s.conflicts = append(s.conflicts, c)
	}
	conflicts := s.conflicts[base:]
	if narrowest := s.narrowest(conflicts, s.limit-score); narrowest != nil {
		return s.branch(*narrowest, conflicts, score)
	}
	return nil
}

func (s *search) tick() error {
	if s.work += nodeWork; s.work-s.spent < workPerCheck {
		return nil
	}
	left := s.run.Spend(s.work - s.spent)
	if s.spent = s.work; !left {
		return errOutOfWork
	}
	return s.ctx.Err()
}

// offer ends a branch at a hypothesis that fails only orderings already paid
// for. Those fail in every extension too, so no extension scores less.
func (s *search) offer() error {
	score, err := s.checker.Score(s.ctx, s.rules)
	if err != nil {
		return err
	}
	s.run.Offer(s.rules, score)
	s.limit = min(s.limit, score-1)
	return nil
}

// narrowest returns the conflict that promises the fewest branches, or nil if
// one of them cannot be resolved within the budget.
func (s *search) narrowest(conflicts []conflict, budget int64) *conflict {
	var best *conflict
	var fewest int
	for i := range conflicts {
		c := &conflicts[i]
		if c.cheapest() > budget {
			return nil
		}
		width := 0
		for level := c.from; level <= c.to; level++ {
			if s.hasRoom(level) {
				width += c.repairs.count
			}
		}
		if c.price <= budget {
			width += width/2 + 1 // paying leaves the search as wide as it was
		}
		if best == nil || width < fewest {
			best, fewest = c, width
		}
	}
	return best
}

func (s *search) hasRoom(level int) bool { return s.problem.MultiWC || s.used[level] == 0 }

// branch tries each repair of c, barring those before it, and then pays for c.
func (s *search) branch(c conflict, conflicts []conflict, score int64) error {
	base := len(s.branches)
	s.listRepairs(c, conflicts, s.limit-score)
	repairs := s.branches[base:]
	defer func() {
		for _, r := range repairs {
			s.available[r.Level].Add(r.Candidate)
		}
		s.branches = s.branches[:base]
	}()
	for _, r := range repairs {
		s.available[r.Level].Remove(r.Candidate)
		if err := s.try(r, score+s.problem.Candidates[r.Candidate].Length); err != nil {
			return err
		}
	}
	if score+c.price > s.limit {
		return nil
	}
	s.paid[c.ordering] = true
	defer func() { s.paid[c.ordering] = false }()
	return s.visit(score + c.price)
}

// listRepairs pushes the repairs of c that fit the budget onto s.branches.
//
// After a rule is added, a conflict that the rest of the budget cannot resolve
// must have been resolved by that rule. So the rule is among its repairs too.
func (s *search) listRepairs(c conflict, conflicts []conflict, budget int64) {
	for _, class := range s.classes {
		if class.length > budget {
			break
		}
		left := budget - class.length
		from, to := c.from, c.to
		var buffer [conflictsNearLeaf]bitset.Set
		also := buffer[:0]
		for i := range conflicts {
			if other := &conflicts[i]; other.cheapest() > left {
				from, to = max(from, other.from), min(to, other.to)
				if len(also) < len(buffer) {
					also = append(also, other.repairs.candidates)
				}
			}
		}
		for w := class.begin / 64; w*64 < class.end && from <= to; w++ {
			word := c.repairs.candidates[w] & class.mask(w)
			for i := 0; i < len(also) && word != 0; i++ {
				word &= also[i][w]
			}
			for level := from; level <= to && word != 0; level++ {
				if !s.hasRoom(level) || s.gapsWith(level)*s.gapLength > left {
					continue
				}
				for free := word & s.available[level][w]; free != 0; free &= free - 1 {
					s.branches = append(s.branches, learner.Rule{Candidate: w*64 + bits.TrailingZeros64(free), Level: level})
				}
			}
		}
		s.work += int64(len(conflicts) + (class.end-class.begin)/16)
	}
}

// gapsWith counts the empty levels above a used one, were level used too.
func (s *search) gapsWith(level int) int64 {
	var gaps, empty int64
	for l, rules := range s.used {
		if rules > 0 || l == level {
			gaps = empty
		} else {
			empty++
		}
	}
	return gaps
}

func (s *search) try(r learner.Rule, score int64) error {
	if score > s.limit {
		return nil
	}
	twin := s.nextTwin[r.Candidate]
	if twin != noTwin {
		s.available[r.Level].Add(twin)
	}
	s.rules = append(s.rules, r)
	s.onLevel[r.Level] = append(s.onLevel[r.Level], r.Candidate)
	s.used[r.Level]++
	err := s.visit(score)
	s.used[r.Level]--
	s.onLevel[r.Level] = s.onLevel[r.Level][:len(s.onLevel[r.Level])-1]
	s.rules = s.rules[:len(s.rules)-1]
	if twin != noTwin {
		s.available[r.Level].Remove(twin)
	}
	return err
}
