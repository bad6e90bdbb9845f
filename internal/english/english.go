// Package english words counts and shares for people to read.
package english

import (
	"fmt"
	"strings"
)

// Count is n with its noun, which takes an "s" unless n is 1: "3 rules".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Share is part over whole, and 0 of an empty whole.
func Share(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}

// Percent shows a share to a tenth of a percent. Only all is "100.0%", and only none is "0.0%".
func Percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*offTheEnds(share)) }

// Fraction is Percent as a number from "0.000" to "1.000".
func Fraction(share float64) string { return fmt.Sprintf("%.3f", offTheEnds(share)) }

func offTheEnds(share float64) float64 {
	const step = 0.001
	if 0 < share && share < 1 {
		return min(max(share, step), 1-step)
	}
	return share
}

// List joins ids with commas, and only counts those past the twentieth.
func List(ids []string) string {
	const most = 20
	if len(ids) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(ids[:most], ", "), len(ids)-most)
	}
	return strings.Join(ids, ", ")
}
