package device

import (
	"context"
	"errors"

	"github.com/tyndall-render/tyndall/internal/device/gpu"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// mortal is a GPU whose loss is an error, from then on, and not the end of the process.
type mortal struct {
	Device
	lost bool
}

func (m *mortal) use(call func() error) error {
	if m.lost {
		return gpu.ErrLost
	}
	err := gpu.Survive(call)
	m.lost = errors.Is(err, gpu.ErrLost)
	return err
}

func (m *mortal) Load(ctx context.Context, sc *table.Scene) error {
	return m.use(func() error { return m.Device.Load(ctx, sc) })
}

func (m *mortal) Run(ctx context.Context, batch table.Batch, sums []float32) (Stats, error) {
	var stats Stats
	err := m.use(func() (err error) {
		stats, err = m.Device.Run(ctx, batch, sums)
		return err
	})
	return stats, err
}

func (m *mortal) Close() {
	_ = m.use(func() error { // a lost GPU has nothing left to free
		m.Device.Close()
		return nil
	})
}
