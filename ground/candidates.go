package ground

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
)

// Candidates is a background with rules of which any subset may be added to it.
// It is safe for concurrent use.
type Candidates struct {
	g       *Grounder
	queries *Queries
}

// Guarded is the ground program of one context under all candidates at once.
//
// Take any subset H of the candidates, and add to Program a fact for each guard
// that has a rule in H. The answer sets then agree with those of the background,
// the context and H: on whether there is one, on the observed atoms and on all
// costs. Whatever can affect none of these may be missing, so answer sets that
// differ only there may have become one.
//
// The same input gives the same Guarded. Results share parts, so they must not be changed.
type Guarded struct {
	Program  Program // Levels are the costs of the background's own weak constraints
	Guards   []Guard
	Observed []Lit  // for each observed atom, a literal that is true exactly when it holds; never 0
	Costs    []Cost // for each candidate weak constraint, as Queries.Ground gives it
}

// Guard is an atom that stands for "at least one of these candidates is in the
// hypothesis". It heads no rule, and occurs only positively, in conjunctions.
type Guard struct {
	Atom  Atom
	Rules []int32 // places among the candidate rules; ascending, and not empty
}

// guardPredicate holds the guards. No user can write its name.
const guardPredicate = "#guard"

// CompileCandidates is Compile for a background with candidate rules and
// candidate weak constraints. It keeps both slices.
func CompileCandidates(ctx context.Context, background syntax.Program, rules []syntax.Rule, weaks []syntax.Weak,
	contexts ...syntax.Program) (*Candidates, error) {
	all := syntax.Fun(guardPredicate, syntax.Range(syntax.Int(0), syntax.Int(len(rules)-1)))
	choice := syntax.Rule{Choice: &syntax.Aggregate{Elements: syntax.NewRule(all).Head}}
	background.Rules = append(slices.Clip(background.Rules), choice)
	for i, r := range rules {
		r.Body = append(slices.Clip(r.Body), syntax.Atom(syntax.Fun(guardPredicate, syntax.Int(i))))
		background.Rules = append(background.Rules, r)
	}
	g, err := Compile(ctx, background, contexts...)
	if err != nil {
		return nil, err
	}
	queries, err := g.Queries(ctx, weaks)
	if err != nil {
		return nil, err
	}
	return &Candidates{g, queries}, nil
}

// Ground grounds the background and all candidates with a context, as
// Grounder.Ground does. The observed atoms are evaluated as by Instance.Lookup.
func (c *Candidates) Ground(ctx context.Context, context syntax.Program, observed []syntax.Term) (*Guarded, error) {
	in, err := c.g.Ground(ctx, context)
	if err != nil {
		return nil, err
	}
	program, costs, err := c.queries.Ground(ctx, in)
	if err != nil {
		return nil, err
	}
	program.Atoms++
	underived := Atom(program.Atoms)
	result := &Guarded{Program: program, Costs: costs}
	for _, atom := range observed {
		truth, l, err := in.Lookup(atom)
		if err != nil {
			return nil, err
		}
		result.Observed = append(result.Observed, [...]Lit{False: underived.Pos(), True: underived.Neg(), Open: l}[truth])
	}
	ruleOf := make([]int32, program.Atoms+1) // counted from 1
	guard := c.g.symbols.functor(functorInfo{name: guardPredicate, arity: 1, kind: syntax.Function})
	for i, atom := range c.g.base.atoms {
		if f, args := c.g.symbols.split(atom); f == guard {
			rule, _ := c.g.symbols.integer(args[0])
			ruleOf[c.g.base.state(i)] = int32(rule) + 1
		}
	}
	result.Program.Rules = slices.DeleteFunc(slices.Clone(program.Rules), func(r Rule) bool {
		return r.Choice && ruleOf[r.Head[0]] != 0
	})
	for _, r := range result.Program.Rules {
		for _, l := range r.Body {
			if rule := ruleOf[l.Atom()]; rule != 0 {
				result.Guards = append(result.Guards, Guard{l.Atom(), []int32{rule - 1}})
				ruleOf[l.Atom()] = 0
			}
		}
	}
	return result, nil
}
