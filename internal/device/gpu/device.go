// Package gpu runs the kernel, translated to WGSL, on a backend. It puts the shaders together, lays the scene out in
// buffers, paces the dispatches and checks that each one ran.
package gpu

import (
	"context"
	"errors"
	"time"

	"github.com/tyndall-render/tyndall/internal/device/backend"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Device is an open GPU and a scene.
type Device struct {
	*connection
	adapter  backend.Adapter
	tuning   tuning
	programs map[table.Features]*program
	compiled map[string]*compilation // by specialised text, which scenes of different features may share
	stoodIn  time.Duration           // the GPU's time on queues that stood in for a fused shader

	program *program // for the scene; nil until one is loaded
	scene   table.Scene
	effort  uint64

	portions []float32 // see runInPortions
}

// New returns a device that owns a backend.
func New(b backend.Backend) *Device {
	adapter := b.Adapter()
	return &Device{
		connection: &connection{backend: b, limit: adapter.BufferBytes / quadBytes * quadBytes},
		adapter:    adapter,
		tuning:     tuningFor(adapter),
		programs:   map[table.Features]*program{},
		compiled:   map[string]*compilation{},
	}
}

// Name returns the adapter's name.
func (d *Device) Name() string { return d.adapter.Name }

// Items returns the size of a batch that keeps the GPU busy.
func (d *Device) Items() int { return int(*d.tuning.slotsFor(&d.scene.Features)) * itemsPerSlot }

// Load uploads what has changed, and compiles shaders for the scene's features if it has not met them before.
// After an error there is no scene.
func (d *Device) Load(ctx context.Context, sc *table.Scene) error {
	if d.connection == nil {
		return errors.New("the device is closed")
	}
	d.program = nil
	sent, err := d.upload(ctx, sc)
	if err != nil {
		return err
	}
	if err := d.reserveSlots(ctx, &sc.Features); err != nil {
		return err
	}
	p := d.programs[sc.Features]
	if p == nil {
		if p, err = d.build(ctx, sc); err != nil {
			return err
		}
		d.programs[sc.Features] = p
	}
	// What was timed says nothing of another scene. But a frame of an animated preview costs about what the last did.
	// And a job's passes of light paths differ only in their receivers, as its batches do in their items.
	effort := previewEffort(sc)
	receivers := len(bytesOf(sc.Caustics.Nodes)) + len(bytesOf(sc.Caustics.Receivers)) + len(bytesOf(sc.Items))
	if effort != d.effort || sent > receivers && !sc.Features.Preview {
		for _, known := range d.programs {
			known.pace = 0
		}
	}
	d.program, d.scene, d.effort = p, *sc, effort
	return nil
}

// reserveSlots makes room for the paths in flight, and settles for fewer of them if the GPU has too little memory.
func (d *Device) reserveSlots(ctx context.Context, features *table.Features) error {
	if features.Preview {
		_, err := d.reserve(ctx, entryBinding, "tiles", traceBytes(features, d.tuning.groupSize))
		return err
	}
	for slots := d.tuning.slotsFor(features); ; *slots /= 2 {
		_, err := d.reserve(ctx, entryBinding, "paths", traceBytes(features, *slots))
		if _, tooLarge := errors.AsType[*TooLargeError](err); !tooLarge || *slots%(2*d.tuning.groupSize) != 0 {
			return err
		}
	}
}

// Close frees the GPU's memory.
func (d *Device) Close() {
	if d.connection != nil {
		d.backend.Close()
		d.connection, d.program = nil, nil
	}
}
