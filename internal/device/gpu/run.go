//go:build cgo

package gpu

import (
	"context"
	"errors"
	"time"
	"unsafe"

	"github.com/tyndall-render/tyndall/internal/device/tally"
	"github.com/tyndall-render/tyndall/internal/kernel/path"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// dispatchTime is what a dispatch aims at: long beside the gap between two, and far enough below 50 ms
// that a desktop stays smooth when one takes twice as long as foreseen.
const dispatchTime = 15 * time.Millisecond

// Items are dealt out in runs, from bands in turn. See item_for in trace.wgsl.
const (
	bands     = 64
	runLength = 64
)

const counterWords = (unsafe.Sizeof(table.Counters{}) + quadBytes - 1) / quadBytes * 4

// dispatch is the head of the entry point's buffer: what the host asks, and what the slots answer.
type dispatch struct {
	items, slots, steps uint32
	resume              uint32 // zero in a batch's first dispatch, when the slots hold nothing
	tickets             uint32 // taken from the queue
	busy                uint32 // slots left with a path
	truncated           uint32 // nonzero if the driver cut a loop short
	band                uint32 // items in a band
	low, high           [counterWords]uint32
}

var errTruncated = errors.New("the software GPU driver cuts loops short in this scene: use the CPU")

// Run traces a batch.
func (d *Device) Run(ctx context.Context, batch table.Batch, sums []float32) (tally.Stats, error) {
	if d.pipeline == nil {
		return tally.Stats{}, errors.New("no scene is loaded")
	}
	sums, err := tally.SumsFor(batch, d.channels, sums)
	if err != nil || len(sums) == 0 || batch.Samples == 0 {
		clear(sums)
		return tally.Stats{}, err
	}
	if uint64(len(sums))*4 > d.limit {
		return d.runInHalves(ctx, batch, sums)
	}
	for {
		stats, err := d.trace(ctx, batch, sums)
		if err != errTruncated || d.tuning.mostSteps == 1 {
			return stats, err
		}
		d.tuning.mostSteps = max(1, d.tuning.mostSteps/4)
	}
}

// runInHalves splits a batch whose sums do not fit in one buffer.
func (d *Device) runInHalves(ctx context.Context, batch table.Batch, sums []float32) (tally.Stats, error) {
	first, second := batch, batch
	if batch.Chunks > 1 {
		first.Chunks /= 2
		second.Chunks -= first.Chunks
		second.FirstSample += first.Chunks * batch.Samples
	} else {
		first.Targets /= 2
		second.Targets -= first.Targets
		second.FirstTarget += first.Targets
	}
	stats, err := d.Run(ctx, first, sums)
	if err != nil {
		return stats, err
	}
	more, err := d.Run(ctx, second, sums[int(first.Targets*first.Chunks)*int(d.channels):])
	stats.Add(more)
	return stats, err
}

// prepare makes the slots, and runs a dispatch of no steps: some drivers compile a shader only when it is first used.
func (d *Device) prepare() error {
	slotBytes := uint64(len(newImage(&path.Path{}).header))*4 + quadBytes
	if _, err := d.reserve(entryBinding, "paths", uint64(unsafe.Sizeof(dispatch{}))+uint64(d.tuning.slots)*slotBytes); err != nil {
		return err
	}
	if err := d.begin(&table.Work{}, quadBytes); err != nil {
		return err
	}
	_, err := d.step([]dispatch{{slots: d.tuning.groupSize}})
	return err
}

// trace dispatches until the queue is empty and every slot idle.
func (d *Device) trace(ctx context.Context, batch table.Batch, sums []float32) (stats tally.Stats, err error) {
	items := batch.Targets * batch.Chunks
	state := []dispatch{{
		items: items,
		slots: min(d.tuning.slots, roundUp(items, d.tuning.groupSize)),
		steps: min(d.steps, d.tuning.mostSteps),
		band:  roundUp(items, bands*runLength) / bands,
	}}
	s := &state[0]
	if err := d.begin(&table.Work{Batch: batch, Sums: sums}, uint64(len(sums))*4); err != nil {
		return stats, err
	}
	for tickets := s.band * bands; s.tickets < tickets || s.busy > 0; s.resume = 1 {
		if err := ctx.Err(); err != nil {
			return stats, err
		}
		s.tickets, s.busy = min(s.tickets, tickets), 0
		took, err := d.step(state)
		if err != nil {
			return stats, err
		}
		stats.LongestDispatch = max(stats.LongestDispatch, took)
		stats.Dispatching += took
		s.steps = min(nextSteps(s.steps, took), d.tuning.mostSteps)
		// Once the queue is empty slots fall idle, and steps grow cheaper than the next batch will find them.
		if s.tickets < tickets && s.slots == d.tuning.slots {
			d.steps = s.steps
		}
	}
	stats.CountWide((*table.Counters)(unsafe.Pointer(&s.low)), (*table.Counters)(unsafe.Pointer(&s.high)))
	return stats, d.read(sumsBinding, bytesOf(sums))
}

// step runs one dispatch, and updates its one-element state. The time includes the trip there and back.
func (d *Device) step(state []dispatch) (time.Duration, error) {
	start := time.Now()
	if err := d.write(entryBinding, "paths", bytesOf(state)); err != nil {
		return 0, err
	}
	if err := d.dispatch(d.pipeline, state[0].slots/d.tuning.groupSize); err != nil {
		return 0, err
	}
	if err := d.read(entryBinding, bytesOf(state)); err != nil {
		return 0, err
	}
	if state[0].truncated != 0 {
		return 0, errTruncated
	}
	return time.Since(start), nil
}

// nextSteps scales a number of steps toward dispatchTime. It falls at once, and at most doubles.
func nextSteps(steps uint32, took time.Duration) uint32 {
	fitting := float64(steps) * float64(dispatchTime) / float64(max(took, dispatchTime/2))
	return max(1, uint32(fitting+0.5))
}
