package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/sampler"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// A pixel's direct light is quiet, and the work up to its first vertex brings little else. So where the rest of the
// light matters, as in a shadow, an unguided path goes on from that vertex several times (Features.Splitting,
// equation R3). Like branches, its copies run one by one while the path waits.

// split is the state of equation R3.
type split struct {
	Weight float32 // 1 / n; 0 until the path has come to its first non-delta vertex
	Left   uint32  // copies that are yet to run
	IsCopy bool
}

// Splits returns n of equation R3, given the light that a path has found and the throughput that its vertex keeps.
func Splits(s *table.Splitting, found, kept float32) uint32 {
	n := uint32(1)
	for n < table.MostSplits && float32(n)*(found+kept*s.Mean+s.Floor) < kept*s.Factor {
		n *= 2
	}
	return n
}

// Split reports whether a copy of the path is to leave its vertex first. If so, the scheduler keeps the path and calls
// BeginCopy.
func Split(sc *table.Scene, p *Path) bool {
	s := &p.Split
	if s.Weight == 0 && !p.Vertex.Delta {
		n := Splits(&sc.Rates.Splitting, Found(sc, p), p.Flight.Beta.Mean()*albedo(p))
		s.Weight, s.Left = 1/float32(n), n-1
		// Copy k of sample i takes the point n i + k, so that all the copies of a pixel are stratified together.
		p.Sequence.Scramble = sampler.Hash(p.Sequence.Scramble + n)
		p.Sequence.Mirrored >>= vec.TrailingZeros(n)
	}
	if s.Left == 0 {
		return false
	}
	s.Left--
	return true
}

// BeginCopy makes a path the copy that Split has asked for.
func BeginCopy(p *Path) {
	p.Sequence.Mirrored |= vec.ReverseBits(p.Split.Left + 1)
	p.Split.Left, p.Split.IsCopy = 0, true
}

// IsOffshoot reports whether the path is a branch or a copy, for which another waits.
func IsOffshoot(sc *table.Scene, p *Path) bool {
	return sc.Features.Guiding && p.Guiding.IsBranch || sc.Features.Splitting && p.Split.IsCopy
}
