package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func mustFitOrder(t *testing.T, items *Items, scores []float64, opts Options) *Result {
	t.Helper()
	pairs, _ := PairsOf([][]Scored{ByScore(scores)}, 0)
	result, err := FitPreferences(t.Context(), items, Preferences{Pairs: pairs, Scores: scores}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// formula scores an item of a catalogue by its kind and its numbers f[1], f[2] and so on.
type formula func(kind string, f []float64) float64

func (score formula) of(items *Items) []float64 {
	scores := make([]float64, items.Len())
	f := make([]float64, len(items.columns))
	for i := range scores {
		for j, c := range items.columns[1:] {
			f[j+1] = c.Numbers[i]
		}
		scores[i] = score(items.columns[0].Categories[i], f)
	}
	return scores
}

func when(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func entriesOf(t *Theory) string {
	var entries []string
	for _, effect := range t.Effects() {
		entries = append(entries, effect.English)
	}
	return strings.Join(entries, " | ")
}

func TestEachShapeIsRecoveredInItsShortestForm(t *testing.T) {
	for want, score := range map[string]formula{
		"f1: flat up to 7, then +5 points per unit | f2: -1 point per unit": func(_ string, f []float64) float64 {
			return 5*max(f[1]-7, 0) - f[2]
		},
		"f1: flat up to 4, then +3 points per unit up to 13, then flat | f2: +1 point per unit": func(
			_ string, f []float64,
		) float64 {
			return 3*min(max(f[1], 4), 13) + f[2]
		},
		"kind: +30 points for b or d; 0 for a, c or e | f3: -11 points if at least 9": func(
			kind string, f []float64,
		) float64 {
			return 30*when(kind == "b" || kind == "d") - 11*when(f[3] >= 9)
		},
		"f1: +2 points per unit | f2 with kind: +1 point per unit of f2 if kind is c": func(
			kind string, f []float64,
		) float64 {
			return 2*f[1] + f[2]*when(kind == "c")
		},
	} {
		for seed := range uint64(3) {
			items := catalogue(t, rand.New(rand.NewPCG(seed, 0)), 150, 4, 20)
			result := mustFitOrder(t, items, score.of(items), Options{Model: Scorecard, Effort: 0.5})
			if got := entriesOf(result.Theory); got != want || len(result.Theory.Rules) != 2 || result.Penalty > 0 {
				t.Errorf("seed %d: got %q, want %q", seed, got, want)
			}
		}
	}
}

func TestHeldOutAgreementIsThatOnNewItems(t *testing.T) {
	const trials = 8
	for _, signal := range []float64{0, 1} {
		var printed, truth float64
		for seed := range uint64(trials) {
			rng := rand.New(rand.NewPCG(seed, 1))
			score := formula(func(_ string, f []float64) float64 { return signal*(f[1]-f[2]/2) + 20*rng.NormFloat64() })
			items := catalogue(t, rng, 60, 6, 100)
			result := mustFitOrder(t, items, score.of(items), Options{Effort: 0.5})
			items = catalogue(t, rng, 200, 6, 100)
			pairs, _ := PairsOf([][]Scored{ByScore(score.of(items))}, 0)
			truth += mustApply(t, result.Theory, items).Confusion(pairs).Ordered() / trials
			printed += result.HeldOut.Agreement.Share / trials
		}
		if math.Abs(printed-truth) > 0.03 || signal > 0 && truth < 0.78 {
			t.Errorf("signal %v: printed %.3f, and %.3f on new items", signal, printed, truth)
		}
	}
}

// points gives the theory's points for each value of a column, beside any others.
func points(t *testing.T, theory *Theory, column string, values []float64, others ...Column) (points []float64) {
	t.Helper()
	ranking := mustApply(t, theory, mustItems(t, nil, append(others, Column{Name: column, Numbers: values})...))
	for i := range values {
		points = append(points, -float64(ranking.Costs(i)[0]))
	}
	return points
}

// One traveller took a very long trip. That is no reason to prefer such trips.
func TestAnOddChoiceMakesNoCliff(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	minutes := Column{Name: "minutes"}
	var sets [][]Scored
	for set := range 600 {
		var options []Scored
		for option := range 3 {
			time := math.Round(math.Exp(4.5 + 0.5*rng.NormFloat64()))
			utility := -time/50 - math.Log(rng.ExpFloat64())
			if set == 0 && option == 0 {
				time, utility = 601, 10
			}
			options = append(options, Scored{Item: len(minutes.Numbers), Score: utility})
			minutes.Numbers = append(minutes.Numbers, time)
		}
		sets = append(sets, options)
	}
	result, err := FitPreferences(t.Context(), mustItems(t, nil, minutes), Choices(sets), Options{})
	if err != nil {
		t.Fatal(err)
	}
	got := points(t, result.Theory, "minutes", []float64{900, 601, 600, 200, 100, 30})
	if !slices.IsSorted(got) || got[3] == got[5] {
		t.Errorf("the points are %v by\n%s", got, result.Theory)
	}
}

// peaked returns 60 items whose scores rise with x up to a peak, and then fall.
func peaked(t *testing.T, rng *rand.Rand, peak, noise float64) (items *Items, scores []float64) {
	x := Column{Name: "x"}
	for i := range 60 {
		x.Numbers = append(x.Numbers, float64(i))
		scores = append(scores, -math.Abs(float64(i)-peak)+noise*rng.NormFloat64())
	}
	return mustItems(t, nil, x), scores
}

func TestMonotoneColumnsNeverTurn(t *testing.T) {
	for seed := range uint64(6) {
		items, scores := peaked(t, rand.New(rand.NewPCG(seed, 3)), 40, float64(seed))
		values := items.columns[0].Numbers
		for _, monotone := range []map[string]Direction{nil, {"x": Up}} {
			theory := mustFitOrder(t, items, scores, Options{Model: Scorecard, Monotone: monotone, Effort: 0.5}).Theory
			if rises := slices.IsSorted(points(t, theory, "x", values)); rises != (monotone != nil) {
				t.Errorf("seed %d, %v:\n%s", seed, monotone, theory)
			}
		}
	}
}

func TestAuditCatchesACostThatTheGrounderDoesNotGive(t *testing.T) {
	items := catalogue(t, rand.New(rand.NewPCG(1, 4)), 20, 2, 9)
	score := formula(func(_ string, f []float64) float64 { return 2*f[1] + f[2] })
	result := mustFitOrder(t, items, score.of(items), Options{})
	result.Ranking.Costs(7)[0]++
	if err := result.Theory.audit(t.Context(), items, result.Ranking, 20); !strings.Contains(fmt.Sprint(err), "item7") {
		t.Errorf("the audit says %v", err)
	}
}

// Holders of a season ticket do not mind a long trip. By chance they often seem to like one.
// A faint liking is enough to pay for an ordinary rule, but not for a reversal.
func TestAnInteractionReversesAColumnOnlyIfThatIsClear(t *testing.T) {
	const faint, strong = 1.0 / 250, 1.0 / 50
	for seed, holdersLiking := range []float64{0, 0, 0, faint, strong, faint, faint} {
		rng := rand.New(rand.NewPCG(uint64(seed), 5))
		minutes, ticket := Column{Name: "minutes"}, Column{Name: "ticket"}
		var sets [][]Scored
		for set := range 900 {
			holds := when(set%4 == 0)
			var options []Scored
			for range 2 {
				time := math.Round(math.Exp(4.5 + 0.5*rng.NormFloat64()))
				utility := holds*holdersLiking*time - (1-holds)*3*math.Log(time) - math.Log(rng.ExpFloat64())
				options = append(options, Scored{Item: len(minutes.Numbers), Score: utility})
				minutes.Numbers = append(minutes.Numbers, time)
				ticket.Numbers = append(ticket.Numbers, holds)
			}
			sets = append(sets, options)
		}
		result, err := FitPreferences(t.Context(), mustItems(t, nil, minutes, ticket), Choices(sets), Options{})
		if err != nil {
			t.Fatal(err)
		}
		holder := Column{Name: "ticket", Numbers: slices.Repeat([]float64{1}, 6)}
		got := points(t, result.Theory, "minutes", []float64{400, 250, 150, 100, 60, 30}, holder)
		if reversed := !slices.IsSorted(got); reversed != (holdersLiking == strong) {
			t.Errorf("seed %d: a holder's points are %v by\n%s", seed, got, result.Theory)
		}
	}
}

func TestAnInteractionIsKeptOnlyIfItMatters(t *testing.T) {
	slopeOfOneKind := func(kind string, f []float64) float64 { return (f[2] - 10) * when(kind == "c") }
	few := func(kind string, f []float64) float64 { return when(kind == "c" && f[3] >= 20) }
	many := func(_ string, f []float64) float64 { return when(f[3] >= 10 && f[4] >= 10) }
	for name, test := range map[string]struct {
		interaction        formula
		size, slope, noise float64
		kept               bool
	}{
		"faint":         {interaction: slopeOfOneKind, size: 1, slope: 10, noise: 4},
		"faint, exact":  {interaction: slopeOfOneKind, size: 0.1, slope: 11, kept: true},
		"large on few":  {interaction: few, size: 120, slope: 10, noise: 20, kept: true},
		"small on many": {interaction: many, size: 26, slope: 10, noise: 12, kept: true},
	} {
		rng := rand.New(rand.NewPCG(1, 0))
		items := catalogue(t, rng, 2000, 4, 20)
		scores := formula(func(kind string, f []float64) float64 {
			return 20*f[1] + test.slope*f[2] + test.size*test.interaction(kind, f) + test.noise*rng.NormFloat64()
		}).of(items)
		result := mustFitOrder(t, items, scores, Options{Model: Scorecard})
		if got := entriesOf(result.Theory); strings.Contains(got, " with ") != test.kept {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

func TestOneBusyPersonDoesNotOutvoteTheRest(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 6))
	size := Column{Name: "size"}
	var sets [][]Scored
	var people []int
	for set := range 500 {
		// The first twenty people choose ten times each, and the last, who alone likes small things, 300 times.
		person := min(set/10, 20)
		var options []Scored
		for range 2 {
			x := float64(rng.IntN(10))
			options = append(options, Scored{Item: len(people), Score: x*(1-2*when(person == 20)) + rng.NormFloat64()})
			size.Numbers = append(size.Numbers, x)
			people = append(people, person)
		}
		sets = append(sets, options)
	}
	preferences := Choices(sets)
	preferences.People = people
	result, err := FitPreferences(t.Context(), mustItems(t, nil, size), preferences, Options{Effort: 0.5})
	if err != nil {
		t.Fatal(err)
	}
	if got := points(t, result.Theory, "size", []float64{1, 8}); got[0] >= got[1] {
		t.Errorf("the points are %v by\n%s", got, result.Theory)
	}
}

func TestASmoothCurveHasNoFlatStretch(t *testing.T) {
	for seed := range uint64(3) {
		rng := rand.New(rand.NewPCG(seed, 7))
		weight, depth := Column{Name: "weight"}, Column{Name: "depth"}
		var scores []float64
		for i := range 600 {
			weight.Numbers = append(weight.Numbers, math.Round(70*math.Exp(0.5*rng.NormFloat64())))
			depth.Numbers = append(depth.Numbers, math.Round(620+15*rng.NormFloat64()))
			scores = append(scores, 3*math.Log(weight.Numbers[i])-math.Abs(depth.Numbers[i]-620)/10)
		}
		result, err := FitScores(t.Context(), mustItems(t, nil, weight, depth), scores, Options{MaxRules: 6})
		if err != nil {
			t.Fatal(err)
		}
		for _, effect := range result.Theory.Effects() {
			if strings.Contains(effect.English, "flat") || len(effect.Columns) > 1 {
				t.Errorf("seed %d: %s", seed, effect.English)
			}
		}
	}
}

func TestAnEmptyCellIsReadAsTheNumberThatScoresAlike(t *testing.T) {
	const hinge = ":~ value(x,V), V < 50.[2*(V-50)@1, 1, V]\n"
	for text, want := range map[string]string{
		":~ value(x,V).[2*V@1, 1, V]\n:~ not value(x,_).[1800@1, 2]": "an empty cell scores as 900",
		hinge + ":~ not value(x,_).[-20@1, 2]":                       "an empty cell scores as 40",
		hinge + ":~ not value(x,_).[7@1, 2]":                         "an empty cell scores as 50 with -7 points",
	} {
		if got := mustRead(t, text).Effects()[0].English; !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEntryHasAllThatItsColumnsDoInRisingOrder(t *testing.T) {
	for text, want := range map[string]string{
		`:~ value(x,V), V >= 46.[3@1, 1]
		 :~ not value(x,_).[1@1, 2]
		 :~ value(x,V), V <= 2.[5@1, 3]
		 :~ value(x,V), V >= 15.[2@1, 4]`: "x: -5 points if at most 2; -2 if at least 15; " +
			"-3 if at least 46; -1 if empty",

		`:~ mode(train), sex(male).[27@1, 1]
		 :~ value(x,V).[V@1, 2, V]
		 :~ sex(female), mode(car).[20@1, 3]`: "mode with sex: -27 points if mode is train and sex is male; " +
			"-20 points if sex is female and mode is car | x: -1 point per unit",

		`:~ mode(car), value(x,V), V > 10.[-3*(V-10)@1, 1, V]
		 :~ mode(bus), value(x,V).[V@1, 2, V]
		 :~ mode(car), value(x,V), V > 20.[5*(V-20)@1, 3, V]`: "x with mode: if mode is car, flat up to 10, " +
			"then +3 points per unit of x up to 20, then -2 per unit; -1 point per unit of x if mode is bus",
	} {
		if got := entriesOf(mustRead(t, text)); got != want {
			t.Errorf("got  %q,\nwant %q", got, want)
		}
	}
}

// The column mostly rises, so its fall must not be taken for a reversal that noise made.
func TestALatePeakIsFound(t *testing.T) {
	for seed := range uint64(4) {
		items, scores := peaked(t, rand.New(rand.NewPCG(seed, 8)), 45, 3)
		theory := mustFitOrder(t, items, scores, Options{}).Theory
		if got := points(t, theory, "x", []float64{10, 59, 45}); got[0] >= got[1] || got[1] >= got[2] {
			t.Errorf("seed %d: the points are %v by\n%s", seed, got, theory)
		}
	}
}
