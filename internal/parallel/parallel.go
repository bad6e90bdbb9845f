// Package parallel spreads a loop over goroutines.
package parallel

import (
	"context"
	"sync"
	"sync/atomic"
)

// smallJob is the count of word operations below which waking another thread
// costs more than it saves.
const smallJob = 200_000

// Worth returns threads, or 1 for a job of so few operations that one thread is faster.
func Worth(threads, operations int) int {
	if operations < smallJob {
		return 1
	}
	return threads
}

// For calls body for each index below n, from up to threads goroutines that
// are numbered from 0. It stops early if ctx ends or a call fails. The error
// is that of the lowest failing index, so it does not depend on timing.
func For(ctx context.Context, threads, n int, body func(worker, index int) error) error {
	var (
		next     atomic.Int64
		mu       sync.Mutex
		failure  error
		failedAt = n
	)
	work := func(worker int) {
		for i := int(next.Add(1) - 1); i < n; i = int(next.Add(1) - 1) {
			err := ctx.Err()
			if err == nil {
				err = body(worker, i)
			}
			if err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failedAt {
					failure = err
					failedAt = i
				}
				mu.Unlock()
			}
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < min(threads, n); worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
	return failure
}
