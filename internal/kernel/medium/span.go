package medium

import (
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// span is a segment of a ray over which the same media are present.
type span struct {
	End         float32
	Homogeneous mixture // their sum. Its Medium is any medium of the span that scatters
	Scatterers  uint32

	// Tracked is the one heterogeneous volume whose cells are traversed, or table.None. Any other heterogeneous volume
	// ends the span at the exit of its current cell.
	Tracked      uint32
	Overlapped   bool              // there are other heterogeneous volumes
	Majorant     spectrum.Spectrum // of their sigma_t
	Control      spectrum.Spectrum // an estimate of their sigma_t
	Residual     float32           // bounds |sigma_t - Control| in every channel
	EmissionRate float32           // extra tentative collisions per metre, for all emission but the tracked volume's
}

// find fills an empty span with the one that begins at from and stops at end or before. If withNEE is set, a volume
// that next-event estimation samples counts as heterogeneous, because the flight's MIS weight varies along it.
func (s *span) find(sc *table.Scene, lambda spectrum.Wavelengths, ray *geometry.Ray, from, end float32, solid uint32,
	withNEE bool,
) {
	medium := Filling(sc, solid)
	s.End, s.Tracked = end, table.None
	s.Homogeneous.fill(sc, lambda, medium)
	if s.Homogeneous.Medium != table.None {
		s.Scatterers = 1
	}
	if !sc.Features.Volumes {
		return
	}
	if sc.Features.Glow && !s.Homogeneous.Emission.IsZero() {
		s.EmissionRate = s.Homogeneous.Extinction.Greatest()
	}
	var search Search
	search.Begin(sc, ray.Origin, ray.Direction)
	for search.Next(sc, from, s.End) {
		v := &sc.Media.Volumes[search.Volume]
		origin, direction := field.Local(v, ray.Origin), field.Local(v, ray.Direction)
		enter, leave := field.Clip(v, origin, direction)
		if enter >= leave || leave <= from || !Admits(v, solid, medium) {
			continue
		}
		if enter > from {
			s.End = min(s.End, enter)
			continue
		}
		s.End = min(s.End, leave)
		if !v.Scattering.IsZero() {
			s.Homogeneous.Medium = v.Medium
			s.Scatterers++
		}
		if !sc.Features.Heterogeneous || (v.Heterogeneous == 0 && !(withNEE && v.Glow.Concentration > 0)) {
			sigmaS, sigmaT, rate := OfVolume(sc, lambda, v)
			s.Homogeneous.add(sigmaS, sigmaT, rate, 1)
			if sc.Features.Glow {
				s.Homogeneous.Emission = s.Homogeneous.Emission.Add(field.Emission(sc, lambda, v, origin, 1))
				s.EmissionRate += sc.Media.Cells[v.FirstCell].EmissionRate
			}
		} else if s.Tracked == table.None {
			s.Tracked = search.Volume
		} else if sc.Features.Mixed {
			s.addOverlap(sc, lambda, ray, from, search.Volume)
		}
	}
}

// addOverlap adds a second heterogeneous volume. The one with the finer cells is tracked, and the other is bounded by
// its current cell.
func (s *span) addOverlap(sc *table.Scene, lambda spectrum.Wavelengths, ray *geometry.Ray, from float32, volume uint32,
) {
	other := volume
	if sc.Media.Volumes[volume].CellsPerMetre.Mean() > sc.Media.Volumes[s.Tracked].CellsPerMetre.Mean() {
		other = s.Tracked
		s.Tracked = volume
	}
	v := &sc.Media.Volumes[other]
	var w dda
	w.start(v, ray, from)
	cell := &sc.Media.Cells[w.Cell]
	s.End = min(s.End, advanced(from, w.Next.Least()))
	s.Overlapped = s.Overlapped || cell.High > 0 || cell.EmissionRate > 0
	_, sigmaT, rate := OfVolume(sc, lambda, v)
	s.Majorant = s.Majorant.AddScaled(bound(sc, sigmaT, rate), cell.High)
	s.Control = s.Control.AddScaled(sigmaT, cell.Mean)
	s.Residual += sigmaT.Greatest() * residualMajorant(cell)
	s.EmissionRate += cell.EmissionRate
}

// residualMajorant bounds the difference between the density in a cell and its Mean.
func residualMajorant(cell *table.Cell) float32 { return max(cell.High-cell.Mean, cell.Mean-cell.Low) }

// advanced returns from + step, and moves on even where that sum would round back to from.
func advanced(from, step float32) float32 { return max(from+step, from*(1+1.0/(1<<23))) }
