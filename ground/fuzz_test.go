package ground_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
)

// FuzzGround checks that any program is refused with a position or grounds to a
// well-formed one, and that its weak constraints work as queries.
func FuzzGround(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(newGenerator(seed, seed%2 == 0).program().text())
	}
	for _, c := range chainCases {
		f.Add(c.program)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, "#include") {
			t.Skip("it would read files")
		}
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		p, err := syntax.ParseProgram(ctx, "f", text)
		if err != nil {
			t.Skip(err)
		}
		err = groundAndQuery(ctx, t, p)
		if err == nil || ctx.Err() != nil {
			return
		}
		e, ok := errors.AsType[*syntax.Error](err)
		if !ok || e.Pos.Line == 0 && !strings.HasPrefix(e.Message, "in the fact") {
			t.Fatalf("error without a position: %v", err)
		}
	})
}

func groundAndQuery(ctx context.Context, t *testing.T, p syntax.Program) error {
	context := syntax.Program{Rules: p.Rules[:len(p.Rules)/2]}
	p.Rules = p.Rules[len(context.Rules):]
	g, err := ground.Compile(ctx, p, context)
	if err != nil {
		return err
	}
	in, err := g.Ground(ctx, context)
	if err != nil {
		return err
	}
	queries, err := g.Queries(ctx, p.Weaks)
	if err != nil {
		return err
	}
	program, functions, err := queries.Ground(ctx, in)
	if err != nil {
		return err
	}
	checkWellFormed(t, program)
	costs := make([]int64, queries.Len())
	if err := queries.NewEvaluator().Costs(ctx, in, nil, costs); err != nil || !in.Decided() {
		return err
	}
	for i, cost := range costs {
		if len(program.Rules) == 0 && functions[i].Of(make(ground.Model, program.Atoms+1)) != cost {
			t.Fatalf("%v costs %d, but grounds to %v", p.Weaks[i], cost, functions[i])
		}
	}
	return nil
}

func checkWellFormed(t *testing.T, p ground.Program) {
	for _, r := range p.Rules {
		ok := r.Weights == nil || len(r.Weights) == len(r.Body)
		for _, a := range r.Head {
			ok = ok && 1 <= a && int(a) <= p.Atoms
		}
		for _, l := range r.Body {
			ok = ok && l != 0 && int(l.Atom()) <= p.Atoms
		}
		for _, weight := range r.Weights {
			ok = ok && weight > 0
		}
		if !ok {
			t.Fatalf("malformed rule %+v", r)
		}
	}
}
