package table

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/learner/table/internal/body"
	"github.com/loas/loas/learner/table/internal/naming"
)

// WriteTask writes the learning task that the table stands for, on which the
// theory has the same score.
//
// For a lexicographic theory the task has the same space, and so the same
// optimum. A scorecard's space is too large to write down: the task lists the
// bodies that were chosen with every weight, and needs several rules on a level.
func (r *Result) WriteTask(ctx context.Context, w io.Writer) error {
	f, task := &r.fitter, &syntax.Task{}
	features := make([]*feature, len(f.features))
	for i := range features {
		features[i] = &f.features[i]
	}
	ids := exampleIDs(f.items.ids)
	for i, facts := range facts(features, f.items.Len()) {
		task.Examples = append(task.Examples, syntax.Example{ID: ids[i], Context: facts})
	}
	relations := [...]syntax.Relation{Second + 1: syntax.Greater, Tie + 1: syntax.Equal, First + 1: syntax.Less}
	for i, p := range r.pairs {
		task.Orderings = append(task.Orderings, syntax.Ordering{
			ID: pairID(i), Penalty: int(p.penalty()), First: ids[p.First], Second: ids[p.Second], Relation: relations[p.Label+1],
		})
	}
	var remark string
	if r.Model == Scorecard {
		remark = "% The bodies of a scorecard, with each weight. Learn with --multi-wc.\n"
		f.listWeights(task, r.rules)
	} else if !f.declareModes(task) {
		f.listLevels(ctx, task, r.pairs)
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	_, err := io.WriteString(w, remark+task.String())
	return err
}

// exampleIDs keeps the items' names clear of those of the pairs.
func exampleIDs(ids []string) []string {
	names := naming.Constants(ids, "item", naming.IsIdentifier)
	if slices.ContainsFunc(names, func(name string) bool { return strings.TrimRight(name, "0123456789") == pairPrefix }) {
		for i := range names {
			names[i] = "item_" + names[i]
		}
	}
	return names
}

// declareModes writes the paper's bias as the paper does. Modes cannot say "one
// category of any column", so it declines a table with several such columns.
func (f *fitter) declareModes(task *syntax.Task) bool {
	var categorical []*feature
	var numeric []syntax.Constant
	for i, c := range f.columns {
		if feature := &f.features[i]; !feature.categorical {
			numeric = append(numeric, syntax.Constant{Type: "val", Value: syntax.Fun(feature.Atom)})
		} else if !c.Ignored {
			categorical = append(categorical, feature)
		}
	}
	reserved := func(c *feature) bool { return c.Atom == "var" || c.Atom == "const" }
	if f.table().Rich || len(categorical) > 1 || slices.ContainsFunc(categorical, reserved) {
		return false
	}
	placeholder := func(kind, of string) syntax.Term { return syntax.Fun(kind, syntax.Fun(of)) }
	task.MaxP, task.MaxV, task.Constants = new(f.Levels), new(1), numeric
	task.Weights = []syntax.Term{syntax.Fun("val"), syntax.Int(1), syntax.Int(-1)}
	value := syntax.Fun(valuePredicate, placeholder("const", "val"), placeholder("var", "val"))
	task.Modes = []syntax.Mode{{Recall: 1, Literal: syntax.Atom(value)}}
	for _, feature := range categorical {
		atom := syntax.Fun(feature.Atom, placeholder("const", "category"))
		task.Modes = append(task.Modes, syntax.Mode{Recall: 1, Literal: syntax.Atom(atom), Positive: true})
		for _, k := range feature.Categories {
			task.Constants = append(task.Constants, syntax.Constant{Type: "category", Value: k.term()})
		}
	}
	return true
}

func (f *fitter) listLevels(ctx context.Context, task *syntax.Task, pairs []Pair) {
	bodies, _ := lexicographicBodies(ctx, f.table(), f.lexicographicSample(pairs))
	for level := 1; level <= f.Levels && ctx.Err() == nil; level++ {
		for _, b := range bodies {
			f.list(task, body.Rule{Body: b, Weight: -1, Level: level})
			f.list(task, body.Rule{Body: b, Weight: 1, Level: level})
		}
	}
}

func (f *fitter) listWeights(task *syntax.Task, rules []body.Rule) {
	features := f.featureSet()
	var heaviest int64
	for _, r := range rules {
		heaviest = max(heaviest, r.Weight, -r.Weight)
	}
	for _, r := range rules {
		for r.Weight = -heaviest; r.Weight <= heaviest; r.Weight++ {
			if _, overflow := f.rule(r).costs(features, f.items.Len()); r.Weight != 0 && overflow < 0 {
				f.list(task, r)
			}
		}
	}
}

func (f *fitter) featureSet() featureSet {
	set := featureSet{}
	for i := range f.features {
		set[f.features[i].Name] = &f.features[i]
	}
	return set
}

func (f *fitter) list(task *syntax.Task, r body.Rule) {
	weak := f.rule(r).weak(func(column string) encoding {
		return f.features[slices.IndexFunc(f.features, func(x feature) bool { return x.Name == column })].encoding
	})
	task.Candidates = append(task.Candidates, syntax.Candidate{Length: len(weak.Body), Rule: weak})
}
