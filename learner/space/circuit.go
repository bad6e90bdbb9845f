package space

import (
	"context"
	"errors"
	"slices"

	"github.com/loas/loas/ground"
	"github.com/loas/loas/ground/syntax"
	"github.com/loas/loas/internal/graph"
)

var errNoCircuit = errors.New("the program has a choice, or a loop through negation or an aggregate")

// circuit is a ground #bias that is stratified. Its inputs are the facts that may
// describe a rule, and they decide all other atoms. It keeps the values for the
// last facts, and passes on only what changes.
//
// Atoms on a loop could keep each other true. So such an atom becomes false whenever
// it loses a support, and true only once that has been passed on, if one is left.
type circuit struct {
	inputs  []ground.Atom // by the index of the fact
	current []*biasFact

	gates    []gate
	wires    [][]wire // by atom
	supports []int32  // by atom, the gates and facts that make it true; at 0, the violated constraints
	isTrue   []bool
	onLoop   []bool
	pending  []ground.Atom // on loops, and perhaps to become true
}

// gate is a ground rule.
type gate struct {
	excess   int64       // of the weights of its true literals over its bound
	head     ground.Atom // 0 for a constraint
	weighted bool
}

// wire is what a gate gains when an atom becomes true.
type wire struct {
	gate   int32
	weight int64
}

func newCircuit(ctx context.Context, bias syntax.Program, facts []*biasFact) (*circuit, error) {
	free := &syntax.Aggregate{}
	for _, fact := range facts {
		free.Elements = append(free.Elements, syntax.Element{Literal: &syntax.Literal{Atom: &fact.atom}})
	}
	bias.Rules = append(slices.Clip(bias.Rules), syntax.Rule{Choice: free})
	instance, err := ground.Ground(ctx, bias)
	if err != nil {
		return nil, err
	}
	if instance.Inconsistent() { // as when a fact that it requires has not been met yet
		return refusingCircuit(len(facts)), nil
	}
	atoms := instance.Program.Atoms + 1
	c := &circuit{wires: make([][]wire, atoms), supports: make([]int32, atoms), isTrue: make([]bool, atoms)}
	isInput := make([]bool, atoms)
	for _, fact := range facts {
		_, lit, err := instance.Lookup(fact.atom)
		if err != nil || lit <= 0 {
			return nil, errors.Join(errNoCircuit, err)
		}
		c.inputs = append(c.inputs, lit.Atom())
		isInput[lit] = true
	}
	for _, rule := range instance.Program.Rules {
		isFree := rule.Choice && !slices.ContainsFunc(rule.Head, func(a ground.Atom) bool { return !isInput[a] })
		switch {
		case isFree:
		case rule.Choice || len(rule.Head) > 1:
			return nil, errNoCircuit
		default:
			c.addGate(rule)
		}
	}
	if !c.findLoops() {
		return nil, errNoCircuit
	}
	c.settle()
	return c, nil
}

// refusingCircuit has a constraint that is always violated, and inputs that feed nothing.
func refusingCircuit(inputs int) *circuit {
	return &circuit{
		inputs: slices.Repeat([]ground.Atom{1}, inputs), supports: []int32{1, 0},
		wires: make([][]wire, 2), isTrue: make([]bool, 2), onLoop: make([]bool, 2),
	}
}

// addGate adds a rule as it stands while all atoms are false.
func (c *circuit) addGate(rule ground.Rule) {
	g := gate{excess: -rule.Bound, weighted: rule.Weights != nil}
	if rule.Weights == nil {
		g.excess = -int64(len(rule.Body))
	}
	if len(rule.Head) == 1 {
		g.head = rule.Head[0]
	}
	for i, lit := range rule.Body {
		weight := int64(1)
		if rule.Weights != nil {
			weight = rule.Weights[i]
		}
		if lit < 0 {
			g.excess += weight
			weight = -weight
		}
		c.wires[lit.Atom()] = append(c.wires[lit.Atom()], wire{int32(len(c.gates)), weight})
	}
	c.gates = append(c.gates, g)
}

// findLoops reports whether all loops run through positive literals of conjunctions.
func (c *circuit) findLoops() bool {
	feeds := make(graph.Graph, len(c.wires))
	for atom, wires := range c.wires {
		for _, w := range wires {
			feeds.Link(atom, int(c.gates[w.gate].head))
		}
	}
	component, _ := feeds.Components()
	c.onLoop = make([]bool, len(c.wires))
	for atom, wires := range c.wires {
		for _, w := range wires {
			g := c.gates[w.gate]
			if component[atom] != component[g.head] {
				continue
			}
			if w.weight < 0 || g.weighted {
				return false
			}
			c.onLoop[atom] = true
		}
	}
	return true
}

// settle passes on the gates that hold while all atoms are false.
func (c *circuit) settle() {
	var heads []ground.Atom
	for _, g := range c.gates {
		if g.excess >= 0 {
			heads = append(heads, g.head)
		}
	}
	for _, head := range heads {
		c.support(head, 1)
	}
}

// support gives an atom one more reason to hold, or one fewer.
func (c *circuit) support(atom ground.Atom, change int32) {
	c.supports[atom] += change
	if !c.onLoop[atom] {
		c.set(atom, c.supports[atom] > 0)
		return
	}
	if change < 0 {
		c.set(atom, false)
	}
	c.pending = append(c.pending, atom)
}

func (c *circuit) set(atom ground.Atom, value bool) {
	if c.isTrue[atom] == value {
		return
	}
	c.isTrue[atom] = value
	change := int64(-1)
	if value {
		change = 1
	}
	for _, w := range c.wires[atom] {
		g := &c.gates[w.gate]
		before := g.excess >= 0
		g.excess += change * w.weight
		switch after := g.excess >= 0; {
		case after && !before:
			c.support(g.head, 1)
		case before && !after:
			c.support(g.head, -1)
		}
	}
}

func (c *circuit) knows(facts []*biasFact) bool {
	return !slices.ContainsFunc(facts, func(f *biasFact) bool { return f.index >= len(c.inputs) })
}

// holds reports whether no constraint is violated if just these facts hold.
func (c *circuit) holds(facts []*biasFact) bool {
	same := 0
	for same < min(len(facts), len(c.current)) && facts[same] == c.current[same] {
		same++
	}
	for _, fact := range facts[same:] {
		c.support(c.inputs[fact.index], 1)
	}
	for _, fact := range c.current[same:] {
		c.support(c.inputs[fact.index], -1)
	}
	c.current = append(c.current[:same], facts[same:]...)
	for len(c.pending) > 0 {
		atom := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		c.set(atom, c.supports[atom] > 0)
	}
	return c.supports[0] == 0
}
