package learner

import (
	"fmt"

	"github.com/loas/loas/ground/syntax"
)

// statements are a task's examples and orderings with their ids checked, and
// exact repeats left out.
type statements struct {
	examples  []*syntax.Example
	orderings []Ordering // First and Second index examples
}

var relations = [...]Relation{
	syntax.Less: Less, syntax.LessEqual: Less | Equal, syntax.Equal: Equal,
	syntax.Greater: Greater, syntax.GreaterEqual: Greater | Equal, syntax.NotEqual: Less | Greater,
}

// owner is the statement that first used an id.
type owner struct {
	example  *syntax.Example
	ordering *syntax.Ordering
	index    int
}

// repeat returns nil if the statement at pos only says again what o said.
func (o owner) repeat(id string, pos syntax.Pos, statement fmt.Stringer) error {
	var earlier fmt.Stringer
	var at syntax.Pos
	if o.example != nil {
		earlier, at = o.example, o.example.Pos
	} else {
		earlier, at = o.ordering, o.ordering.Pos
	}
	if earlier.String() == statement.String() {
		return nil
	}
	return syntax.Errorf(pos, "the id %s is already used for something else%s", id, place(at))
}

func place(pos syntax.Pos) string {
	if pos == (syntax.Pos{}) {
		return ""
	}
	return " at " + pos.String()
}

func resolve(task *syntax.Task) (*statements, error) {
	s := &statements{orderings: make([]Ordering, 0, len(task.Orderings))}
	owners := make(map[string]owner, len(task.Examples)+len(task.Orderings))
	for i := range task.Examples {
		e := &task.Examples[i]
		if earlier, used := owners[e.ID]; used {
			if err := earlier.repeat(e.ID, e.Pos, e); err != nil {
				return nil, err
			}
			continue
		}
		if e.ID != "" {
			owners[e.ID] = owner{example: e, index: len(s.examples)}
		}
		s.examples = append(s.examples, e)
	}
	for i := range task.Orderings {
		o := &task.Orderings[i]
		if earlier, used := owners[o.ID]; used {
			if err := earlier.repeat(o.ID, o.Pos, o); err != nil {
				return nil, err
			}
			continue
		}
		resolved, err := resolveOrdering(o, owners)
		if err != nil {
			return nil, err
		}
		if o.ID != "" {
			owners[o.ID] = owner{ordering: o}
		}
		s.orderings = append(s.orderings, resolved)
	}
	return s, nil
}

func resolveOrdering(o *syntax.Ordering, owners map[string]owner) (Ordering, error) {
	var examples [2]int
	for i, id := range [2]string{o.First, o.Second} {
		named := owners[id]
		if named.example == nil {
			return Ordering{}, syntax.Errorf(o.Pos, "this ordering names %s, but no #pos has that id", id)
		}
		if named.example.Negative {
			return Ordering{}, syntax.Errorf(o.Pos, "this ordering names %s, which is a #neg; only a #pos can be ordered", id)
		}
		examples[i] = named.index
	}
	id := o.ID
	if id == "" {
		id = fmt.Sprint(o.First, " ", o.Relation, " ", o.Second)
	}
	return Ordering{id, examples[0], examples[1], relations[o.Relation], o.Cautious, int64(o.Penalty)}, nil
}

// exampleID names an example that may have no id.
func exampleID(e *syntax.Example) string {
	switch {
	case e.ID != "":
		return e.ID
	case e.Negative:
		return "#neg" + place(e.Pos)
	}
	return "#pos" + place(e.Pos)
}
