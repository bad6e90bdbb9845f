package space

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/spelling"
)

// maxNotes is how many notes of one kind are spelt out. The rest are counted.
const maxNotes = 10

// noteList holds notes of one kind.
type noteList struct {
	notes   []syntax.Note
	omitted int
}

// add takes a function, since finding a near match is too slow to do in vain.
func (n *noteList) add(pos syntax.Pos, message func() string) {
	if n.full() {
		n.omitted++
		return
	}
	n.notes = append(n.notes, syntax.Note{Pos: pos, Message: message()})
}

func (n *noteList) full() bool { return len(n.notes) == maxNotes }

func (n *noteList) all() []syntax.Note {
	if n.omitted == 0 {
		return n.notes
	}
	return append(n.notes, syntax.Note{Message: fmt.Sprintf("and %d more like these", n.omitted)})
}

func saying(message string) func() string { return func() string { return message } }

// suggestType offers the nearest of some types or, if they are few, lists them.
func suggestType(name string, types iter.Seq[string]) string {
	const few = 5
	known := slices.Sorted(types)
	if suggestion := spelling.Suggest(name, known); suggestion != "" || len(known) == 0 || len(known) > few {
		return suggestion
	}
	return " (only " + strings.Join(known, ", ") + ")"
}

// usage is what the generated rules made of the declarations.
type usage struct {
	inBody      []bool          // by mode: some safe body has one of its literals
	inCandidate []bool          // and that body has a weight
	admitted    []bool          // and #bias keeps it; nil without a #bias
	types       map[string]bool // of the variables in safe bodies
}

// declarationNotes tells of the modes, weights and constants that generate nothing.
func (l *language) declarationNotes(task *syntax.Task, used usage, opts Options) []syntax.Note {
	notes := slices.Concat(l.modeNotes(task, used, opts), l.weightNotes(task, used))
	if LearnsRules(task, opts) { // Rules.Notes has those on the constants
		return notes
	}
	return append(notes, l.constantNotes(task)...)
}

func (l *language) modeNotes(task *syntax.Task, used usage, opts Options) []syntax.Note {
	var notes noteList
	anyCandidate := slices.Contains(used.inCandidate, true)
	anyAdmitted := slices.Contains(used.admitted, true)
	for i, mode := range l.modes {
		note := func(why func() string) {
			notes.add(mode.pos, func() string { return mode.name() + generatesNothing + why() })
		}
		// Where no mode gets past a stage, WhyEmpty says so once.
		switch {
		case mode.whySkipped != nil:
			note(mode.whySkipped)
		case !used.inBody[i]:
			note(func() string { return l.whyInNoBody(mode, task, opts) })
		case anyCandidate && !used.inCandidate[i]:
			note(saying("no #weight is an integer or the type of a variable in a body with it"))
		case anyAdmitted && !used.admitted[i]:
			note(saying("#bias rules out every rule with it"))
		}
	}
	return notes.all()
}

const generatesNothing = " generates nothing: "

// boundTypes returns the types of the variables that a positive atom can give values.
func (l *language) boundTypes() map[string]bool {
	bound := map[string]bool{}
	for _, t := range l.templates {
		for gap, binds := range l.shapes[t.shape].binds {
			if binds && !isHead(l.shapes[t.shape].kind) {
				bound[t.types[gap]] = true
			}
		}
	}
	return bound
}

// whyUnsafe returns nil unless the mode has a variable that can get no value.
func whyUnsafe(mode declaration, bound map[string]bool, opts Options) func() string {
	for _, name := range mode.varTypes {
		if !bound[name] && !opts.StrictTypes {
			return func() string {
				return fmt.Sprintf("no positive atom of a mode gives values to var(%.80s)%s",
					name, suggestType(name, maps.Keys(bound)))
			}
		}
	}
	return nil
}

func (l *language) whyInNoBody(mode declaration, task *syntax.Task, opts Options) string {
	if why := whyUnsafe(mode, l.boundTypes(), opts); why != nil {
		return why()
	}
	return fmt.Sprintf("it fits in no safe body within #maxv(%d), --max-wc-length=%d and the recalls",
		MaxV(task), opts.MaxLength)
}

// varTypeCounts returns how many var(type) of each type the modes have.
func (l *language) varTypeCounts() map[string]int {
	counts := map[string]int{}
	for _, mode := range l.modes {
		for _, name := range mode.varTypes {
			counts[name]++
		}
	}
	return counts
}

func (l *language) weightNotes(task *syntax.Task, used usage) []syntax.Note {
	var notes noteList
	declared := l.varTypeCounts()
	for i, weight := range task.Weights {
		name := weight.String()
		if weight.Kind == syntax.Integer || weight.Kind == syntax.Interval || used.types[name] {
			continue
		}
		notes.add(weightPos(task, i), func() string {
			start := fmt.Sprintf("#weight(%.80s) generates nothing: ", name)
			switch {
			case declared[name] > 0:
				return start + "no safe body has a variable of that type"
			case len(l.constants[name]) > 0:
				return start + "it needs a type of var(...), and a #constant gives no weights"
			}
			return start + fmt.Sprintf("no mode has var(%.80s)", name) + suggestType(name, maps.Keys(declared))
		})
	}
	return notes.all()
}

func weightPos(task *syntax.Task, i int) syntax.Pos {
	if i < len(task.WeightPositions) {
		return task.WeightPositions[i]
	}
	return syntax.Pos{}
}

func (l *language) constantNotes(task *syntax.Task) []syntax.Note {
	wanted := map[string]bool{}
	for kind := range syntax.ConditionMode + 1 {
		for _, mode := range task.ModesOf(kind) {
			rewrite(mode.Literal, func(t syntax.Term) (syntax.Term, bool) {
				isVar, ok := placeholder(t)
				if ok && !isVar {
					wanted[t.Args[0].String()] = true
				}
				return t, ok
			})
		}
	}
	var notes noteList
	for _, c := range l.emptyConstants {
		notes.add(c.Pos, saying(fmt.Sprintf("this #constant generates nothing: %.80s has no value", c.Value)))
	}
	variables := l.varTypeCounts()
	noted := map[string]bool{}
	for _, c := range task.Constants {
		if wanted[c.Type] || noted[c.Type] {
			continue
		}
		noted[c.Type] = true
		notes.add(c.Pos, func() string {
			why := fmt.Sprintf("this #constant generates nothing: no mode has const(%.80s)", c.Type)
			if variables[c.Type] > 0 {
				return why + ", and constants never fill a var(...)"
			}
			return why + suggestType(c.Type, maps.Keys(wanted))
		})
	}
	return notes.all()
}

// unusedWithoutModes tells of a bias that has no modes to act on.
func unusedWithoutModes(task *syntax.Task) (notes []syntax.Note) {
	note := func(pos syntax.Pos, what string) {
		message := what + " has no effect: it applies only to rules from a mode"
		notes = append(notes, syntax.Note{Pos: pos, Message: message})
	}
	if len(task.Weights) > 0 {
		note(weightPos(task, 0), "#weight")
	}
	if len(task.Constants) > 0 {
		note(task.Constants[0].Pos, "#constant")
	}
	if len(task.Bias.Rules) > 0 {
		note(task.Bias.Rules[0].Pos, "#bias")
	}
	return notes
}
