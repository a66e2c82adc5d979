package gpu

import (
	"context"
	"errors"
	"fmt"

	"github.com/tyndall-render/tyndall/internal/device/tally"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// bands is how many parts of a batch its work is dealt from in turn. The mix of cheap and costly pixels then stays
// the same throughout, so one dispatch's time foretells the next.
const bands = 64

// Run computes a batch.
func (d *Device) Run(ctx context.Context, batch table.Batch, sums []float32) (tally.Stats, error) {
	if d.program == nil {
		return tally.Stats{}, errors.New("no scene is loaded")
	}
	sums, err := tally.SumsFor(batch, &d.scene, sums)
	if err != nil || len(sums) == 0 || batch.Samples == 0 {
		clear(sums)
		return tally.Stats{}, err
	}
	if portion := d.tuning.portionOf(&d.scene, batch); portion < batch.Samples {
		return d.runInPortions(ctx, batch, portion, sums)
	}
	size := uint64(len(sums)) * 4
	if size+quadBytes > d.limit { // the serial number is read along with them
		if d.scene.Features.Photons {
			return tally.Stats{}, fmt.Errorf("%s has no room for the %d bytes that light paths add to",
				d.adapter.Name, size)
		}
		return d.runInHalves(ctx, batch, sums)
	}
	if err := d.begin(ctx, &table.Work{Batch: batch, Sums: sums}, size); err != nil {
		return tally.Stats{}, err
	}
	compute := d.trace
	if d.scene.Features.Preview {
		compute = d.preview
	}
	stats, err := compute(ctx, batch.Targets*batch.Chunks)
	if errors.Is(err, errTruncated) && !d.scene.Features.Preview && d.tuning.mostSteps > 1 {
		d.tuning.mostSteps = max(1, d.tuning.mostSteps/4)
		return d.Run(ctx, batch, sums)
	}
	if err != nil {
		return stats, err
	}
	return stats, d.read(ctx, sumsBinding, bytesOf(sums))
}

// runInHalves splits a batch whose sums do not fit at once.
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
	more, err := d.Run(ctx, second, sums[first.Targets*first.Chunks*d.scene.Job.Channels:])
	stats.Add(more)
	return stats, err
}
