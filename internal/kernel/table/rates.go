package table

import "github.com/tyndall-render/tyndall/internal/kernel/vec"

// Rates says how often a path makes each class of connection, as a pilot has learned (Features.Rates). It changes the
// variance and never the mean.
type Rates struct {
	Classes []Rate  `gpu:"tables"` // for each Class
	Sun     SunGrid // with Features.SunGrid

	Splitting Splitting // with Features.Splitting, which does not need Features.Rates
}

// MostSplits is the highest n of equation R3. It is a power of two.
const MostSplits = 4

// Splitting holds the constants of equation R3.
type Splitting struct {
	Mean   float32 // the light past a first vertex, for a throughput of 1
	Floor  float32 // is added to a pixel's level, so that black pixels ask for little work
	Factor float32
}

// Rate holds the two constants of equation R1.
type Rate struct{ Factor, Least float32 }

// Class sorts connections by what they cost, and by what they bring for their estimate. It is a set of these bits.
type Class uint32

// The bits of a Class.
const (
	Solved     Class = 1 << iota // it is made by MNEE, and not by a straight ray
	Outshone                     // with Solved: a straight ray may bring the same light
	FromMedium                   // its vertex lies in a medium
	Later                        // its vertex is not the path's first
	ToSun                        // it goes to the sun of SunGrid, from within the grid
	Sunlit                       // with ToSun: the grid has found light that comes this way
	ToFinite                     // its light is not distant
	Extra                        // it is not one way to a light, but the whole extra vertex of equation 10
	Classes                      // their number
)

// IsCertain reports whether a class meets no roulette. So it is with the straight connections of a path's first
// surface: they are well stratified, and their highlights are in no estimate.
func (c Class) IsCertain() bool { return c&(Solved|FromMedium|Later) == 0 }

// SunGrid is a grid of cubic cells that tells where one sun shines.
type SunGrid struct {
	Light         uint32
	Low, High     vec.V3
	CellsPerMetre float32
	TapsPerMetre  float32   // of a march
	X, Y, Z       uint32    // cells along each axis; X runs fastest
	Cells         []SunCell `gpu:"tables"`
	// Toward holds the mean of the unit directions from which each cell gets its Bent light.
	Toward []vec.V3 `gpu:"tables"`
	// Cosines holds the mean cosine of each medium's phase function.
	Cosines []float32 `gpu:"tables"`
}

// SunCell holds the root mean square of the sun's fluence rate in a cell, over that in the open.
type SunCell struct {
	Straight float32
	Bent     float32 // by the delta interfaces that MNEE goes through or off
}
