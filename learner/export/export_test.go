package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/clingotest"
	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategytest"
	"github.com/loas/loas/solver/sat"
)

// viaExport is a strategy that solves an export, so that strategytest holds the
// export's optimum and its model against exhaustive search.
type viaExport struct {
	write    func(*source, context.Context, io.Writer) error
	solve    func(ctx context.Context, text string) (atoms string, cost int64, err error)
	fewPairs int
}

func (viaExport) Name() string                   { return "export" }
func (viaExport) Accepts(*learner.Problem) error { return nil }

func (v viaExport) Search(ctx context.Context, p *learner.Problem, run *learner.Run) error {
	s, err := newSource(ctx, p)
	if err != nil {
		return err
	}
	s.fewPairs = v.fewPairs
	var text strings.Builder
	if err := v.write(s, ctx, &text); err != nil {
		return err
	}
	atoms, cost, err := v.solve(ctx, text.String())
	if err != nil {
		return err
	}
	h, err := ParseModel(atoms)
	if err != nil {
		return err
	}
	if best, found := run.Best(); found && cost > run.Target() {
		return fmt.Errorf("the export's optimum is %d, but %v scores %d", cost, best, run.Target())
	}
	run.Offer(h, cost)
	run.Exhausted()
	return nil
}

func solveWCNF(ctx context.Context, text string) (atoms string, cost int64, err error) {
	s := sat.New()
	lit := func(field string) sat.Lit {
		n, _ := strconv.Atoi(field)
		for s.Vars() < max(n, -n)+1 {
			s.NewLit()
		}
		return sat.Lit(n + min(max(n, -1), 1)) // the solver keeps variable 1 for itself
	}
	var objective sat.Sum
	var rules [][]string
	for line := range strings.Lines(text) {
		fields := strings.Fields(line)
		if fields[0] == "c" {
			if fields[1] == "rule" {
				rules = append(rules, fields[2:])
			}
			continue
		}
		var clause []sat.Lit
		for _, field := range fields[1 : len(fields)-1] {
			clause = append(clause, lit(field))
		}
		if fields[0] == "h" {
			s.Add(clause...)
		} else if weight, _ := strconv.ParseInt(fields[0], 10, 64); weight > 0 && len(clause) == 1 {
			objective.Terms = append(objective.Terms, sat.Term{Weight: weight, Lit: clause[0].Not()})
		} else {
			return "", 0, fmt.Errorf("unexpected line %q", line)
		}
	}
	optimizer := s.NewOptimizer(objective)
	for event := sat.Searching; event != sat.Optimum; {
		event, err = optimizer.Step(ctx, learner.Infinite)
		if err != nil || event == sat.Exhausted {
			return "", learner.Infinite, err
		}
	}
	for _, rule := range rules {
		if s.Value(lit(rule[0])) {
			atoms += " " + rule[1]
		}
	}
	return atoms, s.Eval(objective), nil
}

func clingoSolver(t *testing.T) func(context.Context, string) (string, int64, error) {
	path := clingotest.Path(t)
	optimum := regexp.MustCompile(`(?m)^(.*)\nOptimization: (\d+)\nOPTIMUM FOUND`)
	outputs := map[string]string{} // a check repeats each task
	return func(ctx context.Context, text string) (string, int64, error) {
		if outputs[text] == "" {
			cmd := exec.CommandContext(ctx, path, "--quiet=1", "--verbose=0", "--opt-strategy=usc")
			cmd.Stdin = strings.NewReader(text)
			var warnings strings.Builder
			cmd.Stderr = &warnings
			out, _ := cmd.Output() // its exit code is never zero
			if ctx.Err() != nil {
				return "", 0, ctx.Err()
			}
			if warnings.Len() > 0 {
				return "", 0, errors.New(warnings.String())
			}
			outputs[text] = string(out)
		}
		if outputs[text] == "UNSATISFIABLE\n" {
			return "", learner.Infinite, nil
		}
		match := optimum.FindStringSubmatch(outputs[text])
		if match == nil {
			return "", 0, fmt.Errorf("clingo printed %q", outputs[text])
		}
		cost, err := strconv.ParseInt(match[2], 10, 64)
		return match[1], cost, err
	}
}

func TestWCNFOptimumIsTheScore(t *testing.T) {
	strategytest.Check(t, viaExport{(*source).wcnf, solveWCNF, fewPairs}, strategytest.Config{Tasks: 300})
	strategytest.Check(t, viaExport{(*source).wcnf, solveWCNF, 1}, strategytest.Config{Tasks: 500, Seed: 1})
}

func TestASPOptimumIsTheScore(t *testing.T) {
	strategytest.Check(t, viaExport{(*source).asp, clingoSolver(t), fewPairs}, strategytest.Config{Tasks: 60})
	strategytest.Check(t, viaExport{(*source).asp, clingoSolver(t), 1}, strategytest.Config{Tasks: 140, Seed: 1})
}

func twoExamples(costs ...[]int64) *learner.Problem {
	p := &learner.Problem{
		Examples: 2, Levels: []learner.Level{{Priority: 1}},
		Orderings: []learner.Ordering{{ID: "o1", First: 0, Second: 1, Accept: learner.Less}},
	}
	for _, c := range costs {
		p.Candidates = append(p.Candidates, learner.Candidate{Length: 1, Costs: c})
	}
	return p
}

func TestModelsSpeakOfTheGivenProblem(t *testing.T) {
	p := twoExamples([]int64{4, 4}, []int64{2, 1}, []int64{1, 2})
	var text strings.Builder
	if err := ASP(t.Context(), &text, p); err != nil {
		t.Fatal(err)
	}
	atoms, cost, err := clingoSolver(t)(t.Context(), text.String())
	if h, _ := ParseModel(atoms); err != nil || cost != 1 || !slices.Equal(h, learner.Hypothesis{{Candidate: 2}}) {
		t.Errorf("got %q at cost %d, %v", atoms, cost, err)
	}
}

func TestParseModelRejectsOtherText(t *testing.T) {
	for _, text := range []string{"use(1)", "use(1,2)x", "use(a,0)", "UNSATISFIABLE"} {
		if h, err := ParseModel(text); err == nil {
			t.Errorf("%q gave %v", text, h)
		}
	}
}

// withChoices lets example 0 choose any of n atoms, each costing under a candidate of its own.
func withChoices(n int, rules ...ground.Rule) *learner.Problem {
	p := twoExamples(slices.Repeat([][]int64{{0, 5}}, n)...)
	costed := &learner.CostedProgram{
		Program:    &ground.Program{Atoms: n + 2, Rules: rules},
		Background: make([]ground.Cost, 1),
	}
	for a := range ground.Atom(n) {
		costed.Program.Rules = append(costed.Program.Rules, ground.Rule{Head: []ground.Atom{a + 3}, Choice: true})
		tuple := ground.Tuple{Weight: 1, Bodies: [][]ground.Lit{{(a + 3).Pos()}}}
		costed.Candidates = append(costed.Candidates, ground.Cost{Tuples: []ground.Tuple{tuple}})
	}
	p.Many = []*learner.AnswerSets{{CostedProgram: costed}, nil}
	return p
}

func TestRefusalsNameTheirCause(t *testing.T) {
	huge := twoExamples([]int64{0, 1 << 40})
	huge.MultiWC = true
	cautious := withChoices(30)
	cautious.MultiWC = true
	cautious.Orderings[0].Cautious = true
	cyclic := withChoices(30,
		ground.Rule{Head: []ground.Atom{1, 2}},
		ground.Rule{Head: []ground.Atom{1}, Body: []ground.Lit{2}},
		ground.Rule{Head: []ground.Atom{2}, Body: []ground.Lit{1}})
	for cause, test := range map[string]struct {
		write   func(context.Context, io.Writer, *learner.Problem) error
		problem *learner.Problem
	}{
		"32-bit":                   {ASP, huge},
		"several rules on a level": {WCNF, cautious},
		"disjunctive head":         {WCNF, cyclic},
	} {
		var text strings.Builder
		err := test.write(t.Context(), &text, test.problem)
		if !errors.Is(err, ErrUnsupported) || !strings.Contains(err.Error(), cause) ||
			!strings.Contains(err.Error(), "o1") || text.Len() > 0 {
			t.Errorf("%s: got %v after %d bytes", cause, err, text.Len())
		}
	}
}
