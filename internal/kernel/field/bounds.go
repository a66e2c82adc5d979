//wgsl:skip

package field

import (
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Bounds returns a range that holds the field's density, before the fade, throughout a local box. It is interval
// arithmetic on the formulas of this package. A grid's range comes from its voxels instead.
func Bounds(sc *table.Scene, v *table.Volume, low, high vec.V3) (least, most float32) {
	f := &v.Field
	from, to := low.Mul(f.Stretch).Add(f.Shift), high.Mul(f.Stretch).Add(f.Shift)
	switch f.Kind {
	case table.UniformField:
		return 1, 1
	case table.ExponentialField:
		return vec.Exp(-max(0, to.Y)), vec.Exp(-max(0, from.Y))
	case table.ProfileField:
		return profileBounds(sc, f, from.Y, to.Y)
	}
	size := v.High.Sub(v.Low)
	least, most = envelopeBounds(&f.Envelope, low.Sub(v.Low).Div(size), high.Sub(v.Low).Div(size))
	if f.Kind == table.NoiseField && most > 0 {
		return cloudBounds(f, from, to, least, most)
	}
	return 0, most
}

// FadeBounds returns the range of the fade in a local box.
func FadeBounds(v *table.Volume, low, high vec.V3) (least, most float32) {
	if v.Sharpness == 0 {
		return 1, 1
	}
	deepest := v.Low.Lerp(v.High, 0.5).Max(low).Min(high)
	return fadeAt(low.Sub(v.Low).Min(v.High.Sub(high)).Scale(v.Sharpness)), fade(v, deepest)
}

func profileBounds(sc *table.Scene, f *table.Field, from, to float32) (least, most float32) {
	a, b := profile(sc, f, from), profile(sc, f, to)
	least, most = min(a, b), max(a, b)
	for _, point := range sc.Media.Profiles[f.FirstPoint:][:f.Points] {
		if point.X >= from && point.X <= to {
			least, most = min(least, point.Y), max(most, point.Y)
		}
	}
	return least, most
}

// envelopeBounds relies on Curve and Taper bending the envelope down, so that it is least at a corner.
func envelopeBounds(e *table.Envelope, low, high vec.V3) (least, most float32) {
	a, b := low.Scale(2).Sub(vec.Splat(1)), high.Scale(2).Sub(vec.Splat(1))
	near, far := vec.V3{}.Max(a).Min(b), a.Abs().Max(b.Abs())
	bottom, top := envelopeAxis(e, low.Y), envelopeAxis(e, high.Y)
	peak := max(bottom, top)
	if e.Curve < 0 {
		peak = envelopeAxis(e, vec.Clamp(-e.Slope/(2*e.Curve), low.Y, high.Y))
	}
	least = vec.Clamp(min(bottom, top)-e.Taper*(far.X*far.X+far.Z*far.Z), 0, 1) * envelopeFoot(e, low.Y)
	most = vec.Clamp(peak-e.Taper*(near.X*near.X+near.Z*near.Z), 0, 1) * envelopeFoot(e, high.Y)
	return least, most
}

func cloudBounds(f *table.Field, from, to vec.V3, leastShape, mostShape float32) (least, most float32) {
	half := to.Sub(from).Scale(0.5)
	centre := warp(from.Add(half))
	half = half.AddScaled(vec.V3{X: half.Y, Y: half.Z, Z: half.X}, warpSlope)
	least, most = f.Reach*leastShape-1, f.Reach*mostShape-1
	if most+1 <= 0 || least*f.Contrast >= 1 {
		return vec.Smoothstep(least * f.Contrast), vec.Smoothstep((most + 1) * f.Contrast)
	}
	// The box's three half-edges follow it from octave to octave.
	edges := [3]vec.V3{{X: half.X}, {Y: half.Y}, {Z: half.Z}}
	amplitude := f.Amplitude
	for octave := range f.Octaves {
		half = edges[0].Abs().Add(edges[1].Abs()).Add(edges[2].Abs())
		low, high := noiseBounds(centre.Sub(half), centre.Add(half), f.Seed+octave)
		if f.Billows != 0 {
			low, high = billow(vec.Clamp(0.5, low, high)), max(billow(low), billow(high))
		}
		least, most = least+amplitude*low, most+amplitude*high
		amplitude *= f.Gain
		centre = finer(centre)
		for i, edge := range edges {
			edges[i] = finer(edge).Sub(finer(vec.V3{}))
		}
	}
	return vec.Smoothstep(least * f.Contrast), vec.Smoothstep(most * f.Contrast)
}

// noiseBounds is exact for a box under one unit wide. Within a lattice cell the noise is monotonic along each axis, so
// its extremes lie at the corners of the pieces that the lattice cuts the box into.
func noiseBounds(low, high vec.V3, seed uint32) (least, most float32) {
	if high.Sub(low).Greatest() >= 1 {
		return 0, 1
	}
	var xs, ys, zs [3]float32
	least, most = 1, 0
	for _, x := range cuts(xs[:0], low.X, high.X) {
		for _, y := range cuts(ys[:0], low.Y, high.Y) {
			for _, z := range cuts(zs[:0], low.Z, high.Z) {
				noise := valueNoise(vec.V3{X: x, Y: y, Z: z}, seed)
				least, most = min(least, noise), max(most, noise)
			}
		}
	}
	return least, most
}

// cuts appends an interval's ends, and the whole number between them if there is one.
func cuts(list []float32, low, high float32) []float32 {
	if whole := vec.Floor(high); whole > low {
		list = append(list, whole)
	}
	return append(list, low, high)
}
