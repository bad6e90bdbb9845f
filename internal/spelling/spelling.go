// Package spelling finds the name that a misspelt one was meant to be.
package spelling

import "strings"

// maxLength keeps the quadratic comparison cheap. Nobody types a longer name.
const maxLength = 64

// Nearest returns the first of the known names that are closest to name, if
// one is within about a slip of the finger for every four letters.
func Nearest(name string, known []string) (string, bool) {
	if len(name) > maxLength {
		return "", false
	}
	// A missing or extra letter counts 1, and a wrong or swapped one 2.
	limit := min(2*((len(name)+1)/4), 4)
	var nearest string
	for _, other := range known {
		if other == name || max(len(other)-len(name), len(name)-len(other)) > limit {
			continue
		}
		distance := editDistance(strings.ToLower(name), strings.ToLower(other))
		if distance <= limit {
			nearest = other
			limit = distance - 1
		}
	}
	return nearest, nearest != ""
}

// editDistance is the fewest insertions and deletions of bytes that turn a into b.
// A library for it would have to be added to the go.sum of every module that imports learner.
func editDistance(a, b string) int {
	// common[j] is the length of the longest common subsequence of b[:j] and the part of a seen so far.
	common := make([]int, len(b)+1)
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			above := common[j+1]
			if a[i] == b[j] {
				common[j+1] = diagonal + 1
			} else {
				common[j+1] = max(above, common[j])
			}
			diagonal = above
		}
	}
	return len(a) + len(b) - 2*common[len(b)]
}

// Suggest returns an ending for a message that offers the nearest name, or "".
func Suggest(name string, known []string) string {
	nearest, ok := Nearest(name, known)
	if !ok {
		return ""
	}
	return Offer(nearest)
}

// Offer returns an ending for a message that offers a correction.
func Offer(correction string) string { return "; did you mean " + correction + "?" }
