package device

import (
	"context"
	"errors"
	"fmt"

	"github.com/tyndall-render/tyndall/internal/device/cpu"
	"github.com/tyndall-render/tyndall/internal/device/gpu"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// fallback is a GPU that hands over to the CPU, for good, at the first scene too large for it.
type fallback struct {
	Device
	threads int
	reason  error // why the GPU is not in use
}

func openAuto(threads int) Device {
	opened, err := gpu.OpenHardware()
	if errors.Is(err, gpu.ErrNoAdapter) {
		return cpu.New(threads)
	}
	if err != nil {
		return &fallback{cpu.New(threads), threads, err}
	}
	return &fallback{&mortal{Device: opened}, threads, nil}
}

func (f *fallback) Name() string {
	if f.reason != nil {
		return fmt.Sprintf("%s, since %v", f.Device.Name(), f.reason)
	}
	return f.Device.Name()
}

func (f *fallback) Load(ctx context.Context, sc *table.Scene) error {
	err := f.Device.Load(ctx, sc)
	if _, tooLarge := errors.AsType[*gpu.TooLargeError](err); !tooLarge {
		return err
	}
	f.Close()
	f.Device, f.reason = cpu.New(f.threads), err
	return f.Device.Load(ctx, sc)
}
