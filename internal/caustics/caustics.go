// Package caustics is the host's side of light paths. It learns where to emit them and how many a job needs, leaves the
// receivers that they are merged with, and adds their splats to the samples of the sensors' own paths.
//
// Each chunk of a job's samples has its own light paths and receivers, which depend on the seed and on the number of
// its first sample alone. So a sample is still a whole estimate, and films, checkpoints and shards need know nothing
// more.
package caustics

import (
	"context"
	"math"
	"unsafe"

	"github.com/tyndall-render/tyndall/internal/device"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/parallel"
)

const (
	// chunkPaths is about the most light paths in a chunk, which is what an interruption throws away.
	chunkPaths = 1 << 21
	// windowSums bounds the splats that are held at once. They take 8 bytes each, which fits WebGPU's default limit on
	// a buffer. A larger film is lit a window of targets at a time.
	windowSums = 3 << 22
	// pathsInItem is how many light paths a device runs in a row. That changes no splat.
	pathsInItem = 4
)

// Tracer runs the light paths of one job.
type Tracer struct {
	// Tables is the scene for the sensors' own paths, which leave the caustics to this Tracer.
	Tables *table.Scene

	view    *view
	photons table.Scene
	device  device.Device
	muted   bool

	emission distribution // that its cells come from
	strength float32      // of the strongest emitter, as it was trained

	lit    window    // what splats holds
	splats []float32 // as the device gives them: pairs of words
	radius float64
	next   *placement // the receivers of the pass that is likely to follow
}

// window names a pass of light paths.
type window struct{ firstSample, samples, chunks, firstTarget uint32 }

// MergeRadius returns the mean radius of the last pass that merged any light path, in metres, or 0.
func (t *Tracer) MergeRadius() float64 { return t.radius }

// MaxChunk returns the most samples that a chunk may have.
func (t *Tracer) MaxChunk() uint32 {
	c := &t.photons.Caustics
	return max(1, chunkPaths/c.Replicas>>c.Shift)
}

// MaxChunks returns how many chunks of this size may share a batch.
func (t *Tracer) MaxChunks(samples uint32) uint32 {
	c := &t.photons.Caustics
	filling := uint64(t.device.Items()) * 2 * pathsInItem / (uint64(samples) * uint64(c.Replicas) << c.Shift)
	return uint32(max(1, min(filling, uint64(windowSums/t.view.targets/t.Tables.Job.Channels))))
}

// Add adds the light paths' part of a batch to the sums that the device gave for it. It leaves Tables loaded.
func (t *Tracer) Add(ctx context.Context, batch table.Batch, sums []float32) (stats device.Stats, err error) {
	channels, size := t.Tables.Job.Channels, t.view.window
	for first, end := batch.FirstTarget, batch.FirstTarget+batch.Targets; first < end && !t.muted; {
		w := window{batch.FirstSample, batch.Samples, batch.Chunks, first / size * size}
		if w != t.lit {
			if err := t.light(ctx, w, &stats); err != nil {
				return stats, err
			}
		}
		c := &t.photons.Caustics
		last := min(end, w.firstTarget+c.Targets)
		splats := unsafe.Slice((*int64)(unsafe.Pointer(&t.splats[0])), len(t.splats)/2)
		scale := math.Ldexp(1/float64(c.Unit), -int(c.Shift))
		for chunk := range batch.Chunks {
			from := splats[(chunk*c.Targets+first-w.firstTarget)*channels:]
			to := sums[(chunk*batch.Targets+first-batch.FirstTarget)*channels:][:(last-first)*channels]
			parallel.Spans(t.view.threads, len(to), 1<<16, func(i, end int) {
				for ; i < end; i++ {
					to[i] += float32(float64(from[i]) * scale)
				}
			})
		}
		first = last
	}
	return stats, nil
}

// light fills the splats of a window. Its chunks share one pass if they have the same receivers, as sensors do
// between two steps of their radii, or if they have none.
func (t *Tracer) light(ctx context.Context, w window, stats *device.Stats) error {
	t.lit = window{}
	c := &t.photons.Caustics
	c.ChunkSamples, c.FirstTarget = w.samples, w.firstTarget
	c.Targets = min(t.view.window, t.view.targets-w.firstTarget)
	words := 2 * c.Targets * t.Tables.Job.Channels // of a chunk
	if int(words*w.chunks) > len(t.splats) {
		t.splats = make([]float32, words*w.chunks)
	}
	paths := w.samples << c.Shift // of each replica in a chunk
	for chunk := uint32(0); chunk < w.chunks; {
		batch := table.Batch{Seed: t.view.seed, FirstSample: w.firstSample + chunk*w.samples, Chunks: 1}
		batch.Samples = min(paths, pathsInItem)
		if uint64(paths)*uint64(c.Replicas*w.chunks) < uint64(t.device.Items()) {
			batch.Samples = 1 // so few are done soonest side by side
		}
		batch.Targets = paths / batch.Samples * c.Replicas
		p := pass{firstSample: batch.FirstSample, samples: w.samples, lightPaths: paths}
		p.shrink = t.view.shrink(p.firstSample)
		for !t.view.leavesReceivers() && chunk+batch.Chunks < w.chunks &&
			(len(t.Tables.Job.Sensors) == 0 || t.view.shrink(p.firstSample+batch.Chunks*w.samples) == p.shrink) {
			batch.Chunks++
		}
		radius, err := t.place(ctx, p)
		if err == nil {
			err = t.device.Load(ctx, new(t.photons))
		}
		if err != nil {
			return err
		}
		counts, err := t.device.Run(ctx, batch, t.splats[chunk*words:])
		if err != nil {
			return err
		}
		if stats.Add(counts); counts.Merges > 0 {
			t.radius = radius
		}
		chunk += batch.Chunks
	}
	t.lit = w
	return t.device.Load(ctx, t.Tables)
}
