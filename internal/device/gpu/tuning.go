package gpu

import (
	"math/bits"
	"time"

	"github.com/tyndall-render/tyndall/internal/device/backend"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// tuning is how a kind of adapter is kept busy.
type tuning struct {
	workgroups
	slots uint32 // paths in flight
	// solverSlots replaces slots where there are solvers. Few paths need one, and its dispatch waits for the slowest.
	solverSlots uint32
	mostSteps   uint32 // in one dispatch
	portion     uint32 // the samples that a slot runs in a row, where paths are long; 0: a whole item
	// leastGroups is about the number of multiprocessors. Fewer workgroups than that take no less time.
	leastGroups uint32
	// dispatchTime is what a submission aims at: long beside the gap between two, and short enough that a desktop stays
	// smooth when one takes twice as long as foreseen.
	dispatchTime time.Duration
	// patience is how long the fused shader may take to compile before queues stand in for it. That is enough for a
	// driver to find it in its cache. Zero means that they never do.
	patience time.Duration
}

// workgroups holds the sizes that shaders are compiled for.
type workgroups struct {
	groupSize uint32 // lanes that step together
	queueSize uint32 // lanes of a queue that serve the slots of such a group
	tileSize  uint32 // pixels in a workgroup of the preview
}

const (
	// itemsPerSlot sizes a batch so that its tail, when slots fall idle, is a small part of it.
	itemsPerSlot = 16
	// smallestGroup is the size below which a GPU is not worth using.
	smallestGroup = 16
	// guidedGroup leaves each lane the 255 registers that it can address.
	guidedGroup = 256
)

func tuningFor(adapter backend.Adapter) tuning {
	// One group fills a multiprocessor, so that all its lanes want the same code. A larger one has too few registers.
	sizes := workgroups{groupSize: 384, queueSize: 128, tileSize: 512}
	t := tuning{
		workgroups: sizes, slots: 384 * 384, solverSlots: 384 * 1024, mostSteps: 4096, leastGroups: 128, portion: 4,
	}
	switch {
	case adapter.Software:
		t = tuning{
			workgroups: workgroups{groupSize: 16, queueSize: 16, tileSize: 16},
			slots:      1 << 10, solverSlots: 1 << 10, mostSteps: 16, leastGroups: 8,
		}
	case adapter.Integrated:
		// It has a tenth of the multiprocessors, and its paths take the host's own memory. 256 lanes are what
		// WebGPU promises, and are a whole number of every maker's waves.
		t.groupSize, t.tileSize, t.leastGroups = 256, 256, 16
		t.slots, t.solverSlots = 256*192, 256*384
	}
	t.workgroups = t.within(adapter.GroupSize)
	t.dispatchTime = 15 * time.Millisecond
	if adapter.CompilesAside && !adapter.Software { // a software driver compiles in the first dispatch
		t.patience = 300 * time.Millisecond
	}
	if adapter.Remote {
		t.dispatchTime = 25 * time.Millisecond
	}
	return t
}

// paced scales an amount of work that took some time toward dispatchTime. It falls at once, and at most doubles.
func (t *tuning) paced(amount uint32, took time.Duration) uint32 {
	fitting := float64(amount) * float64(t.dispatchTime) / float64(max(took, t.dispatchTime/2))
	return max(1, uint32(fitting+0.5))
}

func (t *tuning) slotsFor(features *table.Features) *uint32 {
	if hasSolvers(features) {
		return &t.solverSlots
	}
	return &t.slots
}

// within replaces each size that is over a limit by the largest power of two that is not.
func (w workgroups) within(limit uint32) workgroups {
	for _, size := range []*uint32{&w.groupSize, &w.queueSize, &w.tileSize} {
		if *size > limit {
			*size = 1 << (bits.Len32(limit) - 1)
		}
	}
	return w
}

// fitting returns the sizes for some features. A guided path is too large for the registers that a full group leaves
// to each lane.
func (w workgroups) fitting(features *table.Features) workgroups {
	if features.Guiding {
		return w.within(guidedGroup)
	}
	return w
}

// widest returns the largest workgroup among a scene's shaders.
func (w workgroups) widest(features *table.Features) uint32 {
	if features.Preview {
		return w.tileSize
	}
	return w.groupSize
}
