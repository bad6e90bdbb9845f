package onnx

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// trees holds the nodes of all the trees of an ensemble.
type trees struct {
	branches  []branch
	roots     []int
	positions map[branchID]int // in branches
	features  int              // one more than the highest feature tested
}

type branchID struct{ tree, node float64 }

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

var branchModes = map[string]outcome{
	"LEAF":       0,
	"BRANCH_LT":  below,
	"BRANCH_LEQ": below | equal,
	"BRANCH_EQ":  equal,
	"BRANCH_NEQ": below | above | missing,
	"BRANCH_GTE": above | equal,
	"BRANCH_GT":  above,
}

var errBadTrees = errors.New("its trees are damaged")

func sameLengths(lengths ...int) bool { return slices.Min(lengths) == slices.Max(lengths) }

func readTrees(d *decoder, n *node, thresholds []float64) (*trees, error) {
	treeIDs, nodeIDs := n.numbers("nodes_treeids"), n.numbers("nodes_nodeids")
	yes, no := n.numbers("nodes_truenodeids"), n.numbers("nodes_falsenodeids")
	modes := n.texts("nodes_modes")
	features := n.numbers("nodes_featureids")
	missingIsYes := n.numbers("nodes_missing_value_tracks_true")
	count := len(treeIDs)
	if !sameLengths(count, len(nodeIDs), len(modes), len(features), len(thresholds), len(yes), len(no)) {
		return nil, errBadTrees
	}
	t := &trees{branches: make([]branch, count), positions: map[branchID]int{}}
	started := map[float64]bool{}
	for i, tree := range treeIDs {
		if !d.spend(branchCost) {
			return nil, d.err
		}
		t.positions[branchID{tree, nodeIDs[i]}] = i
		if i == 0 || tree != treeIDs[i-1] {
			t.roots = append(t.roots, i)
			started[tree] = true
		}
	}
	if len(t.positions) < count || len(started) < len(t.roots) {
		return nil, errBadTrees // an id is repeated, or a tree is in two parts
	}
	for i, tree := range treeIDs {
		if !d.spend(branchCost) {
			return nil, d.err
		}
		holds, known := branchModes[modes[i]]
		if !known {
			return nil, fmt.Errorf("the branch mode %q is not supported", modes[i])
		}
		if holds == 0 {
			continue
		}
		if i < len(missingIsYes) && missingIsYes[i] == 1 {
			holds |= missing
		}
		b := branch{holds: holds, feature: toInt(features[i]), threshold: thresholds[i]}
		b.yes = t.position(tree, yes[i])
		b.no = t.position(tree, no[i])
		if min(b.feature, b.yes, b.no) < 0 || math.IsNaN(b.threshold) {
			return nil, errBadTrees
		}
		t.branches[i] = b
		t.features = max(t.features, b.feature+1)
	}
	if t.hasCycle() {
		return nil, errBadTrees
	}
	return t, nil
}

// position is -1 if there is no such node.
func (t *trees) position(tree, node float64) int {
	if at, ok := t.positions[branchID{tree, node}]; ok {
		return at
	}
	return -1
}

// hasCycle removes branches without parents until none is left. Branches may share a child: that is
// how LightGBM tests for one of several categories.
func (t *trees) hasCycle() bool {
	parents := make([]int, len(t.branches))
	for _, b := range t.branches {
		if b.holds != 0 {
			parents[b.yes]++
			parents[b.no]++
		}
	}
	var removed []int
	for i, count := range parents {
		if count == 0 {
			removed = append(removed, i)
		}
	}
	for next := 0; next < len(removed); next++ {
		b := t.branches[removed[next]]
		if b.holds == 0 {
			continue
		}
		for _, child := range [...]int{b.yes, b.no} {
			parents[child]--
			if parents[child] == 0 {
				removed = append(removed, child)
			}
		}
	}
	return len(removed) < len(t.branches)
}

func (t *trees) leaf(root int, row []float64) *branch {
	b := &t.branches[root]
	for b.holds != 0 {
		result := missing
		switch value := row[b.feature]; {
		case value < b.threshold:
			result = below
		case value > b.threshold:
			result = above
		case value == b.threshold:
			result = equal
		}
		if b.holds&result != 0 {
			b = &t.branches[b.yes]
		} else {
			b = &t.branches[b.no]
		}
	}
	return b
}
