package preview

import (
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Midpoints in a volume that does not state its own numbers.
const (
	UsualSteps      = 20
	UsualLightSteps = 4
)

const (
	// endless stands in for the length of a ray without an end. Its product with any coefficient stays finite.
	endless = 1e18
	// faint is the transmittance past which a medium is no longer lit, though it still attenuates and glows.
	faint = 1e-6
)

// viewSteps resolves a number of steps along a view ray: the job's, else the volume's own, else the usual.
func viewSteps(sc *table.Scene, own uint32) uint32 {
	if sc.Preview.Steps > 0 {
		return sc.Preview.Steps
	}
	if own > 0 {
		return own
	}
	return UsualSteps
}

// march adds what media scatter and emit into a ray before end, and attenuates what lies beyond.
func march(sc *table.Scene, ray *geometry.Ray, end float32, here medium.Stack, d *draws, seen *sight) {
	last := min(end, endless)
	for from := float32(0); from < last; {
		to, steps := span(sc, ray, from, last, here.Top(), seen.Beta.Greatest() > faint)
		step := (to - from) / float32(max(steps, 1))
		for i := range steps {
			p := ray.Origin.AddScaled(ray.Direction, from+(float32(i)+0.5)*step)
			scattering, extinction, added := medium.Coefficients(sc, spectrum.Wavelengths{}, p, here.Top())
			if !scattering.IsZero() && seen.Beta.Greatest() > faint {
				added = added.Add(scattered(sc, p, ray.Direction.Neg(), scattering, here, d))
			}
			// The exact solution for a constant source: added / extinction x (1 - transmittance).
			depth := extinction.Scale(step)
			kept := depth.Neg().Exp()
			mean := spectrum.Spectrum{
				X: meanTransmittance(depth.X, kept.X), Y: meanTransmittance(depth.Y, kept.Y),
				Z: meanTransmittance(depth.Z, kept.Z),
			}
			seen.Medium = seen.Medium.Add(seen.Beta.Mul(added).Mul(mean.Scale(step)))
			seen.Beta = seen.Beta.Mul(kept)
		}
		from = to
	}
}

// meanTransmittance is the mean transmittance from the start of a homogeneous segment to its points.
func meanTransmittance(depth, kept float32) float32 {
	if depth < 0.02 {
		return 1 - depth*(0.5-depth*(1.0/6))
	}
	return (1 - kept) / depth
}

// span returns the end of the stretch from a distance on over which the same media are present, and its number of
// steps. Each volume divides its whole chord evenly, and where several overlap the finest division holds.
func span(sc *table.Scene, ray *geometry.Ray, from, end float32, solid uint32, lit bool) (to float32, steps uint32) {
	to = end
	pace := float32(0) // steps per metre
	filling := medium.Filling(sc, solid)
	if filling != table.None {
		pace = 1 / end
		if own := &sc.Media.List[filling]; lit && !own.Scattering.IsZero() {
			// A solid may be many mean free paths deep, so its stretches double from one of them, with as many steps in
			// each.
			stretch := from + 1/own.Extinction.Greatest()
			to, pace = min(end, from+stretch), float32(viewSteps(sc, 0))*max(1/end, 0.25/stretch)
		}
	}
	if sc.Features.Volumes {
		var search medium.Search
		search.Begin(sc, ray.Origin, ray.Direction)
		for search.Next(sc, from, to) {
			v := &sc.Media.Volumes[search.Volume]
			enter, leave := chord(v, ray.Origin, ray.Direction, end)
			if enter >= leave || leave <= from || !medium.Admits(v, solid, filling) {
				continue
			}
			if enter > from {
				to = min(to, enter)
			} else {
				to, pace = min(to, leave), max(pace, float32(viewSteps(sc, v.Steps))/(leave-enter))
			}
		}
	}
	if pace == 0 {
		return to, 0
	}
	return to, max(1, uint32((to-from)*pace+0.99))
}

// chord clips a ray of some length to a volume's box. It misses unless it enters before it leaves.
func chord(v *table.Volume, origin, direction vec.V3, length float32) (float32, float32) {
	enter, leave := field.Clip(v, field.Local(v, origin), field.Local(v, direction))
	return max(enter, 0), min(leave, length)
}

// opticalDepth integrates extinction along a ray within one solid: exactly where it is uniform, else by the midpoints
// of a view ray or by the few of a ray to a light.
func opticalDepth(
	sc *table.Scene, origin, direction vec.V3, length float32, solid uint32, viewed bool,
) spectrum.Spectrum {
	var depth spectrum.Spectrum
	filling := medium.Filling(sc, solid)
	if filling != table.None {
		depth = sc.Media.List[filling].Extinction.Scale(min(length, endless))
	}
	if !sc.Features.Volumes {
		return depth
	}
	var search medium.Search
	search.Begin(sc, origin, direction)
	for search.Next(sc, 0, length) {
		v := &sc.Media.Volumes[search.Volume]
		enter, leave := chord(v, origin, direction, length)
		if enter >= leave || !medium.Admits(v, solid, filling) {
			continue
		}
		density := float32(1)
		if sc.Features.Heterogeneous && v.Heterogeneous != 0 {
			steps := v.LightSteps
			if viewed {
				steps = viewSteps(sc, v.Steps)
			} else if steps == 0 {
				steps = UsualLightSteps
			}
			density = meanDensity(sc, v, origin.AddScaled(direction, enter), direction.Scale(leave-enter), steps)
		}
		depth = depth.AddScaled(v.Extinction, density*(leave-enter))
	}
	return depth
}

func meanDensity(sc *table.Scene, v *table.Volume, start, along vec.V3, steps uint32) float32 {
	first, step := field.Local(v, start), field.Local(v, along).Scale(1/float32(steps))
	sum := float32(0)
	for i := range steps {
		sum += field.Density(sc, v, first.AddScaled(step, float32(i)+0.5))
	}
	return sum / float32(steps)
}

// scattered is the radiance that a metre of medium at p scatters toward the viewer.
func scattered(
	sc *table.Scene, p, wo vec.V3, scattering spectrum.Spectrum, here medium.Stack, d *draws,
) spectrum.Spectrum {
	chosen, strength := uint32(table.None), scattering
	if sc.Features.Anisotropic {
		chosen, strength = medium.Pick(sc, spectrum.Wavelengths{}, p, here.Top(), d.Random.Next())
	}
	var sum spectrum.Spectrum
	for i := range emitterCount(sc) {
		var e emitter
		if !findEmitter(sc, i, p, here.Top(), d, &e) {
			continue
		}
		share := spectrum.Splat(1 / (4 * vec.Pi))
		if e.Kind == skyEmitter {
			share = sc.Preview.MeanSky
		} else if sc.Features.Anisotropic && chosen != table.None {
			share = medium.Phase(sc, spectrum.Wavelengths{}, chosen, e.Direction.Neg(), wo)
		}
		extent := float32(1)
		if e.Kind >= rectangleEmitter {
			extent = e.solidAngle()
		} else if sc.Features.Punctual {
			// A disc's solid angle over its projection.
			extent = 2 / (1 + vec.Sqrt(max(0, 1-e.AngularRadius*e.AngularRadius)))
		}
		aim := e.Direction.Scale(e.Distance)
		if sc.Features.Shafts {
			aim = e.target(d.Light)
		}
		light := arriving(sc, p, here, &e, aim, sc.Features.Shafts, d)
		sum = sum.Add(share.Scale(extent).Mul(light.dimmed()))
		if sc.Features.Octaves {
			sum = sum.AddScaled(light.Strength.Mul(higherOctaves(sc, &e, chosen, wo, light.Depth)), extent)
		}
	}
	return sum.Mul(strength)
}
