package memory

import (
	"math"

	"golang.org/x/sys/unix"
)

// limit is the machine's memory.
func limit() uint64 {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return math.MaxUint64
	}
	return bytes
}
