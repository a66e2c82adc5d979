package job

import "time"

const (
	// batchSeconds is long enough to hide a batch's tail on a GPU, and is what an interruption throws away.
	batchSeconds = 0.5
	// batchSums bounds the values read back at once. A batch may be up to twice its nominal size.
	batchSums = 1 << 24
)

// pace sizes batches from the speed of the last one. It decides only how chunks are grouped, never what they are.
type pace struct {
	secondsPerPath float64
	isWhole        bool // that batch had all the targets, so the next will be no dearer
}

// items returns the nominal size of the next batch, for a device that filling items keep busy.
func (p pace) items(filling, channels int, samples uint32, deadline time.Time) int {
	share := 0.5 // of the time that is left
	if p.isWhole {
		share = 0.9
	}
	items := float64(filling)
	if perItem := p.secondsPerPath * float64(samples); perItem > 0 {
		// The upper bound matters when cheap rows of sky are followed by dear ones.
		items = min(max(batchSeconds/perItem, items), 4*items)
		if !deadline.IsZero() {
			items = min(items, max(time.Until(deadline).Seconds()*share/perItem, float64(filling)/16))
		}
	} else if !deadline.IsZero() {
		items /= 16 // nothing is known yet of how long a full batch would take
	}
	return max(1, min(int(items), batchSums/channels))
}
