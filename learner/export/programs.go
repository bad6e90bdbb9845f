package export

import (
	"fmt"
	"strings"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
)

// writeOpenPair leaves the choice of two answer sets to clingo.
func (a *aspWriter) writeOpenPair(o learner.Ordering) {
	constants := cnf.NewGaps(a.Problem)
	for _, side := range [...]struct {
		example int
		sign    int64
	}{{o.First, 1}, {o.Second, -1}} {
		add := func(gap *learner.Range, cost ground.Cost) {
			gap.Low += side.sign * cost.Constant
			for _, t := range cost.Tuples {
				a.weight(t.Weight)
			}
		}
		for c := range a.Candidates {
			add(&constants.Candidates[c], cnf.CandidateCost(a.Problem, side.example, c))
		}
		for l := range a.Levels {
			add(&constants.Background[l], cnf.BackgroundCost(a.Problem, side.example, l))
		}
		if sets := a.AnswerSets(side.example); sets != nil {
			a.printf("side(%d,%d,%d).\n", a.lastPair, side.sign, a.program(sets.CostedProgram))
			for _, l := range sets.Assumed {
				a.printf(":- P=%d, S=%d, %s.\n", a.lastPair, side.sign, literal(-l))
			}
		}
	}
	a.writeGaps(constants)
}

// program returns the number of a program. The first time, it writes its rules,
// for every side that names it.
func (a *aspWriter) program(p *learner.CostedProgram) int {
	if number, written := a.programs[p]; written {
		return number
	}
	number := len(a.programs)
	a.programs[p] = number
	guard := fmt.Sprintf("side(P,S,%d)", number)
	for _, r := range p.Program.Rules {
		a.writeRule(r, guard)
	}
	tuples := 0
	writeCost := func(owner string, index int, cost ground.Cost) {
		for _, t := range cost.Tuples {
			tuples++
			a.printf("tuple(%d,%s(%d),%d,%d).\n", number, owner, index, tuples, t.Weight)
			for _, body := range t.Bodies {
				a.printf("costs(P,S,%d) :- %s.\n", tuples, conjunction(guard, body))
			}
		}
	}
	for c, cost := range p.Candidates {
		writeCost("rule", a.numbers[c], cost)
	}
	for l, cost := range p.Background {
		writeCost("level", l, cost)
	}
	return number
}

func (a *aspWriter) writeRule(r ground.Rule, guard string) {
	atoms := make([]string, len(r.Head))
	for i, atom := range r.Head {
		atoms[i] = literal(atom.Pos())
	}
	head := strings.Join(atoms, "; ")
	if r.Choice {
		head = "{ " + head + " }"
	}
	if r.Weights == nil {
		a.printf("%s :- %s.\n", head, conjunction(guard, r.Body))
		return
	}
	terms := make([]string, len(r.Body))
	for i, l := range r.Body {
		terms[i] = fmt.Sprintf("%d,%d : %s", a.weight(r.Weights[i]), i, literal(l))
	}
	a.printf("%s :- %s, #sum { %s } >= %d.\n", head, guard, strings.Join(terms, "; "), a.weight(r.Bound))
}

func conjunction(guard string, body []ground.Lit) string {
	parts := []string{guard}
	for _, l := range body {
		parts = append(parts, literal(l))
	}
	return strings.Join(parts, ", ")
}

func literal(l ground.Lit) string {
	if l < 0 {
		return "not " + literal(-l)
	}
	return fmt.Sprintf("holds(P,S,%d)", l)
}
