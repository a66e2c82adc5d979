package tyndall

import (
	"fmt"

	"github.com/tyndall-render/tyndall/internal/device"
)

// Stats describes one call's work: samples that came from a checkpoint are not counted again.
// As JSON it is what the command's --stats writes.
type Stats struct {
	Device        string  `json:"device"`
	LoadSeconds   float64 `json:"load_seconds"` // building the scene's tables and sending them to the device
	RenderSeconds float64 `json:"render_seconds"`

	Paths uint64 `json:"paths"`
	Rays  uint64 `json:"rays"`

	// Each of these four counts light that may be lost, and gives a warning unless it is zero.
	CutPaths         uint64 `json:"cut_paths"`         // ended by the last stop on events, not by roulette
	NonFiniteSamples uint64 `json:"nonfinite_samples"` // dropped
	DeepNesting      uint64 `json:"deep_nesting"`      // solids forgotten because too many overlapped
	Leaks            uint64 `json:"leaks"`             // paths found outside a solid that they never left

	// The work of connecting to lights through and off interfaces.
	Connections    uint64 `json:"connections"`
	NodesVisited   uint64 `json:"nodes_visited"`
	Roots          uint64 `json:"roots"`
	NewtonSteps    uint64 `json:"newton_steps"`
	NewtonFailures uint64 `json:"newton_failures"`

	LongestDispatchMS float64 `json:"longest_dispatch_ms"` // 0 on the CPU
	// FrameMS is the device's time for a preview, without loading it or reading it back; after Add, the longest frame's.
	FrameMS float64 `json:"frame_ms,omitempty"`

	// Warnings are about the scene and, once the job has ended, about its result.
	Warnings []string `json:"warnings,omitempty"`
}

// Add adds the times and counts of a later job, such as the next frame, and takes its device. Warnings are left as they are.
func (s *Stats) Add(later Stats) {
	s.Device = later.Device
	s.LoadSeconds += later.LoadSeconds
	s.RenderSeconds += later.RenderSeconds
	s.Paths += later.Paths
	s.Rays += later.Rays
	s.CutPaths += later.CutPaths
	s.NonFiniteSamples += later.NonFiniteSamples
	s.DeepNesting += later.DeepNesting
	s.Leaks += later.Leaks
	s.Connections += later.Connections
	s.NodesVisited += later.NodesVisited
	s.Roots += later.Roots
	s.NewtonSteps += later.NewtonSteps
	s.NewtonFailures += later.NewtonFailures
	s.FrameMS = max(s.FrameMS, later.FrameMS)
	s.LongestDispatchMS = max(s.LongestDispatchMS, later.LongestDispatchMS)
}

// count adds a batch.
func (s *Stats) count(b device.Stats) {
	s.Add(Stats{
		Device: s.Device, Paths: b.Paths, Rays: b.Rays,
		CutPaths: b.CutPaths, NonFiniteSamples: b.NonFinite, DeepNesting: b.DeepNesting, Leaks: b.Leaks,
		Connections: b.Connections, NodesVisited: b.NodesVisited, Roots: b.Roots,
		NewtonSteps: b.NewtonSteps, NewtonFailures: b.NewtonFailures,
		LongestDispatchMS: b.LongestDispatch.Seconds() * 1000,
	})
}

func (s *Stats) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

// warnOfLosses explains each count of lost light that is not zero.
func (s *Stats) warnOfLosses() {
	for _, loss := range []struct {
		count uint64
		what  string
	}{
		{s.CutPaths, "were cut short after too many events, so a little light is missing: a medium that absorbs nothing may be very deep"},
		{s.NonFiniteSamples, "gave a value that is not finite, and were dropped"},
		{s.DeepNesting, "met more overlapping solids than can be tracked, and forgot one"},
		{s.Leaks, "were found outside a solid that they never left: its mesh may have holes"},
	} {
		if loss.count > 0 {
			s.warn("%d of %d paths %s", loss.count, s.Paths, loss.what)
		}
	}
}
