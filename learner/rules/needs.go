package rules

import (
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// LengthsNeeded returns, for each rule, how long the other rules of a hypothesis must
// be for it to have any effect. Rules that are not listed are taken to be at least as long as unlisted.
//
// A body cannot hold without its positive atoms. If only candidates derive the predicate
// of one, the hypothesis needs a rule that derives it without reading it.
func (p *Problem) LengthsNeeded(unlisted int64) []int64 {
	shortest := map[syntax.Signature]int64{} // of the rules that can be the first to derive a learned predicate
	for i := range p.Rules {
		r := &p.Rules[i].Rule
		eachHead(r, func(predicate syntax.Signature) {
			if p.defined[predicate] {
				return
			}
			if _, known := shortest[predicate]; !known {
				shortest[predicate] = unlisted
			}
			if length := int64(p.Rules[i].Length); length < shortest[predicate] && !reads(r, predicate) {
				shortest[predicate] = length
			}
		})
	}
	needed := make([]int64, len(p.Rules))
	for i := range p.Rules {
		for _, l := range p.Rules[i].Rule.Body {
			if isPlainAtom(l) {
				needed[i] = max(needed[i], shortest[l.Atom.Signature()])
			}
		}
	}
	return needed
}

func isPlainAtom(l syntax.Literal) bool { return l.IsPositiveAtom() && l.Atom.Kind != syntax.Pool }

func reads(r *syntax.Rule, predicate syntax.Signature) bool {
	return slices.ContainsFunc(r.Body, func(l syntax.Literal) bool {
		return isPlainAtom(l) && l.Atom.Signature() == predicate
	})
}

// eachHead visits the predicates that a rule can derive.
func eachHead(r *syntax.Rule, visit func(syntax.Signature)) {
	for _, e := range r.HeadElements() {
		if e.Literal == nil || !e.Literal.IsPositiveAtom() {
			continue
		}
		for _, atom := range e.Literal.Atom.Alternatives() {
			visit(atom.Signature())
		}
	}
}

func definedIn(programs []syntax.Program) map[syntax.Signature]bool {
	defined := map[syntax.Signature]bool{}
	for _, program := range programs {
		for _, fact := range program.Facts {
			defined[fact.Signature()] = true
		}
		for i := range program.Rules {
			eachHead(&program.Rules[i], func(predicate syntax.Signature) { defined[predicate] = true })
		}
	}
	return defined
}
