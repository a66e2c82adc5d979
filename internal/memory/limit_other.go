//go:build !linux && !darwin

package memory

// limit is a terabyte on systems that are not asked, which still stops a slip of the keyboard.
func limit() uint64 { return 1e12 }
