package maxsat

import (
	"context"
	"os"
	"strconv"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/internal/encode"
	"github.com/loas/loas/solver"
)

func knob(name string, def int) int {
	if v, err := strconv.Atoi(os.Getenv(name)); err == nil {
		return v
	}
	return def
}

var (
	smallSum    = knob("SUM", 100)
	smallCopies = knob("COPY", 400)
	batch       = knob("BATCH", 4)
	perFailure  = knob("PERFAIL", 10)
)

// levelSearch has a variable for each candidate on each level.
type levelSearch struct {
	p       *learner.Problem
	run     *learner.Run
	sat     *solver.Solver
	space   *encode.Space
	checker *learner.Checker
	refuter *encode.Refuter

	failures []int // by ordering: how often it was refined
	refined  int
}

func searchLevels(ctx context.Context, p *learner.Problem, run *learner.Run, eager bool) error {
	s := &levelSearch{p: p, run: run, sat: solver.New(), checker: p.NewChecker(), failures: make([]int, len(p.Orderings))}
	var err error
	if s.space, err = encode.NewSpace(ctx, &s.sat.Formula, p); err != nil {
		return err
	}
	s.refuter = s.space.NewRefuter()
	for i := 0; eager && i < len(p.Orderings); i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if verdict, _ := s.checker.Glance(nil, i); p.Fixed(p.Orderings[i]) {
			s.refinePair(nil, i, verdict)
		} else {
			s.requireRanges(i)
		}
		s.failures[i]++
	}
	return encode.Minimize(ctx, s.sat, s.space.Score, run, func() error { return s.review(ctx) })
}

// review scores the model's hypothesis, and refines some of the orderings that
// the model wrongly claims. Those that need no SAT call come first.
func (s *levelSearch) review(ctx context.Context) error {
	h := s.space.Hypothesis(s.sat.Value)
	score := s.p.Length(h)
	quota, before := batch+s.refined/8, s.refined
	note := func(i int, verdict learner.Verdict) error {
		if verdict.Covered {
			return nil
		}
		if score += s.p.Orderings[i].Penalty; s.p.Orderings[i].Hard() {
			score = learner.Infinite
		}
		if !s.sat.Value(s.space.Covered[i]) || s.refined-before >= quota {
			return nil
		}
		return s.refine(ctx, h, i, verdict)
	}
	var unsure []int
	for i := range s.p.Orderings {
		if verdict, sure := s.checker.Glance(h, i); !sure {
			unsure = append(unsure, i)
		} else if err := note(i, verdict); err != nil {
			return err
		}
	}
	for _, i := range unsure {
		if score >= s.run.Target() && s.refined > before {
			return nil
		}
		verdict, err := s.checker.Check(ctx, h, i)
		if err == nil {
			err = note(i, verdict)
		}
		if err != nil {
			return err
		}
	}
	s.run.Offer(h, score)
	return nil
}

// refine rules out the claim that h covers ordering i.
func (s *levelSearch) refine(ctx context.Context, h learner.Hypothesis, i int, verdict learner.Verdict) error {
	defer func() { s.failures[i]++; s.refined++ }()
	if verdict.Witnessed {
		s.refinePair(h, i, verdict)
		return ctx.Err()
	}
	if s.failures[i] == 0 {
		s.requireRanges(i)
	}
	if s.failures[i] == 1+(encode.SideSize(s.p, s.p.Orderings[i].First)+encode.SideSize(s.p, s.p.Orderings[i].Second))*10/smallCopies {
		if err := s.requireCopies(ctx, i); err != nil {
			return err
		}
	}
	return s.refuter.Exclude(ctx, h, i)
}

func (s *levelSearch) refinePair(h learner.Hypothesis, i int, verdict learner.Verdict) {
	o, claim := s.p.Orderings[i], s.space.Covered[i]
	gaps := encode.PairGaps(s.p, verdict.First, verdict.Second)
	if !s.p.MultiWC {
		s.space.RequirePair(claim, o.Accept, gaps)
		return
	}
	if s.failures[i] == 0 || !s.p.Fixed(o) {
		s.space.RequireSigns(claim, o.Accept, gaps)
	}
	if s.failures[i] == len(s.p.Candidates)*perFailure/smallSum || len(s.p.Candidates) < smallSum && !s.p.Fixed(o) {
		s.space.RequirePair(claim, o.Accept, gaps)
	}
	if h != nil {
		s.space.ExcludePair(h, i, verdict.First, verdict.Second)
	}
}

func (s *levelSearch) requireRanges(i int) {
	o := s.p.Orderings[i]
	s.space.RequireSigns(s.space.Covered[i], o.Accept, s.space.RangeGaps(s.checker, o))
}

func (s *levelSearch) requireCopies(ctx context.Context, i int) error {
	o := s.p.Orderings[i]
	return s.space.RequireBrave(ctx, s.space.Covered[i], o, func(p *ground.Program) (*solver.Copy, error) {
		return s.sat.AddProgram(p, solver.True), nil
	})
}
