package tally

import (
	"fmt"
	"math"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// SumsFor returns the part of sums that a batch fills, or an error if that is more than sums or the kernel's indices hold.
func SumsFor(batch table.Batch, channels uint32, sums []float32) ([]float32, error) {
	items := uint64(batch.Targets) * uint64(batch.Chunks)
	if items > math.MaxInt32 || items*uint64(channels) > min(uint64(len(sums)), math.MaxInt32) {
		return nil, fmt.Errorf("a batch of %d items with %d channels does not fit in %d sums", items, channels, min(len(sums), math.MaxInt32))
	}
	return sums[:items*uint64(channels)], nil
}
