package oracle

import (
	"fmt"
	"math"
	"strconv"
)

// rowsAtOnce bounds the memory for encoded rows, and the time between checks for cancellation.
const rowsAtOnce = 64

// check refuses an item that does not fit the columns.
func check(columns []Column, items ...Item) error {
	for _, item := range items {
		if len(item) != len(columns) {
			return fmt.Errorf("an item has %d values for %d columns", len(item), len(columns))
		}
		for c, value := range item {
			categories := float64(len(columns[c].Categories))
			if math.IsInf(value, 0) || categories > 0 && (value < 0 || value >= categories) {
				return fmt.Errorf("%v is not a value of the column %q", value, columns[c].Name)
			}
		}
	}
	return nil
}

// codes returns the categories of a column as numbers, if all of them are numbers. A model that was
// trained on the table has seen those, not our indices.
func (c Column) codes() []float64 {
	var codes []float64
	for _, category := range c.Categories {
		code, err := strconv.ParseFloat(category, 64)
		if err != nil || math.IsNaN(code) || math.IsInf(code, 0) {
			return nil
		}
		codes = append(codes, code)
	}
	return codes
}
