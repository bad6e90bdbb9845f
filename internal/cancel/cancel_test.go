package cancel

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

func TestOnly(t *testing.T) {
	cause := errors.New("out of work")
	ctx, stop := context.WithCancelCause(t.Context())
	if Only(ctx, context.Canceled) {
		t.Error("a context that is running explains an error")
	}
	stop(cause)
	for err, want := range map[error]bool{
		nil:                              false,
		errors.New("bad input"):          false,
		context.Canceled:                 true,
		fmt.Errorf("reading: %w", cause): true,
	} {
		if got := Only(ctx, err); got != want {
			t.Errorf("%v: got %t", err, got)
		}
	}
}
