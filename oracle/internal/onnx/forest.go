package onnx

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// forest is a TreeEnsembleClassifier or TreeEnsembleRegressor: what random forests and gradient
// boosting export.
type forest struct {
	branches []branch
	roots    []int
	features int // one more than the highest feature tested
	targets  int
	base     []float64
	share    float64 // of each tree in the total
	// A classifier of two classes may store only the second's score. The first's is then
	// complement minus it: 1 for a probability, 0 for a margin.
	binary     bool
	complement float64
}

// branch is a node of a tree. A leaf has no outcomes.
type branch struct {
	holds     outcome // the outcomes of the comparison that lead to yes
	feature   int
	threshold float64
	yes, no   int
	votes     []vote
}

type vote struct {
	target int
	weight float64
}

// outcome is a set of ways in which a value may compare with a threshold.
type outcome uint8

const (
	below outcome = 1 << iota
	equal
	above
	missing
)

var errBadForest = errors.New("its trees are damaged")

func branchMode(mode string) (outcome, error) {
	// In this order, each mode's index is its set of outcomes.
	modes := []string{"LEAF", "BRANCH_LT", "BRANCH_EQ", "BRANCH_LEQ", "BRANCH_GT", "BRANCH_NEQ", "BRANCH_GTE"}
	index := slices.Index(modes, mode)
	if index < 0 {
		return 0, fmt.Errorf("the branch mode %q is not supported", mode)
	}
	if mode == "BRANCH_NEQ" {
		return outcome(index) | missing, nil
	}
	return outcome(index), nil
}

type branchID struct{ tree, node float64 }

func compileForest(n *node) (kernel, error) {
	f := &forest{targets: n.integer("n_targets", 1), base: n.numbers("base_values"), share: 1}
	positions, err := f.readBranches(n)
	if err != nil {
		return nil, err
	}
	prefix := "target_"
	if n.operator == "TreeEnsembleClassifier" {
		prefix, f.targets = "class_", len(n.classes())
	}
	trees, nodes := n.numbers(prefix+"treeids"), n.numbers(prefix+"nodeids")
	targets, weights := toInts(n.numbers(prefix+"ids")), n.numbers(prefix+"weights")
	if len(trees) == 0 || !sameLengths(len(trees), len(nodes), len(targets), len(weights)) ||
		slices.Min(targets) < 0 || slices.Max(targets) >= f.targets || len(f.base) > f.targets {
		return nil, errBadForest
	}
	if prefix == "class_" && f.targets == 2 && slices.Min(targets) == slices.Max(targets) {
		f.binary = true
		if n.text("post_transform", "NONE") == "NONE" && slices.Min(weights) >= 0 {
			f.complement = 1
		}
		targets = slices.Repeat([]int{1}, len(targets))
		if len(f.base) == 1 {
			f.base = []float64{0, f.base[0]}
		}
	}
	for i := range trees {
		at, ok := positions[branchID{trees[i], nodes[i]}]
		if !ok {
			return nil, errBadForest
		}
		f.branches[at].votes = append(f.branches[at].votes, vote{targets[i], weights[i]})
	}
	switch aggregate := n.text("aggregate_function", "SUM"); aggregate {
	case "SUM":
	case "AVERAGE":
		f.share = 1 / float64(len(f.roots))
	default:
		return nil, fmt.Errorf("the aggregate %q is not supported", aggregate)
	}
	return f.run, nil
}

func sameLengths(lengths ...int) bool { return slices.Min(lengths) == slices.Max(lengths) }

func (f *forest) readBranches(n *node) (map[branchID]int, error) {
	trees, nodes, modes := n.numbers("nodes_treeids"), n.numbers("nodes_nodeids"), n.texts("nodes_modes")
	features, thresholds := n.numbers("nodes_featureids"), n.numbers("nodes_values")
	yes, no := n.numbers("nodes_truenodeids"), n.numbers("nodes_falsenodeids")
	missingIsYes := n.numbers("nodes_missing_value_tracks_true")
	if !sameLengths(len(trees), len(nodes), len(modes), len(features), len(thresholds), len(yes), len(no)) {
		return nil, errBadForest
	}
	positions := make(map[branchID]int, len(trees))
	// No root has a parent and no branch has two, so every walk from a root ends.
	reached := make([]bool, len(trees))
	for i, tree := range trees {
		positions[branchID{tree, nodes[i]}] = i
		if i == 0 || tree != trees[i-1] {
			f.roots, reached[i] = append(f.roots, i), true
		}
	}
	child := func(id branchID) int {
		at, ok := positions[id]
		if !ok || reached[at] {
			return -1
		}
		reached[at] = true
		return at
	}
	f.branches = make([]branch, len(trees))
	for i, tree := range trees {
		holds, err := branchMode(modes[i])
		if err != nil {
			return nil, err
		}
		if holds == 0 {
			continue
		}
		if i < len(missingIsYes) && missingIsYes[i] != 0 {
			holds |= missing
		}
		b := branch{holds: holds, feature: toInt(features[i]), threshold: thresholds[i],
			yes: child(branchID{tree, yes[i]}), no: child(branchID{tree, no[i]})}
		if min(b.feature, b.yes, b.no) < 0 {
			return nil, errBadForest
		}
		f.branches[i], f.features = b, max(f.features, b.feature+1)
	}
	return positions, nil
}

func (f *forest) run(c *call) (tensor, error) {
	x := c.in[0]
	if x.width() < f.features {
		return tensor{}, fmt.Errorf("its trees test %d inputs, but there are %d", f.features, x.width())
	}
	rows := len(x.data) / x.width()
	if int64(rows)*int64(len(f.branches)) > maxOperations {
		return tensor{}, errTooLarge
	}
	y, err := c.tensor(rows, f.targets)
	if err != nil {
		return tensor{}, err
	}
	for r := range rows {
		scores := y.data[r*f.targets:][:f.targets]
		copy(scores, f.base)
		for _, root := range f.roots {
			for _, v := range f.leaf(root, x.data[r*x.width():]).votes {
				scores[v.target] += f.share * v.weight
			}
		}
		if f.binary {
			scores[0] = f.complement - scores[1]
		}
	}
	return postTransform(c, y)
}

func (f *forest) leaf(root int, row []float64) *branch {
	b := &f.branches[root]
	for b.holds != 0 {
		result := equal
		switch value := row[b.feature]; {
		case value < b.threshold:
			result = below
		case value > b.threshold:
			result = above
		case math.IsNaN(value):
			result = missing
		}
		if b.holds&result != 0 {
			b = &f.branches[b.yes]
		} else {
			b = &f.branches[b.no]
		}
	}
	return b
}
