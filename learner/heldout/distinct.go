package heldout

import (
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
)

// numbered gives equal examples one number, whatever their ids, labels and files, and the order of their parts.
func numbered(examples []*syntax.Example) (numbers []int, distinct int) {
	factTexts := map[*syntax.Term]string{} // equal facts mostly share a pointer
	byText := map[string]int{}
	for _, e := range examples {
		var parts []string
		for _, fact := range e.Context.Facts {
			if factTexts[fact] == "" {
				factTexts[fact] = fact.String()
			}
			parts = append(parts, factTexts[fact])
		}
		for _, rule := range e.Context.Rules {
			parts = append(parts, rule.String())
		}
		for _, atom := range e.Inclusions {
			parts = append(parts, "#in "+atom.String())
		}
		for _, atom := range e.Exclusions {
			parts = append(parts, "#out "+atom.String())
		}
		slices.Sort(parts)
		text := strings.Join(slices.Compact(parts), "\n")
		if _, known := byText[text]; !known {
			byText[text] = len(byText)
		}
		numbers = append(numbers, byText[text])
	}
	return numbers, len(byText)
}
