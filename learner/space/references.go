package space

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/spelling"
)

// reference is the first use, in the bias or an example, of a predicate, a name
// or a weight that only the background and the contexts can give a meaning.
type reference struct {
	pos       syntax.Pos
	user      string           // such as "this #modeo"
	predicate syntax.Signature // unless name is set
	name      string

	// For a name: the predicate whose argument it is, if any. For the name of a
	// type: the type that it resembles.
	within    syntax.Signature
	resembles string

	// For a #weight of a type: the places where its variables get their values.
	sources []argument
}

type references struct {
	list       []reference
	predicates map[syntax.Signature]bool
	names      map[string]bool
	atoms      map[*syntax.Term]bool    // already added
	constants  map[string][]syntax.Term // by type
}

func newReferences() *references {
	return &references{
		predicates: map[syntax.Signature]bool{}, names: map[string]bool{}, atoms: map[*syntax.Term]bool{},
	}
}

func (r *references) addPredicate(pos syntax.Pos, user string, predicate syntax.Signature) {
	if !r.predicates[predicate] {
		r.predicates[predicate] = true
		r.list = append(r.list, reference{pos: pos, user: user, predicate: predicate})
	}
}

func (r *references) addNames(pos syntax.Pos, user string, within syntax.Signature, terms ...syntax.Term) {
	for i := range terms {
		eachName(&terms[i], func(name string) {
			if !r.names[name] {
				r.names[name] = true
				r.list = append(r.list, reference{pos: pos, user: user, name: name, within: within})
			}
		})
	}
}

// addBody adds the predicates of a body, and the names that its atoms or equations must match.
func (r *references) addBody(pos syntax.Pos, user string, body ...syntax.Literal) {
	eachLiteral(body, func(l syntax.Literal) {
		if l.Kind != syntax.AtomLiteral || r.atoms[l.Atom] {
			return
		}
		r.atoms[l.Atom] = true
		for _, atom := range l.Atom.Alternatives() {
			r.addPredicate(pos, user, atom.Signature())
			r.addNames(pos, user, atom.Signature(), atom.Args...)
		}
	})
	for _, l := range body {
		if l.Kind != syntax.ComparisonLiteral || l.Relation != syntax.Equal && l.Relation != syntax.NotEqual {
			continue
		}
		for _, side := range l.AppendTerms(nil) {
			if len(side.Args) == 0 { // a compound term may be one that the equation builds
				r.addNames(pos, user, syntax.Signature{}, side)
			}
		}
	}
}

// addExamples adds the inclusions and the exclusions.
func (r *references) addExamples(ctx context.Context, task *syntax.Task) error {
	for i := range task.Examples {
		e := &task.Examples[i]
		for _, atom := range e.Inclusions {
			r.addPredicate(e.Pos, "an inclusion", atom.Signature())
		}
		for _, atom := range e.Exclusions {
			r.addPredicate(e.Pos, "an exclusion", atom.Signature())
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// notes returns a note on each reference that the task gives no meaning.
func (r *references) notes(ctx context.Context, task *syntax.Task) ([]syntax.Note, error) {
	v, missing, err := r.missing(ctx, task)
	if err != nil {
		return nil, err
	}
	if len(missing) == 0 {
		return nil, nil
	}
	rare := r.rareNames(v)
	// A name that the bias also has is no likely correction.
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(v.names)), func(name string) bool { return r.names[name] })
	var notes noteList
	for _, m := range missing {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if m.within.Name != "" && !v.derivable[m.within] {
			continue // the predicate has a note, so its arguments need none
		}
		if rare[m.name] && (notes.full() || !looksMisspelt(m.name, others)) {
			continue
		}
		notes.add(m.pos, func() string { return m.explain(v, others) })
	}
	return notes.all(), nil
}

// rareNames returns the names in the constants of each type of which some
// constant occurs. It is no slip that a sample of examples lacks the others.
func (r *references) rareNames(v *vocabulary) map[string]bool {
	rare := map[string]bool{}
	for _, values := range r.constants {
		var names []string
		for i := range values {
			eachName(&values[i], func(name string) { names = append(names, name) })
		}
		if slices.ContainsFunc(names, func(name string) bool { return v.names[name] }) {
			for _, name := range names {
				rare[name] = true
			}
		}
	}
	return rare
}

func looksMisspelt(name string, known []string) bool {
	nearest, ok := spelling.Nearest(name, known)
	return ok && !differInDigits(name, nearest)
}

// missing reads contexts until all the references are known, which in most
// tasks takes the first few.
func (r *references) missing(ctx context.Context, task *syntax.Task) (*vocabulary, []reference, error) {
	v := newVocabulary()
	if len(r.list) == 0 {
		return v, nil, nil
	}
	if err := v.add(ctx, task.Background); err != nil {
		return nil, nil, err
	}
	if err := v.add(ctx, learnable(task)); err != nil {
		return nil, nil, err
	}
	known := func(m reference) bool {
		return v.derivable[m.predicate] || v.names[m.name] ||
			slices.ContainsFunc(m.sources, func(a argument) bool { return v.numeric[a] })
	}
	missing := r.list
	for i := 0; ; i++ {
		for len(missing) > 0 && known(missing[0]) {
			missing = missing[1:]
		}
		if len(missing) == 0 || i == len(task.Examples) {
			return v, slices.DeleteFunc(missing, known), nil
		}
		if err := v.add(ctx, task.Examples[i].Context); err != nil {
			return nil, nil, err
		}
	}
}

func (m reference) explain(v *vocabulary, otherNames []string) string {
	switch {
	case m.sources != nil:
		return fmt.Sprintf("%s costs nothing: its variables stand where no fact or rule has an integer, as in %.80s",
			m.user, m.sources[0].predicate)
	case m.resembles != "":
		return fmt.Sprintf("the type %.80s occurs only in %s, so its variable joins no other%s",
			m.name, m.user, spelling.Offer(m.resembles))
	case m.name != "":
		return fmt.Sprintf("%s uses %.80s, which is in no fact or rule of the background or a context%s",
			m.user, m.name, spelling.Suggest(m.name, otherNames))
	}
	return fmt.Sprintf("%s uses %.80s, but %s", m.user, m.predicate, v.whyUnderivable(m.predicate))
}
