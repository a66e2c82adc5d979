//go:build cgo

package gpu

import (
	"context"
	"unsafe"

	"github.com/tyndall-render/tyndall/internal/device/tally"
	"github.com/tyndall-render/tyndall/internal/kernel/path"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// runLength is how many neighbouring items are dealt from one band.
const runLength = 64

const counterWords = (unsafe.Sizeof(table.Counters{}) + quadBytes - 1) / quadBytes * 4

// dispatch is the head of trace.wgsl's buffer: what the host asks, and what the slots answer.
type dispatch struct {
	items, slots, steps uint32
	resume              uint32 // zero in a batch's first dispatch, when the slots hold nothing
	tickets             uint32 // taken from the queue
	busy                uint32 // slots left with a path
	truncated           uint32 // nonzero if the driver cut a loop short
	band                uint32 // items in a band
	low, high           [counterWords]uint32
}

// traceBytes returns the size of that buffer.
func traceBytes(slots uint32) uint64 {
	slot := uint64(len(newImage(&path.Path{}).header))*4 + quadBytes
	return uint64(unsafe.Sizeof(dispatch{})) + uint64(slots)*slot
}

// trace dispatches until the queue is empty and every slot idle.
func (d *Device) trace(ctx context.Context, items uint32) (stats tally.Stats, err error) {
	s := &dispatch{
		items: items,
		slots: min(d.tuning.slots, roundUp(items, d.tuning.groupSize)),
		steps: min(max(d.pace, 1), d.tuning.mostSteps),
		band:  roundUp(items, bands*runLength) / bands,
	}
	for tickets := s.band * bands; s.tickets < tickets || s.busy > 0; s.resume = 1 {
		if err := ctx.Err(); err != nil {
			return stats, err
		}
		s.tickets, s.busy = min(s.tickets, tickets), 0
		took, err := d.exchange(d.pipeline, s.slots/d.tuning.groupSize, bytesAt(s))
		if err != nil {
			return stats, err
		}
		if s.truncated != 0 {
			return stats, errTruncated
		}
		stats.Dispatched(took)
		s.steps = min(paced(s.steps, took), d.tuning.mostSteps)
		// Once the queue is empty slots fall idle, and steps grow cheaper than the next batch will find them.
		if s.tickets < tickets && s.slots == d.tuning.slots {
			d.pace = s.steps
		}
	}
	stats.CountWide((*table.Counters)(unsafe.Pointer(&s.low)), (*table.Counters)(unsafe.Pointer(&s.high)))
	return stats, nil
}
