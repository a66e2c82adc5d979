// Package light picks lights, samples points on them, and finds the lights that a ray hits.
//
// A sampled point and a ray's hit are both described by a Sample, so the two sides of multiple importance sampling use
// the same pdfs. Each kind of light has its own file. This file holds the functions that dispatch on the kind.
package light

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Sample is a point on a finite light, or a direction toward a distant one.
type Sample struct {
	Point  vec.V3
	Index  uint32 // in table.Lights.List
	Normal vec.V3 // zero for a distant light or a point light
	// PDF is by area for a finite light and by solid angle for a distant one. It is 0 for a delta light.
	// SampleLi and EvalDistant include the pmf of the light. EvalHit and EvalSurface leave FinitePMF to the caller.
	PDF float32
	// Le is the emitted radiance, or a delta light's intensity or irradiance.
	// SampleLi divides it by PDF, or by the pmf alone for a delta light.
	Le spectrum.Spectrum
}

// IsDistant reports whether a light is a sun or the sky.
func IsDistant(sc *table.Scene, index uint32) bool {
	return !sc.Features.FiniteLights && !sc.Features.Glow && !sc.Features.Beams || index < sc.Lights.Distant
}

// SampleLi samples a point on a light for a receiver at from. The light was picked with probability pmf.
func SampleLi(sc *table.Scene, index uint32, pmf float32, from vec.V3, u vec.V2, s *Sample) {
	l := &sc.Lights.List[index]
	s.Index, s.Point, s.Normal, s.Le = index, l.Position, vec.V3{}, l.Le
	var pdf float32
	switch {
	case l.Kind == table.SunLight:
		pdf = sampleSun(l, u, s)
	case sc.Features.SkyImage && l.Kind == table.SkyLight:
		pdf = sampleSky(sc, u, s)
	case !sc.Features.FiniteLights:
	case l.Kind == table.RectangleLight:
		pdf = sampleRectangle(l, u, s)
	case isDisc(sc, l):
		pdf = sampleDisc(l, u, s)
	case sc.Features.Emissive && l.Kind == table.TriangleLight:
		pdf = sampleTriangles(sc, l, u, s)
	case l.Size > 0:
		pdf = sampleSphere(sc, l, from, u, s)
	}
	s.PDF = pmf * pdf
	if pdf > 0 {
		s.Le = s.Le.Scale(1 / s.PDF)
	} else if l.Size == 0 {
		s.Le = s.Le.Scale(1 / pmf)
	} else {
		s.Le = spectrum.Spectrum{}
	}
}

// IntersectLamp returns the distance at which a ray hits the emitting side of a lamp, or -1.
func IntersectLamp(sc *table.Scene, l *table.Light, ray *geometry.Ray) float32 {
	if isDisc(sc, l) {
		return intersectDisc(l, ray)
	}
	if l.Kind == table.RectangleLight {
		return intersectRectangle(l, ray)
	}
	return intersectSphere(l, ray)
}

// EvalHit describes a hit that Intersect found. The pdf is the one that SampleLi has for a receiver at from.
func EvalHit(sc *table.Scene, ray *geometry.Ray, hit Hit, from vec.V3, s *Sample) {
	l := &sc.Lights.List[hit.Index]
	s.Index, s.Point, s.Le = hit.Index, ray.Origin.AddScaled(ray.Direction, hit.T), l.Le
	if l.Kind == table.RectangleLight || isDisc(sc, l) {
		evalFlat(l, s)
	} else {
		evalSphere(sc, l, ray, from, s)
	}
}

// EvalDistant describes a distant light in the direction of an escaping ray, and reports whether the ray hits it.
func EvalDistant(sc *table.Scene, index uint32, direction vec.V3, s *Sample) bool {
	l := &sc.Lights.List[index]
	s.Index, s.Point, s.Normal = index, direction, vec.V3{}
	if sc.Features.SkyImage && l.Kind == table.SkyLight {
		s.Le, s.PDF = Sky(sc, direction), l.PMF*skyPDF(sc, direction)
		return true
	}
	return evalSun(l, direction, s)
}

// Cosine returns the cosine at the light for a ray that travels toward it, or 1 if the light has no normal.
// A triangle emits from both sides, unless it is single-sided. For other lights the cosine is 0 from behind.
func Cosine(sc *table.Scene, s *Sample, travel vec.V3) float32 {
	if !sc.Features.FiniteLights || s.Normal.IsZero() {
		return 1
	}
	cosine := -s.Normal.Dot(travel)
	if l := &sc.Lights.List[s.Index]; sc.Features.Emissive && l.Kind == table.TriangleLight &&
		!geometry.IsSingleSided(sc, sc.Geometry.Objects[l.Object].Material) {
		return vec.Abs(cosine)
	}
	return max(0, cosine)
}

// Falloff returns the factor by which a light's cone, profile and range scale its Le. The path left its last
// non-delta vertex at from, and its last segment travels toward the light.
func Falloff(sc *table.Scene, index uint32, from, travel vec.V3) float32 {
	l := &sc.Lights.List[index]
	if !sc.Features.FiniteLights || l.Kind != table.PointLight {
		return 1
	}
	return angularFalloff(sc, l, travel) * rangeFalloff(l, from)
}

// angularFalloff is the factor of a point's cone and its profile.
func angularFalloff(sc *table.Scene, l *table.Light, travel vec.V3) float32 {
	falloff := coneFalloff(l, travel)
	if HasProfile(sc, l) && falloff > 0 {
		falloff *= evalProfile(sc, l, travel.Neg())
	}
	return falloff
}

// PickDistant picks a sun or the sky by its table.Light.PMF. It returns the light and that pmf.
func PickDistant(sc *table.Scene, u float32) (uint32, float32) {
	index := uint32(0)
	rest := u
	for index+1 < sc.Lights.Distant && rest >= sc.Lights.List[index].PMF {
		rest -= sc.Lights.List[index].PMF
		index++
	}
	return index, sc.Lights.List[index].PMF
}

// invertCDF finds u in a cdf of count cells, which has count + 1 values from cdf[first] on.
// It returns the cell, u remapped to [0, 1) within the cell, and the cell's pmf.
func invertCDF(cdf []float32, first, count uint32, u float32) (uint32, float32, float32) {
	low, high := uint32(0), count
	for high-low > 1 {
		middle := (low + high) / 2
		if cdf[first+middle] <= u {
			low = middle
		} else {
			high = middle
		}
	}
	pmf := cellPMF(cdf, first+low)
	return low, (u - cdf[first+low]) / pmf, pmf
}

func cellPMF(cdf []float32, cell uint32) float32 { return cdf[cell+1] - cdf[cell] }
