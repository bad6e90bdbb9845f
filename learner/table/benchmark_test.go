package table_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/loas/loas/internal/sharedtest"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
)

// These tests measure default fits on public tables, which may not be
// redistributed. Run them with LOAS_SHARED and -v to see the figures.

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// records is a file's header and rows.
type records [][]string

func sharedRecords(t *testing.T, name string) records {
	reader := csv.NewReader(strings.NewReader(string(must(os.ReadFile(filepath.Join(sharedtest.Dir(t), name))))))
	if filepath.Ext(name) == ".tsv" {
		reader.Comma = '\t'
	}
	return must(reader.ReadAll())
}

func (r records) cell(row []string, column string) string { return row[slices.Index(r[0], column)] }

func (r records) where(column string, keep func(string) bool) records {
	kept := records{r[0]}
	for _, row := range r[1:] {
		if keep(r.cell(row, column)) {
			kept = append(kept, row)
		}
	}
	return kept
}

func among(values ...string) func(string) bool {
	return func(cell string) bool { return slices.Contains(values, cell) }
}

func (r records) reader() *strings.Reader {
	var text strings.Builder
	_ = csv.NewWriter(&text).WriteAll(r) // a Builder takes everything
	return strings.NewReader(text.String())
}

func (r records) items(t *testing.T, score string, opts sheet.ItemOptions) (*table.Items, []float64) {
	items, scores, _, err := sheet.ReadScoredItems(t.Context(), "items", r.reader(), score, opts)
	if err != nil {
		t.Fatal(err)
	}
	return items, scores
}

func (r records) pairs(t *testing.T, items *table.Items) []table.Pair {
	pairs, _, err := sheet.ReadPairs(t.Context(), "pairs", r.reader(), items, sheet.PairOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

// method is a way to fit, with the least figures that it must reach.
type method struct {
	name                                   string
	opts                                   table.Options
	mostPairs                              int // 0 for all
	tables, cars1, cars2, choices, recipes float64
}

var methods = []method{
	{name: "default", tables: 0.865, cars1: 0.882, cars2: 0.845, choices: 0.585, recipes: 0.765},
	// Fossemò et al. could give ILASP at most 190 pairs.
	{name: "published", opts: table.Options{Model: table.Lexicographic}, mostPairs: 190},
}

func (m method) fit(t *testing.T, items *table.Items, p table.Preferences) *table.Result {
	if m.mostPairs > 0 && len(p.Pairs) > m.mostPairs {
		pairs := slices.Clone(p.Pairs)
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
		p = table.Preferences{Pairs: pairs[:m.mostPairs]}
	}
	return must(table.FitPreferences(t.Context(), items, p, m.opts))
}

// tally averages the fits of each data set, then the data sets.
type tally struct {
	names []string
	fits  map[string][]measured
}

type measured struct{ truth, printed, rules float64 }

func (y *tally) add(name string, truth float64, result *table.Result) {
	if y.fits == nil {
		y.fits = map[string][]measured{}
	}
	if y.fits[name] == nil {
		y.names = append(y.names, name)
	}
	m := measured{truth: truth, printed: math.NaN(), rules: float64(len(result.Theory.Rules))}
	if h := result.HeldOut; h != nil && h.TopOne != nil {
		m.printed = h.TopOne.Share
	} else if h != nil {
		m.printed = h.Agreement.Share
	}
	y.fits[name] = append(y.fits[name], m)
}

func mean(fits []measured) (m measured) {
	for _, f := range fits {
		m.truth += f.truth / float64(len(fits))
		m.printed += f.printed / float64(len(fits))
		m.rules += f.rules / float64(len(fits))
	}
	return m
}

// report fails below the least figure, and returns how far the printed figures are from the truth.
func (y *tally) report(t *testing.T, least float64) (distance float64) {
	var means []measured
	for _, name := range y.names {
		m := mean(y.fits[name])
		means = append(means, m)
		t.Logf("%-14s %.4f  printed %.3f  rules %.1f", name, m.truth, m.printed, m.rules)
		for _, f := range y.fits[name] {
			distance += math.Abs(f.printed-f.truth) / float64(len(y.fits[name])*len(y.names))
		}
	}
	all := mean(means)
	t.Logf("%-14s %.4f  printed %.3f  mean distance %.3f", "mean", all.truth, all.printed, distance)
	if all.truth < least {
		t.Errorf("the mean is %.4f, below %v", all.truth, least)
	}
	return distance
}

func forEachMethod(t *testing.T, test func(*testing.T, method)) {
	sharedtest.Dir(t)
	if testing.Short() {
		t.Skip("it takes minutes")
	}
	for _, m := range methods {
		t.Run(m.name, func(t *testing.T) { test(t, m) })
	}
}

func TestAgreementOnNewRows(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m method) {
		var y tally
		splits := sharedRecords(t, "tables/splits.tsv")
		for _, split := range splits[1:] {
			name := splits.cell(split, "table")
			rows := sharedRecords(t, "tables/"+name+".csv")
			part := func(column string, theory *table.Theory) (*table.Items, table.Preferences) {
				own := rows.where("id", among(strings.Fields(splits.cell(split, column))...))
				items, scores := own.items(t, splits.cell(split, "target"), sheet.ItemOptions{For: theory})
				pairs, _ := table.PairsOf([][]table.Scored{table.ByScore(scores)}, 0)
				return items, table.Preferences{Pairs: pairs, Scores: scores}
			}
			items, training := part("train", nil)
			result := m.fit(t, items, training)
			items, test := part("test", result.Theory)
			ranking := must(result.Theory.Apply(t.Context(), items))
			y.add(name+" "+splits.cell(split, "train_rows"), ranking.Confusion(test.Pairs).Ordered(), result)
		}
		if distance := y.report(t, m.tables); distance > 0.03 {
			t.Errorf("the printed agreement is %.3f from the truth", distance)
		}
	})
}

func TestAgreementOnChoicesOfNewPeople(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m method) {
		var y tally
		for _, name := range []string{"train", "yogurt", "fishing", "swissmetro", "electricity"} {
			rows := sharedRecords(t, "tables/"+name+".csv")
			part := func(split string) (*table.Items, table.Preferences) {
				own := rows.where("split", among(split))
				items, chosen := own.items(t, "chosen", sheet.ItemOptions{Ignore: []string{"person", "set", "split"}})
				var sets [][]table.Scored
				var people []int
				for i, row := range own[1:] {
					if own.cell(row, "set") != own.cell(own[i], "set") {
						sets = append(sets, nil)
					}
					sets[len(sets)-1] = append(sets[len(sets)-1], table.Scored{Item: i, Score: chosen[i]})
					people = append(people, must(strconv.Atoi(own.cell(row, "person"))))
				}
				p := table.Choices(sets)
				p.People = people
				return items, p
			}
			items, training := part("train")
			result := m.fit(t, items, training)
			items, test := part("test")
			top, _ := must(result.Theory.Apply(t.Context(), items)).TopOne(test.Pairs)
			y.add(name, top, result)
		}
		y.report(t, m.choices)
	})
}

func TestAgreementOnNewPairsOfCars(t *testing.T) {
	forEachMethod(t, func(t *testing.T, m method) {
		for i, least := range []float64{m.cars1, m.cars2} {
			var y tally
			name := fmt.Sprint("cars", i+1)
			items, _ := sharedRecords(t, "tables/"+name+"-items.csv").items(t, "", sheet.ItemOptions{})
			all := sharedRecords(t, "tables/"+name+"-pairs.csv")
			for user := 1; user <= 60; user++ {
				own := all.where("user", among(strconv.Itoa(user)))
				for _, fold := range strings.Fields("0 1 2 3 4") {
					training := own.where("fold", func(cell string) bool { return cell != fold })
					result := m.fit(t, items, table.Preferences{Pairs: training.pairs(t, items)})
					test := own.where("fold", among(fold)).pairs(t, items)
					y.add(name, result.Ranking.Confusion(test).Ordered(), result)
				}
			}
			y.report(t, least)
		}
	})
}

func TestAgreementOnNewRecipes(t *testing.T) {
	const recipes, seen, repeats = 100, 70, 8
	forEachMethod(t, func(t *testing.T, m method) {
		var y tally
		items, _ := sharedRecords(t, "recipes/recipes.csv").items(t, "", sheet.ItemOptions{})
		for _, user := range []string{"u3", "u4", "u7", "u11", "u14"} {
			pairs := slices.Concat(
				sharedRecords(t, "blackbox/pairs/"+user+"-train.csv").pairs(t, items),
				sharedRecords(t, "blackbox/pairs/"+user+"-test.csv").pairs(t, items))
			for repeat := range uint64(repeats) {
				places := rand.New(rand.NewPCG(repeat, 0)).Perm(recipes)
				var training, test []table.Pair
				for _, p := range pairs {
					if max(places[p.First], places[p.Second]) < seen {
						training = append(training, p)
					} else if min(places[p.First], places[p.Second]) >= seen {
						test = append(test, p)
					}
				}
				result := m.fit(t, items, table.Preferences{Pairs: training})
				y.add(user, result.Ranking.Confusion(test).Ordered(), result)
			}
		}
		y.report(t, m.recipes)
	})
}
