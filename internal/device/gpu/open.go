//go:build cgo

package gpu

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/cogentcore/webgpu/wgpu"
)

// Supported reports whether this build can use a GPU.
const Supported = true

// Adapters lists the GPUs: discrete ones, then integrated ones, then those emulated in software.
func Adapters() []Adapter {
	found := enumerate()
	defer found.release()
	var adapters []Adapter
	for _, adapter := range found.adapters {
		adapters = append(adapters, describe(adapter))
	}
	return adapters
}

// Open returns the adapter with that index among Adapters.
func Open(index int) (*Device, error) {
	found := enumerate()
	defer found.release()
	if len(found.adapters) == 0 {
		return nil, fmt.Errorf("%w was found: is a Vulkan driver installed?", ErrNoAdapter)
	}
	if index >= len(found.adapters) {
		return nil, fmt.Errorf("%w has index %d: the last is %d", ErrNoAdapter, index, len(found.adapters)-1)
	}
	return newDevice(found.adapters[index])
}

// OpenHardware returns the first adapter, unless it is emulated.
func OpenHardware() (*Device, error) {
	found := enumerate()
	defer found.release()
	if len(found.adapters) == 0 || describe(found.adapters[0]).Software {
		return nil, ErrNoAdapter
	}
	return newDevice(found.adapters[0])
}

type enumeration struct {
	instance *wgpu.Instance
	adapters []*wgpu.Adapter
}

// silence stops the messages that native code would print.
var silence = sync.OnceFunc(func() {
	wgpu.SetLogLevel(wgpu.LogLevelOff)
	if runtime.GOOS == "linux" && os.Getenv("XDG_RUNTIME_DIR") == "" {
		// Without a desktop, Mesa's layer that puts the display's GPU first has nothing to do but complain.
		_ = os.Setenv("NODEVICE_SELECT", "1")
	}
})

func enumerate() enumeration {
	silence()
	instance := createInstance(wgpu.InstanceBackendVulkan | wgpu.InstanceBackendMetal | wgpu.InstanceBackendDX12)
	adapters := instance.EnumerateAdapters(nil)
	preference := []wgpu.AdapterType{wgpu.AdapterTypeDiscreteGPU, wgpu.AdapterTypeIntegratedGPU, wgpu.AdapterTypeUnknown, wgpu.AdapterTypeCPU}
	slices.SortStableFunc(adapters, func(a, b *wgpu.Adapter) int {
		return cmp.Compare(slices.Index(preference, a.GetInfo().AdapterType), slices.Index(preference, b.GetInfo().AdapterType))
	})
	return enumeration{instance, adapters}
}

// release leaves a device that was opened from an adapter alive: it holds its own references.
func (e enumeration) release() {
	for _, adapter := range e.adapters {
		adapter.Release()
	}
	e.instance.Release()
}

func describe(adapter *wgpu.Adapter) Adapter {
	info := adapter.GetInfo()
	// This version of the library puts the adapter's name in the driver's description.
	return Adapter{Name: info.DriverDescription, Backend: info.BackendType.String(), Software: info.AdapterType == wgpu.AdapterTypeCPU}
}
