// Package cancel stops work that is waiting, and tells work that was stopped from work that failed.
package cancel

import (
	"context"
	"errors"
	"time"
)

// Only reports whether err says no more than that ctx has ended.
func Only(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx)))
}

// After returns a context that ends a while after ctx does, for winding up work
// that was stopped. Call release when the work is done.
func After(ctx context.Context, grace time.Duration) (later context.Context, release func()) {
	later, end := context.WithCancel(context.WithoutCancel(ctx))
	unregister := context.AfterFunc(ctx, func() { time.AfterFunc(grace, end) })
	return later, func() {
		unregister()
		end()
	}
}
