package space

import (
	"context"
	"fmt"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/english"
)

// Notes tells of likely slips in the declarations, the explicit rules and the
// examples. It generates no rule, and may run while UpTo does.
func (r *Rules) Notes(ctx context.Context) ([]syntax.Note, error) {
	notes := r.modeNotes()
	if r.task.HasRuleModes() || len(r.task.Modes) > 0 {
		onBias, err := biasNotes(ctx, r.task.Bias, ruleDescriptions, r.language.possibleFacts(r.task))
		if err != nil {
			return nil, err
		}
		onHeads, err := r.language.unreadHeadNotes(ctx, r.task)
		if err != nil {
			return nil, err
		}
		notes = slices.Concat(notes, r.language.constantNotes(r.task), unusedWeights(r.task), onBias, onHeads)
	} else {
		notes = append(notes, unusedWithoutModes(r.task)...)
	}
	used := newReferences()
	r.language.addReferences(used, r.task, r.opts)
	for _, c := range r.task.RuleCandidates {
		used.addBody(c.Rule.Pos, "this rule", c.Rule.Body...)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if err := used.addExamples(ctx, r.task); err != nil {
		return nil, err
	}
	onReferences, err := used.notes(ctx, r.task)
	return append(notes, onReferences...), err
}

func unusedWeights(task *syntax.Task) []syntax.Note {
	if len(task.Weights) == 0 || len(task.Modes) > 0 {
		return nil
	}
	return []syntax.Note{{Pos: weightPos(task, 0), Message: "#weight has no effect: the task has no #modeo"}}
}

func (r *Rules) modeNotes() []syntax.Note {
	var notes noteList
	bound := r.language.boundTypes()
	for _, mode := range r.language.modes {
		if why := r.whyUnused(mode, bound); why != nil {
			notes.add(mode.pos, func() string { return mode.name() + generatesNothing + why() })
		}
	}
	return notes.all()
}

// whyUnused returns nil unless it is plain that a mode is in no rule.
func (r *Rules) whyUnused(mode declaration, bound map[string]bool) func() string {
	minHL, maxHL := valueOr(r.task.MinHL, defaultMinHL), valueOr(r.task.MaxHL, defaultMaxHL)
	types := len(mode.distinctTypes())
	switch {
	case mode.whySkipped != nil:
		return mode.whySkipped
	case mode.kind == syntax.ChoiceMode && r.opts.NoAggregates:
		return nil // as asked
	case mode.kind == syntax.ChoiceMode && max(minHL, 1) > min(maxHL, r.opts.maxRuleLength()):
		return saying(fmt.Sprintf("no number of atoms is within #minhl(%d), #maxhl(%d) and --max-rule-length=%d",
			minHL, maxHL, r.opts.maxRuleLength()))
	case !generatesRules(r.task, r.opts):
		return saying("there is no #modeh, and no other kind of rule that could hold it")
	case types > MaxV(r.task):
		return saying(fmt.Sprintf("its variables have %s, which is more than #maxv(%d)",
			english.Count(types, "type"), MaxV(r.task)))
	}
	return whyUnsafe(mode, bound, r.opts)
}

// possibleFacts returns patterns that cover all the facts that describe a rule or a weak constraint.
func (l *language) possibleFacts(task *syntax.Task) (facts []*syntax.Term) {
	anything := syntax.Var("_")
	openVariables := func(t syntax.Term) (syntax.Term, bool) {
		return syntax.Fun(variableMarker, anything), t.Kind == syntax.Function && t.Name == variableMarker
	}
	names := map[syntax.ModeKind][]string{
		syntax.HeadMode: {headName}, syntax.ChoiceMode: {inHeadName}, syntax.BodyMode: {oldBodyName},
	}
	if allowsDisjunction(task.Bias) {
		names[syntax.HeadMode] = []string{headName, inHeadName}
	}
	if len(task.Bias.Rules) == 0 {
		return nil
	}
	for _, s := range l.shapes {
		for _, name := range names[s.kind] {
			facts = append(facts, new(syntax.Fun(name, describe(s.literal, namedOperation).Replace(openVariables))))
		}
	}
	for _, predicate := range ruleDescriptions {
		isListed := slices.Contains(placeNames[:], predicate.Name)
		if !isListed || predicate.Name == oldBodyName && !task.HasRuleModes() {
			arguments := slices.Repeat([]syntax.Term{anything}, predicate.Arity)
			facts = append(facts, new(syntax.Fun(predicate.Name, arguments...)))
		}
	}
	return facts
}

// learnable returns a program that derives all that a hypothesis might.
func learnable(task *syntax.Task) (program syntax.Program) {
	program.Facts = modeAtoms(task, slices.Concat(task.HeadModes, task.ChoiceModes))
	program.Rules = make([]syntax.Rule, len(task.RuleCandidates))
	for i, c := range task.RuleCandidates {
		program.Rules[i] = c.Rule
	}
	return program
}

// modeAtoms returns the atoms of some modes, with a gap for each variable and a pool for each constant.
func modeAtoms(task *syntax.Task, modes []syntax.Mode) (atoms []*syntax.Term) {
	constants := map[string][]syntax.Term{}
	for _, c := range task.Constants {
		constants[c.Type] = append(constants[c.Type], c.Value)
	}
	fill := func(t syntax.Term) (syntax.Term, bool) {
		isVar, ok := placeholder(t)
		if !ok || isVar {
			return gap, ok
		}
		return syntax.Term{Kind: syntax.Pool, Args: constants[t.Args[0].String()]}, true
	}
	for _, mode := range modes {
		if mode.Literal.Kind == syntax.AtomLiteral {
			atoms = append(atoms, new(mode.Literal.Atom.Replace(fill)))
		}
	}
	return atoms
}
