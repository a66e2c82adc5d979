package medium

import (
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// A Run is some flights through one homogeneous medium, each of which ends in a scattering. Where the phase function is
// the same in all channels, their effect on a Flight depends only on their number and their total length.
type Run struct {
	MeanFreePath float32 // by the hero's rate of collisions
	Steps        int32
	Length       float32
}

// A run has at most mostSteps, in a medium whose rates are at most mostRatio times the hero's. The powers of that ratio
// then stay within float32.
const mostSteps, mostRatio = 16, 30

// Begin returns the most steps that a run may have in a medium, which is 0 if it allows none.
func (r *Run) Begin(sc *table.Scene, lambda spectrum.Wavelengths, medium, hero uint32) int32 {
	_, _, rate := Of(sc, lambda, medium)
	own := rate.At(hero)
	if own*endless <= 1 || rate.Greatest() > mostRatio*own || !isAchromatic(sc, medium) {
		return 0
	}
	r.MeanFreePath = 1 / own
	return mostSteps
}

// Apply updates a flight's Beta and RU for the whole run.
func (r *Run) Apply(sc *table.Scene, lambda spectrum.Wavelengths, medium uint32, f *Flight) {
	sigmaS, sigmaT, rate := Of(sc, lambda, medium)
	sigmaS, relative := sigmaS.Scale(r.MeanFreePath), rate.Scale(r.MeanFreePath)
	scattered, sampled := sigmaS, relative
	for range r.Steps - 1 {
		scattered, sampled = scattered.Mul(sigmaS), sampled.Mul(relative)
	}
	f.update(rate.Scale(r.Length), sigmaT.Sub(rate).Scale(r.Length), scattered, sampled)
}

// isAchromatic reports whether a medium's phase function is one lobe, the same at all wavelengths.
func isAchromatic(sc *table.Scene, medium uint32) bool {
	if sc.Features.Spectral {
		m := &sc.Spectra.Scatterers[medium]
		return m.Lobes == 1 && sc.Spectra.Lobes[m.FirstLobe].Places == table.None
	}
	return sc.Media.List[medium].Lobes == 1
}
