// Package rules holds the problem that a search sees when a task learns rules,
// choices or hard constraints, perhaps with weak constraints too.
//
// Such a hypothesis changes the answer sets of the examples, so there is no table
// of costs. A search has two ways to look at them. A [Trial] tests one hypothesis,
// and [Problem.Ground] gives the program of an example under all of them at once.
package rules

import (
	"context"
	"slices"
	"sync"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/internal/costmodel"
	"github.com/loas/loas/learner/space"
)

// Problem asks for the hypothesis of least score: the lengths of its rules, plus
// the penalties of the requirements that it fails. It must not be changed, and is
// safe for concurrent use.
type Problem struct {
	Space
	Examples     []Example // the distinct ones
	Requirements []Requirement
	Notes        []syntax.Note // on the ids of the task

	background syntax.Program
	contexts   []exampleContext
	sample     []syntax.Program          // contexts that together define every predicate that any does
	defined    map[syntax.Signature]bool // the predicates in the heads of the background and the contexts
	programs   *programs                 // under all candidates
}

// Space is what a hypothesis may use.
type Space struct {
	Rules []space.Rule
	Weaks []space.Candidate

	// MultiWC allows several weak constraints on a level. Otherwise a level takes at most one.
	MultiWC bool
}

// Example is a context with inclusions and exclusions. Its answer sets are those
// of the background, the hypothesis and the context that hold all the inclusions
// and none of the exclusions.
type Example struct {
	Context int // examples with equal contexts have the same number

	included, excluded []int // places among the observed atoms of the context
}

type exampleContext struct {
	program  syntax.Program
	observed []syntax.Term // the atoms that its examples name
}

// Requirement stands for equal examples or orderings of the task. Each of these is
// about a witness: an answer set of one example, or an answer set of each of two
// whose costs compare in a certain way.
type Requirement struct {
	Examples []int // one or two

	// Costs says how the costs of a witness compare, if there are two examples.
	// It is a learner.Relation.
	Costs costmodel.Relation

	// Wanted says that there must be a witness, as for a #pos or a brave ordering.
	// Otherwise there must be none, as for a #neg or a cautious ordering.
	Wanted bool

	Penalty int64 // 0 makes it hard

	// Name is that of a statement that it stands for, which is hard if the requirement is.
	Name string
}

// Hard reports whether every solution must meet the requirement.
func (r Requirement) Hard() bool { return r.Penalty == 0 }

// WithSpace returns the problem with other candidates.
func (p *Problem) WithSpace(s Space) *Problem {
	next := *p
	next.Space = s
	next.programs = p.newPrograms(func(ctx context.Context) (*ground.Candidates, error) {
		rules := make([]syntax.Rule, len(s.Rules))
		for i := range rules {
			rules[i] = s.Rules[i].Rule
		}
		weaks := make([]syntax.Weak, len(s.Weaks))
		for i := range weaks {
			weaks[i] = s.Weaks[i].Rule
		}
		return ground.CompileCandidates(ctx, p.background, rules, weaks, p.sample...)
	})
	return &next
}

// Ground returns the program of an example under all candidates, and the literals
// that its inclusions and exclusions ask for. The guards name places in Rules, and
// the costs are those of Weaks. Examples with one context get the same program.
func (p *Problem) Ground(ctx context.Context, example int) (*ground.Guarded, []ground.Lit, error) {
	return p.programs.of(ctx, p.Examples[example])
}

// programs grounds each context when it is first asked for.
type programs struct {
	contexts   []exampleContext
	compile    func(context.Context) (*ground.Candidates, error)
	candidates lazy[ground.Candidates]
	guarded    []lazy[ground.Guarded] // by context
}

func (p *Problem) newPrograms(compile func(context.Context) (*ground.Candidates, error)) *programs {
	return &programs{contexts: p.contexts, compile: compile, guarded: make([]lazy[ground.Guarded], len(p.contexts))}
}

func (s *programs) of(ctx context.Context, e Example) (*ground.Guarded, []ground.Lit, error) {
	guarded, err := s.guarded[e.Context].get(ctx, func(ctx context.Context) (*ground.Guarded, error) {
		candidates, err := s.candidates.get(ctx, s.compile)
		if err != nil {
			return nil, err
		}
		c := &s.contexts[e.Context]
		return candidates.Ground(ctx, c.program, c.observed)
	})
	if err != nil {
		return nil, nil, err
	}
	assumed := slices.Grow([]ground.Lit(nil), len(e.included)+len(e.excluded))
	for _, at := range e.included {
		assumed = append(assumed, guarded.Observed[at])
	}
	for _, at := range e.excluded {
		assumed = append(assumed, -guarded.Observed[at])
	}
	return guarded, assumed, nil
}

// lazy is a value that is computed once. A failure is not kept, since it may be that of one caller's context.
type lazy[T ground.Candidates | ground.Guarded] struct {
	mu    sync.Mutex
	value *T
}

func (l *lazy[T]) get(ctx context.Context, compute func(context.Context) (*T, error)) (*T, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.value != nil {
		return l.value, nil
	}
	value, err := compute(ctx)
	if err == nil {
		l.value = value
	}
	return value, err
}
