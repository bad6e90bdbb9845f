// Package cancel stops work that is waiting, and tells work that was stopped from work that failed.
package cancel

import (
	"context"
	"errors"
)

// Only reports whether err says no more than that ctx has ended.
func Only(ctx context.Context, err error) bool {
	return ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx)))
}
