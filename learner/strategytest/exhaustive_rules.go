package strategytest

import (
	"errors"
	"math/bits"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// This search reads a task's syntax and its list of candidates. It uses no grounder and no solver.

// ruleLevels is the number of priorities, from 0 up, in a task that learns rules.
const ruleLevels = 3

// maxHypotheses is the most that exhaustive search tries on a task.
const maxHypotheses = 6000

var errTooLarge = errors.New("the task is too large for exhaustive search")

// option is a rule, or a weak constraint on one level, with its meaning in each context.
type option struct {
	length   int64
	formulas []formula
	costs    [][worldCount]int64
	level    int // or noLevel
}

const noLevel = -1

// situation is a context with the background and the hypothesis so far.
type situation struct {
	*interpreter
	programs []formula // a stack, with one more for each rule of the hypothesis
	totals   [worldCount][ruleLevels]int64
	sets     worlds
}

type observation struct {
	*situation
	fitting worlds
}

func (o observation) answerSets() worlds { return o.sets & o.fitting }

// ruleScorer scores a hypothesis that is built up and taken down option by option.
type ruleScorer struct {
	task       *ruleTask
	situations []*situation
	byContext  map[string]*situation
	examples   []observation
	pairs      [][2]observation // by ordering
	length     int64
	onLevel    [ruleLevels]int
}

func newRuleScorer(t *ruleTask) *ruleScorer {
	s := &ruleScorer{task: t, byContext: map[string]*situation{}}
	byID := map[string]observation{}
	for _, e := range t.Examples {
		byID[e.ID] = s.observe(e)
		s.examples = append(s.examples, byID[e.ID])
	}
	for _, o := range t.Orderings {
		s.pairs = append(s.pairs, [2]observation{byID[o.First], byID[o.Second]})
	}
	for _, w := range t.Background.Weaks {
		s.put(s.weak(w, 0))
	}
	s.onLevel = [ruleLevels]int{}
	return s
}

func (s *ruleScorer) observe(e syntax.Example) observation {
	text := e.Context.String()
	if s.byContext[text] == nil {
		in := s.task.interpreter(s.task.Background.Facts, e.Context.Facts)
		program := in.program(s.task.Background).and(in.program(e.Context))
		s.byContext[text] = &situation{interpreter: in, programs: []formula{program}, sets: program.answerSets()}
		s.situations = append(s.situations, s.byContext[text])
	}
	return observation{s.byContext[text], s.byContext[text].fitting(e)}
}

func (s *ruleScorer) rules(p syntax.Program, length int) *option {
	o := &option{length: int64(length), level: noLevel, formulas: make([]formula, len(s.situations))}
	for i, c := range s.situations {
		o.formulas[i] = c.program(p)
	}
	return o
}

func (s *ruleScorer) weak(w syntax.Weak, length int) *option {
	o := &option{length: int64(length), level: w.Level.Int, costs: make([][worldCount]int64, len(s.situations))}
	for i, c := range s.situations {
		o.costs[i] = c.costs(w)
	}
	return o
}

// options returns all candidates, shortest first.
func (s *ruleScorer) options(from candidates) []*option {
	var all []*option
	for _, c := range from.rules {
		all = append(all, s.rules(syntax.Program{Rules: []syntax.Rule{c.Rule}}, c.Length))
	}
	for _, c := range from.weaks {
		all = append(all, s.weak(c.Rule, c.Length))
	}
	slices.SortStableFunc(all, func(a, b *option) int { return int(a.length - b.length) })
	return all
}

func (s *ruleScorer) fits(o *option) bool {
	return o.level == noLevel || s.onLevel[o.level] == 0 || s.task.SharesLevels()
}

func (s *ruleScorer) put(o *option) {
	s.length += o.length
	s.addCosts(o, 1)
	for i := range o.formulas {
		c := s.situations[i]
		c.programs = append(c.programs, c.programs[len(c.programs)-1].and(o.formulas[i]))
		c.sets = c.programs[len(c.programs)-1].answerSets()
	}
}

// take removes the option that was put last.
func (s *ruleScorer) take(o *option) {
	s.length -= o.length
	s.addCosts(o, -1)
	for i := range o.formulas {
		c := s.situations[i]
		c.programs = c.programs[:len(c.programs)-1]
		c.sets = c.programs[len(c.programs)-1].answerSets()
	}
}

func (s *ruleScorer) addCosts(o *option, sign int) {
	if o.level != noLevel {
		s.onLevel[o.level] += sign
	}
	for i := range o.costs {
		for world, cost := range &o.costs[i] {
			s.situations[i].totals[world][ruleLevels-1-o.level] += int64(sign) * cost
		}
	}
}

func (w worlds) first() int { return bits.TrailingZeros64(uint64(w)) }

func ordered(o syntax.Ordering, first, second observation) bool {
	for a := first.answerSets(); a != 0; a &= a - 1 {
		for b := second.answerSets(); b != 0; b &= b - 1 {
			if o.Relation.Holds(slices.Compare(first.totals[a.first()][:], second.totals[b.first()][:])) != o.Cautious {
				return !o.Cautious
			}
		}
	}
	return o.Cautious
}

// scoreUpTo returns the score of the hypothesis, or limit if that is less.
func (s *ruleScorer) scoreUpTo(limit int64) int64 {
	score := s.length
	for i, e := range s.examples {
		if statement := &s.task.Examples[i]; statement.Negative == (e.answerSets() != 0) {
			score = pay(score, int64(statement.Penalty))
		}
	}
	for i := 0; i < len(s.pairs) && score < limit; i++ {
		if o := s.task.Orderings[i]; !ordered(o, s.pairs[i][0], s.pairs[i][1]) {
			score = pay(score, int64(o.Penalty))
		}
	}
	return min(score, limit)
}

// optimum returns the least score below limit, or else infinite, and how many options that takes.
// It passes over only the hypotheses whose length alone is no less than a known score.
func (s *ruleScorer) optimum(options []*option, limit int64) (best int64, size int, err error) {
	best = limit
	tried := 0
	var extend func(rest []*option, depth int, longest int64)
	extend = func(rest []*option, depth int, longest int64) {
		tried++
		if score := s.scoreUpTo(best); score < best {
			best = score
			size = depth
		}
		for i, o := range rest {
			if s.length+o.length >= min(best, longest+1) || tried > maxHypotheses {
				return
			}
			if s.fits(o) {
				s.put(o)
				extend(rest[i+1:], depth+1, longest)
				s.take(o)
			}
		}
	}
	// Short hypotheses go first, for a score that cuts off most of the long ones.
	for _, longest := range []int64{2, 4, 6, infinite} {
		extend(options, 0, longest)
		if best <= longest+1 {
			break
		}
	}
	switch {
	case tried > maxHypotheses:
		return 0, 0, errTooLarge
	case best == limit:
		return infinite, 0, nil
	}
	return best, size, nil
}
