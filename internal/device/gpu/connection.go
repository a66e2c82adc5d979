//go:build cgo

package gpu

import (
	"context"
	_ "embed"
	"fmt"
	"slices"

	"github.com/cogentcore/webgpu/wgpu"
)

//go:embed shared.wgsl
var sharedSource string

// uploadPiece bounds the staging memory that an upload takes, and the wait for a cancellation.
const uploadPiece = 64 << 20

// connection is an open adapter and the buffers that every entry point shares. It knows nothing of paths.
type connection struct {
	device *wgpu.Device
	queue  *wgpu.Queue
	limit  uint64 // bytes in one binding

	groupLayout *wgpu.BindGroupLayout
	layout      *wgpu.PipelineLayout
	buffers     [bindingCount]*wgpu.Buffer
	group       *wgpu.BindGroup // nil when a buffer has been replaced
	readback    *wgpu.Buffer
	resident    [len(sceneBuffers)][]segment // holding them keeps their addresses from being reused
}

func connect(adapter *wgpu.Adapter) (*connection, error) {
	offered, limits := adapter.GetLimits().Limits, wgpu.DefaultLimits()
	// Some adapters offer the largest uint64 as a buffer's size, but asking for that means "the default".
	limit := min(offered.MaxBufferSize, offered.MaxStorageBufferBindingSize) / quadBytes * quadBytes
	limits.MaxBufferSize, limits.MaxStorageBufferBindingSize = limit, limit
	limits.MaxComputeInvocationsPerWorkgroup, limits.MaxComputeWorkgroupSizeX = offered.MaxComputeInvocationsPerWorkgroup, offered.MaxComputeWorkgroupSizeX
	device, err := adapter.RequestDevice(&wgpu.DeviceDescriptor{RequiredLimits: &wgpu.RequiredLimits{Limits: limits}})
	if err != nil {
		return nil, err
	}
	c := &connection{device: device, queue: device.GetQueue(), limit: limit}
	if err := c.createLayout(); err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

func (c *connection) createLayout() (err error) {
	entries := make([]wgpu.BindGroupLayoutEntry, bindingCount)
	for binding := range entries {
		kind := wgpu.BufferBindingTypeStorage
		if binding < firstSceneBuffer {
			kind = wgpu.BufferBindingTypeUniform
		} else if binding < sumsBinding {
			kind = wgpu.BufferBindingTypeReadOnlyStorage
		}
		entries[binding] = wgpu.BindGroupLayoutEntry{
			Binding: uint32(binding), Visibility: wgpu.ShaderStageCompute, Buffer: wgpu.BufferBindingLayout{Type: kind},
		}
	}
	if c.groupLayout, err = c.device.CreateBindGroupLayout(&wgpu.BindGroupLayoutDescriptor{Entries: entries}); err != nil {
		return err
	}
	c.layout, err = c.device.CreatePipelineLayout(&wgpu.PipelineLayoutDescriptor{BindGroupLayouts: []*wgpu.BindGroupLayout{c.groupLayout}})
	return err
}

func (c *connection) close() {
	c.dropGroup()
	for _, buffer := range append(c.buffers[:], c.readback) {
		if buffer != nil {
			buffer.Release()
		}
	}
	if c.layout != nil {
		c.layout.Release()
	}
	if c.groupLayout != nil {
		c.groupLayout.Release()
	}
	c.queue.Release()
	c.device.Release()
}

func (c *connection) dropGroup() {
	if c.group != nil {
		c.group.Release()
		c.group = nil
	}
}

// shaderText completes a source, which may use translated code for a scene and a work of these types.
func shaderText(source string, scene, work, features any) string {
	sizes := fmt.Sprintf("const scene_quads = %d;\nconst work_quads = %d;\n", len(newImage(scene).header)/4, len(newImage(work).header)/4)
	return specialize(sizes + featureConstants(features) + sharedSource + source)
}

// compile builds a shader's function main.
func (c *connection) compile(code string) (*wgpu.ComputePipeline, error) {
	module, err := c.device.CreateShaderModule(&wgpu.ShaderModuleDescriptor{WGSLDescriptor: &wgpu.ShaderModuleWGSLDescriptor{Code: code}})
	if err != nil {
		return nil, err
	}
	defer module.Release()
	return c.device.CreateComputePipeline(&wgpu.ComputePipelineDescriptor{
		Layout: c.layout, Compute: wgpu.ProgrammableStageDescriptor{Module: module, EntryPoint: "main"},
	})
}

// reserve makes a binding's buffer hold at least size bytes. If it reports a new buffer, the old contents are gone.
func (c *connection) reserve(binding int, name string, size uint64) (replaced bool, err error) {
	usage := wgpu.BufferUsageStorage | wgpu.BufferUsageCopyDst | wgpu.BufferUsageCopySrc
	if binding < firstSceneBuffer {
		usage = wgpu.BufferUsageUniform | wgpu.BufferUsageCopyDst
	}
	if replaced, err = c.grow(&c.buffers[binding], name, size, usage); replaced {
		c.dropGroup()
	}
	return replaced, err
}

func (c *connection) grow(buffer **wgpu.Buffer, name string, size uint64, usage wgpu.BufferUsage) (replaced bool, err error) {
	size = roundUp(max(size, 1), quadBytes)
	if size > c.limit {
		return false, &TooLargeError{name, size, c.limit}
	}
	if old := *buffer; old != nil {
		if old.GetSize() >= size {
			return false, nil
		}
		old.Release()
	}
	create := func() {
		*buffer, err = c.device.CreateBuffer(&wgpu.BufferDescriptor{Label: name, Size: size, Usage: usage})
	}
	if runsOutOfMemory(c.device, create) {
		(*buffer).Release()
		*buffer, err = nil, &TooLargeError{name, size, 0}
	}
	return true, err
}

// write puts data at the start of a binding's buffer, before the next dispatch.
func (c *connection) write(binding int, name string, data []byte) error {
	if _, err := c.reserve(binding, name, uint64(len(data))); err != nil {
		return err
	}
	return c.queue.WriteBuffer(c.buffers[binding], 0, data)
}

// upload sends a scene's header, and those of its slices that are not already in place. It returns the bytes of those.
func (c *connection) upload(ctx context.Context, scene any) (sent int, err error) {
	image := newImage(scene)
	for i, name := range sceneBuffers {
		segments, resident := image.segments[name], c.resident[i]
		c.resident[i] = nil
		replaced, err := c.reserve(firstSceneBuffer+i, name, extent(segments))
		if err != nil {
			return sent, err
		}
		for _, s := range segments {
			if !replaced && slices.ContainsFunc(resident, s.same) {
				continue
			}
			if err := c.send(ctx, c.buffers[firstSceneBuffer+i], s); err != nil {
				return sent, err
			}
			sent += len(s.data)
		}
		c.resident[i] = segments
	}
	return sent, c.write(sceneBinding, "header", bytesOf(image.header))
}

func (c *connection) send(ctx context.Context, buffer *wgpu.Buffer, s segment) error {
	for piece := range slices.Chunk(s.data, uploadPiece) {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := c.queue.WriteBuffer(buffer, s.offset, piece); err != nil {
			return err
		}
		s.offset += uint64(len(piece))
		if len(piece) == uploadPiece {
			c.queue.Submit()
			c.device.Poll(true, nil)
		}
	}
	return nil
}
