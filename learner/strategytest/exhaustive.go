package strategytest

import (
	"slices"

	"github.com/loas/loas/learner"
)

// This file works from the definitions alone, and calls nothing in the product.

const infinite = learner.Infinite

func (b body) holds(model atomSet) bool {
	return model&b.positive == b.positive && model&b.negative == 0
}

func (w weak) cost(model atomSet) int64 {
	if !w.body.holds(model) {
		return 0
	}
	if w.feature == noFeature {
		return w.weight
	}
	var sum int64
	for atom := range (model & featureAtoms(w.feature)).all() {
		sum += w.weight * atomValue(atom)
	}
	return sum
}

// answerSets tries every set of the atoms that rules could derive.
func (t *task) answerSets(e example) []atomSet {
	rules := slices.Concat(t.rules, e.rules)
	var open atomSet
	for _, r := range rules {
		open |= r.head &^ e.facts
	}
	var sets []atomSet
	for guess := open; ; guess = (guess - 1) & open { // every subset of open, counting down
		if model := guess | e.facts; e.wanted.holds(model) && stable(model, e.facts, rules) {
			sets = append(sets, model)
		}
		if guess == 0 {
			return sets
		}
	}
}

// stable reports whether model breaks no constraint and is the least model of
// the reduct.
func stable(model, facts atomSet, rules []rule) bool {
	derived := facts
	for range len(rules) {
		for _, r := range rules {
			if r.head == 0 && r.body.holds(model) {
				return false
			}
			applies := derived&r.body.positive == r.body.positive && model&r.body.negative == 0
			if applies && (!r.choice || model&r.head != 0) {
				derived |= r.head
			}
		}
	}
	return derived == model
}

// totals are an answer set's costs, highest level first.
type totals [maxLevels]int64

func satisfies(operator string, a, b *totals) bool {
	order := slices.Compare(a[:], b[:])
	switch operator {
	case "<":
		return order < 0
	case ">":
		return order > 0
	case "<=":
		return order <= 0
	case ">=":
		return order >= 0
	case "=":
		return order == 0
	}
	return order != 0
}

// placement is a candidate of a task on one of its levels.
type placement struct{ candidate, level int }

// scorer scores a hypothesis that is built up and taken down rule by rule.
type scorer struct {
	*task
	models      []atomSet  // the answer sets of all examples, end to end
	totals      []totals   // by model
	byExample   [][]totals // windows on totals
	costs       [][]int64  // by candidate and model
	unavoidable int64
	length      int64
}

func newScorer(t *task) *scorer {
	s := &scorer{task: t}
	var counts []int
	for _, e := range t.examples {
		sets := t.answerSets(e)
		if e.negative == (len(sets) > 0) {
			s.unavoidable = pay(s.unavoidable, e.penalty)
		}
		s.models = append(s.models, sets...)
		counts = append(counts, len(sets))
	}
	s.totals = make([]totals, len(s.models))
	rest := s.totals
	for _, n := range counts {
		s.byExample = append(s.byExample, rest[:n])
		rest = rest[n:]
	}
	for _, w := range t.background {
		for m, model := range s.models {
			s.totals[m][w.levels[0]] += w.cost(model)
		}
	}
	for _, w := range t.candidates {
		costs := make([]int64, len(s.models))
		for m, model := range s.models {
			costs[m] = w.cost(model)
		}
		s.costs = append(s.costs, costs)
	}
	return s
}

func pay(score, penalty int64) int64 {
	if penalty == 0 {
		return infinite
	}
	return min(score+penalty, infinite)
}

// put adds a rule to the hypothesis if sign is 1, and removes it if it is -1.
func (s *scorer) put(p placement, sign int64) {
	s.length += sign * s.candidates[p.candidate].length
	for m, cost := range s.costs[p.candidate] {
		s.totals[m][p.level] += sign * cost
	}
}

func (s *scorer) covers(o ordering) bool {
	first, second := s.byExample[o.first], s.byExample[o.second]
	for i := range first {
		for j := range second {
			if satisfies(o.operator, &first[i], &second[j]) != o.cautious {
				return !o.cautious
			}
		}
	}
	return o.cautious
}

// scoreUpTo returns the score of the hypothesis, or limit if that is less.
func (s *scorer) scoreUpTo(limit int64) int64 {
	score := s.unavoidable + s.length
	for i := 0; i < len(s.orderings) && score < limit; i++ {
		if !s.covers(s.orderings[i]) {
			score = pay(score, s.orderings[i].penalty)
		}
	}
	return min(score, limit)
}

// scoreOf returns the score of a hypothesis, which is infinite outside the space.
func (s *scorer) scoreOf(hypothesis []placement) int64 {
	for i, p := range hypothesis {
		if !slices.Contains(s.candidates[p.candidate].levels, p.level) || !s.fits(hypothesis[:i], p) {
			return infinite
		}
		s.put(p, 1)
		defer s.put(p, -1)
	}
	return s.scoreUpTo(infinite)
}

func (t *task) fits(hypothesis []placement, p placement) bool {
	return !slices.ContainsFunc(hypothesis, func(q placement) bool {
		return q == p || q.level == p.level && !t.multiWC
	})
}

func (t *task) space() []placement {
	var space []placement
	for c, w := range t.candidates {
		for _, level := range w.levels {
			space = append(space, placement{c, level})
		}
	}
	return space
}

// optimum returns the least score of any hypothesis. It passes over only those
// whose length alone is no less than the best score.
func (s *scorer) optimum() int64 {
	best := infinite
	var extend func(hypothesis, rest []placement)
	extend = func(hypothesis, rest []placement) {
		best = s.scoreUpTo(best)
		for i, p := range rest {
			if s.unavoidable+s.length < best && s.fits(hypothesis, p) {
				s.put(p, 1)
				extend(append(hypothesis, p), rest[i+1:])
				s.put(p, -1)
			}
		}
	}
	space := s.space()
	extend(make([]placement, 0, len(space)), space)
	return best
}
