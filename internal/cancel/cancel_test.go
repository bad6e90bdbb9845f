package cancel

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"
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

func TestAwaitGivesUpWhenTheContextEnds(t *testing.T) {
	if got, err := Await(t.Context(), func() (int, error) { return 7, nil }); got != 7 || err != nil {
		t.Errorf("got %d, %v", got, err)
	}
	ctx, stop := context.WithCancel(t.Context())
	_, err := Await(ctx, func() (int, error) {
		stop()
		<-t.Context().Done()
		return 7, nil
	})
	if !Only(ctx, err) {
		t.Errorf("got %v", err)
	}
}

func TestOutputWaitsBrieflyOnceStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, stop := context.WithCancel(t.Context())
		output := NewOutput(ctx)
		taking := func(d time.Duration) func() error {
			return func() error {
				time.Sleep(d)
				return nil
			}
		}
		if err := output.Do(taking(time.Hour)); err != nil {
			t.Errorf("a slow reader before the stop: %v", err)
		}
		stop()
		for range 1000 {
			if err := output.Do(taking(time.Millisecond)); err != nil {
				t.Fatalf("a quick reader after the stop: %v", err)
			}
		}
		began := time.Now() // on the test's own clock
		var err error
		for err == nil && time.Since(began) < time.Hour {
			err = output.Do(taking(55 * time.Millisecond))
		}
		if waited := time.Since(began); err != ErrBlocked || waited > time.Second/4 {
			t.Errorf("a slow reader after the stop: %v after %v", err, waited)
		}
		time.Sleep(time.Second) // lets the step that was given up end
	})
}
