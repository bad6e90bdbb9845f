package onnx

import (
	"errors"
	"fmt"
	"slices"
)

// forest is a TreeEnsembleClassifier or TreeEnsembleRegressor: what random forests and gradient
// boosting export.
type forest struct {
	*trees
	targets    int
	base       []float64
	aggregate  string
	transform  string
	classifier bool
	doubles    bool // some of its numbers are float64

	// These describe a classifier of two classes.
	binary      bool
	oneClass    bool // all leaves vote for the same class
	nonNegative bool // no vote is below zero
}

func compileForest(d *decoder, n *node) (kernel, error) {
	f := &forest{
		targets:   n.integer("n_targets", 1),
		aggregate: n.text("aggregate_function", "SUM"),
		transform: n.text("post_transform", "NONE"),
	}
	prefix := "target_"
	if n.operator == "TreeEnsembleClassifier" {
		prefix = "class_"
		f.targets = len(n.classes())
		f.classifier = true
		f.binary = f.targets == 2
		if f.targets < 2 {
			return nil, errors.New("it has fewer than two classes")
		}
	}
	numbers := map[string][]float64{}
	for _, name := range []string{"nodes_values", "base_values", prefix + "weights"} {
		t, err := d.oneOf(n, name, name+"_as_tensor")
		if err != nil {
			return nil, err
		}
		if t.data != nil && !t.kind.floating() {
			return nil, errBadTrees
		}
		numbers[name] = t.data
		f.doubles = f.doubles || t.kind == float64Type
	}
	f.base = numbers["base_values"]
	if given := len(f.base); given != 0 && given != f.targets && !(f.binary && given == 1) {
		return nil, fmt.Errorf("it has %d base values for %d outputs", given, f.targets)
	}
	var err error
	f.trees, err = readTrees(d, n, numbers["nodes_values"])
	if err != nil {
		return nil, err
	}
	return f.run, f.readVotes(d, n, prefix, numbers[prefix+"weights"])
}

func (f *forest) readVotes(d *decoder, n *node, prefix string, weights []float64) error {
	treeIDs, nodeIDs := n.numbers(prefix+"treeids"), n.numbers(prefix+"nodeids")
	targets := toInts(n.numbers(prefix + "ids"))
	if len(weights) == 0 || !sameLengths(len(weights), len(treeIDs), len(nodeIDs), len(targets)) {
		return errBadTrees
	}
	for i, target := range targets {
		if !d.spend(branchCost) {
			return d.err
		}
		at := f.position(treeIDs[i], nodeIDs[i])
		if at < 0 || target < 0 || target >= f.targets {
			return errBadTrees
		}
		leaf := &f.branches[at]
		if f.targets == 1 && len(leaf.votes) > 0 {
			return errors.New("a leaf has two values for one output")
		}
		leaf.votes = append(leaf.votes, vote{target, weights[i]})
	}
	f.oneClass = slices.Min(targets) == slices.Max(targets)
	f.nonNegative = slices.Min(weights) >= 0
	f.positions = nil
	return nil
}

// tally is the scores of one row, in the precision of the input.
type tally struct {
	scores []float64
	voted  []bool
	double bool
}

func (t *tally) add(target int, weight float64) {
	t.scores[target] += weight
	if !t.double {
		t.scores[target] = toFloat32(t.scores[target])
	}
}

func (f *forest) run(c *call) (tensor, error) {
	x, err := c.rows(precision(c.in[0]))
	if err != nil {
		return tensor{}, err
	}
	if x.width() < f.features {
		return tensor{}, fmt.Errorf("its trees test %d inputs, but there are %d", f.features, x.width())
	}
	if f.doubles && x.kind != float64Type {
		return tensor{}, errors.New("its trees hold doubles, but its input does not")
	}
	y, err := c.tensor(float32Type, x.shape[0], f.targets)
	if err != nil {
		return tensor{}, err
	}
	t := tally{voted: make([]bool, f.targets), double: x.kind == float64Type}
	for r := range x.shape[0] {
		if err := c.ctx.Err(); err != nil {
			return tensor{}, err
		}
		t.scores = y.row(r)
		f.count(&t, x.row(r))
		if !f.binary {
			f.finish(&t)
		} else if err := f.finishBinary(&t); err != nil {
			return tensor{}, err
		}
	}
	return y, nil
}

// count gathers the votes of the leaves that a row reaches.
func (f *forest) count(t *tally, row []float64) {
	clear(t.voted)
	adds := f.aggregate == "SUM" || f.aggregate == "AVERAGE"
	for _, root := range f.roots {
		for _, v := range f.leaf(root, row).votes {
			switch {
			case adds || !t.voted[v.target]:
				t.add(v.target, v.weight)
			case f.aggregate == "MIN":
				t.scores[v.target] = min(t.scores[v.target], v.weight)
			default:
				t.scores[v.target] = max(t.scores[v.target], v.weight)
			}
			t.voted[v.target] = true
		}
	}
}

func (f *forest) finish(t *tally) {
	if f.aggregate == "AVERAGE" {
		divideRow(t.scores, float64(len(f.roots)))
		if !t.double {
			float32Type.round(t.scores)
		}
	}
	for target, base := range f.base {
		if f.classifier || f.targets == 1 || t.voted[target] { // onnxruntime leaves any other output at zero
			t.add(target, base)
		}
	}
	transformRow(f.transform, t.scores)
}

// finishBinary follows onnxruntime case by case, since the standard leaves two classes open.
func (f *forest) finishBinary(t *tally) error {
	scores := t.scores
	switch {
	case len(f.base) == 2 && t.voted[1]: // the second class's own votes are then discarded
		scores[1] = scores[0]
		t.add(1, f.base[1])
		scores[0] = -scores[1]
	case len(f.base) > 0:
		t.add(0, f.base[0])
	}
	if t.voted[1] || len(f.base) == 2 {
		if !t.voted[0] {
			scores[0] = 0 // a class without votes does not get its base value
		}
		transformRow(f.transform, scores)
		return nil
	}
	// The votes for the first class are the second's score, and the first's follows from it.
	score := scores[0]
	switch {
	case f.oneClass && f.nonNegative:
		scores[0], scores[1] = 1-score, score
	case !f.oneClass && len(f.base) == 1:
		return errors.New("onnxruntime gives no second score for trees that vote as these do")
	case f.transform == "LOGISTIC":
		scores[0], scores[1] = sigmoid(-score), sigmoid(score)
	default:
		scores[0], scores[1] = -score, score
	}
	float32Type.round(scores)
	return nil
}
