package body

import (
	"iter"

	"github.com/loas/loas/internal/preference"
)

// ChoiceCredits takes pairs that each have a chosen item first, those of one item
// together. It yields each chosen item with 1 if it beats its rivals, 0 if one
// beats it, and otherwise its share of the lead.
func ChoiceCredits(compare func(first, second int) preference.Label, pairs []Pair) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		for len(pairs) > 0 {
			chosen := pairs[0].First
			credit := 1.0
			leaders := 1.0
			for ; len(pairs) > 0 && pairs[0].First == chosen; pairs = pairs[1:] {
				switch compare(int(chosen), int(pairs[0].Second)) {
				case preference.Second:
					credit = 0
				case preference.Tie:
					leaders++
				}
			}
			if !yield(chosen, credit/leaders) {
				return
			}
		}
	}
}
