// Package tyndall renders and measures light in water, fog, clouds and glass.
//
// Describe a scene with package [scene], or load one with package
// [github.com/tyndall-render/tyndall/format/scenefile], and hand it to a [Renderer].
//
// An error that wraps a [*scene.Error] means bad input, which no retry will mend.
// Nothing here prints or exits. Renderers share no state, but on Unix the first to use a GPU installs a handler of
// SIGABRT for the whole process.
package tyndall

import (
	"cmp"
	"context"
	"errors"
	"runtime"

	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/compile/preview"
	"github.com/tyndall-render/tyndall/internal/device"
	"github.com/tyndall-render/tyndall/scene"
)

// Config chooses where a Renderer runs. The zero value takes a hardware GPU if there is one, else every core.
type Config struct {
	// Device is "auto" (also ""), "cpu", "gpu", "browser", or the index of an adapter as `tyndall devices`
	// lists it. "gpu" accepts a software adapter if there is no other. "browser" starts the default browser, and waits
	// for it as [NewBrowserRenderer] does.
	Device string
	// Threads is how many the CPU device uses; 0: one for each core. It does not change the result.
	Threads int
}

// A Renderer runs one job at a time on one device. It keeps what it has built from the last scene's meshes, images
// and grids, so after an edit it redoes only what the edit touched.
//
// Its methods must not be called concurrently, but any number of Renderers may run at once.
type Renderer struct {
	device    device.Device
	threads   int // for the work that stays on the host
	compiler  compile.Compiler
	previewer preview.Builder
	frames    frames
}

// NewRenderer opens a device. Close the Renderer to free it.
func NewRenderer(config Config) (*Renderer, error) {
	d, err := device.Open(config.Device, config.Threads)
	return newRenderer(d, err, config.Threads)
}

// NewBrowserRenderer runs on the WebGPU of a web page, and so needs no cgo. It serves the page to this machine alone,
// calls show with its address on another goroutine, and waits for a browser to open it.
// It gives up if show fails or the context ends. The page must stay open until the Renderer is closed.
func NewBrowserRenderer(ctx context.Context, show func(address string) error) (*Renderer, error) {
	d, err := device.OpenBrowser(ctx, show)
	return newRenderer(d, err, 0)
}

func newRenderer(d device.Device, err error, threads int) (*Renderer, error) {
	if errors.Is(err, device.ErrUnavailable) {
		return nil, &scene.Error{Err: err}
	}
	if err != nil {
		return nil, err
	}
	return &Renderer{device: d, threads: cmp.Or(max(0, threads), runtime.GOMAXPROCS(0))}, nil
}

// FinishShaders waits until the GPU's driver has compiled the faster shaders for the jobs so far, or the context ends.
// The driver then keeps them for later processes. Call it before a short-lived program exits. It returns at once unless
// those jobs were slowed by the lack of them.
func (r *Renderer) FinishShaders(ctx context.Context) { device.FinishShaders(ctx, r.device) }

// Close frees the device.
func (r *Renderer) Close() { r.device.Close() }
