// Package tally adds up what the kernel counts.
package tally

import (
	"time"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Stats is the sum of many table.Counters, whose fields it shares.
type Stats struct {
	Paths          uint64
	Rays           uint64
	CutPaths       uint64
	NonFinite      uint64
	DeepNesting    uint64
	Leaks          uint64
	Connections    uint64
	NodesVisited   uint64
	Roots          uint64
	NewtonSteps    uint64
	NewtonFailures uint64

	// LongestDispatch is the longest that one dispatch held the GPU. It is zero on the CPU.
	LongestDispatch time.Duration
}

// Count adds one slot's counters.
func (s *Stats) Count(c *table.Counters) {
	s.Add(Stats{
		Paths:          uint64(c.Paths),
		Rays:           uint64(c.Rays),
		CutPaths:       uint64(c.CutPaths),
		NonFinite:      uint64(c.NonFinite),
		DeepNesting:    uint64(c.DeepNesting),
		Leaks:          uint64(c.Leaks),
		Connections:    uint64(c.Connections),
		NodesVisited:   uint64(c.NodesVisited),
		Roots:          uint64(c.Roots),
		NewtonSteps:    uint64(c.NewtonSteps),
		NewtonFailures: uint64(c.NewtonFailures),
	})
}

// Add adds the counts of other, and keeps the longer dispatch.
func (s *Stats) Add(other Stats) {
	s.Paths += other.Paths
	s.Rays += other.Rays
	s.CutPaths += other.CutPaths
	s.NonFinite += other.NonFinite
	s.DeepNesting += other.DeepNesting
	s.Leaks += other.Leaks
	s.Connections += other.Connections
	s.NodesVisited += other.NodesVisited
	s.Roots += other.Roots
	s.NewtonSteps += other.NewtonSteps
	s.NewtonFailures += other.NewtonFailures
	s.LongestDispatch = max(s.LongestDispatch, other.LongestDispatch)
}
