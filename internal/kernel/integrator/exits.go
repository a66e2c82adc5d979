package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Exit rays (Features.Exits) join a scattering in a dense solid to a wide lamp outside it. MNEE would take twenty
// times as long, and a path leaves toward the lamp only by luck. The vertex samples a cone about the lamp, and refracts
// that direction at the plane of the boundary nearby (equation X1). The shadow ray then refracts at the real boundary,
// and counts if it hits the lamp.

const (
	// A lamp of less than leastLamp steradians is left to MNEE, since the paths that a cone misses would be fireflies.
	leastLamp = 0.03
	// exitSlack widens the cone, in radians, for the error of the plane.
	exitSlack = 0.06
	// leastExit is the least probability with which a vertex that does NEE traces its exit ray.
	leastExit = 1.0 / 64
)

// exitLobe is the distribution of equation X1.
type exitLobe struct {
	Axis       vec.V3 // toward the lamp
	SolidAngle float32
	Normal     vec.V3  // outward
	Depth      float32 // of the vertex below the plane
	Eta        float32 // the lamp's index over the vertex's
}

// findExit sets up the lobe of a scattering at x for a light. It reports whether there is one, in which case MNEE does
// not seek that light from x.
func findExit(sc *table.Scene, x vec.V3, inside *medium.Stack, index uint32, lobe *exitLobe) bool {
	solid := inside.Top()
	if !sc.Features.Exits || sc.Job.Importance[solid].HasExits == 0 || sc.Job.Disabled&table.MNEE != 0 {
		return false
	}
	l := &sc.Lights.List[index]
	if !l.IsLamp() || l.Index == table.NoIndex {
		return false
	}
	offset := l.Position.Sub(x)
	distance, area := offset.Length(), l.Size
	if l.Kind == table.PointLight {
		area /= 4
	}
	// Light paths take the caustics of a lamp that is small from x at any of its points.
	least := leastLamp * distance * distance
	if sc.Features.LightPaths {
		farthest := 1.001 * (distance + l.EdgeU.Add(l.EdgeV).Length() + l.Radius)
		least = table.SmallLight * farthest * farthest
	}
	lobe.Eta = sc.Geometry.Solids[l.Index].IOR / sc.Geometry.Solids[solid].IOR
	if area <= least || lobe.Eta >= 1 || distance == 0 {
		return false
	}
	lobe.Axis = offset.Scale(1 / distance)
	if l.Kind != table.PointLight {
		area *= 1.4 * max(-l.Direction.Dot(lobe.Axis), 0.3) // a disc of this area holds most of a square
	}
	mean, depth := geometry.SkinAt(sc, solid, x)
	flatness := mean.Length()
	if flatness < 0.5 {
		return false
	}
	lobe.Normal, lobe.Depth = mean.Scale(1/flatness), depth
	chord := vec.Sqrt(area/(vec.Pi*distance*distance+0.75*area)) + exitSlack + 0.3*vec.Sqrt(max(0, 1-flatness*flatness))
	lobe.SolidAngle = vec.Pi * chord * chord
	return true
}

// pdfW is equation X1, given the cosines with the normal of a direction in the cone and of its refraction.
func (e *exitLobe) pdfW(outside, inside float32) float32 {
	return inside / (e.Eta * e.Eta * outside * e.SolidAngle)
}

// leastCosine keeps both sides of an exit's weight away from the critical angle, where pdfW has no bound.
const leastCosine = 0.02

// sampleExit lists the exit ray of the vertex, unless it meets roulette. The light sample then holds the ray's
// direction, its pdfW times the light's pmf, and Le over that.
func sampleExit(sc *table.Scene, p *Path, lobe *exitLobe, index uint32, pmf float32, u vec.V2) {
	v, y := &p.Vertex, &p.Vertex.Light
	d := lobe.Axis.InCone(lobe.SolidAngle, u)
	outside := d.Dot(lobe.Normal)
	if outside < leastCosine {
		return
	}
	inside := vec.Sqrt(1 - lobe.Eta*lobe.Eta*(1-outside*outside))
	wi := d.Scale(lobe.Eta).AddScaled(lobe.Normal, inside-lobe.Eta*outside)

	tau := sc.Job.Importance[p.Inside.Top()].Direct * max(0, lobe.Depth) / inside
	gain := 4 * vec.Pi * medium.Phase(sc, p.Lambda, v.Medium, p.Ray.Direction, wi).Greatest()
	if !v.Equiangular {
		gain *= v.Beta.Greatest() / p.Flight.Beta.Greatest() // it has met the roulette on all of its NEE
	}
	survival := vec.Clamp(gain*(0.25+outside)*vec.Exp(min(0, p.SensorTau-tau)), leastExit, 1)
	if p.Stream.Next() >= survival {
		return
	}
	y.Index, y.Point, y.PDF = index, wi, pmf*lobe.pdfW(outside, inside)
	y.Le = emitted(sc, p, y, sc.Lights.List[index].Le).Scale(1 / (y.PDF * survival))
	v.Pending |= byExit
}

// connectExit is Connect for an exit ray.
func connectExit(sc *table.Scene, p *Path) Stage {
	v, y, s := &p.Vertex, &p.Vertex.Light, &p.Shadow
	v.Pending &^= byExit
	f := medium.Phase(sc, p.Lambda, v.Medium, p.Ray.Direction, y.Point)
	s.C = v.Beta.Mul(f).Mul(y.Le).Scale(powerHeuristic(y.PDF, f.Mean()))
	root := manifold.Root{Wi: y.Point, Distance: vec.Far, Vertices: manifold.MaxVertices}
	if s.Tags = connectionTags(p, &root); sc.Features.Layers {
		s.Tags |= connectionLayers(sc, p, root.Wi, 0, true)
	}
	s.Ray.Origin, s.Inside = v.Point.Position, p.Inside
	launch(sc, p, &root, destination{Index: sc.Lights.List[y.Index].Index})
	s.Lamp = y.Index
	return StageTraceShadow
}

func (s *Shadow) seeksLamp(sc *table.Scene) bool { return sc.Features.Exits && s.Lamp != table.None }

// endAtLamp ends an exit ray's next leg at its lamp, if that lies ahead.
func (s *Shadow) endAtLamp(sc *table.Scene) {
	l := &sc.Lights.List[s.Lamp]
	s.Ray.TMax = vec.Far
	if t := light.IntersectLamp(sc, l, &s.Ray); t > 0 {
		s.To.Standoff = l.ErrorBound
		if l.Kind != table.PointLight {
			s.To.Standoff /= max(1e-6, -l.Direction.Dot(s.Ray.Direction))
		}
		s.Ray.TMax = s.To.lastLeg(t)
	}
}

// leftByExit returns w_hit for a path that has hit a light, if no connection but an exit ray could have made it.
func leftByExit(sc *table.Scene, p *Path, index uint32) float32 {
	x := &p.Previous
	var lobe exitLobe
	if x.Chain == noChain || x.Chain > manifold.MaxVertices || index == table.None || !x.hasExit(sc, index, &lobe) ||
		medium.Index(sc, &p.Inside) != sc.Lights.List[index].Index {
		return 1
	}
	inside := x.Wi.Dot(lobe.Normal)
	outside := vec.Sqrt(max(0, 1-(1-inside*inside)/(lobe.Eta*lobe.Eta)))
	chord := x.Wi.AddScaled(lobe.Normal, lobe.Eta*outside-inside).Scale(1 / lobe.Eta).Sub(lobe.Axis)
	if inside <= 0 || outside < leastCosine || vec.Pi*chord.Dot(chord) > lobe.SolidAngle {
		return 1
	}
	return 1 - powerHeuristic(light.FinitePMF(sc, index, x.Origin)*lobe.pdfW(outside, inside), x.PDFW)
}

// hasExit is findExit for the previous vertex.
func (x *previous) hasExit(sc *table.Scene, index uint32, lobe *exitLobe) bool {
	return sc.Features.Exits && x.InMedium && findExit(sc, x.Origin, &x.Inside, index, lobe)
}
