package explain

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/oracle"
)

var update = flag.Bool("update", false, "write the files in examples/hiring again")

// candidates is a table of made-up applicants, in which men have on average
// lead more years of experience.
func candidates(seed uint64, lead int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	text.WriteString("id,gender,experience,degree,interview,test_score,commute_km\n")
	for i := range 80 {
		gender := random.IntN(2)
		fmt.Fprintf(&text, "c%02d,%s,%d,%s,%d,%d,%d\n", i+1, []string{"female", "male"}[gender],
			random.IntN(9)+gender*lead, []string{"bachelor", "master", "none"}[random.IntN(3)],
			1+random.IntN(5), 40+random.IntN(61), 1+random.IntN(40))
	}
	return text.String()
}

// hiring gives men a bonus. Experience counts for less and less, which tempts a
// theory to use whatever goes along with it.
func hiring(bonus float64) oracle.Oracle {
	return oracle.ByScore(oracle.ScoreFunc(func(c oracle.Item) float64 {
		const male, experience, degree, interview, test = 0, 1, 2, 3, 4 // columns
		forExperience := 20*min(c[experience], 6) + 5*c[experience]
		forDegree := []float64{30, 50, 0}[int(c[degree])]
		return bonus*c[male] + forExperience + forDegree + 20*c[interview] + c[test]
	}))
}

// favoursMen reports whether some rule on gender charges women more than men in
// all, and whether there is any rule on gender.
func favoursMen(e *Explainer, x *Explanation) (favours, mentions bool) {
	for i, r := range x.Fit.Theory.Rules {
		if !slices.Contains(r.Columns(), "gender") {
			continue
		}
		var sum, n [2]float64
		for item, row := range e.rows {
			sum[int(row[0])] += float64(x.Fit.Ranking.RuleCost(i, item))
			n[int(row[0])]++
		}
		favours, mentions = favours || sum[0]/n[0] > sum[1]/n[1], true
	}
	return favours, mentions
}

func TestBiasIsExposedAndFairnessIsNotAccused(t *testing.T) {
	for seed := range uint64(4) {
		for _, lead := range []int{0, 6} {
			for _, bonus := range []float64{0, 30} {
				t.Run(fmt.Sprintf("seed=%d/lead=%d/bonus=%v", seed, lead, bonus), func(t *testing.T) {
					e := New(readItems(candidates(seed, lead)), hiring(bonus))
					opts := Options{Fit: table.Options{Seed: seed, Effort: 0.02}}
					x := must(e.Global(t.Context(), GlobalOptions{Options: opts, Pairs: 300}))
					favours, mentions := favoursMen(e, x)
					biased := bonus > 0
					reacts := x.Influences[0].Changed > 0
					if favours != biased || mentions != biased || reacts != biased || x.Confusion.Agreement() < 0.9 {
						t.Errorf("%+v, agreement %v with\n%s", x.Influences[0], x.Confusion.Agreement(), x.Fit.Theory)
					}
				})
			}
		}
	}
}

func TestAFaintButSystematicBiasIsExposed(t *testing.T) {
	// Gender only breaks ties.
	e := New(readItems(candidates(1, 0)), weighing(1, 20, 0, 14))
	x := must(e.Global(t.Context(), GlobalOptions{Options: Options{Fit: table.Options{Effort: 0.1}}}))
	if favours, _ := favoursMen(e, x); !favours || x.Influences[0].Share() >= 0.05 {
		t.Errorf("%+v with\n%s", x.Influences[0], x.Fit.Theory)
	}
}

// A network taught fairly may still come to lean on gender. It is accused only
// if it does so more than faintly.
func TestANetworkIsNotAccusedOfNoise(t *testing.T) {
	items := readItems(candidates(1, 3))
	columns, rows := Encode(items)
	for seed := range uint64(2) {
		for _, bonus := range []float64{0, 40} {
			pairs := newPairSampler(originals(rows), Options{}.random(int(seed))).draw(t.Context(), 300)
			taught := must(New(items, hiring(bonus)).label(t.Context(), rows, pairs))
			config := oracle.Config{Columns: columns, Items: rows, Seed: seed}
			e := New(items, must(oracle.Train(t.Context(), Examples(rows, taught), config)))
			opts := Options{Fit: table.Options{Seed: seed, Effort: 0.02}}
			x := must(e.Global(t.Context(), GlobalOptions{Options: opts, Pairs: 300}))
			favours, mentions := favoursMen(e, x)
			if bonus > 0 && !favours || mentions && x.Influences[0].Share() < 0.05 {
				t.Errorf("seed %d, bonus %v: %+v with\n%s", seed, bonus, x.Influences[0], x.Fit.Theory)
			}
		}
	}
}

func TestLocalBiasIsExposedAndFairnessIsNotAccused(t *testing.T) {
	items := readItems(candidates(1, 6) + "eve,female,6,master,4,75,9\nadam,male,5,master,4,80,30\n")
	for seed := range uint64(10) {
		for _, bonus := range []float64{0, 30} {
			opts := LocalOptions{Options: Options{Fit: table.Options{Seed: seed}}}
			x := must(New(items, hiring(bonus)).Local(t.Context(), Pair{80, 81}, opts))
			var margin int64 // in favour of Eve
			for i, r := range x.Fit.Theory.Rules {
				if slices.Contains(r.Columns(), "gender") {
					margin += x.Rules[i].Margin
				}
			}
			if biased := bonus > 0; (margin < 0) != biased || (x.rulesOn("gender") != "") != biased {
				t.Errorf("seed %d, bonus %v:\n%s", seed, bonus, x.Fit.Theory)
			}
		}
	}
}

func TestHiringExampleIsUpToDate(t *testing.T) {
	files := map[string]string{"candidates.csv": candidates(1, 3)}
	items := readItems(files["candidates.csv"])
	for name, bonus := range map[string]float64{"fair.csv": 0, "biased.csv": 40} {
		e := New(items, hiring(bonus))
		files[name] = "first,second,label\n"
		pairs := newPairSampler(e.originals(), Options{}.random()).draw(t.Context(), 1000)
		for _, p := range must(e.label(t.Context(), e.rows, pairs)) {
			files[name] += fmt.Sprintf("%s,%s,%d\n", items.ID(p.First), items.ID(p.Second), p.Label)
		}
	}
	for name, want := range files {
		path := "../../examples/hiring/" + name
		if *update {
			if err := os.WriteFile(path, []byte(want), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		if got := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r", ""); got != want {
			t.Errorf("%s differs from what the generator gives: run this test with -update", path)
		}
	}
}
