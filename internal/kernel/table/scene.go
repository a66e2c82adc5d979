// Package table holds the flat, read-only data that the kernel runs on, and nothing that computes.
//
// Every element of a slice is made of 4-byte numbers, so the GPU reads Go's own layout. A slice's gpu tag names
// the storage buffer that it shares with others. Elements that are read often are padded to a multiple of 16 bytes,
// which a GPU loads at once. Positions are relative to an origin that the compiler picks.
package table

// None is the index of nothing.
const None = 0xffffffff

// Scene is all that the kernel knows of a scene and of the job to be done in it.
type Scene struct {
	Features   Features
	Geometry   Geometry
	Shading    Shading
	Media      Media
	Refractors Refractors
	Lights     Lights
	Spectra    Spectra
	Job        Job
	Preview    Preview
	Tallies    Tallies
	Guide      Guide
	Rates      Rates
	Caustics   Caustics // late, since its receivers change from pass to pass

	// Items, unless empty, take the place of a batch's targets. They are last, since each batch has its own.
	Items []Item `gpu:"tables"`
}
