// Package naming matches names as people type them, and turns them into ASP
// constants.
package naming

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Fold drops what people vary when they type a name: case, spaces and the
// separators that stand for spaces.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}

// Index finds a name exactly, or else by its folded form if that is unique.
type Index struct {
	exact, folded map[string]int
	fold          func(string) string
}

const ambiguous = -1

// NewIndex indexes a list of distinct names.
func NewIndex(names []string) *Index { return newIndex(names, Fold) }

// NewCategoryIndex is NewIndex with FoldCategory.
func NewCategoryIndex(names []string) *Index { return newIndex(names, FoldCategory) }

// FoldCategory is Fold, and also spells a number in one way: a spreadsheet turns the code 01 into 1.
func FoldCategory(name string) string {
	const exactDigits = 15
	x, err := strconv.ParseFloat(name, 64)
	if err == nil && len(name) <= exactDigits && strings.Trim(name, "0123456789.+-") == "" {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return Fold(name)
}

func newIndex(names []string, fold func(string) string) *Index {
	x := &Index{exact: make(map[string]int, len(names)), folded: make(map[string]int, len(names)), fold: fold}
	for i, name := range names {
		x.exact[name] = i
		key := fold(name)
		if _, taken := x.folded[key]; taken {
			x.folded[key] = ambiguous
		} else {
			x.folded[key] = i
		}
	}
	return x
}

// Find returns the position of name in the list.
func (x *Index) Find(name string) (int, bool) {
	if i, ok := x.exact[name]; ok {
		return i, true
	}
	i, ok := x.folded[x.fold(name)]
	return i, ok && i != ambiguous
}

// Constants gives each of the distinct texts its own ASP constant. A text that
// is one already keeps it, whatever else is in the list. Others become lower
// case with underscores, after prefix if they would not start with a letter.
func Constants(texts []string, prefix string, keep func(string) bool) []string {
	names := make([]string, len(texts))
	taken := make(map[string]bool, len(texts))
	for i, text := range texts {
		if keep(text) {
			names[i] = text
			taken[text] = true
		}
	}
	copies := map[string]int{}
	for i, text := range texts {
		if names[i] != "" {
			continue
		}
		base := SnakeCase(text)
		if !IsIdentifier(base) {
			base = strings.TrimSuffix(prefix+"_"+base, "_")
		}
		name := base
		for taken[name] {
			copies[base]++
			name = base + "_" + strconv.Itoa(copies[base]+1)
		}
		names[i] = name
		taken[name] = true
	}
	return names
}

// SnakeCase keeps the unaccented letters and digits of text, in lower case,
// with an underscore between words.
func SnakeCase(text string) string {
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(text))
	return strings.Join(strings.FieldsFunc(unaccented, func(r rune) bool { return !isAlphanumeric(r) }), "_")
}

func isAlphanumeric(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
}

// IsIdentifier reports whether s can name a predicate.
func IsIdentifier(s string) bool {
	if s == "" || s == "not" || s[0] < 'a' || s[0] > 'z' {
		return false
	}
	return !strings.ContainsFunc(s, func(r rune) bool { return r != '_' && !isAlphanumeric(r) })
}

// IsConstant also takes integers as ASP writes them, so that a category coded
// as 3 becomes category(3).
func IsConstant(s string) bool {
	n, err := strconv.ParseInt(s, 10, 32)
	return IsIdentifier(s) || err == nil && n >= 0 && strconv.FormatInt(n, 10) == s
}

// FirstRepeat returns the first name that stands twice, if any.
func FirstRepeat(names []string) (string, bool) {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return name, true
		}
		seen[name] = true
	}
	return "", false
}
