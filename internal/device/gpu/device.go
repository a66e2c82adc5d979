//go:build cgo

package gpu

import (
	"context"
	_ "embed"
	"errors"
	"fmt"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

var (
	//go:embed kernel.wgsl
	kernelSource string
	//go:embed trace.wgsl
	traceSource string
)

// Device is an open GPU and a scene.
type Device struct {
	*connection
	adapter   Adapter
	tuning    tuning
	pipelines map[table.Features]*wgpu.ComputePipeline

	pipeline *wgpu.ComputePipeline // for the scene; nil until one is loaded
	channels uint32
	steps    uint32 // what a dispatch with every slot busy has time for
}

// tuning is how a kind of adapter is kept busy.
type tuning struct {
	groupSize uint32
	slots     uint32 // paths in flight
	mostSteps uint32 // in one dispatch
}

var (
	hardwareTuning = tuning{groupSize: 64, slots: 1 << 17, mostSteps: 4096}
	softwareTuning = tuning{groupSize: 64, slots: 1 << 10, mostSteps: 16}
)

// itemsPerSlot sizes a batch so that its tail, when slots fall idle, is a small part of it.
const itemsPerSlot = 16

func newDevice(adapter *wgpu.Adapter) (*Device, error) {
	d := &Device{adapter: describe(adapter), tuning: hardwareTuning, pipelines: map[table.Features]*wgpu.ComputePipeline{}}
	if d.adapter.Software {
		d.tuning = softwareTuning
	}
	var err error
	if d.connection, err = connect(adapter); err != nil {
		return nil, fmt.Errorf("%s cannot be opened: %w", d.adapter.Name, err)
	}
	return d, nil
}

// Name returns the adapter's name.
func (d *Device) Name() string { return d.adapter.Name }

// Items returns the size of a batch that keeps the GPU busy.
func (d *Device) Items() int { return int(d.tuning.slots) * itemsPerSlot }

// Load uploads what has changed, and compiles a shader for the scene's features if it has not met them before.
// After an error there is no scene.
func (d *Device) Load(ctx context.Context, sc *table.Scene) error {
	d.pipeline = nil
	if d.connection == nil {
		return errors.New("the device is closed")
	}
	if _, err := d.upload(ctx, sc); err != nil {
		return err
	}
	if d.pipelines[sc.Features] == nil {
		constants := fmt.Sprintf("const group_size = %du;\nconst bands = %du;\nconst run_length = %du;\n", d.tuning.groupSize, bands, runLength)
		pipeline, err := d.compile(constants+kernelSource+traceSource, sc, &table.Work{}, sc.Features)
		if err != nil {
			return fmt.Errorf("%s cannot compile the kernel: %w", d.adapter.Name, err)
		}
		d.pipelines[sc.Features] = pipeline
	}
	d.pipeline, d.channels, d.steps = d.pipelines[sc.Features], sc.Job.Channels, 1
	if err := d.prepare(); err != nil {
		d.pipeline = nil
		return err
	}
	return nil
}

// Close frees the GPU's memory.
func (d *Device) Close() {
	if d.connection == nil {
		return
	}
	for _, pipeline := range d.pipelines {
		pipeline.Release()
	}
	d.close()
	d.connection, d.pipeline, d.pipelines = nil, nil, nil
}
