// Package resolve links the orderings of a parsed task to the examples that they name.
package resolve

import (
	"fmt"

	"github.com/loas/loas/ground/syntax"
)

// Task is a task's background, examples and orderings, with the ids checked and
// the repeats that do not count left out. Its inclusions and exclusions are ground.
type Task struct {
	Background syntax.Program
	Examples   []*syntax.Example
	Orderings  []Ordering
	Notes      []syntax.Note
}

// Ordering is an ordering whose examples have been looked up.
type Ordering struct {
	*syntax.Ordering
	Examples [2]int // the indexes of First and Second
}

// Name is the ordering's id, or what it says if it has none.
func (o Ordering) Name() string {
	if o.ID != "" {
		return o.ID
	}
	return o.First + " " + o.Relation.String() + " " + o.Second
}

// declaration is a statement that has an id.
type declaration struct {
	statement fmt.Stringer
	pos       syntax.Pos
}

// idUses holds the statements that have one id.
type idUses struct {
	first    declaration
	texts    map[string]bool // of them all; nil while there is only one
	examples []int           // the indexes of those that are examples
}

// resolver numbers examples and looks up the ids in orderings.
type resolver struct {
	Task
	ids    map[string]*idUses
	reuses repeats // other statements with a used id
	copies repeats // exact copies of an ordering that has a penalty
}

// repeats is the first repeat of an id and the number of all, so that a file
// with thousands draws one note.
type repeats struct {
	id          string
	pos, before syntax.Pos
	count       int
}

func (r *repeats) add(id string, pos, before syntax.Pos) {
	if r.count == 0 {
		*r = repeats{id: id, pos: pos, before: before}
	}
	r.count++
}

func (r repeats) appendNote(notes []syntax.Note, outcome string) []syntax.Note {
	if r.count == 0 {
		return notes
	}
	message := fmt.Sprintf("the id %s is already used%s; %s", r.id, r.before.At(), outcome)
	if r.count > 1 {
		message += fmt.Sprintf(" (and likewise for %d more)", r.count-1)
	}
	return append(notes, syntax.Note{Pos: r.pos, Message: message})
}

// declare records a statement's id, and reports whether the statement is an exact copy of an earlier one.
func (r *resolver) declare(id string, d declaration) (isCopy bool) {
	if id == "" {
		return false
	}
	uses := r.ids[id]
	if uses == nil {
		r.ids[id] = &idUses{first: d}
		return false
	}
	if uses.texts == nil {
		uses.texts = map[string]bool{uses.first.statement.String(): true}
	}
	text := d.statement.String()
	if uses.texts[text] {
		return true
	}
	uses.texts[text] = true
	r.reuses.add(id, d.pos, uses.first.pos)
	return false
}

func (r *resolver) addExample(e *syntax.Example) {
	isCopy := r.declare(e.ID, declaration{e, e.Pos})
	uses := r.ids[e.ID]
	switch {
	case isCopy && e.Penalty == 0:
		return
	case isCopy: // it is one more observation, and an ordering may as well mean the first
		r.reuses.add(e.ID, e.Pos, uses.first.pos)
	case uses != nil:
		uses.examples = append(uses.examples, len(r.Examples))
	}
	r.Examples = append(r.Examples, withGroundAtoms(e))
}

// IDs resolves the ids in a task.
func IDs(task *syntax.Task) (*Task, error) {
	r := resolver{ids: make(map[string]*idUses, len(task.Examples)+len(task.Orderings))}
	r.Background = task.Background
	for i := range task.Examples {
		r.addExample(&task.Examples[i])
	}
	r.Orderings = make([]Ordering, 0, len(task.Orderings))
	for i := range task.Orderings {
		o := &task.Orderings[i]
		if r.declare(o.ID, declaration{o, o.Pos}) {
			if o.Penalty > 0 {
				r.copies.add(o.ID, o.Pos, r.ids[o.ID].first.pos)
			}
			continue
		}
		if err := r.addOrdering(o); err != nil {
			return nil, err
		}
	}
	r.Notes = r.reuses.appendNote(r.Notes, "both statements count")
	r.Notes = r.copies.appendNote(r.Notes, "this is an exact copy, so its penalty counts once")
	return &r.Task, nil
}

func (r *resolver) addOrdering(o *syntax.Ordering) error {
	first, err := r.exampleNamed(o.First, o.Pos)
	if err != nil {
		return err
	}
	second, err := r.exampleNamed(o.Second, o.Pos)
	if err != nil {
		return err
	}
	r.Orderings = append(r.Orderings, Ordering{o, [2]int{first, second}})
	return nil
}

// exampleNamed returns the index of the #pos that the ordering at pos names.
func (r *resolver) exampleNamed(id string, pos syntax.Pos) (int, error) {
	uses := r.ids[id]
	switch {
	case uses == nil || len(uses.examples) == 0:
		return 0, syntax.Errorf(pos, "this ordering names %s, but no #pos has that id", id)
	case len(uses.examples) > 1:
		return 0, syntax.Errorf(r.Examples[uses.examples[1]].Pos,
			"the id %s is already used for something else%s, and the ordering%s could mean either",
			id, uses.first.pos.At(), pos.At())
	case r.Examples[uses.examples[0]].Negative:
		return 0, syntax.Errorf(pos, "this ordering names %s, which is a #neg; only a #pos can be ordered", id)
	}
	return uses.examples[0], nil
}

// ExampleName names an example that may have no id.
func ExampleName(e *syntax.Example) string {
	switch {
	case e.ID != "":
		return e.ID
	case e.Negative:
		return "#neg" + e.Pos.At()
	}
	return "#pos" + e.Pos.At()
}
