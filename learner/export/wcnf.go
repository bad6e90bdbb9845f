package export

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
	"github.com/loas/loas/solver/sat"
)

// maxLiterals limits a formula to 1 GB in memory and about 2 GB of text.
const maxLiterals = 1 << 28

// WCNF writes p as weighted MaxSAT, in the format that the MaxSAT Evaluation has
// used since 2022. A comment "c rule V use(C,L)" says that variable V puts
// candidate C on the level with index L. Nothing is written if p is refused.
func WCNF(ctx context.Context, w io.Writer, p *learner.Problem) error {
	s, err := newSource(ctx, p)
	if err != nil {
		return err
	}
	return s.wcnf(ctx, w)
}

func (s *source) wcnf(ctx context.Context, w io.Writer) error {
	f := &sat.Formula{}
	space, err := cnf.NewSpace(ctx, f, s.Problem)
	if err != nil {
		return err
	}
	for i := range s.Orderings {
		if err := s.encodeOrdering(ctx, f, space, i); err != nil {
			return err
		}
		if f.Size() > maxLiterals {
			return fmt.Errorf("the task %w: its clauses have over %d literals", ErrUnsupported, maxLiterals)
		}
	}
	return s.writeWCNF(ctx, bufio.NewWriter(w), f, space)
}

func (s *source) encodeOrdering(ctx context.Context, f *sat.Formula, space *cnf.Space, i int) error {
	o := s.Orderings[i]
	claim := space.Covered[i]
	pairs, listed, err := s.pairs(ctx, i)
	if err != nil {
		return err
	}
	if !listed {
		err := space.RequireBrave(ctx, claim, o)
		if !errors.Is(err, sat.ErrHeadCycle) {
			return err
		}
		if len(pairs) == 0 {
			return s.refuse(i, "it is brave over very many answer sets, and "+err.Error())
		}
	}
	somePair := []sat.Lit{claim.Not()}
	for _, p := range pairs {
		if err := ctx.Err(); err != nil {
			return err
		}
		holds := claim
		if !o.Cautious && len(pairs) > 1 {
			holds = f.NewLit()
			somePair = append(somePair, holds)
		}
		space.RequirePair(holds, o.Accept, s.gaps(p))
	}
	if len(somePair) > 1 {
		f.Add(somePair...)
	}
	return nil
}

func (s *source) writeWCNF(ctx context.Context, out *bufio.Writer, f *sat.Formula, space *cnf.Space) error {
	fmt.Fprintln(out, "c A learning task. The optimum is its score; the true rule variables are a hypothesis.")
	for l, level := range space.Chosen {
		for c, chosen := range level {
			if chosen != sat.False {
				fmt.Fprintln(out, "c rule", chosen, s.legend(learner.Rule{Candidate: c, Level: l}))
			}
		}
	}
	// Not every solver reads empty clauses, so they become the constant false.
	fmt.Fprintln(out, "h", sat.True, 0)
	var line []byte
	for clause := range f.Clauses() {
		if len(clause) == 0 {
			clause = []sat.Lit{sat.False}
		}
		line = append(line[:0], 'h')
		for _, l := range clause {
			line = strconv.AppendInt(append(line, ' '), int64(l), 10)
		}
		line = append(line, " 0\n"...)
		if _, err := out.Write(line); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	score := space.Score.Normalized()
	for _, count := range space.Counts {
		for _, l := range count.Lits {
			score.Terms = append(score.Terms, sat.Term{Weight: count.Weight, Lit: l})
		}
	}
	if score.Constant > 0 {
		score.Terms = append(score.Terms, sat.Term{Weight: score.Constant, Lit: sat.True})
	}
	for _, t := range score.Terms {
		fmt.Fprintln(out, t.Weight, t.Lit.Not(), 0)
	}
	return out.Flush()
}
