//go:build cgo

package gpu

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"unsafe"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

var (
	//go:embed kernel.wgsl
	kernelSource string
	//go:embed group.wgsl
	groupSource string
	//go:embed trace.wgsl
	traceSource string
	//go:embed preview.wgsl
	previewSource string
)

// Device is an open GPU and a scene.
type Device struct {
	*connection
	adapter   Adapter
	tuning    tuning
	pipelines map[table.Features]*wgpu.ComputePipeline

	pipeline *wgpu.ComputePipeline // for the scene; nil until one is loaded
	features table.Features
	job      table.Job
	pace     uint32 // the steps, or the preview's tiles, that a dispatch has time for; zero if not known
	effort   uint64
}

// tuning is how a kind of adapter is kept busy.
type tuning struct {
	groupSize uint32
	slots     uint32 // paths in flight
	mostSteps uint32 // in one dispatch
}

var (
	// One group fills a multiprocessor, so that all its lanes want the same code. A larger one leaves each too few registers.
	hardwareTuning = tuning{groupSize: 384, slots: 384 * 384, mostSteps: 4096}
	softwareTuning = tuning{groupSize: 16, slots: 1 << 10, mostSteps: 16}
)

// itemsPerSlot sizes a batch so that its tail, when slots fall idle, is a small part of it.
const itemsPerSlot = 16

func newDevice(adapter *wgpu.Adapter) (*Device, error) {
	d := &Device{adapter: describe(adapter), tuning: hardwareTuning, pipelines: map[table.Features]*wgpu.ComputePipeline{}}
	if d.adapter.Software {
		d.tuning = softwareTuning
	}
	for d.tuning.groupSize > adapter.GetLimits().Limits.MaxComputeWorkgroupSizeX {
		d.tuning.groupSize /= 2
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
	if d.connection == nil {
		return errors.New("the device is closed")
	}
	before := d.pipeline
	d.pipeline = nil
	sent, err := d.upload(ctx, sc)
	if err != nil {
		return err
	}
	pipeline := d.pipelines[sc.Features]
	if pipeline == nil {
		if pipeline, err = d.build(sc); err != nil {
			return err
		}
		d.pipelines[sc.Features] = pipeline
	}
	// What was timed says nothing of another scene. But each frame of an animated preview costs about what the last did.
	effort := previewEffort(sc)
	if pipeline != before || effort != d.effort || sent > 0 && !sc.Features.Preview {
		d.pace = 0
	}
	d.pipeline, d.features, d.job, d.effort = pipeline, sc.Features, sc.Job, effort
	return nil
}

// build compiles the entry point for a scene, and dispatches it with nothing to do: some drivers finish compiling then.
func (d *Device) build(sc *table.Scene) (*wgpu.ComputePipeline, error) {
	entry, size := traceSource, traceBytes(d.tuning.slots)
	if sc.Features.Preview {
		entry, size = previewSource, uint64(unsafe.Sizeof(tileDispatch{}))
	}
	if _, err := d.reserve(entryBinding, "paths", size); err != nil {
		return nil, err
	}
	if err := d.begin(&table.Work{}, quadBytes); err != nil {
		return nil, err
	}
	constants := fmt.Sprintf("const group_size = %du;\nconst bands = %du;\nconst run_length = %du;\nconst tile_width = %du;\n",
		d.tuning.groupSize, bands, runLength, tileWidth)
	pipeline, err := d.compile(constants+kernelSource+groupSource+entry, sc, &table.Work{}, sc.Features)
	if err != nil {
		return nil, fmt.Errorf("%s cannot compile the kernel: %w", d.adapter.Name, err)
	}
	if _, err := d.exchange(pipeline, 1, make([]byte, min(size, uint64(unsafe.Sizeof(dispatch{}))))); err != nil {
		pipeline.Release()
		return nil, err
	}
	return pipeline, nil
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
