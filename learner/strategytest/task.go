package strategytest

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"strings"

	"github.com/loas/loas/learner"
)

// Every atom of a test task is v(Feature,Value). A set of atoms is one word.
const (
	maxFeatures      = 16
	valuesPerFeature = 4
	maxLevels        = 5
)

type atomSet uint64

func (s atomSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for ; s != 0; s &= s - 1 { // each set bit, lowest first
			if !yield(bits.TrailingZeros64(uint64(s))) {
				return
			}
		}
	}
}

func featureAtoms(feature int) atomSet {
	return (1<<valuesPerFeature - 1) << (feature * valuesPerFeature)
}

func atomValue(atom int) int64 { return [valuesPerFeature]int64{1, 0, 2, 5}[atom%valuesPerFeature] }

// body is a conjunction of literals.
type body struct{ positive, negative atomSet }

// rule has one atom in its head, or none if it is a constraint.
type rule struct {
	head   atomSet
	choice bool
	body   body
}

// weak is a weak constraint. It costs weight if its body holds or, with a
// feature, weight times the sum of that feature's values.
type weak struct {
	body    body
	feature int // or noFeature
	weight  int64
	levels  []int // rising indexes into task.priorities
	length  int64
}

const noFeature = -1

type example struct {
	negative bool
	penalty  int64
	wanted   body // inclusions and exclusions
	facts    atomSet
	rules    []rule
}

type ordering struct {
	first, second int
	operator      string
	cautious      bool
	penalty       int64
}

var operators = []string{"<", ">", "<=", ">=", "=", "!="}

// task describes a learning task with none of the product's types, so that the
// exhaustive search can audit all that lies between the text and the result.
type task struct {
	priorities []int // falling
	rules      []rule
	background []weak
	candidates []weak
	examples   []example
	orderings  []ordering
	multiWC    bool

	scoreBelow int64
	work       int64 // the budget of the run that is cut short
	seed       uint64
	asText     bool // whether it reaches the strategy through the parser and grounder
}

func (t *task) clone() *task {
	c := *t
	c.rules = slices.Clone(t.rules)
	c.background = slices.Clone(t.background)
	c.candidates = slices.Clone(t.candidates)
	c.examples = slices.Clone(t.examples)
	c.orderings = slices.Clone(t.orderings)
	return &c
}

func (t *task) options(s learner.Strategy) learner.Options {
	return learner.Options{Strategy: s, Threads: 1, Seed: t.seed, ScoreBelow: t.scoreBelow}
}

// String returns the task as a .las file.
func (t *task) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%% flags: --seed=%d", t.seed)
	if t.multiWC {
		b.WriteString(" --multi-wc")
	}
	if t.scoreBelow > 0 {
		fmt.Fprintf(&b, "\n%% Options.ScoreBelow: %d", t.scoreBelow)
	}
	b.WriteString("\n")
	for _, r := range t.rules {
		fmt.Fprintln(&b, r)
	}
	for i, w := range t.background {
		fmt.Fprintln(&b, w.text(t.priorities[w.levels[0]], fmt.Sprint("b", i)))
	}
	for i, w := range t.candidates {
		for _, level := range w.levels {
			fmt.Fprintln(&b, w.length, "~", w.text(t.priorities[level], fmt.Sprint("c", i)))
		}
	}
	for i, e := range t.examples {
		context := atomNames(e.facts, "", ".")
		for _, r := range e.rules {
			context = append(context, r.String())
		}
		fmt.Fprintf(&b, "#%s(e%d%s, {%s}, {%s}, {%s}).\n", either(e.negative, "neg", "pos"), i, price(e.penalty),
			strings.Join(atomNames(e.wanted.positive, "", ""), ", "),
			strings.Join(atomNames(e.wanted.negative, "", ""), ", "), strings.Join(context, " "))
	}
	for i, o := range t.orderings {
		fmt.Fprintf(&b, "#%s_ordering(o%d%s, e%d, e%d, %s).\n",
			either(o.cautious, "cautious", "brave"), i, price(o.penalty), o.first, o.second, o.operator)
	}
	return b.String()
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func price(penalty int64) string { return either(penalty > 0, fmt.Sprint("@", penalty), "") }

func atomNames(atoms atomSet, prefix, suffix string) []string {
	var names []string
	for a := range atoms.all() {
		names = append(names, fmt.Sprintf("%sv(f%d,%d)%s", prefix, a/valuesPerFeature, atomValue(a), suffix))
	}
	return names
}

func (b body) literals() []string {
	return append(atomNames(b.positive, "", ""), atomNames(b.negative, "not ", "")...)
}

func (r rule) String() string {
	head := strings.Join(atomNames(r.head, either(r.choice, "0 { ", ""), either(r.choice, " } 1", "")), "")
	if r.body == (body{}) {
		return head + "."
	}
	return strings.TrimSpace(head+" :- "+strings.Join(r.body.literals(), ", ")) + "."
}

// text prints the constraint with a tag in its tuple, by which it is known
// again in a learned theory.
func (w weak) text(priority int, tag string) string {
	if w.feature == noFeature {
		return fmt.Sprintf(":~ %s.[%d@%d, %s]", strings.Join(w.body.literals(), ", "), w.weight, priority, tag)
	}
	literals := append(w.body.literals(), fmt.Sprintf("v(f%d,X)", w.feature))
	return fmt.Sprintf(":~ %s.[%d*X@%d, %s, X]", strings.Join(literals, ", "), w.weight, priority, tag)
}
