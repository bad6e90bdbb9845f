// Package preference defines the label of a pair of items, which tables and black boxes share.
package preference

import "cmp"

// Label says which item of a pair is preferred.
type Label int8

// The labels have the numbers that files and black boxes use.
const (
	Second Label = -1
	Tie    Label = 0
	First  Label = 1
)

// String returns the operator between the two items' costs: <, = or >.
func (l Label) String() string {
	switch {
	case l > Tie:
		return "<"
	case l < Tie:
		return ">"
	}
	return "="
}

// ByScore returns the label of two items with these scores, higher being better.
func ByScore(first, second float64) Label { return Label(cmp.Compare(first, second)) }

// Credit is what a prediction earns where one item is truly preferred: 1 if it
// agrees, a half for a tie, and 0 if it prefers the other.
func (l Label) Credit(predicted Label) float64 { return float64(1+l*predicted) / 2 }
