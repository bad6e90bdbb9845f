package cancel

import (
	"context"
	"errors"
	"testing"
)

func TestAwait(t *testing.T) {
	cause := errors.New("time is up")
	ctx, stop := context.WithCancelCause(t.Context())
	if n, err := Await(ctx, func() (int, error) { return 7, nil }); n != 7 || err != nil {
		t.Errorf("finished work gave %d, %v", n, err)
	}
	blocked := func() (int, error) {
		stop(cause)
		<-t.Context().Done()
		return 7, nil
	}
	if n, err := Await(ctx, blocked); n != 0 || !errors.Is(err, cause) {
		t.Errorf("blocked work gave %d, %v", n, err)
	}
}
