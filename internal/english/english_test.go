package english

import "testing"

func TestCount(t *testing.T) {
	for n, want := range []string{"0 rules", "1 rule", "2 rules"} {
		if got := Count(n, "rule"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyAllAndNoneReachTheEnds(t *testing.T) {
	for share, want := range map[float64]string{
		Share(0, 0):           "0.0%",
		Share(1, 100_000):     "0.1%",
		Share(2, 3):           "66.7%",
		Share(99_999, 100000): "99.9%",
		Share(7, 7):           "100.0%",
	} {
		if got := Percent(share); got != want {
			t.Errorf("share %v: got %q, want %q", share, got, want)
		}
	}
}
