// Package oracle puts black-box preference models behind one batched interface.
//
// A model either classifies a pair of items (an [Oracle]) or scores one item (a [Scorer], which
// [ByScore] makes an Oracle). [Open] gives the built-in kinds: an ONNX file, a child process, and a
// network trained on labelled pairs. All of them are safe for concurrent use.
package oracle

import (
	"context"
	"fmt"
	"math"

	"github.com/loas/loas/internal/preference"
)

// Label says which item of a pair is preferred.
type Label = preference.Label

// The labels, numbered as in a table of pairs.
const (
	Second = preference.Second // -1
	Tie    = preference.Tie    // 0
	First  = preference.First  // 1
)

// Column describes one feature of the items.
type Column struct {
	Name string
	// Categories holds the values of a categorical column as the user wrote them, and is nil for a
	// numeric one.
	Categories []string
}

// Item has one value for each column: a number in the user's units, an index into the column's
// Categories, or NaN for an empty cell. Models never change an Item.
type Item []float64

// Pair is one question to a model.
type Pair struct{ First, Second Item }

// Example is a pair with its known label.
type Example struct {
	Pair
	Label Label
}

// Oracle labels pairs.
type Oracle interface {
	// Compare returns one label for each pair. It must be safe for concurrent use.
	Compare(ctx context.Context, pairs []Pair) ([]Label, error)
}

// Scorer is a model that scores one item at a time. A higher score is preferred.
type Scorer interface {
	// Score returns one score for each item. It must be safe for concurrent use.
	Score(ctx context.Context, items []Item) ([]float64, error)
}

// Func is an Oracle written as a function of one pair.
type Func func(Pair) Label

// Compare calls f on each pair.
func (f Func) Compare(ctx context.Context, pairs []Pair) ([]Label, error) {
	labels := make([]Label, len(pairs))
	for i, pair := range pairs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		labels[i] = f(pair)
	}
	return labels, nil
}

// ScoreFunc is a Scorer written as a function of one item.
type ScoreFunc func(Item) float64

// Score calls f on each item.
func (f ScoreFunc) Score(ctx context.Context, items []Item) ([]float64, error) {
	scores := make([]float64, len(items))
	for i, item := range items {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		scores[i] = f(item)
	}
	return scores, nil
}

// ByScore prefers the item with the higher score, and calls equal scores a tie. Pairs that share an
// Item (the same slice) have it scored once in a batch.
func ByScore(scorer Scorer) Oracle { return byScore{scorer} }

type byScore struct{ scorer Scorer }

// ScorerOf returns the scores behind a model's labels, or nil if it gives only labels. An Oracle has
// scores if it is a Scorer too, as those from [ByScore] are.
func ScorerOf(model Oracle) Scorer {
	if c, ok := model.(closing); ok {
		model = c.Oracle
	}
	scorer, _ := model.(Scorer)
	return scorer
}

func (b byScore) Score(ctx context.Context, items []Item) ([]float64, error) {
	scores, err := b.scorer.Score(ctx, items)
	if err != nil {
		return nil, err
	}
	if len(scores) != len(items) {
		return nil, fmt.Errorf("the model gave %d scores for %d items", len(scores), len(items))
	}
	for i, score := range scores {
		if math.IsNaN(score) {
			return nil, fmt.Errorf("the model's score for the item %v is not a number", items[i])
		}
	}
	return scores, nil
}

func (b byScore) Compare(ctx context.Context, pairs []Pair) ([]Label, error) {
	items, sides := distinctItems(pairs)
	scores, err := b.Score(ctx, items)
	if err != nil {
		return nil, err
	}
	labels := make([]Label, len(pairs))
	for i, side := range sides {
		labels[i] = higher(scores[side[0]], scores[side[1]])
	}
	return labels, nil
}

func higher(first, second float64) Label { return preference.ByScore(first, second) }

// distinctItems lists each slice in pairs once, and gives each pair's two positions in that list.
func distinctItems(pairs []Pair) (items []Item, sides [][2]int) {
	positions := map[*float64]int{}
	position := func(item Item) int {
		var key *float64
		if len(item) > 0 {
			key = &item[0]
		}
		at, seen := positions[key]
		if !seen {
			at = len(items)
			positions[key] = at
			items = append(items, item)
		}
		return at
	}
	sides = make([][2]int, len(pairs))
	for i, pair := range pairs {
		sides[i] = [2]int{position(pair.First), position(pair.Second)}
	}
	return items, sides
}
