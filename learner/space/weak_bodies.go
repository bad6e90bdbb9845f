package space

import (
	"context"
	"errors"
)

// weakBodies collects the bodies of weak constraints.
type weakBodies struct {
	*language
	index map[string]int // into list, by canonical form
	list  []body
	used  usage
}

func (l *language) bodies(ctx context.Context, opts Options, maxVariables int) ([]body, usage, error) {
	w := weakBodies{language: l, index: map[string]int{}}
	w.used = usage{
		inBody:      make([]bool, len(l.modes)),
		inCandidate: make([]bool, len(l.modes)),
		types:       map[string]bool{},
	}
	g := generator{
		language: l, templates: l.templates, strictTypes: opts.StrictTypes,
		maxLength: opts.MaxLength, maxVariables: maxVariables,
		maxDrafts: MaxCandidates, maxAttempts: maxAttempts, found: w.add,
	}
	for !g.exhausted() {
		err := g.lengthen(ctx)
		if errors.Is(err, errPastLimit) {
			err = errTooLarge
		}
		if err != nil {
			return nil, usage{}, err
		}
	}
	return w.list, w.used, nil
}

// add joins bodies that differ only in their variables' types, and so perhaps in weights.
func (w *weakBodies) add(d draft, form body, key []byte) (bool, error) {
	if !d.isSafe() {
		return true, nil
	}
	w.recordUse(d, len(w.weights) > 0 || form.weighted != 0)
	if at, known := w.index[string(key)]; known {
		w.list[at].weighted |= form.weighted
		return true, nil
	}
	w.index[string(key)] = len(w.list)
	w.list = append(w.list, form.clone())
	return true, nil
}

func (w *weakBodies) recordUse(d draft, hasWeight bool) {
	for _, u := range d.uses {
		for _, mode := range w.templates[u.template].modes {
			w.used.inBody[mode] = true
			w.used.inCandidate[mode] = w.used.inCandidate[mode] || hasWeight
		}
	}
	for _, name := range d.types {
		w.used.types[name] = true
	}
}
