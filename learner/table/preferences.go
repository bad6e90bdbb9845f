package table

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/loas/loas/learner/table/internal/fit"
)

// Preferences are labelled pairs, with whatever else is known of where they come from.
type Preferences struct {
	Pairs []Pair
	// Scores, by item, are the numbers that the labels come from, higher being
	// better. A formula that gives them exactly is recovered in their units.
	Scores []float64
	// Proportional asks for a scorecard whose points follow the Scores themselves,
	// in their units, and not only their order.
	Proportional bool
	// Choices says that each pair has a chosen item first and another of its set
	// second, and that the pairs of one chosen item stand together.
	Choices bool
	// People, by item, says whose it is. Items with one number are held out together.
	People []int
}

// Choices returns the preferences of sets in which the items with the highest
// score were chosen. A set in which all are alike says nothing.
func Choices(sets [][]Scored) Preferences {
	p := Preferences{Choices: true}
	for _, set := range sets {
		best := math.Inf(-1)
		for _, s := range set {
			best = max(best, s.Score)
		}
		for _, chosen := range set {
			if chosen.Score < best {
				continue
			}
			for _, other := range set {
				if other.Score < best && len(p.Pairs) <= MaxPairs {
					p.Pairs = append(p.Pairs, Pair{First: chosen.Item, Second: other.Item, Label: First})
				}
			}
		}
	}
	return p
}

func (p Preferences) check(items *Items) error {
	switch {
	case len(p.Pairs) == 0:
		return errors.New("there are no pairs to learn from")
	case (p.Scores != nil || p.Proportional) && len(p.Scores) != items.Len():
		return fmt.Errorf("there are %d scores for %d items", len(p.Scores), items.Len())
	case p.People != nil && len(p.People) != items.Len():
		return fmt.Errorf("there are %d people for %d items", len(p.People), items.Len())
	}
	if row := slices.IndexFunc(p.Scores, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); row >= 0 {
		return fmt.Errorf("the score of %q is %v", items.ID(row), p.Scores[row])
	}
	return checkPairs(items, p.Pairs)
}

func (p Preferences) data() fit.Data {
	return fit.Data{
		Pairs:        compact(p.Pairs),
		Scores:       p.Scores,
		Proportional: p.Proportional,
		Choices:      p.Choices,
		People:       p.People,
	}
}
