package cancel

import "context"

// Await returns what work returns, or else the cause as soon as ctx ends. It is
// for work that may block or cannot look at ctx often enough. That work is left
// to finish on its own, so it must not write to anything that the caller uses.
func Await[T any](ctx context.Context, work func() (T, error)) (T, error) {
	var none T
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	type outcome struct {
		value T
		err   error
	}
	done := make(chan outcome, 1)
	go func() {
		value, err := work()
		done <- outcome{value, err}
	}()
	select {
	case o := <-done:
		return o.value, o.err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}
