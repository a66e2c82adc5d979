package medium

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Stretch is a part of a ray in homogeneous media. Nothing attenuates the ray before it.
type Stretch struct {
	From, To       float32
	SigmaS, SigmaT spectrum.Spectrum
	Medium         uint32 // one of those that scatter
	IsMixed        bool   // there are others
}

// FirstStretch finds the first media on a ray before end, and reports whether they are homogeneous and scatter.
func FirstStretch(sc *table.Scene, lambda spectrum.Wavelengths, ray *geometry.Ray, end float32, solid uint32,
	out *Stretch,
) bool {
	out.To = 0
	for range int32(2) { // the first span may be empty
		var s span
		s.find(sc, lambda, ray, out.To, end, solid, false)
		out.From, out.To, out.Medium, out.IsMixed = out.To, s.End, s.Homogeneous.Medium, s.Scatterers > 1
		out.SigmaS, out.SigmaT = s.Homogeneous.Scattering, s.Homogeneous.Extinction
		if s.Tracked != table.None || s.End >= end || !out.SigmaT.IsZero() {
			return s.Tracked == table.None && !out.SigmaS.IsZero()
		}
	}
	return false
}
