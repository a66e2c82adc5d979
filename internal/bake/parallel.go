package bake

import (
	"context"
	"sync"
	"sync/atomic"
)

// inParallel calls work with each number below count, and with the thread that does it, until the context ends.
func inParallel(ctx context.Context, threads, count int, work func(thread, i int)) error {
	var next atomic.Int64
	var group sync.WaitGroup
	for thread := range min(threads, count) {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(thread, i)
			}
		})
	}
	group.Wait()
	return ctx.Err()
}
