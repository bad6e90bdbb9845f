package recipes

import (
	"context"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	dataset "github.com/loas/loas/examples/recipes"
	"github.com/loas/loas/experiments/explain"
	"github.com/loas/loas/learner/table"
	"github.com/loas/loas/learner/table/sheet"
)

const (
	// trainingPairs of a user's 210 train the network; the other 53 test it.
	trainingPairs = 157
	// heldOutPairs measure a global theory to within three points, which the paper's 105 pairs
	// among 15 recipes cannot.
	heldOutPairs = 1000
	// paperRecipes leaves out the last recipe, which is in none of the paper's pairs.
	paperRecipes = 100
)

// Users lists the ten people whom the paper reports on.
func Users() []int { return []int{3, 4, 7, 11, 14, 15, 20, 29, 32, 36} }

// paperSample gives the pairs that the paper trains on, for each of its sizes.
func paperSample(pairs int) []explain.Pair {
	return pairsAmong(map[int][]int{
		45:  {86, 88, 53, 29, 8, 26, 71, 81, 4, 11},
		105: {63, 9, 70, 46, 30, 24, 66, 80, 72, 89, 88, 40, 23, 5, 44},
		190: {11, 70, 42, 47, 80, 10, 28, 65, 27, 79, 88, 90, 45, 53, 73, 7, 30, 57, 44, 82},
	}[pairs])
}

func paperTest() []explain.Pair {
	return pairsAmong([]int{84, 15, 16, 18, 24, 50, 23, 77, 64, 21, 73, 48, 94, 67, 43})
}

func pairsAmong(rows []int) []explain.Pair {
	var pairs []explain.Pair
	for i, first := range rows {
		for _, second := range rows[i+1:] {
			pairs = append(pairs, explain.Pair{First: first, Second: second})
		}
	}
	return pairs
}

// survey is the data, with the random choices that all cells share.
type survey struct {
	seed  uint64
	items *table.Items
	users []*user
	// heldOut tests every global theory: the paper's test pairs, and random ones.
	heldOut []explain.Pair
	queries []explain.Pair
}

type user struct {
	id          int
	train, test []table.Pair // the person's own labels
	ratings     map[string]int
	network     lazyNetwork
}

func readSurvey(ctx context.Context, opts Options) (*survey, error) {
	columns := sheet.ItemOptions{Categorical: []string{"category"}}
	items, _, err := sheet.ReadItems(ctx, "recipes.csv", strings.NewReader(dataset.Items), columns)
	if err != nil {
		return nil, err
	}
	s := &survey{seed: opts.Seed, items: items, heldOut: paperTest()}
	for _, id := range opts.Users {
		u, err := s.readUser(ctx, id)
		if err != nil {
			return nil, err
		}
		s.users = append(s.users, u)
	}
	random := rand.New(rand.NewPCG(opts.Seed, 0))
	all := pairsAmong(random.Perm(paperRecipes))
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	s.queries = all[:opts.Queries]
	for _, p := range all {
		mirrored := explain.Pair{First: p.Second, Second: p.First}
		if len(s.heldOut) < heldOutPairs && !slices.Contains(s.heldOut, p) && !slices.Contains(s.heldOut, mirrored) {
			s.heldOut = append(s.heldOut, p)
		}
	}
	return s, nil
}

func (s *survey) readUser(ctx context.Context, id int) (*user, error) {
	name := strconv.Itoa(id)
	filter := sheet.PairOptions{Where: []string{"user=" + name}}
	pairs, _, err := sheet.ReadPairs(ctx, "preferences.csv", strings.NewReader(dataset.Preferences), s.items, filter)
	if err != nil {
		return nil, err
	}
	// The split comes before any pair is mirrored, so no test pair is seen in training either way round.
	random := rand.New(rand.NewPCG(s.seed, uint64(id)))
	random.Shuffle(len(pairs), func(i, j int) { pairs[i], pairs[j] = pairs[j], pairs[i] })
	u := &user{id: id, train: pairs[:trainingPairs], test: pairs[trainingPairs:], ratings: map[string]int{}}
	rows, err := csv.NewReader(strings.NewReader(dataset.Ratings)).ReadAll()
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if row[0] != name {
			continue
		}
		u.ratings[row[1]], err = strconv.Atoi(row[2])
		if err != nil {
			return nil, fmt.Errorf("ratings.csv: %w", err)
		}
	}
	return u, nil
}
