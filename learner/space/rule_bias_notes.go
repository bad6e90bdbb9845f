package space

import "github.com/loas/loas/ground/syntax"

// BiasNotes tells of the modes whose predicate is in no rule, under a #bias. That is
// known only once all lengths have been asked for; until then it returns nothing.
func (r *Rules) BiasNotes() []syntax.Note {
	if _, more := r.NextLength(); more || r.maker == nil || r.task.Bias.Empty() || len(r.given) == 0 {
		return nil
	}
	type use struct {
		predicate syntax.Signature
		inHead    bool
	}
	useOf := func(mode declaration) (use, bool) {
		if mode.literal.Kind != syntax.AtomLiteral || mode.whySkipped != nil {
			return use{}, false
		}
		isOff := mode.kind == syntax.ChoiceMode && r.opts.NoAggregates
		return use{mode.literal.Atom.Signature(), isHead(mode.kind)}, !isOff && mode.kind != syntax.ConditionMode
	}
	unused := map[use]bool{}
	for _, mode := range r.language.modes {
		if u, counts := useOf(mode); counts {
			unused[u] = true
		}
	}
	for i := 0; i < len(r.given) && len(unused) > 0; i++ {
		rule := &r.given[i].Rule
		for _, e := range rule.HeadElements() {
			if e.Literal != nil && e.Literal.Kind == syntax.AtomLiteral {
				delete(unused, use{e.Literal.Atom.Signature(), true})
			}
		}
		eachAtom(rule.Body, func(atom *syntax.Term) { delete(unused, use{atom.Signature(), false}) })
	}
	var notes noteList
	for _, mode := range r.language.modes {
		if u, counts := useOf(mode); counts && unused[u] {
			notes.add(mode.pos, func() string { return mode.name() + generatesNothing + "no rule that #bias keeps has it" })
		}
	}
	return notes.all()
}
