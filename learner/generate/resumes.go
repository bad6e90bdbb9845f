package generate

import (
	"fmt"
	"strings"
)

// Attributes and weights both run from 1 to this.
const topGrade = 5

func resumes(b *builder, orderings int) {
	attributes := []string{"exp", "rec", "edu", "skill", "lang"}
	attributes = attributes[:2+2*count(orderings > 300)+count(orderings > 3000)]
	var body, variables []string
	for i, attribute := range attributes {
		variables = append(variables, string(rune('A'+i)))
		body = append(body, attribute+"("+variables[i]+")")
	}
	weighted := func(weights []int) (sum string) {
		for i, weight := range weights {
			sum += fmt.Sprintf("-%d*%s", weight, variables[i])
		}
		return sum
	}
	grid := grades(len(attributes))
	for _, weights := range grid {
		b.line("%d ~ :~ %s.[%s@1, %s]",
			len(body), strings.Join(body, ", "), weighted(weights), strings.Join(variables, ", "))
	}
	b.write("\n")
	hidden := grid[b.IntN(len(grid))]
	b.hide(body, weighted(hidden), 1, variables...)

	people := make([]item, len(grid))
	for p, values := range grid {
		people[p].costs = []int{0}
		for i, value := range values {
			people[p].context += fmt.Sprintf("%s(%d). ", attributes[i], value)
			people[p].costs[0] -= hidden[i] * value
		}
	}
	b.label(orderings, labelling{ties: true, cautious: true}, b.pairOf(people))
}

// grades returns every list of n numbers from 1 to topGrade.
func grades(n int) (lists [][]int) {
	if n == 0 {
		return [][]int{nil}
	}
	for _, rest := range grades(n - 1) {
		for grade := 1; grade <= topGrade; grade++ {
			lists = append(lists, append([]int{grade}, rest...))
		}
	}
	return lists
}
