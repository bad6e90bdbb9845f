// Package csvsafe keeps text in a CSV file from acting as a formula in a spreadsheet.
package csvsafe

import (
	"strconv"
	"strings"
)

// Cell puts an apostrophe before text that a spreadsheet would evaluate. A plain number stays as it is.
func Cell(text string) string {
	// Spreadsheets skip white space before they look for a formula.
	trimmed := strings.TrimSpace(text)
	formula := strings.IndexAny(trimmed, "=+-@") == 0 && !isDecimal(trimmed)
	if formula || strings.IndexAny(text, "\t\r") == 0 {
		return "'" + text
	}
	return text
}

func isDecimal(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.Trim(text, "+-.0123456789eE") == ""
}
