package english

import (
	"strconv"
	"strings"
	"unicode"
)

// Display quotes a name that would break a line or steer a terminal.
func Display(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		return strconv.Quote(name)
	}
	return name
}
