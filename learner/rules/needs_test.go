package rules_test

import (
	"slices"
	"testing"

	"github.com/loas/loas/learner"
)

func TestLengthsNeeded(t *testing.T) {
	task, err := learner.Parse("needs.las", `given. #pos({}, {}, {seen.}).
		1 ~ given :- seen.
		2 ~ 0 {p; q} 2 :- given.
		3 ~ r :- p, q.
		4 ~ seen :- not p.
		5 ~ s :- s, r.`)
	if err != nil {
		t.Fatal(err)
	}
	p, err := task.RuleProblem(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	// One rule derives both p and q, and only an unlisted one could be the first to derive s.
	if got, want := p.LengthsNeeded(9), []int64{0, 0, 2, 0, 9}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
