package csvsafe

import "testing"

func TestCell(t *testing.T) {
	for _, text := range []string{"", " ", "Ada", "a=b", "-3", "+1.5e3"} {
		if got := Cell(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	for _, text := range []string{"=A1", " =A1", "@SUM(A1)", "-2+3", "+Inf", "\tAda", "\rAda"} {
		if got := Cell(text); got != "'"+text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
