//go:build cgo

package gpu

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Device is an open GPU and a scene.
type Device struct {
	*connection
	adapter  Adapter
	tuning   tuning
	compiled map[table.Features][]*wgpu.ComputePipeline

	pipelines []*wgpu.ComputePipeline // for the scene, in the order of a round; nil until one is loaded
	features  table.Features
	job       table.Job
	pace      uint32 // the steps, or the preview's tiles, that a dispatch has time for; zero if not known
	effort    uint64
}

// tuning is how a kind of adapter is kept busy.
type tuning struct {
	groupSize  uint32 // lanes that step together
	solverSize uint32 // lanes that solve for the paths of such a group
	slots      uint32 // paths in flight
	// solverSlots replaces slots where there are solvers. Only some paths need one, and its dispatch waits for the slowest.
	solverSlots uint32
	mostSteps   uint32 // in one dispatch
	tileSize    uint32 // pixels in a workgroup of the preview
}

var (
	// One group fills a multiprocessor, so that all its lanes want the same code. A larger one leaves each too few registers.
	hardwareTuning = tuning{groupSize: 384, solverSize: 128, slots: 384 * 384, solverSlots: 384 * 1024, mostSteps: 4096, tileSize: 512}
	softwareTuning = tuning{groupSize: 16, solverSize: 16, slots: 1 << 10, solverSlots: 1 << 10, mostSteps: 16, tileSize: 16}
)

func (t *tuning) slotsFor(features *table.Features) *uint32 {
	if hasSolvers(features) {
		return &t.solverSlots
	}
	return &t.slots
}

// itemsPerSlot sizes a batch so that its tail, when slots fall idle, is a small part of it.
const itemsPerSlot = 16

func newDevice(adapter *wgpu.Adapter) (*Device, error) {
	d := &Device{adapter: describe(adapter), tuning: hardwareTuning, compiled: map[table.Features][]*wgpu.ComputePipeline{}}
	if d.adapter.Software {
		d.tuning = softwareTuning
	}
	widest := adapter.GetLimits().Limits.MaxComputeWorkgroupSizeX
	for d.tuning.groupSize > widest {
		d.tuning.groupSize /= 2
	}
	d.tuning.tileSize = min(d.tuning.tileSize, widest)
	var err error
	if d.connection, err = connect(adapter); err != nil {
		return nil, fmt.Errorf("%s cannot be opened: %w", d.adapter.Name, err)
	}
	return d, nil
}

// Name returns the adapter's name.
func (d *Device) Name() string { return d.adapter.Name }

// Items returns the size of a batch that keeps the GPU busy.
func (d *Device) Items() int { return int(*d.tuning.slotsFor(&d.features)) * itemsPerSlot }

// Load uploads what has changed, and compiles shaders for the scene's features if it has not met them before.
// After an error there is no scene.
func (d *Device) Load(ctx context.Context, sc *table.Scene) error {
	if d.connection == nil {
		return errors.New("the device is closed")
	}
	before := d.pipelines
	d.pipelines = nil
	sent, err := d.upload(ctx, sc)
	if err != nil {
		return err
	}
	if err := d.reserveSlots(&sc.Features); err != nil {
		return err
	}
	pipelines := d.compiled[sc.Features]
	if pipelines == nil {
		if pipelines, err = d.build(sc); err != nil {
			return err
		}
		d.compiled[sc.Features] = pipelines
	}
	// What was timed says nothing of another scene. But each frame of an animated preview costs about what the last did.
	effort := previewEffort(sc)
	if !slices.Equal(pipelines, before) || effort != d.effort || sent > 0 && !sc.Features.Preview {
		d.pace = 0
	}
	d.pipelines, d.features, d.job, d.effort = pipelines, sc.Features, sc.Job, effort
	return nil
}

// reserveSlots makes room for the paths in flight, and settles for fewer of them if the GPU has too little memory.
func (d *Device) reserveSlots(features *table.Features) error {
	if features.Preview {
		_, err := d.reserve(entryBinding, "tiles", traceBytes(d.tuning.groupSize))
		return err
	}
	for slots := d.tuning.slotsFor(features); ; *slots /= 2 {
		_, err := d.reserve(entryBinding, "paths", traceBytes(*slots))
		if _, tooLarge := errors.AsType[*TooLargeError](err); !tooLarge || *slots%(2*d.tuning.groupSize) != 0 {
			return err
		}
	}
}

// Close frees the GPU's memory.
func (d *Device) Close() {
	if d.connection == nil {
		return
	}
	for _, pipelines := range d.compiled {
		release(pipelines)
	}
	d.close()
	d.connection, d.pipelines, d.compiled = nil, nil, nil
}
