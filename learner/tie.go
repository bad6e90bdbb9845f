package learner

import (
	"slices"

	"github.com/loas/loas/learner/internal/theory"
)

// tieWork limits the look for a tie to some tens of microseconds, plus so much for each
// candidate and each ordering. Generating the one and reading the other have cost far more.
const (
	tieWork     = 20_000
	tieWorkEach = 20
)

// seesTie reports whether a rule of an optimal hypothesis can give way to another
// candidate of its length, with no ordering lost. It looks only briefly.
func (p *Problem) seesTie(h Hypothesis, differ func(a, b int) bool) bool {
	if !p.IsMatrix() {
		return false
	}
	work := tieWork + tieWorkEach*(len(p.Candidates)+len(p.Orderings))
	covers := func(h Hypothesis, o *Ordering) bool {
		work -= len(p.Levels)
		relation, _ := Profile{problem: p, example: o.First}.Compare(h, Profile{problem: p, example: o.Second})
		return o.Accept.Has(relation)
	}
	rival := slices.Clone(h)
	losses := []*Ordering{} // what earlier rivals lost, which later ones mostly lose too
	loses := func(o *Ordering) bool { return !covers(rival, o) && covers(h, o) }
	for i, r := range h {
		for c := range p.Candidates {
			rival[i].Candidate = c
			candidate := &p.Candidates[c]
			if candidate.Length != p.Candidates[r.Candidate].Length || !candidate.Allows(r.Level) ||
				slices.Contains(h, rival[i]) {
				continue
			}
			if work <= 0 {
				return false
			}
			if slices.ContainsFunc(losses, loses) {
				continue
			}
			lost := 0
			for lost < len(p.Orderings) && !loses(&p.Orderings[lost]) {
				lost++
				if work <= 0 {
					return false
				}
			}
			if lost < len(p.Orderings) {
				losses = append(losses, &p.Orderings[lost])
			} else if differ(c, r.Candidate) {
				return true
			}
		}
		rival[i] = r
		losses = losses[:0]
	}
	return false
}

// differ reports whether two candidates differ in more than the names of their variables.
func (c *compiledTask) differ(a, b int) bool {
	return theory.WeakName(c.space.Candidates[a].Rule) != theory.WeakName(c.space.Candidates[b].Rule)
}
