package strategytest

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner"
)

func (t *task) solve(ctx context.Context) (solvedTask, error) {
	problem, err := t.problem(ctx)
	if err != nil {
		return solvedTask{}, err
	}
	s := newScorer(t)
	st := solvedTask{search: searchOf(problem), least: s.optimum(), opts: t.options(nil), work: t.work}
	if t.scoreBelow > 0 && st.least >= t.scoreBelow {
		st.least = infinite
	}
	st.scoreOf = func(result *learner.Result) (int64, error) {
		hypothesis, err := t.placements(result)
		return s.scoreOf(hypothesis), err
	}
	return st, nil
}

func (t *task) problem(ctx context.Context) (*learner.Problem, error) {
	if !t.asText {
		return t.fromValues(), nil
	}
	parsed, err := learner.Parse("task.las", t.String())
	if err != nil {
		return nil, err
	}
	parsed.MultiWC = t.multiWC
	return parsed.Problem(ctx)
}

// placements translates a result's hypothesis back into the task's terms.
func (t *task) placements(result *learner.Result) ([]placement, error) {
	var hypothesis []placement
	for i, r := range result.Hypothesis {
		p := placement{r.Candidate, r.Level}
		if t.asText {
			var priority int
			_, tuple, _ := strings.Cut(result.Rules[i], "@")
			_, err := fmt.Sscanf(tuple, "%d", &priority)
			if err == nil {
				_, tag, _ := strings.Cut(tuple, " c")
				_, err = fmt.Sscanf(tag, "%d", &p.candidate)
			}
			p.level = slices.Index(t.priorities, priority)
			if err != nil || p.candidate >= len(t.candidates) {
				return nil, fmt.Errorf("the rule %s is not in the task", result.Rules[i])
			}
		}
		hypothesis = append(hypothesis, p)
	}
	return hypothesis, nil
}

// fromValues fills in a Problem as a caller with no task text would.
func (t *task) fromValues() *learner.Problem {
	n := len(t.examples)
	p := &learner.Problem{Examples: n, MultiWC: t.multiWC}
	for _, priority := range t.priorities {
		p.Levels = append(p.Levels, learner.Level{Priority: priority})
	}
	for _, w := range t.background {
		p.Levels[w.levels[0]].Background = make([]int64, n)
	}
	for _, w := range t.candidates {
		c := learner.Candidate{Length: w.length, Costs: make([]int64, n)}
		if len(w.levels) < len(t.priorities) {
			c.Levels = w.levels
		}
		p.Candidates = append(p.Candidates, c)
	}
	empty := make([]bool, n)
	for i, e := range t.examples {
		sets := t.answerSets(e)
		empty[i] = len(sets) == 0
		if empty[i] != e.negative {
			p.Orderings = append(p.Orderings, learner.Ordering{Penalty: e.penalty})
		}
		switch {
		case len(sets) == 1:
			for c, w := range t.candidates {
				p.Candidates[c].Costs[i] = w.cost(sets[0])
			}
			for _, w := range t.background {
				p.Levels[w.levels[0]].Background[i] += w.cost(sets[0])
			}
		case len(sets) > 1:
			if p.Many == nil {
				p.Many = make([]*learner.AnswerSets, n)
			}
			p.Many[i] = &learner.AnswerSets{CostedProgram: t.program(e), Assumed: e.wanted.lits()}
		}
	}
	for _, o := range t.orderings {
		switch {
		case !empty[o.first] && !empty[o.second]:
			p.Orderings = append(p.Orderings, learner.Ordering{
				First:    o.first,
				Second:   o.second,
				Accept:   relation(o.operator),
				Cautious: o.cautious,
				Penalty:  o.penalty,
			})
		case !o.cautious:
			p.Orderings = append(p.Orderings, learner.Ordering{Penalty: o.penalty})
		}
	}
	return p
}

func relation(operator string) learner.Relation {
	const less, equal, greater = learner.Less, learner.Equal, learner.Greater
	relations := []learner.Relation{less, greater, less | equal, greater | equal, equal, less | greater}
	return relations[slices.Index(operators, operator)]
}

func (t *task) program(e example) *learner.CostedProgram {
	rules := slices.Concat(t.rules, e.rules)
	for fact := range e.facts.all() {
		rules = append(rules, rule{head: 1 << fact})
	}
	used := e.wanted.positive | e.wanted.negative
	costed := &learner.CostedProgram{Program: &ground.Program{}, Background: make([]ground.Cost, len(t.priorities))}
	for _, r := range rules {
		lowered := ground.Rule{Choice: r.choice, Body: r.body.lits()}
		for atom := range r.head.all() {
			lowered.Head = append(lowered.Head, ground.Atom(atom+1))
		}
		costed.Program.Rules = append(costed.Program.Rules, lowered)
		used |= r.head | r.body.positive | r.body.negative
	}
	tuples := func(w weak) []ground.Tuple {
		used |= w.body.positive | w.body.negative
		if w.feature == noFeature {
			return []ground.Tuple{{Weight: w.weight, Bodies: [][]ground.Lit{w.body.lits()}}}
		}
		used |= featureAtoms(w.feature)
		var tuples []ground.Tuple
		for atom := range featureAtoms(w.feature).all() {
			with := body{w.body.positive | 1<<atom, w.body.negative}
			weight := w.weight * atomValue(atom)
			tuples = append(tuples, ground.Tuple{Weight: weight, Bodies: [][]ground.Lit{with.lits()}})
		}
		return tuples
	}
	for _, w := range t.candidates {
		costed.Candidates = append(costed.Candidates, ground.Cost{Tuples: tuples(w)})
	}
	for _, w := range t.background {
		cost := &costed.Background[w.levels[0]]
		cost.Tuples = append(cost.Tuples, tuples(w)...)
	}
	for atom := range used.all() {
		costed.Program.Atoms = atom + 1
	}
	return costed
}

func (b body) lits() []ground.Lit {
	var lits []ground.Lit
	for atom := range b.positive.all() {
		lits = append(lits, ground.Atom(atom+1).Pos())
	}
	for atom := range b.negative.all() {
		lits = append(lits, ground.Atom(atom+1).Neg())
	}
	return lits
}
