package strategytest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/loas/loas/learner"
	"github.com/loas/loas/learner/strategytest"
)

// lazy claims that the empty hypothesis, which Solve has offered, is the best.
type lazy struct{}

func (lazy) Name() string                   { return "lazy" }
func (lazy) Accepts(*learner.Problem) error { return nil }

func (lazy) Search(_ context.Context, _ *learner.Problem, run *learner.Run) error {
	run.Exhausted()
	return nil
}

func ExampleVerify() {
	_, err := strategytest.Verify(context.Background(), lazy{}, strategytest.Config{})
	if failure, ok := errors.AsType[*strategytest.Failure](err); ok {
		fmt.Println("refuted with", strings.Count(failure.Task, "_ordering("), "ordering")
	}
	// Output: refuted with 1 ordering
}
