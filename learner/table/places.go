package table

import "slices"

// Place is where an item stands in a ranking.
type Place struct {
	Item int
	// Rank counts from 1. Tied items share one, and as many are skipped after them.
	Rank int
	// Rule is the index of the rule that puts the item above the next, or -1 for a tie and for the last.
	Rule int
}

// Places returns the items from best to worst.
func (r *Ranking) Places() []Place { return r.places(r.Order()) }

// PlacesAmong is Places for only these rows.
func (r *Ranking) PlacesAmong(rows []int) []Place {
	order := slices.Clone(rows)
	r.sort(order)
	return r.places(order)
}

func (r *Ranking) places(order []int) []Place {
	places := make([]Place, len(order))
	for i, item := range order {
		places[i] = Place{Item: item, Rank: i + 1, Rule: -1}
		if i == 0 {
			continue
		}
		above := &places[i-1]
		label, rule := r.Decide(above.Item, item)
		above.Rule = rule
		if label == Tie {
			places[i].Rank = above.Rank
		}
	}
	return places
}

// ByScore ranks the rows of a table by a column in which higher is better, for PairsOf.
func ByScore(scores []float64) []Scored {
	ranking := make([]Scored, len(scores))
	for item, score := range scores {
		ranking[item] = Scored{Item: item, Score: score}
	}
	return ranking
}

// ByRank is ByScore for a column in which lower is better.
func ByRank(ranks []float64) []Scored {
	ranking := ByScore(ranks)
	for i := range ranking {
		ranking[i].Score = -ranking[i].Score
	}
	return ranking
}
