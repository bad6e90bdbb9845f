package space

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/spelling"
)

// maxComparedTypes bounds the quadratic search for misspelt types. Tasks have a dozen.
const maxComparedTypes = 200

// addTypes adds what the types of variables refer to. With strict types each is
// a predicate. Otherwise any name will do, so only a type that is used once,
// looks like a slip for another and means nothing in the task draws a note.
func (l *language) addTypes(r *references, opts Options) {
	counts := l.varTypeCounts()
	for _, name := range l.weightTypes {
		if counts[name] > 0 {
			counts[name]++
		}
	}
	names := slices.Sorted(maps.Keys(counts))
	for _, mode := range l.modes {
		for _, name := range mode.varTypes {
			switch {
			case mode.whySkipped != nil:
			case opts.StrictTypes:
				r.addPredicate(mode.pos, "with --strict-types, "+mode.name(), syntax.Signature{Name: name, Arity: 1})
			case counts[name] == 1 && mode.binds && len(names) <= maxComparedTypes:
				if other, ok := spelling.Nearest(name, names); ok && counts[other] > 1 && !differInDigits(name, other) {
					r.list = append(r.list, reference{pos: mode.pos, user: mode.name(), name: name, resembles: other})
				}
			}
		}
	}
}

// addWeightTypes adds, for each #weight of a type, the places that should hold integers.
func (l *language) addWeightTypes(r *references, task *syntax.Task) {
	sources := map[string][]argument{}
	nested := map[string]bool{} // inside a term, where the vocabulary does not look
	for _, t := range l.templates {
		literal := l.shapes[t.shape].literal
		if !literal.IsPositiveAtom() {
			continue
		}
		types := t.types
		for i, arg := range literal.Atom.Args {
			gaps := len(bindingGaps(nil, arg, true))
			for _, name := range types[:gaps] {
				sources[name] = append(sources[name], argument{literal.Atom.Signature(), i})
				nested[name] = nested[name] || arg.Kind != syntax.Variable
			}
			types = types[gaps:]
		}
	}
	for i, weight := range task.Weights {
		name := weight.String()
		if places := sources[name]; places != nil && !nested[name] && weight.Kind != syntax.Integer {
			user := fmt.Sprintf("#weight(%.80s)", name)
			r.list = append(r.list,
				reference{pos: weightPos(task, i), user: user, within: places[0].predicate, sources: places})
			delete(sources, name)
		}
	}
}

// differInDigits recognises numbered types, such as cell1 and cell2.
func differInDigits(a, b string) bool {
	const digits = "0123456789"
	return strings.TrimRight(a, digits) == strings.TrimRight(b, digits)
}
