package space

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// typing gives each variable of a rule a type.
type typing struct {
	types    []string
	literals [syntax.ConditionMode + 1][]*renderedLiteral // that each kind of mode makes of these variables
	listed   [syntax.ConditionMode + 1]bool
	facts    []*biasFact // that describe it, if any were asked for
}

// typings keeps one of each typing, since many bodies have the same.
type typings struct {
	renderer *renderer
	byKey    map[string]*typing
	key      []byte
	size     int // the literals listed so far, and as many for each typing as take its memory
}

func (t *typings) of(types []string) *typing {
	t.key = body{types: types}.appendTypes(t.key[:0])
	known := t.byKey[string(t.key)]
	if known == nil {
		const literalsPerTyping = 32
		t.size += literalsPerTyping
		known = &typing{types: slices.Clone(types)}
		t.byKey[string(t.key)] = known
	}
	return known
}

// literals returns all that the modes of a kind make of some variables, in printed order.
func (t *typings) literals(of *typing, kind syntax.ModeKind) ([]*renderedLiteral, error) {
	if of.listed[kind] {
		return of.literals[kind], nil
	}
	var list []*renderedLiteral
	var fill func(tpl template, variables []uint8)
	fill = func(tpl template, variables []uint8) {
		at := len(variables)
		if at == len(tpl.types) {
			t.size++
			list = append(list, t.renderer.literal(filled{tpl.shape, variables}))
			return
		}
		for v, name := range of.types {
			if name == tpl.types[at] && tpl.takes(variables, v) && !t.tooLarge(list) {
				fill(tpl, append(variables, uint8(v)))
			}
		}
	}
	isMissing := func(name string) bool { return !slices.Contains(of.types, name) }
	for _, tpl := range t.renderer.templatesOf(kind) {
		if !slices.ContainsFunc(tpl.types, isMissing) {
			fill(tpl, nil)
		}
	}
	if t.tooLarge(list) {
		return nil, errPastLimit
	}
	slices.SortFunc(list, byText)
	of.literals[kind] = list
	of.listed[kind] = true
	return list, nil
}

func (t *typings) tooLarge(list []*renderedLiteral) bool {
	return len(list) > MaxLiterals || t.size > maxAttempts
}
