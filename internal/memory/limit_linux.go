package memory

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// limit is the least of the machine's memory, the address space limit, and the limits of the control groups
// that a container or a scheduler puts the process in.
func limit() uint64 {
	least := uint64(math.MaxUint64)
	var machine unix.Sysinfo_t
	if unix.Sysinfo(&machine) == nil {
		least = uint64(machine.Totalram) * uint64(machine.Unit) //nolint:unconvert // narrower on 32-bit systems
	}
	var space unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &space) == nil {
		least = min(least, space.Cur)
	}
	groups, _ := os.ReadFile("/proc/self/cgroup") // none: no limit
	for line := range strings.Lines(string(groups)) {
		_, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		switch controller, group, _ := strings.Cut(rest, ":"); controller {
		case "":
			least = min(least, groupLimit("/sys/fs/cgroup", group, "memory.max"))
		case "memory":
			least = min(least, groupLimit("/sys/fs/cgroup/memory", group, "memory.limit_in_bytes"))
		}
	}
	return least
}

// groupLimit returns the least limit of a control group and its ancestors.
func groupLimit(root, group, file string) uint64 {
	least := uint64(math.MaxUint64)
	for group = path.Clean("/" + group); ; group = path.Dir(group) {
		text, _ := os.ReadFile(path.Join(root, group, file))
		if bytes, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64); err == nil {
			least = min(least, bytes)
		}
		if group == "/" {
			return least
		}
	}
}
