package theory

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
)

// WeakName returns a text that is the same for weak constraints which differ only in their
// levels, their markers, the names of their variables and the order of their literals and terms.
func WeakName(w syntax.Weak) string {
	var terms []string
	for _, t := range unmarked(w) {
		terms = append(terms, t.String())
	}
	return nameOf([]string{":~" + w.Weight.String()}, terms, sortedTexts(w.Body))
}

// RuleName is WeakName for any other rule.
func RuleName(r syntax.Rule) string { return nameOf(headTexts(r), sortedTexts(r.Body)) }

// word matches strings too, so that nothing in them is taken for a variable.
var word = regexp.MustCompile(`"(?:\\.|[^"\\])*"|[\w']+`)

func isVariable(text string) bool {
	text = strings.TrimLeft(text, "_'")
	return text != "" && 'A' <= text[0] && text[0] <= 'Z'
}

// maxRenamings limits the numberings that are tried for variables that play the same role.
const maxRenamings = 720

// nameOf numbers the variables of some sets of texts in the way that gives the least text.
func nameOf(sets ...[]string) string {
	var variables []string
	for _, text := range slices.Concat(sets...) {
		for _, w := range word.FindAllString(text, -1) {
			if isVariable(w) && !slices.Contains(variables, w) {
				variables = append(variables, w)
			}
		}
	}
	roles := map[string]string{}
	for _, v := range variables {
		roles[v] = renamed(sets, []string{v})
	}
	slices.SortStableFunc(variables, func(a, b string) int { return cmp.Compare(roles[a], roles[b]) })
	var names []string
	var permute func(from int)
	permute = func(from int) {
		if from == len(variables) {
			names = append(names, renamed(sets, variables))
		}
		for i := from; i < len(variables) && roles[variables[i]] == roles[variables[from]]; i++ {
			if len(names) < maxRenamings {
				variables[from], variables[i] = variables[i], variables[from]
				permute(from + 1)
				variables[from], variables[i] = variables[i], variables[from]
			}
		}
	}
	permute(0)
	return slices.Min(names)
}

// renamed writes each variable as its place in a list, or as -1.
func renamed(sets [][]string, variables []string) string {
	rename := func(w string) string {
		if !isVariable(w) {
			return w
		}
		return fmt.Sprint("V", slices.Index(variables, w))
	}
	var all []string
	for _, set := range sets {
		texts := make([]string, len(set))
		for i, text := range set {
			texts[i] = word.ReplaceAllStringFunc(text, rename)
		}
		slices.Sort(texts)
		all = append(all, strings.Join(texts, "\t"))
	}
	return strings.Join(all, "\n")
}

// Placed is the name of a weak constraint with its level.
type Placed struct {
	Name  string
	Level int
}

// Name returns a text that is the same for theories with the same rules whose
// levels stand in the same order, among themselves and with those of the background.
func Name(rules []string, weaks []Placed, background []syntax.Weak) string {
	var learned, fixed []int
	for _, w := range weaks {
		learned = append(learned, w.Level)
	}
	for _, w := range background {
		if w.Level.Kind == syntax.Integer {
			fixed = append(fixed, w.Level.Int)
		} else {
			fixed = append(fixed, learned...) // it may be any of them
		}
	}
	levels := slices.Compact(slices.Sorted(slices.Values(slices.Concat(learned, fixed))))
	lines := slices.Clone(rules)
	for _, w := range weaks {
		lines = append(lines, fmt.Sprint(slices.Index(levels, w.Level), "@", w.Name))
	}
	for _, level := range slices.Compact(slices.Sorted(slices.Values(fixed))) {
		lines = append(lines, fmt.Sprint(slices.Index(levels, level), "=", level))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n\n")
}
