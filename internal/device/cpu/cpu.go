// Package cpu runs the kernel as the Go code that it is, on several threads.
package cpu

import (
	"context"
	"errors"
	"fmt"

	"github.com/tyndall-render/tyndall/internal/device/tally"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Device is a number of threads and a scene.
type Device struct {
	threads int
	scene   *table.Scene
}

// New returns a device that uses that many threads.
func New(threads int) *Device { return &Device{threads: threads} }

// Name gives the number of threads.
func (d *Device) Name() string { return fmt.Sprintf("CPU, %d threads", d.threads) }

// Items returns a batch size at which the wait for the last thread is small.
func (d *Device) Items() int { return d.threads << 10 }

// Load keeps the scene; there is nothing to upload.
func (d *Device) Load(_ context.Context, sc *table.Scene) error {
	d.scene = sc
	return nil
}

// Run traces a batch.
func (d *Device) Run(context.Context, table.Batch, []float32) (tally.Stats, error) {
	return tally.Stats{}, errors.New("the kernel has no path tracer yet")
}

// Close forgets the scene.
func (d *Device) Close() { d.scene = nil }
