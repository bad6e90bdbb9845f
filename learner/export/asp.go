package export

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/cnf"
)

//go:embed encoding.lp
var encoding string

// maxText limits an ASP export, which is held in memory until it is complete.
const maxText = 1 << 30

// ASP writes p as a program for clingo: a fixed encoding, then the problem as
// facts. It shows use(C,L) for candidate C on the level with index L, which
// [ParseModel] reads. Nothing is written if p is refused.
func ASP(ctx context.Context, w io.Writer, p *learner.Problem) error {
	s, err := newSource(ctx, p)
	if err != nil {
		return err
	}
	return s.asp(ctx, w)
}

func (s *source) asp(ctx context.Context, w io.Writer) error {
	a := &aspWriter{source: s, programs: map[*learner.CostedProgram]int{}}
	a.text.WriteString(encoding)
	a.writeSpace()
	for i := range s.Orderings {
		if err := a.writeOrdering(ctx, i); err != nil {
			return err
		}
		if a.overflows {
			return s.refuse(i, "its costs or its penalty overflow clingo's 32-bit integers")
		}
		if a.text.Len() > maxText {
			return fmt.Errorf("the task %w: its facts take over %d bytes", ErrUnsupported, maxText)
		}
	}
	_, err := a.text.WriteTo(w)
	return err
}

type aspWriter struct {
	*source
	text      bytes.Buffer
	numbers   []int // by candidate
	sums      bool  // whether any level is summed
	programs  map[*learner.CostedProgram]int
	lastPair  int
	magnitude int64 // of the weights written for the last pair
	overflows bool
}

func (a *aspWriter) printf(format string, args ...any) { fmt.Fprintf(&a.text, format, args...) }

// weight notes that w may be a term of the last pair's sums.
func (a *aspWriter) weight(w int64) int64 {
	a.magnitude += max(w, -w)
	a.overflows = a.overflows || a.magnitude > math.MaxInt32
	return w
}

func (a *aspWriter) writeSpace() {
	if a.MultiWC {
		a.printf("multi.\n")
	}
	for l := range a.Levels {
		a.printf("level(%d).\n", l)
		if a.MultiWC || a.background[l] {
			a.printf("summed(%d).\n", l)
			a.sums = true
		}
		if cnf.MayMoveUp(a.Problem, a.background, l) {
			a.printf("may_move_up(%d).\n", l)
		}
	}
	for c, candidate := range a.Candidates {
		n := a.number(c)
		a.numbers = append(a.numbers, n)
		for l := range a.Levels {
			if candidate.Allows(l) {
				a.printf("%% %s\n", a.legend(learner.Rule{Candidate: c, Level: l}))
			}
		}
		a.printf("length(%d,%d).", n, candidate.Length)
		if candidate.Levels == nil {
			a.printf(" anywhere(%d).", n)
		}
		for _, l := range candidate.Levels {
			a.printf(" allowed(%d,%d).", n, l)
		}
		a.printf("\n")
	}
}

func (a *aspWriter) writeOrdering(ctx context.Context, i int) error {
	pairs, listed, err := a.pairs(ctx, i)
	if err != nil {
		return err
	}
	o := a.Orderings[i]
	kind := "brave"
	if o.Cautious {
		kind = "cautious"
	}
	a.overflows = o.Penalty > math.MaxInt32
	a.printf("%s(%d). penalty(%d,%d).", kind, i, i, o.Penalty)
	// The outcomes are consecutive bits.
	for bit, name := range []string{"less", "equal", "greater"} {
		if o.Accept.Has(learner.Less << bit) {
			a.printf(" accepts(%d,%s).", i, name)
		}
	}
	a.printf("\n")
	if !listed {
		a.startPair(i)
		a.writeOpenPair(o)
		return nil
	}
	for _, p := range pairs {
		a.startPair(i)
		g := a.gaps(p)
		if a.sums {
			a.writeGaps(g)
		}
		if !a.MultiWC && slices.Contains(a.background, false) {
			a.writeRow("favours_first", g, learner.Less)
			a.writeRow("favours_second", g, learner.Greater)
		}
	}
	return nil
}

func (a *aspWriter) startPair(ordering int) {
	a.lastPair++
	a.magnitude = 0
	a.printf("pair(%d,%d).\n", a.lastPair, ordering)
}

// writeRow writes, as one pool, the candidates whose gap has the given sign.
func (a *aspWriter) writeRow(predicate string, g cnf.Gaps, sign learner.Relation) {
	before := fmt.Sprintf("%s(%d,(", predicate, a.lastPair)
	after := ""
	for c, gap := range g.Candidates {
		if learner.Relate(gap.Low, 0) == sign {
			a.printf("%s%d", before, a.numbers[c])
			before = ";"
			after = ")).\n"
		}
	}
	a.text.WriteString(after)
}

func (a *aspWriter) writeGaps(g cnf.Gaps) {
	for c, gap := range g.Candidates {
		if gap.Low != 0 {
			a.printf("gap(%d,%d,%d).\n", a.lastPair, a.numbers[c], a.weight(gap.Low))
		}
	}
	for l, gap := range g.Background {
		if gap.Low != 0 {
			a.printf("background_gap(%d,%d,%d).\n", a.lastPair, l, a.weight(gap.Low))
		}
	}
}
