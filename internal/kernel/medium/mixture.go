package medium

import (
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/spectral"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// mixture sums the coefficients of several media, and may pick one of them.
type mixture struct {
	Scattering, Extinction, Rate, Emission spectrum.Spectrum

	Medium uint32            // the one picked, or table.None
	Picked spectrum.Spectrum // its scattering
}

// Coefficients returns sigma_s, sigma_t and the emitted radiance at a point, each per metre.
func Coefficients(sc *table.Scene, lambda spectrum.Wavelengths, p vec.V3, solid uint32,
) (spectrum.Spectrum, spectrum.Spectrum, spectrum.Spectrum) {
	var m mixture
	m.evaluate(sc, lambda, p, solid, spectrum.Spectrum{}, 0, 0)
	return m.Scattering, m.Extinction, m.Emission
}

// Pick picks one of the media at a point, in proportion to its mean sigma_s. It returns that medium and its sigma_s
// over the pmf of the pick, or table.None where nothing scatters.
func Pick(sc *table.Scene, lambda spectrum.Wavelengths, p vec.V3, solid uint32, u float32) (uint32, spectrum.Spectrum) {
	var m mixture
	m.evaluate(sc, lambda, p, solid, spectrum.Splat(1), u, 0)
	if m.Medium == table.None || m.Picked.IsZero() {
		return table.None, spectrum.Spectrum{}
	}
	return m.Medium, m.Picked.Scale(m.Scattering.Mean() / m.Picked.Mean())
}

// fill starts an empty mixture with the medium of a solid, which may be table.None.
func (m *mixture) fill(sc *table.Scene, lambda spectrum.Wavelengths, medium uint32) {
	m.Medium = table.None
	if medium == table.None {
		return
	}
	own := &sc.Media.List[medium]
	m.Scattering, m.Extinction, m.Rate = Of(sc, lambda, medium)
	if m.Emission = own.Emission; sc.Features.Spectral && sc.Features.Glow {
		m.Emission = spectral.Emission(sc, lambda, medium)
	}
	if own.Lobes > 0 {
		m.Medium, m.Picked = medium, m.Scattering
	}
}

// add mixes in the coefficients of a volume.
func (m *mixture) add(sigmaS, sigmaT, rate spectrum.Spectrum, density float32) {
	m.Scattering = m.Scattering.AddScaled(sigmaS, density)
	m.Extinction = m.Extinction.AddScaled(sigmaT, density)
	m.Rate = m.Rate.AddScaled(rate, density)
}

// evaluate fills an empty mixture with the media at a point. It picks one in proportion to the dot product of its
// sigma_s and channels. It scales each volume's emission by flightWeight.
func (m *mixture) evaluate(sc *table.Scene, lambda spectrum.Wavelengths, p vec.V3, solid uint32,
	channels spectrum.Spectrum, u, neeRatioR2 float32,
) {
	medium := Filling(sc, solid)
	m.fill(sc, lambda, medium)
	if !sc.Features.Volumes {
		return
	}
	choice := u
	var search Search
	search.Begin(sc, p, vec.Splat(1))
	for search.Next(sc, 0, 0) {
		v := &sc.Media.Volumes[search.Volume]
		local := field.Local(v, p)
		if !field.Contains(v, local) || !Admits(v, solid, medium) {
			continue
		}
		density := float32(1)
		if sc.Features.Heterogeneous && v.Heterogeneous != 0 {
			density = field.Density(sc, v, local)
		}
		sigmaS, sigmaT, rate := OfVolume(sc, lambda, v)
		m.add(sigmaS, sigmaT, rate, density)
		if sc.Features.Glow {
			m.Emission = m.Emission.AddScaled(field.Emission(sc, lambda, v, local, density),
				flightWeight(v, neeRatioR2))
		}
		// Reservoir sampling: each medium replaces the pick with its fraction of the sum so far.
		own := density * sigmaS.Dot(channels)
		if own > 0 {
			pmf := own / m.Scattering.Dot(channels)
			if choice < pmf || m.Medium == table.None {
				m.Medium, m.Picked = v.Medium, sigmaS.Scale(density)
				choice = min(choice/pmf, vec.BelowOne)
			} else {
				choice = min((choice-pmf)/(1-pmf), vec.BelowOne)
			}
		}
	}
}
