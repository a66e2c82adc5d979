package gpu

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"unsafe"

	"github.com/tyndall-render/tyndall/internal/device/tally"
	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/schedule"
)

// A round is one dispatch of each of a scene's shaders.
const (
	// mostDispatches bounds those between two looks at the GPU, and so those run after the last path has ended.
	mostDispatches = 512
	// mostRounds does the same for fused rounds.
	mostRounds = 16
	// roundSteps bounds the steps of a round that has solvers, for which some paths are waiting.
	roundSteps = 64
	// stepParts divides a step of all workgroups. A GPU that has no time for a whole one runs some of them at a time.
	stepParts = 16
	// mostSpread gives each path a wave of its own.
	mostSpread = 32
)

// runLength is how many neighbouring items are dealt from one band.
const runLength = 64

var (
	wholeSlotQuads = uint32(len(newImage(&schedule.Slot{}).header) / 4)
	trunkQuads     = uint32(len(newImage(&integrator.Path{}).header) / 4)
)

// slotQuads returns the size of a slot.
func slotQuads(features *table.Features) uint32 {
	if features.Guiding || features.Splitting {
		return wholeSlotQuads
	}
	return wholeSlotQuads - trunkQuads + 1 // the trunk may begin within a quad
}

// dispatch is the head of slots.wgsl's buffer: what the host asks, and what the slots answer.
type dispatch struct {
	receipt
	items    uint32
	band     uint32 // items in a band
	steps    uint32 // at most, in one round
	first    uint32 // of the workgroups that are dispatched
	kept     uint32 // workgroups, by compacting
	spread   uint32 // only one slot in so many takes items
	_        [24]uint32
	tickets  uint32 // taken from the queue
	finished uint32 // items
	searched uint32 // slots, by compacting
	wideCounters
}

// traceBytes returns the size of that buffer. Its slots start on a cache line, and are interleaved by 32.
func traceBytes(features *table.Features, slots uint32) uint64 {
	quads := uint64(roundUp(slots, 32)) * uint64(slotQuads(features))
	return roundUp(uint64(unsafe.Sizeof(dispatch{})), 128) + quads*quadBytes
}

// A tracer runs one batch of paths.
type tracer struct {
	*Device
	state  dispatch
	stats  tally.Stats
	groups uint32 // whose slots are in use
}

// trace runs rounds of the scene's shaders until every item is finished.
func (d *Device) trace(ctx context.Context, items uint32) (tally.Stats, error) {
	all, size := *d.tuning.slotsFor(&d.scene.Features), d.program.groupSize
	// Lanes that share a wave wait for each other's loops, so a batch that cannot fill the GPU leaves gaps.
	spread := min(max(1, d.tuning.leastGroups*size/items), mostSpread)
	slots := min(all, roundUp(items*spread, size))
	if err := d.clear(ctx, entryBinding, traceBytes(&d.scene.Features, slots)); err != nil {
		return tally.Stats{}, err
	}
	t := &tracer{Device: d, groups: slots / size}
	s := &t.state
	s.items, s.band, s.spread = items, roundUp(items, bands*runLength)/bands, spread
	for parts, tickets := cmp.Or(d.program.pace, stepParts/4), s.band*bands; s.finished < items; {
		var err error
		if d.program.fused != nil && d.program.fused.areDone() {
			parts, err = stepParts, t.fuse(ctx)
		}
		if err == nil && s.tickets >= tickets {
			s.tickets = tickets // it must not overflow
			err = t.compact(ctx, roundUp(items-s.finished, size)/size)
		}
		if err == nil {
			parts, err = t.advance(ctx, parts)
		}
		if err != nil {
			return t.stats, err
		}
		// Once the queue is empty slots fall idle, and steps grow cheaper than the next batch will find them.
		if s.tickets < tickets && slots == all {
			d.program.pace = parts
		}
	}
	s.addTo(&t.stats)
	return t.stats, nil
}

// advance submits about so many parts of steps, and returns the number that the next submission has time for.
func (t *tracer) advance(ctx context.Context, parts uint32) (uint32, error) {
	s, round := &t.state, t.program.shaders[:len(t.program.shaders)-1]
	longest, rounds := t.tuning.mostSteps, uint32(mostRounds)
	if t.program.queued {
		longest, rounds = 1, mostDispatches/uint32(len(round))
	} else if hasSolvers(&t.scene.Features) {
		longest = min(longest, roundSteps)
	}
	groups := min(t.groups, max(t.groups*min(parts, stepParts)/stepParts, t.tuning.leastGroups))
	if groups == t.groups {
		s.first, parts = 0, max(parts, stepParts)
	}
	s.first = min(s.first, t.groups-groups)
	steps := max(1, parts/stepParts)
	s.steps = min(steps, longest)
	rounds = min(rounds, steps/s.steps)
	took, err := t.exchange(ctx, slices.Repeat(round, int(rounds)), groups, bytesAt(s))
	if err != nil {
		return 0, err
	}
	if t.stats.Dispatched(took); t.program.queued {
		t.stoodIn += took
	}
	s.first = (s.first + groups) % t.groups
	if steps > 1 {
		parts = rounds * s.steps * stepParts
	}
	return t.tuning.paced(parts, took), nil
}

// fuse hands the paths over to the fused shader, which finds them in the same slots. If that does not compile, or a
// dispatch of no steps does not run, the queues carry on.
func (t *tracer) fuse(ctx context.Context) error {
	p := t.program
	shaders, err := p.fused.shaders()
	if p.fused = nil; err != nil {
		return nil //nolint:nilerr // a lost GPU also fails the next submission
	}
	trial := t.state
	trial.steps, trial.first = 0, 0
	if _, err = t.exchange(ctx, shaders[:1], 1, bytesAt(&trial)); err == nil {
		p.shaders, p.queued, p.pace = shaders, false, 0
	} else if !errors.Is(err, errUnproven) {
		return err
	}
	return nil
}

// compact moves the last paths of a batch into as few workgroups as they need, if that frees a third of them.
// A workgroup takes nearly as long for one path as for hundreds.
func (t *tracer) compact(ctx context.Context, needed uint32) error {
	s := &t.state
	s.kept, s.searched = max(needed, t.tuning.leastGroups), 0
	if 3*s.kept > 2*t.groups {
		return nil
	}
	took, err := t.exchange(ctx, t.program.shaders[len(t.program.shaders)-1:], t.groups-s.kept, bytesAt(s))
	t.stats.Dispatched(took)
	t.groups = s.kept
	return err
}
