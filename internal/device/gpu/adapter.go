// Package gpu runs the kernel, translated to WGSL, through WebGPU. A build without cgo has no adapters.
package gpu

import (
	"errors"
	"fmt"
)

// Adapter describes a GPU.
type Adapter struct {
	Name     string
	Backend  string
	Software bool
}

// ErrNoAdapter is wrapped by Open's error when there is no adapter of that index.
var ErrNoAdapter = errors.New("no GPU adapter")

// ErrLost says that the driver has reset the GPU, or that it is gone.
var ErrLost = errors.New("the GPU was lost")

// TooLargeError says that a scene does not fit in the GPU's memory.
type TooLargeError struct {
	Buffer string // the part of the scene that does not fit
	Bytes  uint64
	Limit  uint64 // the most that the adapter binds as one buffer; zero if its memory ran out first
}

func (e *TooLargeError) Error() string {
	if e.Limit == 0 {
		return fmt.Sprintf("the GPU has no memory left for the scene's %s (%d MiB)", e.Buffer, e.Bytes>>20)
	}
	return fmt.Sprintf("the scene's %s take %d MiB and the GPU binds at most %d MiB", e.Buffer, e.Bytes>>20, e.Limit>>20)
}
