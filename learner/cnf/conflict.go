package cnf

import (
	"context"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/solver/sat"
)

// ExcludePair adds one clause that h violates, and that any hypothesis satisfies
// if it orders the two answer sets as ordering i asks; h must not.
//
// Under h the pair ties down to some level, which gets it wrong. So either that
// level must change against its verdict, or a higher one in an accepted direction.
func (s *Space) ExcludePair(h learner.Hypothesis, i int, first, second learner.Profile) {
	verdict, deciding := first.Compare(h, second)
	g := PairGaps(s.p, first, second)
	clause := []sat.Lit{s.Covered[i].Not()}
	for l := range min(deciding+1, len(s.p.Levels)) {
		outcomes := strict(s.p.Orderings[i].Accept) // of the level, that could mend the ordering
		towards := outcomes                         // the ways in which its sum must move for that
		if l == deciding {
			towards = verdict.Mirror()
			outcomes |= learner.Equal
		}
		if !s.p.MultiWC && g.alone(l, noRule).Has(outcomes) {
			clause = append(clause, s.empty[l])
		}
		for c, chosen := range s.Chosen[l] {
			pull := learner.Relate(g.Candidates[c].Low, 0)
			if !s.p.MultiWC {
				if g.alone(l, c).Has(outcomes) {
					clause = append(clause, chosen)
				}
				continue
			}
			if pull != learner.Equal && slices.Contains(h, learner.Rule{Candidate: c, Level: l}) {
				// Taking a rule out moves the sum the other way.
				chosen = chosen.Not()
				pull = pull.Mirror()
			}
			if pull.Has(towards) {
				clause = append(clause, chosen)
			}
		}
	}
	s.f.Add(clause...)
}

// Refuter excludes hypotheses that fail orderings.
type Refuter struct {
	space   *Space
	lenient *learner.Checker // on the same orderings, but accepting ties
}

// NewRefuter returns a Refuter that adds its clauses to the formula of s.
func (s *Space) NewRefuter() *Refuter {
	orTie := func(r learner.Relation) learner.Relation { return r | learner.Equal }
	return &Refuter{space: s, lenient: CheckerAccepting(s.p, orTie)}
}

// SetMeter has the checks of r spend their work on m.
func (r *Refuter) SetMeter(m *learner.Meter) { r.lenient.SetMeter(m) }

// CheckerAccepting returns a checker for p with each ordering's relation changed.
func CheckerAccepting(p *learner.Problem, change func(learner.Relation) learner.Relation) *learner.Checker {
	q := p.Clone()
	q.Orderings = slices.Clone(p.Orderings)
	for i := range q.Orderings {
		q.Orderings[i].Accept = change(q.Orderings[i].Accept)
	}
	return q.NewChecker()
}

// Refute adds a clause against claiming ordering i under h, given the verdict that h fails it.
// It takes an ordering of any kind.
func (r *Refuter) Refute(ctx context.Context, h learner.Hypothesis, i int, failed learner.Verdict) error {
	if !failed.Witnessed {
		return r.Exclude(ctx, h, i)
	}
	r.space.ExcludePair(h, i, failed.First, failed.Second)
	return nil
}

// Exclude adds a clause against claiming the brave ordering i under h, which
// fails it. If the highest levels of h already get every pair wrong, the clause
// leaves the lower ones open.
func (r *Refuter) Exclude(ctx context.Context, h learner.Hypothesis, i int) error {
	s := r.space
	clause := []sat.Lit{s.Covered[i].Not()}
	var prefix learner.Hypothesis
	for l, level := range s.Chosen {
		above := len(prefix)
		for c, chosen := range level {
			if rule := (learner.Rule{Candidate: c, Level: l}); slices.Contains(h, rule) {
				prefix = append(prefix, rule)
				clause = append(clause, chosen.Not())
			} else if s.p.MultiWC {
				clause = append(clause, chosen)
			}
		}
		if len(prefix) == above {
			clause = append(clause, s.empty[l].Not())
			continue
		}
		// The checker would count the background of the lower levels too.
		if l == len(s.Chosen)-1 || slices.Contains(s.background[l+1:], true) {
			continue
		}
		verdict, err := r.lenient.Check(ctx, prefix, i)
		if err != nil {
			return err
		}
		if !verdict.Covered {
			break
		}
	}
	s.f.Add(clause...)
	return nil
}
