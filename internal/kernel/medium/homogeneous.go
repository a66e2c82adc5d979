package medium

import (
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/sampler"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// decompositionTrack is SampleFlight for a scene whose media are all homogeneous and do not emit. It needs no spans,
// and traverses the BVH once.
//
// Each medium samples a free flight of its own, and the nearest collision wins (Kutz et al. 2017). The exponential
// distribution has no memory, so the media may consume Tau in any order. It is sampled anew whenever one has used it
// up.
func (f *Flight) decompositionTrack(sc *table.Scene, lambda spectrum.Wavelengths, ray *geometry.Ray, end float32,
	solid, hero uint32, rng *sampler.Stream,
) Outcome {
	from, nearest := f.T, end
	outcome, sigmaS, rate := Reached, spectrum.Splat(1), spectrum.Splat(1)
	var expected, opticalDepth spectrum.Spectrum
	var counted float32 // how far along the ray those two sums go
	medium := Filling(sc, solid)
	if medium != table.None {
		ownS, ownT, ownRate := Of(sc, lambda, medium)
		length, scatters := f.consumeTau(ownRate.At(hero), end-from)
		if scatters {
			outcome, nearest, f.Medium, sigmaS, rate = Scattered, from+length, medium, ownS, ownRate
		}
		expected, opticalDepth, counted = ownRate.Scale(length), ownT.Scale(length), nearest
	}
	if sc.Features.Volumes {
		consumed := outcome == Scattered
		var search Search
		search.Begin(sc, ray.Origin, ray.Direction)
		for search.Next(sc, from, nearest) {
			v := &sc.Media.Volumes[search.Volume]
			enter, leave := overlap(v, ray, from, nearest)
			if enter >= leave || !Admits(v, solid, medium) {
				continue
			}
			if consumed {
				f.Tau = SampleTau(rng.Next())
			}
			var length float32
			ownS, ownT, ownRate := OfVolume(sc, lambda, v)
			length, consumed = f.consumeTau(ownRate.At(hero), leave-enter)
			if consumed {
				leave = enter + length
				outcome, nearest, f.Medium, sigmaS, rate = Scattered, leave, v.Medium, ownS, ownRate
			}
			expected, opticalDepth = expected.AddScaled(ownRate, length), opticalDepth.AddScaled(ownT, length)
			counted = max(counted, leave)
		}
		if sc.Features.Mixed && counted > nearest {
			expected, opticalDepth = homogeneousDepths(sc, lambda, ray, from, nearest, solid)
		}
	}
	f.T = nearest
	if outcome == Scattered || !opticalDepth.IsZero() || !expected.IsZero() { // a clear dye still has collisions
		f.update(expected, opticalDepth.Sub(expected), sigmaS, rate)
	}
	return outcome
}

// consumeTau takes the optical depth of a homogeneous length out of Tau. It returns the distance covered, and whether
// Tau ran out there.
func (f *Flight) consumeTau(rate, length float32) (float32, bool) {
	covered := length
	if length > endless {
		covered = endless
	}
	if rate*covered > f.Tau {
		return f.Tau / rate, true
	}
	f.Tau -= rate * covered
	return covered, false
}

// homogeneousDepths integrates Rate and Extinction along a ray, in a scene whose volumes are all homogeneous.
func homogeneousDepths(
	sc *table.Scene, lambda spectrum.Wavelengths, ray *geometry.Ray, from, end float32, solid uint32,
) (spectrum.Spectrum, spectrum.Spectrum) {
	var expected, opticalDepth spectrum.Spectrum
	medium := Filling(sc, solid)
	if medium != table.None {
		_, sigmaT, rate := Of(sc, lambda, medium)
		length := min(end-from, endless)
		expected, opticalDepth = rate.Scale(length), sigmaT.Scale(length)
	}
	if sc.Features.Volumes {
		var search Search
		search.Begin(sc, ray.Origin, ray.Direction)
		for search.Next(sc, from, end) {
			v := &sc.Media.Volumes[search.Volume]
			enter, leave := overlap(v, ray, from, end)
			if enter < leave && Admits(v, solid, medium) {
				_, sigmaT, rate := OfVolume(sc, lambda, v)
				expected = expected.AddScaled(rate, leave-enter)
				opticalDepth = opticalDepth.AddScaled(sigmaT, leave-enter)
			}
		}
	}
	return expected, opticalDepth
}

// overlap returns the part of a stretch of the ray that lies in a volume's box.
func overlap(v *table.Volume, ray *geometry.Ray, from, to float32) (float32, float32) {
	enter, leave := field.Clip(v, field.Local(v, ray.Origin), field.Local(v, ray.Direction))
	return max(enter, from), min(leave, to)
}
