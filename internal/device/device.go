// Package device runs the kernel on the CPU or on a GPU. Nothing above it knows which.
package device

//go:generate go run ./generate

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strconv"

	"github.com/tyndall-render/tyndall/internal/device/backend"
	"github.com/tyndall-render/tyndall/internal/device/backend/browser"
	"github.com/tyndall-render/tyndall/internal/device/backend/native"
	"github.com/tyndall-render/tyndall/internal/device/cpu"
	"github.com/tyndall-render/tyndall/internal/device/gpu"
	"github.com/tyndall-render/tyndall/internal/device/tally"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Device traces batches of samples in one scene at a time. Its methods must not be called concurrently.
type Device interface {
	// Name describes the hardware. Load may change it, when "auto" falls back to the CPU.
	Name() string
	// Items is the number of items in a batch that keeps the whole device busy.
	Items() int
	// Load makes sc the scene of later runs. Slices are compared by identity, and only new ones are uploaded.
	Load(ctx context.Context, sc *table.Scene) error
	// Run finishes every path of the batch and overwrites sums with Job.Channels values for each item.
	// After an error, cancellation included, sums holds nothing of use.
	// For tallies it must be zero beforehand: most of it stays so, and clearing it would take longer than the paths.
	Run(ctx context.Context, batch table.Batch, sums []float32) (Stats, error)
	// Close frees the device's memory.
	Close()
}

// IsWide reports whether a device runs tens of thousands of paths at once, as only a hardware GPU does.
func IsWide(d Device) bool { return d.Items() > 1<<19 }

// FinishShaders is that of a GPU, and does nothing on the CPU.
func FinishShaders(ctx context.Context, d Device) {
	if f, ok := d.(*fallback); ok {
		d = f.Device
	}
	if g, ok := d.(*gpu.Device); ok {
		g.FinishShaders(ctx)
	}
}

// Stats counts the work of one or more runs.
type Stats = tally.Stats

// HasGPUSupport is false in a build without cgo, which reaches a GPU only through a browser.
const HasGPUSupport = native.Supported

// Browser is the choice of the WebGPU of a page in a browser.
const Browser = "browser"

// ErrUnavailable is wrapped by the error for a choice of device that this machine or this build cannot meet.
var ErrUnavailable = errors.New("no such device")

// Info describes one device.
type Info struct {
	Choice   string // what Open takes for it: "cpu" or an adapter's index
	Name     string
	Backend  string // the graphics interface that reaches an adapter, such as Vulkan
	Software bool   // an adapter that is emulated on the CPU
}

// List returns the CPU, then the GPU adapters from the most to the least preferred.
func List() []Info {
	devices := []Info{{Choice: "cpu", Name: cpu.New(runtime.GOMAXPROCS(0)).Name()}}
	for i, adapter := range native.Adapters() {
		devices = append(devices, Info{strconv.Itoa(i), adapter.Name, adapter.API, adapter.Software})
	}
	return devices
}

// Open returns the device that choice names: "cpu"; "gpu", which takes a software adapter if there is no other;
// an adapter's index; "browser", for which it starts a browser; or "auto" (also ""), a hardware GPU if it can run
// the scene and else the CPU.
// The CPU uses that many threads, or all cores for zero.
func Open(choice string, threads int) (Device, error) {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	switch choice {
	case "cpu":
		return cpu.New(threads), nil
	case "auto", "":
		return openAuto(threads), nil
	case Browser:
		return OpenBrowser(context.Background(), browser.Launch)
	case "gpu":
		return onBackend(native.Open(0))
	}
	index, err := strconv.Atoi(choice)
	if err != nil || index < 0 {
		return nil, fmt.Errorf("%w: %q is not auto, cpu, gpu, browser or an adapter's index", ErrUnavailable, choice)
	}
	return onBackend(native.Open(index))
}

// OpenBrowser serves a page on this machine, hands its address to show, and returns the GPU of the browser there.
func OpenBrowser(ctx context.Context, show func(address string) error) (Device, error) {
	return onBackend(browser.Open(ctx, show))
}

func onBackend(opened backend.Backend, err error) (Device, error) {
	if errors.Is(err, backend.ErrNoAdapter) {
		return nil, fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	if err != nil {
		return nil, err
	}
	return gpu.New(opened), nil
}
