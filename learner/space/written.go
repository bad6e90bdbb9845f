package space

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/english"
)

// Declarations holds rules that someone wrote against the mode bias of a task.
type Declarations struct {
	task     *syntax.Task
	opts     Options
	language *language
}

// NewDeclarations reads the bias, and generates nothing.
func NewDeclarations(ctx context.Context, task *syntax.Task, opts Options) (*Declarations, error) {
	l, err := newLanguage(ctx, task,
		syntax.WeakMode, syntax.HeadMode, syntax.ChoiceMode, syntax.BodyMode, syntax.ConditionMode)
	return &Declarations{task, opts, l}, err
}

// Written is a rule laid over the declarations.
type Written struct {
	// Obstacles say which declarations keep the rule out of the generated space. They
	// leave out #bias and the rules that are dropped as redundant, so only generating tells all.
	Obstacles []string

	// Narrowed has only the declarations that bear on the rule. Its space is small, and
	// has the rule if the generated space of the task does.
	Narrowed syntax.Task

	*Declarations
	fitting   [][]match // for each literal that some mode generates
	uses      map[syntax.Mode]int
	variables []string
}

func (d *Declarations) newWritten() *Written {
	t := d.task
	return &Written{Declarations: d, uses: map[syntax.Mode]int{}, Narrowed: syntax.Task{
		Background: t.Background, Bias: t.Bias, OneHeadVariable: t.OneHeadVariable,
		MaxP: t.MaxP, MaxV: t.MaxV, MinHL: t.MinHL, MaxHL: t.MaxHL,
	}}
}

func (w *Written) object(when bool, obstacle string) {
	if when && !slices.Contains(w.Obstacles, obstacle) {
		w.Obstacles = append(w.Obstacles, obstacle)
	}
}

// Weak lays a weak constraint over the declarations. Its level is an integer.
func (d *Declarations) Weak(rule syntax.Weak) *Written {
	w := d.newWritten()
	body := w.withoutTypes(rule.Body)
	for _, l := range body {
		w.addLiteral(syntax.WeakMode, &w.Narrowed.Modes, l)
	}
	limit := cmp.Or(d.opts.MaxLength, DefaultMaxLength)
	w.object(len(body) > limit, fmt.Sprintf("it has %d literals, but --max-wc-length is %d", len(body), limit))
	w.object(len(body) == 0, "a generated weak constraint has at least one literal")
	w.checkVariables()
	w.checkWeight(rule.Weight)
	level := rule.Level.Int
	w.object(level < 1 || level > MaxP(d.task), fmt.Sprintf("#maxp(%d) does not allow level %d", MaxP(d.task), level))
	const lacks = "a generated tuple lists every variable, and this one lacks "
	for _, matches := range w.fitting {
		w.object(slices.ContainsFunc(matches[0].variables, func(v typed) bool { return v.term.Name == "_" }), lacks+"_")
	}
	for _, name := range w.variables {
		isListed := slices.ContainsFunc(rule.Terms, func(t syntax.Term) bool {
			return t.Kind == syntax.Variable && t.Name == name
		})
		isWeight := strings.TrimPrefix(rule.Weight.String(), "-") == name
		w.object(!isListed && !isWeight, lacks+name)
	}
	return w
}

func (w *Written) checkWeight(weight syntax.Term) {
	var declared []string
	for _, t := range w.task.Weights {
		declared = append(declared, fmt.Sprintf("#weight(%v)", t))
		if t.Kind != syntax.Integer && t.Kind != syntax.Interval {
			w.Narrowed.Weights = append(w.Narrowed.Weights, t)
		}
	}
	among := cmp.Or(strings.Join(declared, ", "), "no #weight")
	variable := weight
	if weight.Kind == syntax.Unary && weight.Op == syntax.Minus {
		variable = weight.Args[0]
	}
	switch {
	case weight.Kind == syntax.Integer && slices.Contains(w.language.weights, weight.Int):
		w.Narrowed.Weights = []syntax.Term{weight}
	case weight.Kind == syntax.Integer:
		w.object(true, fmt.Sprintf("the weight %v is not declared; the task has %s", weight, among))
	case variable.Kind != syntax.Variable:
		w.object(true, fmt.Sprintf("a #weight gives an integer, a variable or its negation, and not %v", weight))
	default:
		needed := ""
		fits := someTyping(w.fitting, func(types map[string]string) bool {
			needed = types[variable.Name]
			return slices.Contains(w.language.weightTypes, needed)
		})
		w.object(!fits && needed != "",
			fmt.Sprintf("the weight %v needs #weight(%s); the task has %s", weight, needed, among))
	}
}

// Rule lays a rule of any other kind over the declarations.
func (d *Declarations) Rule(rule syntax.Rule) *Written {
	w := d.newWritten()
	size := w.addHead(rule)
	bodySize := 0
	for _, l := range w.withoutTypes(rule.Body) {
		e := syntax.Element{Literal: &l}
		if l.Kind == syntax.ConditionalLiteral {
			e = *l.Conditional
		}
		bodySize += w.addElement(syntax.BodyMode, &w.Narrowed.BodyModes, e)
	}
	size += bodySize
	w.object(bodySize > d.opts.maxBodyLength(),
		fmt.Sprintf("its body has %s, but -ml is %d", english.Count(bodySize, "literal"), d.opts.maxBodyLength()))
	w.object(size > d.opts.maxRuleLength(),
		fmt.Sprintf("it has %d literals in all, but --max-rule-length is %d", size, d.opts.maxRuleLength()))
	w.checkVariables()
	return w
}

// addHead returns the number of atoms and conditions.
func (w *Written) addHead(rule syntax.Rule) (size int) {
	kind, modes := syntax.HeadMode, &w.Narrowed.HeadModes
	atoms := len(rule.HeadElements())
	hasCondition := func(e syntax.Element) bool { return len(e.Condition) > 0 }
	switch {
	case rule.Choice != nil:
		kind, modes = syntax.ChoiceMode, &w.Narrowed.ChoiceModes
		least, most := valueOr(w.task.MinHL, defaultMinHL), valueOr(w.task.MaxHL, defaultMaxHL)
		has := "its choice has " + english.Count(atoms, "atom")
		w.object(w.opts.NoAggregates, "-na allows no choice rule")
		w.object(rule.Choice.Func != syntax.Set, "no mode gives an aggregate in the head")
		w.object(atoms < least, fmt.Sprintf("%s, but #minhl is %d", has, least))
		w.object(atoms > most, fmt.Sprintf("%s, but #maxhl is %d", has, most))
		w.object(atoms <= most && boundsOf(rule.Choice).upper > most,
			fmt.Sprintf("its upper bound is above #maxhl(%d)", most))
	case atoms == 0:
		w.object(w.opts.NoConstraints, "-nc allows no hard constraint")
	case atoms > 1 || slices.ContainsFunc(rule.Head, hasCondition):
		w.object(!allowsDisjunction(w.task.Bias), `its head needs #bias("allow_disjunction.")`)
	}
	for _, e := range rule.HeadElements() {
		size += w.addElement(kind, modes, e)
	}
	w.object(w.task.OneHeadVariable && atoms > 1 && len(w.variables) > 1,
		"its head has several variables, against #disallow_multiple_head_variables")
	return size
}

func (w *Written) addElement(kind syntax.ModeKind, modes *[]syntax.Mode, e syntax.Element) (size int) {
	w.addLiteral(kind, modes, *e.Literal)
	for _, l := range e.Condition {
		w.addLiteral(syntax.ConditionMode, &w.Narrowed.ConditionModes, l)
	}
	return 1 + len(e.Condition)
}

// addLiteral also adds to the narrowed modes of its kind.
func (w *Written) addLiteral(kind syntax.ModeKind, modes *[]syntax.Mode, l syntax.Literal) {
	for _, t := range l.AppendTerms(nil) {
		t.Replace(func(t syntax.Term) (syntax.Term, bool) {
			if t.Kind == syntax.Variable && t.Name != "_" && !slices.Contains(w.variables, t.Name) {
				w.variables = append(w.variables, t.Name)
			}
			return t, false
		})
	}
	all := w.language.matches(w.task, kind, l)
	if len(all) == 0 {
		w.object(true, fmt.Sprintf("no %v has the form of %v", kind, l))
		return
	}
	var fitting []match
	for _, m := range all {
		if !slices.Contains(*modes, m.mode) {
			*modes = append(*modes, m.mode)
		}
		for _, c := range m.constants {
			if w.language.hasConstant(c) {
				w.Narrowed.Constants = append(w.Narrowed.Constants, syntax.Constant{Type: c.typeName, Value: c.term})
			}
		}
		if m.faults == nil {
			fitting = append(fitting, m)
		}
	}
	if fitting == nil {
		nearest := slices.MinFunc(all, func(a, b match) int { return len(a.faults) - len(b.faults) })
		for _, fault := range nearest.faults {
			w.object(true, fmt.Sprintf("for %v, %s", l, fault))
		}
		return
	}
	w.fitting = append(w.fitting, fitting)
	if mode := fitting[0].mode; len(fitting) == 1 || fitting[len(fitting)-1].mode == mode {
		w.useRecall(kind, mode)
	} else if len(fitting[0].variables) == 0 { // or else its types decide which modes it uses
		for _, m := range fitting {
			w.useRecall(kind, m.mode)
		}
	}
}

func (w *Written) useRecall(kind syntax.ModeKind, mode syntax.Mode) {
	w.uses[mode]++
	isCapped := mode.Recall > 0 && (kind == syntax.WeakMode || kind == syntax.BodyMode)
	w.object(isCapped && w.uses[mode] > mode.Recall,
		fmt.Sprintf("it uses the %v%s more often than its recall of %d", kind, mode.Pos.At(), mode.Recall))
}

func (w *Written) checkVariables() {
	maxV := MaxV(w.task)
	w.object(len(w.variables) > maxV,
		fmt.Sprintf("it has %s, but #maxv is %d", english.Count(len(w.variables), "variable"), maxV))
	if someTyping(w.fitting, func(map[string]string) bool { return true }) {
		return
	}
	for _, name := range w.variables {
		var types []string
		for _, matches := range w.fitting {
			for _, v := range matches[0].variables {
				if v.term.Name == name && !slices.Contains(types, v.typeName) {
					types = append(types, v.typeName)
				}
			}
		}
		w.object(len(types) > 1, fmt.Sprintf("a variable has one type, but the modes give %s the types %s",
			name, strings.Join(types, " and ")))
	}
}

// withoutTypes returns a body less the atoms that Options.StrictTypes adds.
func (w *Written) withoutTypes(body []syntax.Literal) []syntax.Literal {
	if !w.opts.StrictTypes {
		return body
	}
	var hasType []string
	return slices.DeleteFunc(slices.Clone(body), func(l syntax.Literal) bool {
		if !l.IsPositiveAtom() || len(l.Atom.Args) != 1 || l.Atom.Args[0].Kind != syntax.Variable {
			return false
		}
		variable := l.Atom.Args[0].Name
		isType := slices.ContainsFunc(w.language.modes, func(d declaration) bool {
			return slices.Contains(d.varTypes, l.Atom.Name)
		})
		if !isType || slices.Contains(hasType, variable) {
			return false
		}
		hasType = append(hasType, variable)
		return true
	})
}

// PlainBounds returns a choice with both its bounds written out, as generated ones have them.
func PlainBounds(choice *syntax.Aggregate) *syntax.Aggregate {
	isOdd := func(g syntax.Guard) bool { return g.Term.Kind != syntax.Integer || g.Relation == syntax.NotEqual }
	if choice == nil || choice.Func != syntax.Set || slices.ContainsFunc(choice.Guards, isOdd) {
		return choice
	}
	return &syntax.Aggregate{Elements: choice.Elements, Guards: boundsOf(choice).guards()}
}
