package table

import (
	"math"
	"slices"
	"testing"
)

func TestDecide(t *testing.T) {
	theory := mustRead(t, ":~ colour(3).[1@2]\n:~ value(size,V).[-V@1,a]\n:~ colour(red).[-4@1,b]")
	ranking := mustApply(t, theory, shop(t))
	for _, c := range []struct{ first, second, label, rule int }{
		{0, 3, 1, 0}, {1, 0, -1, 2}, {2, 0, 1, 1}, {1, 1, 0, -1},
	} {
		if label, rule := ranking.Decide(c.first, c.second); int(label) != c.label || rule != c.rule {
			t.Errorf("%+v: got label %d by rule %d", c, label, rule)
		}
	}
	if order := ranking.Order(); !slices.Equal(order, []int{2, 0, 1, 3}) {
		t.Errorf("order %v", order)
	}
}

func TestMeasures(t *testing.T) {
	var c Confusion
	for _, pair := range [][2]Label{{First, First}, {First, First}, {First, Second}, {Tie, First}, {Second, Second}} {
		c.Add(pair[0], pair[1])
	}
	c.Merge(c)
	label, baseline := c.Commonest()
	got := []float64{
		float64(c.Total()), c.Agreement(), c.Fidelity(), c.PaperPrecision(), c.PaperRecall(), float64(label), baseline,
		c.Precision(), c.Recall(), c.Ordered(),
	}
	precision, recall := (2.0/3+0.5)/3, (2.0/3+1)/3
	want := []float64{10, 0.6, 2.2 / 3, precision, recall, 1, 0.6, precision, recall, 0.75}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMeansAreOverTheLabelsThatOccur(t *testing.T) {
	var c Confusion
	for _, pair := range [][2]Label{{First, First}, {First, Tie}, {Second, Second}} {
		c.Add(pair[0], pair[1])
	}
	if c.Precision() != 1 || c.Recall() != 0.75 || c.PaperPrecision() != 2.0/3 || c.PaperRecall() != 0.5 {
		t.Errorf("precision %v and recall %v; the paper's %v and %v",
			c.Precision(), c.Recall(), c.PaperPrecision(), c.PaperRecall())
	}
}
