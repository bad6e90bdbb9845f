// Package kbest lists the best theories of a task in order of score, with any exact search.
//
// It splits the space around each theory that it finds, after Lawler (1972): one part lacks the
// theory's first rule, the next has that but lacks the second, and so on. Each part is a task of
// its own. So a search may drop equivalent and dominated candidates as it likes: they come back
// in the parts that ban their rivals.
//
// A theory is left out if one that scores less is made of fewer of the same rules. So of the
// hypotheses that have all the rules of a theory and more, only those that tie with it are sought.
package kbest

import (
	"context"
	"errors"
	"math"
	"slices"
)

// Space is a task, as far as listing needs it.
type Space interface {
	// Search returns the best hypothesis of a query, if there is one. If it proves neither, it fails.
	Search(ctx context.Context, q *Query) (rules []Rule, score int64, found bool, err error)

	// RequiresAnyLevel reports whether Search takes Part.Exactly, and AnyLevel in Part.Required.
	// That saves finding each theory again on other levels.
	RequiresAnyLevel() bool

	Length(r Rule) int64
	Free() []Rule // those of length 0, on each of their levels

	// Names are equal for what differs only in variable names or level numbers.
	Name(rules []Rule) string
	RuleName(r Rule) string
}

// Request says what to list.
type Request struct {
	Rules []Rule // an optimal hypothesis
	Score int64  // and its score
	Count int
	Below int64 // a limit on all scores

	// Confirm is called on each theory as its place in the list is proven.
	Confirm func(*Theory) error
}

// Listing is what could be established.
type Listing struct {
	Unconfirmed []*Theory // theories to fill the list with, if it was stopped

	Complete    bool // no theory is missing from the list
	AllOptimal  bool // it has every optimal theory
	MoreOptimal bool // it has not
	SharedKnown bool
	Shared      []Rule // those of Request.Rules that every optimal theory has, on some level
}

// node is a part with what is known of it.
type node struct {
	Part
	best    *Theory // nil until it is found
	bound   int64   // no hypothesis that matters scores less
	ceiling int64   // nor this much or more
	step    int64   // how far above bound the next search looks

	// larger leaves only the hypotheses that score bound and have a rule that is not required.
	larger bool
}

type lister struct {
	Request
	space  Space
	open   []*node
	listed []*Theory
}

// List confirms the best theories, the given one first. With an error, it returns what it knows.
func List(ctx context.Context, space Space, request Request) (Listing, error) {
	l := &lister{Request: request, space: space}
	l.open = []*node{{best: l.newTheory(l.Rules, l.Score), bound: l.Score, ceiling: l.Below}}
	err := l.fill(ctx)
	listing := Listing{Complete: err == nil || len(l.listed) >= l.Count}
	if !listing.Complete {
		listing.Unconfirmed = l.known(l.Count)[len(l.listed):]
	}
	listing.MoreOptimal = len(l.listed) > l.Count
	listing.AllOptimal = !listing.MoreOptimal && !l.mayHaveOptimum()
	if err == nil || listing.AllOptimal {
		var sharedErr error
		listing.Shared, sharedErr = l.shared(ctx, listing.AllOptimal)
		listing.SharedKnown = sharedErr == nil
		if sharedErr != nil {
			err = sharedErr
		}
	}
	return listing, err
}

func (l *lister) mayHaveOptimum() bool {
	return slices.ContainsFunc(l.open, func(n *node) bool { return n.bound == l.Score })
}

// fill goes on to one more optimal theory than was asked for, so as to know whether there is one.
func (l *lister) fill(ctx context.Context) error {
	for len(l.open) > 0 && (len(l.listed) < l.Count || len(l.listed) == l.Count && l.mayHaveOptimum()) {
		at := l.next()
		n := l.open[at]
		successors, err := l.advance(ctx, n)
		if err != nil {
			return err
		}
		l.open = slices.Replace(l.open, at, at+1, successors...)
	}
	return nil
}

// next returns the place of a node with the least bound: one that is solved, or else the narrowest.
func (l *lister) next() int {
	ease := func(n *node) int {
		if n.best != nil {
			return math.MaxInt
		}
		return len(n.Required) + len(n.Exactly)
	}
	first := 0
	for i, n := range l.open {
		if rival := l.open[first]; n.bound < rival.bound || n.bound == rival.bound && ease(n) > ease(rival) {
			first = i
		}
	}
	return first
}

// advance returns the nodes that take the place of n.
func (l *lister) advance(ctx context.Context, n *node) ([]*node, error) {
	n.ceiling = l.ceiling(n)
	switch {
	case n.bound >= n.ceiling:
		return nil, ctx.Err()
	case n.best == nil && n.larger:
		return l.searchLarger(ctx, n)
	case n.best == nil:
		return l.search(ctx, n)
	}
	if !isDisplaced(n.best, l.listed) {
		if len(l.listed) < l.Count {
			if err := l.Confirm(n.best); err != nil {
				return nil, err
			}
		}
		l.listed = append(l.listed, n.best)
	}
	return l.split(n), ctx.Err()
}

// search looks only a little above the bound, since a part may lack a rule that every good
// theory needs, and its optimum can then be far harder to find than the task's.
func (l *lister) search(ctx context.Context, n *node) ([]*node, error) {
	q := &Query{Part: n.Part, AtLeast: n.bound, Below: n.ceiling}
	if n.step <= 16*(l.Score+1) {
		q.Below = min(q.Below, n.bound+n.step)
	}
	if known := l.known(l.Count); len(known) == l.Count {
		q.Below = min(q.Below, max(known[l.Count-1].Score, n.bound+1))
	}
	rules, score, found, err := l.space.Search(ctx, q)
	switch {
	case err != nil:
		return nil, err
	case found:
		n.best = l.newTheory(rules, score)
		n.bound = max(n.bound, score)
	default:
		n.bound = q.Below
		n.step = min(2*n.step, n.ceiling)
	}
	return []*node{n}, nil
}

// searchLarger asks for a hypothesis that beats the bound once its further rules get a discount.
// Every tie does. What it finds need not be one, so that only tells where to split.
func (l *lister) searchLarger(ctx context.Context, n *node) ([]*node, error) {
	const finest = 16
	scale := max(1, min(finest, math.MaxInt32/(n.bound+1)))
	rules, _, found, err := l.space.Search(ctx, &Query{Part: n.Part, Below: scale * n.bound, scale: scale})
	if !found {
		return nil, err
	}
	further := l.undecided(n, rules)
	if len(further) == 0 {
		return nil, errors.New("a search beat a theory that an earlier one had proven best")
	}
	without, with := n.divide(further[0])
	without.larger = true
	return []*node{with, without}, nil
}

// undecided returns what n has yet to require of some rules: their candidates first, and then their levels.
func (l *lister) undecided(n *node, rules []Rule) []Rule {
	var left []Rule
	for _, r := range rules {
		if l.placesLater(n) {
			r = r.Anywhere()
		}
		if n.Allows(r) && !n.Requires(r) && !slices.Contains(left, r) {
			left = append(left, r)
		}
	}
	return left
}

func (l *lister) placesLater(n *node) bool { return n.Exactly == nil && l.space.RequiresAnyLevel() }

func (n *node) divide(r Rule) (without, with *node) {
	without = &node{Part: n.Part, bound: n.bound, ceiling: n.ceiling, step: 1}
	with = new(*without)
	without.Banned = append(slices.Clip(n.Banned), r)
	with.Required = append(slices.Clip(n.Required), r)
	return without, with
}

// split returns nodes that hold all that matters of n but its best hypothesis.
func (l *lister) split(n *node) []*node {
	var parts []*node
	rest := new(*n)
	for _, r := range l.undecided(n, n.best.Rules) {
		without, with := rest.divide(r)
		parts = append(parts, without)
		rest = with
	}
	if l.placesLater(n) && len(rest.Required) > 0 {
		placed := &node{Part: Part{Exactly: rest.Required}, best: n.best, bound: n.bound, ceiling: n.ceiling}
		parts = append(parts, placed)
	}
	rest.best = nil
	rest.ceiling = n.best.Score + 1
	for _, r := range l.undecided(rest, l.space.Free()) { // a length of 0 can get no discount
		without, with := rest.divide(r)
		parts = append(parts, with)
		rest = without
	}
	spare := n.best.Score
	for _, r := range rest.Required {
		spare -= l.space.Length(r)
	}
	if spare > 0 {
		rest.larger = true
		parts = append(parts, rest)
	}
	return parts
}

// shared returns the rules that no optimal theory does without.
func (l *lister) shared(ctx context.Context, allListed bool) ([]Rule, error) {
	optimal := slices.DeleteFunc(slices.Clone(l.listed), func(t *Theory) bool { return t.Score > l.Score })
	var shared []Rule
	for _, r := range l.Rules {
		name := l.space.RuleName(r.Anywhere())
		lacks := func(t *Theory) bool { return !slices.Contains(t.names, name) }
		q := &Query{AtLeast: l.Score, Below: l.Score + 1}
		// Several candidates may have one name, so each is banned as it turns up.
		for latest := l.Rules; !allListed && !slices.ContainsFunc(optimal, lacks); {
			for _, copied := range latest {
				if l.space.RuleName(copied.Anywhere()) == name {
					q.Banned = append(q.Banned, copied.Anywhere())
				}
			}
			rules, score, found, err := l.space.Search(ctx, q)
			if err != nil {
				return nil, err
			}
			if !found {
				break
			}
			latest = rules
			optimal = append(optimal, l.newTheory(rules, score))
		}
		if !slices.ContainsFunc(optimal, lacks) {
			shared = append(shared, r)
		}
	}
	return shared, nil
}
