package solver

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/internal/clingotest"
	"github.com/loas/loas/solver/internal/programtest"
)

func literalText(l ground.Lit) string {
	if l < 0 {
		return fmt.Sprintf("not a(%d)", -l)
	}
	return fmt.Sprintf("a(%d)", l)
}

func bodyText(body []ground.Lit) string {
	texts := []string{"#true"}
	for _, l := range body {
		texts = append(texts, literalText(l))
	}
	return strings.Join(texts, ", ")
}

func ruleText(r ground.Rule) string {
	var heads, elements []string
	for _, a := range r.Head {
		heads = append(heads, literalText(a.Pos()))
	}
	head := strings.Join(heads, "; ")
	if r.Choice {
		head = "{" + head + "}"
	}
	if r.Weights == nil {
		return fmt.Sprintf("%s :- %s.\n", head, bodyText(r.Body))
	}
	for i, l := range r.Body {
		elements = append(elements, fmt.Sprintf("%d,%d : %s", r.Weights[i], i, literalText(l)))
	}
	return fmt.Sprintf("%s :- %d #sum { %s }.\n", head, r.Bound, strings.Join(elements, "; "))
}

func programText(p *ground.Program, assumed []ground.Lit) string {
	var text strings.Builder
	text.WriteString("#show. #show A : a(A).\n")
	for _, r := range p.Rules {
		text.WriteString(ruleText(r))
	}
	for _, l := range assumed {
		fmt.Fprintf(&text, ":- %s.\n", literalText(-l))
	}
	for _, level := range p.Levels {
		fmt.Fprintf(&text, ":~ #true. [0@%d]\n", level.Priority)
		for i, tuple := range level.Cost.Tuples {
			for _, body := range tuple.Bodies {
				fmt.Fprintf(&text, ":~ %s. [%d@%d, %d]\n", bodyText(body), tuple.Weight, level.Priority, i)
			}
		}
	}
	return text.String()
}

// clingoModels returns the answer sets that clingo prints, each once.
func clingoModels(t *testing.T, p *ground.Program, assumed []ground.Lit, flags ...string) []string {
	output := clingotest.Run(t, programText(p, assumed), append(flags, "0", "--outf=2")...)
	var report struct {
		Result string
		Call   []struct{ Witnesses []struct{ Value []string } }
	}
	if err := json.Unmarshal([]byte(output), &report); err != nil || report.Result == "UNKNOWN" {
		t.Fatalf("clingo printed %s", output)
	}
	var models []ground.Model
	for _, witness := range report.Call[0].Witnesses {
		model := make(ground.Model, p.Atoms+1)
		for _, text := range witness.Value {
			a, _ := strconv.Atoi(text)
			model[a] = true
		}
		models = append(models, model)
	}
	return slices.Compact(programtest.Projected(models, programtest.Atoms(p)))
}

// largerProgram is too large for the definition, and has few enough answer sets to list.
func largerProgram(rng *rand.Rand) *ground.Program {
	const choices = 12
	p := programtest.Random(rng, 60)
	p.Atoms = max(p.Atoms, choices)
	p.Rules = slices.DeleteFunc(p.Rules, func(r ground.Rule) bool { return len(r.Body) < 2 })
	p.Rules = append(p.Rules, ground.Rule{Head: programtest.Atoms(p)[:choices/2], Choice: true})
	for i, r := range p.Rules {
		if len(r.Head) == 0 && r.Weights != nil {
			p.Rules[i].Bound += 4
		}
	}
	return p
}

func TestLargerProgramsMatchClingo(t *testing.T) {
	clingotest.Path(t)
	seeds := 150
	if testing.Short() {
		seeds = 25
	}
	satisfiable, cores := 0, 0
	for seed := range seeds {
		rng := programtest.Seeded(seed)
		p := largerProgram(rng)
		atoms := programtest.Atoms(p)
		assumed := programtest.Literals(rng, p.Atoms, rng.IntN(4))
		s := load(t, p)
		found, err := s.Solve(t.Context(), assumed...)
		if err != nil {
			t.Fatal(err)
		}
		if !found {
			cores++
			if core := s.Core(assumed); len(clingoModels(t, p, core)) > 0 {
				t.Fatalf("seed %d: %v is no core of\n%s", seed, core, programText(p, assumed))
			}
			assumed = nil
		}
		got := programtest.Projected(collect(t, s.AnswerSets(t.Context(), assumed...)), atoms)
		if want := clingoModels(t, p, assumed); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got %d answer sets, want %d, of\n%s", seed, len(got), len(want), programText(p, assumed))
		}
		if len(got) > 1 {
			satisfiable++
		}
		for priority := 1 + seed%2; priority > 0; priority-- {
			p.Levels = append(p.Levels, ground.Level{Priority: priority, Cost: programtest.Cost(rng, p.Atoms)})
		}
		got = programtest.Projected(collect(t, OptimalAnswerSets(t.Context(), p)), atoms)
		if want := clingoModels(t, p, nil, "--opt-mode=optN", "--quiet=1"); !slices.Equal(got, want) {
			t.Fatalf("seed %d: got the optima %v, want %v, of\n%s", seed, got, want, programText(p, nil))
		}
	}
	if satisfiable < seeds/3 || cores < seeds/10 {
		t.Errorf("of %d programs, %d have several answer sets and %d a core", seeds, satisfiable, cores)
	}
}
