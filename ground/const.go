package ground

import (
	"context"
	"slices"

	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/graph"
)

// defineConsts evaluates #const statements, which may use each other in any order.
func (p *planner) defineConsts(consts []syntax.Const) {
	place := map[string]int{}
	for i := range consts {
		p.tick(1)
		c := &consts[i]
		if earlier, ok := place[c.Name]; ok && syntax.Compare(consts[earlier].Value, c.Value) != 0 {
			p.at = &c.Pos
			refuse("#const %s already has another value", c.Name)
		}
		place[c.Name] = i
	}
	needs := make(graph.Graph, len(consts))
	order := make([]int, len(consts))
	for i, c := range consts {
		order[i] = i
		c.Value.Replace(func(t syntax.Term) (syntax.Term, bool) {
			if j, ok := place[t.Name]; ok && t.Kind == syntax.Function && len(t.Args) == 0 {
				needs.Link(i, j)
			}
			return t, false
		})
	}
	part, _ := needs.Components()
	slices.SortStableFunc(order, func(i, j int) int { return int(part[i] - part[j]) })
	for _, i := range order {
		p.tick(1)
		c := &consts[i]
		p.at = &c.Pos
		if slices.ContainsFunc(needs[i], func(j int32) bool { return part[j] == part[i] }) {
			refuse("#const %s depends on itself", c.Name)
		}
		v := p.single(&c.Value, p.expr)
		if v == undefined {
			refuse("the value of #const %s is undefined", c.Name)
		}
		p.consts[c.Name] = v
	}
}

// Values returns the values of a term without variables, in the order written
// and each once: it expands intervals and pools, and applies arithmetic and
// #const. An error is reported at pos.
func (g *Grounder) Values(ctx context.Context, pos syntax.Pos, term syntax.Term) (values []syntax.Term, err error) {
	if isName := term.Kind == syntax.Function && len(term.Args) == 0; isName && len(g.consts) == 0 {
		return []syntax.Term{term}, ctx.Err() // the usual case needs no worker
	}
	w := g.newWorker()
	defer w.catch(&err)
	w.start(ctx, MaxSteps, new(Program))
	w.at = &pos
	p := g.newPlanner(&w.machine)
	for _, c := range p.unpool(clause{terms: []syntax.Term{term}}) {
		root := new(node)
		e := p.expr(&p.outermost(root, c, -1)[0])
		p.last.onMatch(func(w *worker) {
			if v := w.eval(&e); v != undefined {
				if _, added := w.seen.add([]value{v}, 0); added {
					w.charge(ruleBytes * w.size(v))
					values = append(values, w.term(v))
				}
			}
		})
		w.run(&plan{pos: &pos, root: root, slots: p.slots})
	}
	return values, nil
}
