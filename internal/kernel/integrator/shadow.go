package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/sampler"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Shadow is a shadow ray. It multiplies a contribution by T of equation 5, one leg at a time, and needs nothing of the
// path that launched it.
type Shadow struct {
	Ray    geometry.Ray
	Inside medium.Stack
	Stream sampler.Stream
	C      spectrum.Spectrum // the contribution, if it arrives
	Tags   tags

	To         destination
	Clear      bool // the ray is known to hit no surface
	FromCamera bool // it passes the faces that are hidden from the camera
	Sea        seaLeg
	Lamp       uint32 // that an exit ray must hit; table.None for any other ray

	// The rest is for MNEE.
	Vertices uint32 // specular vertices still to come
	Object   uint32 // the object that a single specular vertex must lie on; table.None for a chain
}

type shadowOutcome uint32

const (
	onItsWay shadowOutcome = iota
	occluded
	arrived
)

// rootTolerance is how far, relative to its distance, a ray may hit from the root that it was aimed at.
const rootTolerance = 1.0 / 512

// destination is where a shadow ray is bound.
type destination struct {
	End      vec.V3 // a point or, if Distant, a direction
	Distant  bool
	Standoff float32       // how far short of End the ray stops, so as not to hit a surface that End lies on
	Index    table.IndexID // the region that it must arrive in after a specular vertex; else table.NoIndex
}

// launch aims the path's shadow ray along a root, from the origin that it has. It sets no field that the scene's
// features leave unread, since on a GPU each would hold a register.
func launch(sc *table.Scene, p *Path, root *manifold.Root, to destination) {
	s := &p.Shadow
	s.Ray.Direction, s.Ray.TMax = root.Wi, to.lastLeg(root.Distance)
	if sc.Features.Transparent {
		s.To = to
	}
	beginShadow(sc, p, false)
	timeVertex(sc, p, 0)
	noteConnection(sc, p, 0)
	if !sc.Features.MNEE || root.Vertices == 0 {
		return
	}
	s.Ray.TMax, s.Vertices, s.To.Index = vec.Far, root.Vertices, to.Index
	if root.Vertices == 1 {
		s.Ray.TMax, s.Object = root.Distance, root.Object
	}
}

func beginShadow(sc *table.Scene, p *Path, isClear bool) {
	s := &p.Shadow
	s.Clear = isClear
	if sc.Features.Glitter {
		s.Sea.Ratio = 0
	}
	if sc.Features.Exits {
		s.Lamp = table.None
	}
	if stream := p.Stream.Split(); sc.Features.Heterogeneous {
		s.Stream = stream
	}
	if sc.Features.MNEE {
		s.Vertices, s.Object, s.To.Index = 0, table.None, table.NoIndex
	}
}

// alongRay makes the shadow ray that attenuates c over the first t metres of the path's own ray.
func alongRay(sc *table.Scene, p *Path, t float32, c spectrum.Spectrum) {
	s := &p.Shadow
	s.Ray, s.Inside, s.C = p.Ray, p.Inside, c
	s.Ray.TMax = t
	beginShadow(sc, p, true)
}

// lastLeg returns the length of a leg whose end lies at this distance.
func (d destination) lastLeg(distance float32) float32 {
	if distance >= vec.Far {
		return vec.Far
	}
	return max(0, distance*(1-1.0/(1<<18))-d.Standoff)
}

// toward returns the direction and the distance from a point to the end of a connection.
func toward(end vec.V3, distant bool, from vec.V3) (vec.V3, float32) {
	if distant {
		return end, vec.Far
	}
	offset := end.Sub(from)
	distance := max(offset.Length(), 1e-18)
	return offset.Scale(1 / distance), distance
}

// trace takes the ray to the next surface, and attenuates it on the way.
func (s *Shadow) trace(sc *table.Scene, lambda spectrum.Wavelengths, counters *table.Counters) shadowOutcome {
	length := s.Ray.TMax
	hit := geometry.Hit{T: length, Object: table.None}
	if !s.Clear {
		if sc.Features.MNEE && s.Object != table.None {
			s.Ray.TMax += length*rootTolerance + margin(s.Ray.Origin, 0)
		}
		counters.Rays++
		if sc.Features.Photons && sc.Features.Culling {
			geometry.IntersectVisible(sc, &s.Ray, s.FromCamera, &hit)
		} else {
			geometry.Intersect(sc, &s.Ray, !sc.Features.Transparent, &hit)
		}
	}
	isHit := hit.Object != table.None
	if isHit && isOpaque(sc, hit.Object) || !isHit && hit.T >= s.Ray.TMax && s.needsHit(sc) {
		return occluded
	}

	reached := hit.T
	if sc.Features.Media && (!s.isFromCamera(sc) || !medium.IsUnseen(sc, s.Inside.Top())) {
		reached = medium.Transmittance(sc, lambda, &s.Ray, 0, hit.T, s.Inside.Top(), &s.Stream, &s.C)
	}
	switch {
	case s.C.IsZero():
		return occluded
	case reached < hit.T || !isHit && hit.T < s.Ray.TMax: // the tracking, or the search for a surface, has paused
		s.Ray.Origin = s.Ray.Origin.AddScaled(s.Ray.Direction, reached)
		s.Ray.TMax = length - reached
		return onItsWay
	case sc.Features.Transparent && isHit:
		return s.cross(sc, lambda, &hit, length)
	case sc.Features.MNEE && s.To.Index != table.NoIndex && s.To.Index != medium.Index(sc, &s.Inside):
		return occluded
	}
	return arrived
}

// needsHit reports whether the ray can bring light only if its present leg ends on a surface.
func (s *Shadow) needsHit(sc *table.Scene) bool {
	if s.seeksLamp(sc) {
		return s.Ray.TMax >= vec.Far/2
	}
	return sc.Features.MNEE && s.Vertices != 0 || s.seeksSea(sc)
}

func isOpaque(sc *table.Scene, object uint32) bool {
	o := &sc.Geometry.Objects[object]
	return !sc.Features.Transparent || o.Solid == 0 && sc.Shading.Materials[o.Material].Flags&table.Blocks != 0
}

// cross takes the ray through a surface by a null event or, at a specular vertex of its root, refracts or reflects it.
// The leg was meant to have the given length.
func (s *Shadow) cross(sc *table.Scene, lambda spectrum.Wavelengths, hit *geometry.Hit, length float32) shadowOutcome {
	var point geometry.Point
	var beyond medium.Stack
	crossing := medium.CrossVisible(sc, &s.Ray, s.isFromCamera(sc), hit, &point, &s.Inside, &beyond)
	if disperses(sc, point.Material, &beyond) {
		s.Tags |= dispersed
	}
	here := medium.Index(sc, &s.Inside)
	specular := false
	if sc.Features.MNEE && s.Vertices != 0 && here != medium.Index(sc, &beyond) {
		specular = s.Object == table.None || s.Object == hit.Object && hit.T >= 2*length-s.Ray.TMax-point.ErrorBound
	}
	refracts := s.Object == table.None || here != s.To.Index

	if crossing != medium.FalseHit {
		var b bsdf.BSDF
		wo := s.Ray.Direction.Neg()
		bsdf.Build(sc, lambda, hit, &point, wo, medium.IORAt(sc, lambda, &s.Inside), medium.IORAt(sc, lambda, &beyond),
			false, &b)
		if s.seeksSea(sc) && isSea(sc, &point, &s.Inside, &beyond) {
			return s.turnAtSea(sc, &point, &b, &beyond)
		}
		var weight spectrum.Spectrum
		if specular {
			s.Ray.Direction, weight = bsdf.EvalDelta(sc, &b, wo, refracts)
		} else {
			weight = bsdf.NullTransmittance(sc, &b, wo)
		}
		s.C = s.C.Mul(weight)
		if s.C.IsZero() {
			return occluded
		}
	}
	if !specular || refracts {
		s.Inside = beyond
	}
	s.Ray.Origin = geometry.SpawnOrigin(&point, s.Ray.Direction)
	s.Ray.TMax = max(0, length-hit.T)
	if specular {
		s.Vertices--
		s.Object = table.None
	}
	if s.seeksLamp(sc) {
		s.endAtLamp(sc)
	} else if (!sc.Features.MNEE || s.Vertices == 0) && !s.seeksSea(sc) {
		// Aim anew, so that neither the solver's tolerance nor the steps over surfaces add up to a miss.
		direction, distance := toward(s.To.End, s.To.Distant, s.Ray.Origin)
		if !specular && direction.Dot(s.Ray.Direction) <= 0 {
			distance = 0 // the step over the surface has passed the end
		}
		s.Ray.Direction, s.Ray.TMax = direction, s.To.lastLeg(distance)
	}
	return onItsWay
}
