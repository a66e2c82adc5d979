package medium

import (
	"github.com/tyndall-render/tyndall/internal/kernel/phase"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Phase returns each channel's phase function for a medium. Equal directions mean forward scattering.
func Phase(sc *table.Scene, lambda spectrum.Wavelengths, medium uint32, travel, toward vec.V3) spectrum.Spectrum {
	if sc.Features.Spectral {
		return spectralPhase(sc, lambda, medium, travel, toward)
	}
	m := &sc.Media.List[medium]
	var sum spectrum.Spectrum
	for i := range m.Lobes {
		lobe := &sc.Media.Lobes[m.FirstLobe+i]
		sum = sum.AddScaled(lobe.Weight, phase.Eval(sc, lobe, travel, toward))
	}
	return sum
}

// SamplePhase returns a direction whose pdfW is the hero channel's Phase. It picks a lobe by its weight and then
// samples it.
func SamplePhase(sc *table.Scene, lambda spectrum.Wavelengths, medium, hero uint32, travel vec.V3, u vec.V2) vec.V3 {
	if sc.Features.Spectral {
		return sampleSpectralPhase(sc, lambda, medium, travel, u)
	}
	m := &sc.Media.List[medium]
	chosen, within := m.FirstLobe, u
	if m.Lobes > 1 {
		left := u.X
		for i := range m.Lobes {
			pmf := sc.Media.Lobes[m.FirstLobe+i].Weight.At(hero)
			// If rounding leaves the weights short of one, the last lobe with a positive weight takes the rest.
			if pmf > 0 && left >= 0 {
				chosen, within.X = m.FirstLobe+i, min(left/pmf, vec.BelowOne)
			}
			left -= pmf
		}
	}
	return phase.Sample(sc, &sc.Media.Lobes[chosen], travel, within)
}

// MeanCosine estimates g of a medium's phase function in one channel. It is 0 if that channel does not scatter.
// It runs on the CPU only.
func MeanCosine(sc *table.Scene, index, channel uint32) (g float32) {
	const draws = 256
	for i := 0; i < draws && sc.Media.List[index].Scattering.At(channel) > 0; i++ {
		u := vec.V2{X: (float32(i) + 0.5) / draws, Y: 0.5}
		g += SamplePhase(sc, spectrum.Wavelengths{}, index, channel, vec.V3{Z: 1}, u).Z / draws
	}
	return g
}
