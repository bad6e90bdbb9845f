// Package task writes a table and its pairs as the learning task that they stand for.
package task

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/preference"
	"github.com/loas/loas/learner/table/internal/asp"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/encoding"
	"github.com/loas/loas/learner/table/internal/naming"
	"github.com/loas/loas/learner/table/rule"
)

const pairPrefix = "o"

// PairID returns the name of the pair with this index.
func PairID(index int) string { return pairPrefix + strconv.Itoa(index+1) }

// Builder holds a task, to which one of its methods adds the space.
type Builder struct {
	task      syntax.Task
	remark    string
	features  encoding.Features
	encodings encoding.List
}

var relations = map[preference.Label]syntax.Relation{
	preference.First:  syntax.Less,
	preference.Tie:    syntax.Equal,
	preference.Second: syntax.Greater,
}

// New starts a task with an example for each item and an ordering for each pair.
func New(ctx context.Context, itemIDs []string, features encoding.Features, pairs []body.Pair) (*Builder, error) {
	contexts, err := asp.Facts(ctx, features, len(itemIDs))
	if err != nil {
		return nil, err
	}
	b := &Builder{features: features, encodings: features.Encodings()}
	ids := exampleIDs(itemIDs)
	for i, facts := range contexts {
		b.task.Examples = append(b.task.Examples, syntax.Example{ID: ids[i], Context: facts})
	}
	for i, p := range pairs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		b.task.Orderings = append(b.task.Orderings, syntax.Ordering{
			ID:       PairID(i),
			Penalty:  int(p.Penalty),
			First:    ids[p.First],
			Second:   ids[p.Second],
			Relation: relations[p.Label],
		})
	}
	return b, nil
}

// String returns the text of the task.
func (b *Builder) String() string { return b.remark + b.task.String() }

// exampleIDs keeps the items' names clear of those of the pairs.
func exampleIDs(ids []string) []string {
	names := naming.Constants(ids, "item", naming.IsIdentifier)
	likePair := func(name string) bool { return strings.TrimRight(name, "0123456789") == pairPrefix }
	if slices.ContainsFunc(names, likePair) {
		for i := range names {
			names[i] = "item_" + names[i]
		}
	}
	return names
}

// DeclareModes writes the paper's bias as the paper does. Modes cannot say "one
// category of any column", so it declines a table with several such columns.
func (b *Builder) DeclareModes(levels int) bool {
	var categorical encoding.Features
	var numeric []syntax.Constant
	for _, f := range b.features {
		if !f.Categorical {
			numeric = append(numeric, syntax.Constant{Type: "val", Value: syntax.Fun(f.Atom)})
		} else if !f.Identifies() {
			categorical = append(categorical, f)
		}
	}
	reserved := func(f encoding.Feature) bool { return f.Atom == "var" || f.Atom == "const" }
	if len(categorical) > 1 || slices.ContainsFunc(categorical, reserved) {
		return false
	}
	placeholder := func(kind, of string) syntax.Term { return syntax.Fun(kind, syntax.Fun(of)) }
	t := &b.task
	t.MaxP = new(levels)
	t.MaxV = new(1)
	t.Constants = numeric
	t.Weights = []syntax.Term{syntax.Fun("val"), syntax.Int(1), syntax.Int(-1)}
	value := syntax.Fun(asp.ValuePredicate, placeholder("const", "val"), placeholder("var", "val"))
	t.Modes = []syntax.Mode{{Recall: 1, Literal: syntax.Atom(value)}}
	for _, f := range categorical {
		atom := syntax.Fun(f.Atom, placeholder("const", "category"))
		t.Modes = append(t.Modes, syntax.Mode{Recall: 1, Literal: syntax.Atom(atom), Positive: true})
		for _, k := range f.Categories {
			t.Constants = append(t.Constants, syntax.Constant{Type: "category", Value: asp.CategoryTerm(k)})
		}
	}
	return true
}

// ListLevels lists each body on each level, with each allowed sign. It stops if ctx ends.
func (b *Builder) ListLevels(ctx context.Context, table *body.Table, bodies []body.Body, levels int) {
	for level := 1; level <= levels && ctx.Err() == nil; level++ {
		for _, candidate := range bodies {
			sign, monotone := table.RewardSign(candidate.Term())
			for _, weight := range []int64{-1, 1} {
				if monotone && int(weight) != sign {
					b.list(b.features.Decode(body.Rule{Term: candidate.Term(), Weight: weight, Level: level}))
				}
			}
		}
	}
}

// ListWeights lists a scorecard's rules, each with its own weight and a range of others.
func (b *Builder) ListWeights(rules []rule.Rule) {
	const mostSteps = 50 // on each side of 0
	b.remark = "% The bodies of a scorecard, with a range of weights. Learn with --multi-wc.\n"
	heaviest := 0
	for _, r := range rules {
		heaviest = max(heaviest, r.Weight, -r.Weight)
	}
	for _, r := range rules {
		// Heavy weights go in steps of a tenth of the rule's own.
		steps := heaviest
		weightAt := func(step int) int { return step }
		if own := int64(r.Weight); heaviest > mostSteps {
			steps = 20
			weightAt = func(step int) int { return int(own * int64(step) / 10) }
		}
		for step := -steps; step <= steps; step++ {
			r.Weight = weightAt(step)
			_, overflow := b.features.Costs(r, len(b.task.Examples))
			if r.Weight != 0 && r.Weight != weightAt(step-1) && overflow < 0 {
				b.list(r)
			}
		}
	}
}

func (b *Builder) list(r rule.Rule) {
	weak := asp.Weak(r, b.encodings)
	b.task.Candidates = append(b.task.Candidates, syntax.Candidate{Length: len(weak.Body), Rule: weak})
}
