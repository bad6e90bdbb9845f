package body

import (
	"slices"
	"testing"

	"github.com/loas/loas/learner/table/rule"
)

func TestRoundest(t *testing.T) {
	for _, c := range []struct{ low, high, want int32 }{
		{4, 4, 4}, {1, 3, 2}, {3, 8, 5}, {-7, 2, 0}, {-18, -12, -15}, {4937, 5120, 5000}, {61, 89, 70},
	} {
		if got := Roundest(c.low, c.high); got != c.want {
			t.Errorf("from %d to %d: got %d, want %d", c.low, c.high, got, c.want)
		}
	}
}

func TestFewThresholdsFallOnRoundNumbers(t *testing.T) {
	var c Column
	for v := range int32(98) {
		c.Values = append(c.Values, v+1)
	}
	want := []Test{
		{0, rule.AtLeast, 20, ""}, {0, rule.AtLeast, 50, ""}, {0, rule.AtLeast, 80, ""},
		{0, rule.AtMost, 19, ""}, {0, rule.AtMost, 49, ""}, {0, rule.AtMost, 79, ""},
	}
	if got := (&Table{Columns: []Column{c}, Rich: true}).Tests(0, 3); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBodiesStayWithinThreeLiterals(t *testing.T) {
	low := Of(Test{0, rule.AtLeast, 2, ""})
	high := Of(Test{0, rule.AtMost, 5, ""})
	other := Of(Test{1, rule.AtLeast, 2, ""})
	red := Of(Test{2, rule.Is, 0, ""})
	for _, c := range []struct {
		a, b   Body
		length int // 0 if they do not join
	}{
		{low, high, 3}, {low, red, 3}, {low, Value(0), 2}, {low, Value(1), 3}, {red, Value(0), 2},
		{low, other, 0}, {low, low, 0}, {Value(0), Value(1), 0}, {red, Of(Test{2, rule.Is, 1, ""}), 0},
	} {
		joined, ok := c.a.And(c.b)
		swapped, _ := c.b.And(c.a)
		if ok != (c.length > 0) || ok && (joined.Length() != c.length || swapped != joined) {
			t.Errorf("%v and %v: got %v, %v", c.a, c.b, joined, ok)
		}
	}
}
