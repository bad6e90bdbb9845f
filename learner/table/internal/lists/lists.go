// Package lists picks and numbers the cells of columns.
package lists

// Pick returns the cells in these rows, or nil for a nil column.
func Pick[T any, Row int | int32](column []T, rows []Row) []T {
	if column == nil {
		return nil
	}
	picked := make([]T, len(rows))
	for i, row := range rows {
		picked[i] = column[row]
	}
	return picked
}

// Number gives equal keys one number, from 0 in the order in which they come, and counts the different ones.
func Number[N int | int32, K comparable](keys []K) (numbers []N, count int) {
	known := map[K]N{}
	numbers = make([]N, len(keys))
	for i, key := range keys {
		number, seen := known[key]
		if !seen {
			number = N(len(known))
			known[key] = number
		}
		numbers[i] = number
	}
	return numbers, len(known)
}

// Groups returns the rows of each key, in the order in which the keys come.
func Groups[K comparable](keys []K) [][]int {
	numbers, count := Number[int](keys)
	groups := make([][]int, count)
	for row, number := range numbers {
		groups[number] = append(groups[number], row)
	}
	return groups
}
