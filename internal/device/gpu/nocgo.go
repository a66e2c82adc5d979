//go:build !cgo

package gpu

import (
	"context"
	"fmt"

	"github.com/tyndall-render/tyndall/internal/device/tally"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Supported reports whether this build can use a GPU.
const Supported = false

// Device is never made in this build.
type Device interface {
	Name() string
	Items() int
	Load(context.Context, *table.Scene) error
	Run(context.Context, table.Batch, []float32) (tally.Stats, error)
	Close()
}

// Adapters returns none.
func Adapters() []Adapter { return nil }

// Open fails.
func Open(int) (Device, error) {
	return nil, fmt.Errorf("%w: this program was built without cgo, and runs on the CPU only", ErrNoAdapter)
}

// OpenHardware fails.
func OpenHardware() (Device, error) { return Open(0) }
