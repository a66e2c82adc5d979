package gpu

import (
	"context"
	"runtime"

	"github.com/tyndall-render/tyndall/internal/device/tally"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/parallel"
)

// A slot runs an item's samples in a row, so a batch ends with a few slots that are still on their long items. The GPU
// therefore cuts each item into portions, and the host adds those up in order. The size of a portion is part of the
// result, since float32 sums round. So it depends only on the adapter and the scene.

const (
	// mostPortionSums bounds the sums of the portions that are read back at once.
	mostPortionSums = 1 << 25
	// portionChannels is the number of channels at which a portion has its usual size. More make it longer.
	portionChannels = 6
	// shortPaths is how many times as long a portion is in a scene whose paths are all short.
	shortPaths = 4
)

// portionOf returns the samples in a portion of a batch, which may be all that its items have.
func (t *tuning) portionOf(sc *table.Scene, batch table.Batch) uint32 {
	f, size := &sc.Features, t.portion
	if size == 0 || f.Photons || f.AOV || f.Preview || len(sc.Items) > 0 {
		return batch.Samples
	}
	if !f.MNEE && !f.Guiding && !f.Heterogeneous && !f.RandomWalks {
		size *= shortPaths
	} else if f.MNEE && f.Guiding { // one sample is several paths, and each waits for solvers
		size = 1
	}
	for channels := uint32(portionChannels); channels < sc.Job.Channels && size < batch.Samples; channels *= 2 {
		size *= 2
	}
	if batch.Samples%size != 0 {
		return batch.Samples
	}
	return size
}

// runInPortions is Run for a batch whose items are cut into portions of so many samples.
func (d *Device) runInPortions(ctx context.Context, batch table.Batch, size uint32, sums []float32,
) (tally.Stats, error) {
	count := int(batch.Samples / size)
	if len(sums)*count > mostPortionSums && batch.Targets*batch.Chunks > 1 {
		return d.runInHalves(ctx, batch, sums)
	}
	if len(d.portions) < len(sums)*count {
		d.portions = make([]float32, len(sums)*count)
	}
	fine := batch
	fine.Samples, fine.Chunks = size, batch.Chunks*uint32(count)
	stats, err := d.Run(ctx, fine, d.portions)
	if err != nil {
		return stats, err
	}
	width := len(sums) / int(batch.Chunks)
	parallel.Spans(runtime.GOMAXPROCS(0), len(sums), 1<<14, func(first, end int) {
		for first < end {
			chunk, at := first/width, first%width
			to := sums[first:min(end, (chunk+1)*width)]
			clear(to)
			for portion := chunk * count; portion < (chunk+1)*count; portion++ {
				for i, value := range d.portions[portion*width+at:][:len(to)] {
					to[i] += value
				}
			}
			first += len(to)
		}
	})
	return stats, nil
}
