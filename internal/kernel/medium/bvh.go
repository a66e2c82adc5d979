package medium

import (
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Search traverses the BVH of volumes along a line, nearer branches first. The BVH is stored as a heap, so it needs no
// stack.
type Search struct {
	Origin, Reciprocals vec.V3
	Node                uint32 // the next to visit; 0 when there is none
	Pending             uint32 // bit k is set if the sibling of Node's kth ancestor is still to visit
	Volume              uint32 // the latest found
}

// Begin starts a zero Search along a line.
func (s *Search) Begin(sc *table.Scene, origin, direction vec.V3) {
	if sc.Features.VolumeBVH {
		s.Origin, s.Reciprocals, s.Node = origin, field.Reciprocals(direction), 1
	} else {
		s.Node = uint32(len(sc.Media.Volumes))
	}
}

// Next finds another volume whose branch meets the line between two distances, and reports whether there was one.
func (s *Search) Next(sc *table.Scene, from, to float32) bool {
	if !sc.Features.VolumeBVH {
		found := s.Node != 0
		s.Node = 0
		return found
	}
	const margin = 1e-6 // for the rounding of a distance
	count := uint32(len(sc.Media.Volumes))
	for s.Node != 0 {
		node := s.Node
		if node >= count {
			s.skip()
			s.Volume = node - count
			return true
		}
		branch := &sc.Media.Branches[node]
		enter, leave := field.Slabs(branch.Low, branch.High, s.Origin, s.Reciprocals)
		if max(enter, from)*(1-margin) > min(leave, to) {
			s.skip()
			continue
		}
		s.Node = 2*node + vec.Bits(s.Reciprocals.At(branch.Axis))>>31
		s.Pending = s.Pending<<1 | 1
	}
	return false
}

// skip moves past the subtree of the current node.
func (s *Search) skip() {
	if s.Pending == 0 {
		s.Node = 0
		return
	}
	up := vec.TrailingZeros(s.Pending) & 31
	s.Node = (s.Node >> up) ^ 1
	s.Pending = (s.Pending >> up) ^ 1
}
