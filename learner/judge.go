package learner

import (
	"context"
	"errors"
)

// judge settles orderings between examples with many answer sets.
type judge struct{ problem *Problem }

func newJudge(p *Problem) *judge { return &judge{p} }

var errManyAnswerSets = errors.New("examples with many answer sets are not supported yet")

func (j *judge) check(context.Context, Hypothesis, Ordering) (Verdict, error) {
	return Verdict{}, errManyAnswerSets
}

func (j *judge) list(context.Context, int, int) ([]Profile, bool, error) {
	return nil, false, errManyAnswerSets
}
