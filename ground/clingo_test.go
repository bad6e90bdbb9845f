package ground_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/loas/loas/internal/clingotest"
)

var (
	batches   = flag.Int("batches", 50, "how many batches of random programs to compare with clingo")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first random program")
)

const batchSize = 40

// TestRandomProgramsMatchClingo compares the answer sets and costs of 2,000
// programs, not counting those that loas refuses by name.
func TestRandomProgramsMatchClingo(t *testing.T) {
	clingotest.Path(t)
	var mu sync.Mutex
	offered := map[string]bool{}
	used := map[string]int{}
	refused := 0
	t.Run("batch", func(t *testing.T) {
		for batch := range *batches {
			t.Run(strconv.Itoa(batch), func(t *testing.T) {
				t.Parallel()
				var programs []generated
				var ours [][]string
				for seed := *firstSeed + uint64(batch)*1000; len(programs) < batchSize; seed++ {
					g := newGenerator(seed, false)
					g.prefix = programPrefix(len(programs))
					p := g.program()
					found, ok := randomAnswers(t, g, p)
					mu.Lock()
					maps.Copy(offered, g.offered)
					if ok {
						programs = append(programs, p)
						ours = append(ours, found)
					} else {
						refused++
					}
					if ok && len(found) > 0 {
						for _, construct := range p.constructs {
							used[construct]++
						}
					}
					mu.Unlock()
				}
				for i, want := range clingoAnswers(t, programs) {
					if !slices.Equal(ours[i], want) {
						t.Errorf("program:\n%s\n  loas: %q\nclingo: %q", programs[i].text(), ours[i], want)
					}
				}
			})
		}
	})
	for construct := range offered {
		if used[construct] < 10 {
			t.Errorf("only %d programs with an answer set use %q", used[construct], construct)
		}
	}
	t.Logf("compared %d programs with %d constructs, and passed over %d", *batches*batchSize, len(offered), refused)
	if refused > *batches*batchSize/4 {
		t.Errorf("%d programs were refused", refused)
	}
}

// randomAnswers solves a program, unless it is beyond the scope of loas.
func randomAnswers(t *testing.T, g *generator, p generated) (_ []string, ok bool) {
	_, in, err := groundSplit(t, g.Rand, parse(t, parse(t, p.text()).String()))
	var found []string
	if err == nil {
		found, err = answers(t, in)
	}
	if err != nil && !beyondScope(err) {
		t.Fatalf("%v in\n%s", err, p.text())
	}
	return found, err == nil
}

func programPrefix(i int) string { return fmt.Sprintf("x%d_", i) }

// clingoAnswers solves many programs in one process. They share no name, and
// each rule applies only when its program is the one chosen.
func clingoAnswers(t *testing.T, programs []generated) [][]string {
	var text strings.Builder
	fmt.Fprintf(&text, "1 { on(0..%d) } 1. #show on/1. :~ on(I), L = -1..2.[0@L]\n", len(programs)-1)
	for i, p := range programs {
		text.WriteString(p.text(fmt.Sprintf("on(%d)", i)))
		for _, shown := range predicates {
			if p.showsAll {
				fmt.Fprintf(&text, "#show %s%s%s/%d.\n", shown.sign, programPrefix(i), shown.name, shown.arity)
			}
		}
	}
	lines := strings.Split(clingotest.Run(t, text.String(), "0", "-V0", "-Wnone", "--opt-mode=enum"), "\n")
	all := make([][]string, len(programs))
	for i, line := range lines {
		vector, ok := strings.CutPrefix(line, "Optimization: ")
		if !ok {
			continue
		}
		costs := map[int]int64{}
		for j, field := range strings.Fields(vector) {
			costs[2-j], _ = strconv.ParseInt(field, 10, 64)
		}
		chosen := -1
		atoms := slices.DeleteFunc(strings.Fields(lines[i-1]), func(atom string) bool {
			_, err := fmt.Sscanf(atom, "on(%d)", &chosen)
			return err == nil
		})
		all[chosen] = append(all[chosen], answer(atoms, costs))
	}
	for _, found := range all {
		slices.Sort(found)
	}
	return all
}
