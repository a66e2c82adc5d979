//go:build cgo

package gpu

import (
	"fmt"
	"runtime"
	"time"

	"github.com/cogentcore/webgpu/wgpu"

	"github.com/tyndall-render/tyndall/internal/parallel"
)

// submit queues what record encodes.
func (c *connection) submit(record func(*wgpu.CommandEncoder) error) error {
	encoder, err := c.device.CreateCommandEncoder(nil)
	if err != nil {
		return err
	}
	defer encoder.Release()
	if err := record(encoder); err != nil {
		return err
	}
	commands, err := encoder.Finish(nil)
	if err != nil {
		return err
	}
	defer commands.Release()
	c.queue.Submit(commands)
	return nil
}

// begin sends a work's header and makes its sums, of that many bytes, zero. It waits for that and for any uploads,
// which would otherwise be timed as part of the first dispatch.
func (c *connection) begin(work any, sumBytes uint64) error {
	if err := c.write(workBinding, "batch", bytesOf(newImage(work).header)); err != nil {
		return err
	}
	if _, err := c.reserve(sumsBinding, "sums", sumBytes); err != nil {
		return err
	}
	defer c.device.Poll(true, nil)
	return c.clear(sumsBinding, sumBytes)
}

// clear queues the zeroing of the start of a binding's buffer.
func (c *connection) clear(binding int, size uint64) error {
	return c.submit(func(encoder *wgpu.CommandEncoder) error { return encoder.ClearBuffer(c.buffers[binding], 0, size) })
}

// dispatch queues that many workgroups of each pipeline in turn. Every binding must have a buffer.
func (c *connection) dispatch(pipelines []*wgpu.ComputePipeline, groups uint32) (err error) {
	if c.group == nil {
		entries := make([]wgpu.BindGroupEntry, bindingCount)
		for binding, buffer := range c.buffers {
			entries[binding] = wgpu.BindGroupEntry{Binding: uint32(binding), Buffer: buffer, Size: wgpu.WholeSize}
		}
		if c.group, err = c.device.CreateBindGroup(&wgpu.BindGroupDescriptor{Layout: c.groupLayout, Entries: entries}); err != nil {
			return err
		}
	}
	return c.submit(func(encoder *wgpu.CommandEncoder) error {
		pass := encoder.BeginComputePass(nil)
		defer pass.Release()
		pass.SetBindGroup(0, c.group, nil)
		for _, pipeline := range pipelines {
			pass.SetPipeline(pipeline)
			pass.DispatchWorkgroups(groups, 1, 1)
		}
		return pass.End()
	})
}

// read waits for all that is queued, and fills data from the start of a binding's buffer.
func (c *connection) read(binding int, data []byte) error {
	size := uint64(len(data))
	if _, err := c.grow(&c.readback, "results", size, wgpu.BufferUsageMapRead|wgpu.BufferUsageCopyDst); err != nil {
		return err
	}
	err := c.submit(func(encoder *wgpu.CommandEncoder) error {
		return encoder.CopyBufferToBuffer(c.buffers[binding], 0, c.readback, 0, size)
	})
	if err != nil {
		return err
	}
	status := wgpu.BufferMapAsyncStatusUnknown
	if err := c.readback.MapAsync(wgpu.MapModeRead, 0, size, func(s wgpu.BufferMapAsyncStatus) { status = s }); err != nil {
		return err
	}
	c.device.Poll(true, nil)
	if status != wgpu.BufferMapAsyncStatusSuccess {
		return fmt.Errorf("the GPU stopped answering (%v)", status)
	}
	mapped := c.readback.GetMappedRange(0, uint(size))
	parallel.Spans(runtime.GOMAXPROCS(0), len(data), 2<<20, func(first, end int) { copy(data[first:end], mapped[first:end]) })
	return c.readback.Unmap()
}

// exchange puts state at the start of the entry point's buffer, dispatches the pipelines and reads state back.
// It returns the time that all this took.
func (c *connection) exchange(pipelines []*wgpu.ComputePipeline, groups uint32, state []byte) (time.Duration, error) {
	start := time.Now()
	if err := c.queue.WriteBuffer(c.buffers[entryBinding], 0, state); err != nil {
		return 0, err
	}
	if err := c.dispatch(pipelines, groups); err != nil {
		return 0, err
	}
	err := c.read(entryBinding, state)
	return time.Since(start), err
}
