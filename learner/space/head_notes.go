package space

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// unreadHeadNotes tells of the head modes whose atoms can affect no example, as with a misspelt name.
func (l *language) unreadHeadNotes(ctx context.Context, task *syntax.Task) ([]syntax.Note, error) {
	if len(task.Examples) == 0 {
		return nil, nil // a bias alone, as for listing its space
	}
	read := readPredicates{used: map[syntax.Signature]bool{}, opposed: map[syntax.Signature]bool{}}
	read.addTask(task)
	isRead := func(t template) bool {
		s := l.shapes[t.shape]
		return !isHead(s.kind) || s.literal.Kind != syntax.AtomLiteral || read.has(s.literal.Atom.Signature())
	}
	unread := slices.DeleteFunc(slices.Clone(l.templates), isRead)
	for i := 0; i < len(task.Examples) && len(unread) > 0; i++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		read.addExample(&task.Examples[i])
		for len(unread) > 0 && isRead(unread[0]) {
			unread = unread[1:]
		}
	}
	var notes noteList
	noted := map[int]bool{}
	for _, t := range slices.DeleteFunc(unread, isRead) {
		if noted[t.modes[0]] {
			continue
		}
		noted[t.modes[0]] = true
		mode := l.modes[t.modes[0]]
		predicate := l.shapes[t.shape].literal.Atom.Signature()
		notes.add(mode.pos, func() string {
			return fmt.Sprintf("%s derives %.80s, which no example, rule or mode reads%s",
				mode.name(), predicate, suggestPredicate(predicate, slices.Collect(maps.Keys(read.used))))
		})
	}
	return notes.all(), nil
}

// readPredicates are those on which something else in a task depends.
type readPredicates struct {
	used    map[syntax.Signature]bool
	opposed map[syntax.Signature]bool // their classical negations can be derived
}

func (r readPredicates) has(predicate syntax.Signature) bool {
	return r.used[predicate] || r.opposed[predicate]
}

// addTask leaves out the examples.
func (r readPredicates) addTask(task *syntax.Task) {
	r.addProgram(task.Background)
	r.addProgram(learnable(task))
	for _, c := range task.Candidates {
		eachAtom(c.Rule.Body, r.addAtom)
	}
	for _, atom := range modeAtoms(task, slices.Concat(task.BodyModes, task.ConditionModes, task.Modes)) {
		r.addAtom(atom)
	}
}

func (r readPredicates) addExample(e *syntax.Example) {
	for _, atom := range slices.Concat(e.Inclusions, e.Exclusions) {
		r.addAtom(&atom)
	}
	r.addProgram(e.Context)
}

func (r readPredicates) addProgram(program syntax.Program) {
	for _, fact := range program.Facts {
		r.addOpposite(fact)
	}
	for _, rule := range program.Rules {
		if isNormal(rule) {
			r.addOpposite(rule.Head[0].Literal.Atom)
			eachAtom(rule.Body, r.addAtom)
		} else {
			eachAtom(literalsOf(rule), r.addAtom) // what such a head allows depends on its atoms
			eachAtom(literalsOf(rule), r.addOpposite)
		}
	}
	for _, weak := range program.Weaks {
		eachAtom(weak.Body, r.addAtom)
	}
}

func (r readPredicates) addAtom(atom *syntax.Term) {
	for _, predicate := range predicatesOf(atom) {
		r.used[predicate] = true
	}
}

func (r readPredicates) addOpposite(atom *syntax.Term) {
	for _, predicate := range predicatesOf(atom) {
		predicate.Negated = !predicate.Negated
		r.opposed[predicate] = true
	}
}

func isNormal(rule syntax.Rule) bool {
	return len(rule.Head) == 1 && len(rule.Head[0].Condition) == 0 && rule.Head[0].Literal.IsPositiveAtom()
}
