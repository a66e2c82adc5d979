// Package job fills a film by running batches on a device. A job is targets x chunks x channels, and it is the same
// for a picture, sensors, probes and a lightmap.
//
// All of a job's state is the film's sample counts and any [film.Steering], so running it again on a saved film carries
// on where it stopped.
package job

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/tyndall-render/tyndall/internal/device"
	"github.com/tyndall-render/tyndall/internal/film"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// sumsPerThread is how many of a batch's sums are worth a thread.
const sumsPerThread = 1 << 17

// Plan says which samples a film should get.
type Plan struct {
	Seed    uint32
	First   uint32 // the number of the film's first sample: not zero in a shard
	Samples uint32 // for each target, at most
	Threads int    // that may add a batch to the film while the device waits
	// Chunk, unless zero, is the size of chunks from the first on: a power of two. It suits targets with many channels.
	Chunk uint32

	// Deadline, unless zero, ends the job between batches, though not before every target has a sample.
	Deadline time.Time

	// Settled, unless nil, tells whether a group of Group consecutive targets is good enough to get no more samples.
	// It is asked only at fixed counts, which all of the group's targets then share, and must depend on the film alone.
	Settled func(group int) bool
	Group   int
	// Skipped, unless nil, marks the groups that get no samples at all.
	Skipped []bool

	// Steering, unless nil, gives a picture's hard pixels more paths for each sample, and its easy ones fewer.
	Steering *Steering

	// LightPaths, unless nil, supplies the part of each sample that the targets' own paths leave out.
	LightPaths LightPaths

	// Shutter, unless nil, loads the scene at each instant that the samples have. It then supplies the LightPaths.
	Shutter Shutter

	// After, unless nil, is called with the counts of each batch once the film holds it. An error ends the job.
	After func(device.Stats) error
}

// LightPaths is a job's paths from the lights. Each chunk has its own, which serve all targets.
type LightPaths interface {
	// MaxChunk is the most samples in a chunk. It must not depend on the device or on timing.
	MaxChunk() uint32
	// MaxChunks is the most chunks of a size in a batch.
	MaxChunks(samples uint32) uint32
	// Add adds their light to the sums of a batch.
	Add(ctx context.Context, batch table.Batch, sums []float32) (device.Stats, error)
}

// Run adds samples to the film until the plan is met. The scene must be loaded on the device.
//
// A batch is added whole or not at all, so no way of stopping keeps short paths and drops long ones:
// after an error the film is still an estimate, with fewer samples.
func Run(ctx context.Context, d device.Device, f *film.Film, plan Plan) error {
	r := runner{Plan: plan, device: d, film: f}
	if r.Settled == nil && r.Skipped == nil {
		r.Group = f.Targets
	}
	r.settled = make([]bool, f.Targets/r.Group)
	copy(r.settled, r.Skipped)
	for {
		done, spans, limit := r.behind()
		if done >= r.Samples {
			return nil
		}
		if r.Settled != nil {
			if done > 0 && NextReview(done-1) == done && r.review(spans) {
				continue
			}
		}
		if r.Settled != nil || r.Steering != nil { // each round begins at a review
			limit = min(limit, NextReview(done))
		}
		if late, err := r.sweep(ctx, done, limit, spans); late || err != nil {
			return err
		}
	}
}

type runner struct {
	Plan
	device  device.Device
	film    *film.Film
	settled []bool
	sums    []float32
	pace    pace
	instant *uint32 // the first sample of the one that the Shutter has loaded
	// lightSeconds is the time of the light paths that go with one path from a target.
	lightSeconds float64

	listedSums, ownSums []float32 // see traceUneven and keepOwn
	ownStats            device.Stats
}

// span is the targets from first up to end.
type span struct{ first, end int }

// behind finds the unsettled targets with the fewest samples. It returns their count of samples, and the count at
// which they catch up with the next ones.
func (r *runner) behind() (done uint32, spans []span, limit uint32) {
	done, limit = math.MaxUint32, r.Samples
	for group, settled := range r.settled {
		if settled {
			continue
		}
		for t := group * r.Group; t < (group+1)*r.Group; t++ {
			switch n := r.film.Samples[t]; {
			case n > done:
				limit = min(limit, n)
			case n < done:
				done, spans, limit = n, append(spans[:0], span{t, t + 1}), min(limit, done)
			case spans[len(spans)-1].end == t:
				spans[len(spans)-1].end++
			default:
				spans = append(spans, span{t, t + 1})
			}
		}
	}
	return done, spans, limit
}

// review asks about each group that lies wholly in a span, and tells whether any has settled.
func (r *runner) review(spans []span) (changed bool) {
	for _, s := range spans {
		for group := (s.first + r.Group - 1) / r.Group; group < s.end/r.Group; group++ {
			if r.Settled(group) {
				r.settled[group], changed = true, true
			}
		}
	}
	return changed
}

// sweep gives the spans one more chunk, or as many equal ones below limit as fill a batch.
func (r *runner) sweep(ctx context.Context, done, limit uint32, spans []span) (late bool, err error) {
	most := uint32(math.MaxUint32)
	if r.Shutter != nil {
		if most, err = r.expose(ctx, r.First+done); err != nil {
			return false, err
		}
		limit = min(limit, done+most)
	}
	if r.LightPaths != nil {
		most = min(most, r.LightPaths.MaxChunk())
	}
	chunk := func(done uint32) uint32 { return chunkAt(r.First+done, done, min(r.Samples-done, most), r.Chunk) }
	batch := table.Batch{Seed: r.Seed, FirstSample: r.First + done, Samples: chunk(done), Chunks: 1}
	items := func() int { return r.pace.items(r.device.Items(), r.film.Channels, batch.Samples, r.Deadline) }

	r.beginRounds(done, batch.Samples)

	widest := slices.MaxFunc(spans, func(a, b span) int { return (a.end - a.first) - (b.end - b.first) })
	fitting := uint32(items() / (widest.end - widest.first))
	if r.LightPaths != nil {
		fitting = min(fitting, r.LightPaths.MaxChunks(batch.Samples))
	}
	next := done + batch.Samples
	for ; batch.Chunks < fitting && next < limit && chunk(next) == batch.Samples; next += batch.Samples {
		batch.Chunks++
	}

	for _, s := range spans {
		for s.first < s.end {
			if done > 0 && !r.Deadline.IsZero() && time.Now().After(r.Deadline) {
				return true, nil
			}
			// Equal pieces, so that no small remainder leaves the device idle.
			pieces := max(1, (s.end-s.first)/items())
			targets := (s.end - s.first) / pieces
			batch.FirstTarget, batch.Targets = uint32(s.first), uint32(targets)
			if late, err := r.run(ctx, batch, done > 0); late || err != nil {
				return late, err
			}
			s.first += targets
		}
	}
	return false, nil
}

// run adds a batch to the film, unless it may be dropped and outlasts the deadline. Only light paths and uneven levels
// can make it do so by much.
func (r *runner) run(ctx context.Context, batch table.Batch, mayDrop bool) (late bool, err error) {
	if err := ctx.Err(); err != nil {
		return false, err
	}
	limited, cancel := ctx, context.CancelFunc(func() {})
	if mayDrop && !r.Deadline.IsZero() {
		limited, cancel = context.WithDeadline(ctx, r.Deadline)
	}
	defer cancel()
	levels := r.Steering.levelsAt(batch.FirstSample)
	stats, err := r.trace(ctx, limited, batch, levels)
	if errors.Is(err, context.DeadlineExceeded) && limited.Err() != nil && ctx.Err() == nil {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	add := r.film.Add
	if levels != nil {
		add = r.film.AddUneven
	}
	r.inParallel(batch, int(batch.Targets), func(first, end int) { add(batch, r.sums, first, end) })
	if r.Steering.leads() {
		r.addOwn(batch, levels)
	}
	if r.After == nil {
		return false, nil
	}
	return false, r.After(stats)
}

// trace fills the sums of a batch, and notes the pace. The limited context also ends at the deadline.
func (r *runner) trace(ctx, limited context.Context, batch table.Batch, levels []int8) (stats device.Stats, err error) {
	items := int(batch.Targets) * int(batch.Chunks)
	if size := items * r.film.Channels; size > len(r.sums) {
		r.sums = make([]float32, size) // growing it would touch every page on this one thread
	}
	start := time.Now()
	if levels == nil {
		stats, err = r.device.Run(ctx, batch, r.sums)
	} else if stats, err = r.traceUneven(limited, batch, levels); err != nil {
		err = cmp.Or(limited.Err(), err)
	}
	if err != nil {
		return stats, err
	}
	r.pace.secondsPerPath = time.Since(start).Seconds() / (float64(items) * float64(batch.Samples))
	r.pace.isWhole = int(batch.Targets) == r.film.Targets
	if r.Steering.leads() {
		r.keepOwn(batch)
		r.ownStats = stats
	}
	if r.LightPaths == nil {
		return stats, nil
	}
	begun := time.Now()
	more, err := r.LightPaths.Add(limited, batch, r.sums)
	if more.LightPaths > 0 { // they serve all targets, in this batch and in the rest of the sweep
		samples := float64(r.film.Targets) * float64(batch.Chunks*batch.Samples)
		r.lightSeconds = time.Since(begun).Seconds() / samples
	}
	r.pace.secondsPerPath += r.lightSeconds
	if stats.Add(more); err != nil {
		err = cmp.Or(limited.Err(), err)
	}
	return stats, err
}
