package bsdf

import (
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// The kinds of event.
const (
	Absorbed  = iota
	Scattered // by a lobe that is not smooth
	Passed    // straight on, through a hole, a smooth sheet or an index-matched boundary
	Refracted // at a connectable interface, by the shading normal
	Reflected // likewise
	Mirrored  // any other smooth event, on either side
)

// Sampled is one event. Density is per steradian, and zero for a smooth event.
type Sampled struct {
	Direction vec.V3
	Weight    vec.V3
	Density   float32
	Kind      uint32
}

// Sample picks a lobe by choice and a direction in it by u, all in [0, 1).
// toViewer must be the direction that the surface was built for.
func Sample(sc *table.Scene, s *Surface, toViewer vec.V3, choice float32, u vec.V2, out *Sampled) {
	out.Density = 0
	if s.Flags&table.Lambert != 0 {
		out.Direction = facing(s.Face, s.Normal, u).AddScaled(s.Face, 1e-6).Unit()
		out.Weight, out.Density, out.Kind = s.Color, lambertDensity(s, out.Direction), Scattered
		if out.Density == 0 {
			out.Direction, out.Density = s.Face, lambertDensity(s, s.Face) // rounding, on the very horizon
		}
		return
	}
	if s.Flags&table.Plain != 0 {
		refract := s.Flags&table.Boundary == 0 || choice >= Fresnel(toViewer.Dot(s.Normal), s.Eta)
		out.Weight = vec.Splat(1)
		if refract {
			out.Weight = s.Color
		}
		Bounce(s, s.Normal, toViewer, refract, out)
		return
	}
	if !sc.Features.Glossy {
		return
	}
	if choice >= s.Opacity {
		out.Direction, out.Weight, out.Kind = toViewer.Neg(), Unhindered(s).Scale(1/(1-s.Opacity)), Passed
		return
	}
	o := Look(sc, s, toViewer)
	above := sampleLayers(s, &o, toViewer, choice/s.Opacity, u, out)
	if out.Kind != Scattered {
		return
	}
	if (out.Direction.Dot(s.Face) > 0) != above {
		out.Direction = fold(out.Direction, s.Face)
	}
	value, density := evaluateLayers(sc, s, &o, toViewer, out.Direction)
	if density < 1e-20 {
		out.Weight, out.Kind = vec.V3{}, Absorbed
		return
	}
	out.Weight, out.Density = value.Scale(1/density), density
}

// sampleLayers completes a smooth event. For a Scattered one it gives only the direction, and returns whether that
// belongs on the viewer's side.
func sampleLayers(s *Surface, o *Outlook, toViewer vec.V3, choice float32, u vec.V2, out *Sampled) bool {
	out.Weight, out.Kind = vec.V3{}, Scattered
	if choice < o.above+o.below {
		normal := s.Normal
		if choice >= o.above {
			normal = normal.Neg()
		}
		out.Direction = normal.Turn(vec.Sqrt(1-u.X), vec.Sqrt(u.X), u.Y)
		return choice < o.above
	}
	rest := choice - (o.above + o.below)
	coat := rest < o.coat || o.facet == 0
	normal, roughness := s.Normal, s.Roughness
	if coat {
		normal, roughness = s.CoatNormal, s.CoatRoughness
	}
	facet := normal
	if roughness > 0 {
		facet = VisibleFacet(normal, toViewer, roughness*roughness, u)
	}
	through := false
	var weight vec.V3
	if coat {
		weight = vec.Splat((1 - s.Under) / o.coat)
	} else {
		reflected, transmitted := Facet(s, vec.Clamp(toViewer.Dot(facet), 0, 1))
		chance := throughChance(reflected, transmitted)
		through = rest-o.coat < chance*o.facet || chance == 1
		if through {
			weight = transmitted.Scale(s.Under / (o.facet * chance))
		} else {
			weight = reflected.Scale(s.Under / (o.facet * (1 - chance)))
		}
	}

	if roughness == 0 {
		out.Weight = weight
		Bounce(s, normal, toViewer, through, out)
		if coat {
			out.Kind = Mirrored
		}
		return !through
	}
	out.Direction = mirror(toViewer, facet)
	if through && s.Flags&table.Boundary != 0 {
		out.Direction = refracted(toViewer, facet, s.Eta)
	} else if through {
		out.Direction = fold(out.Direction, normal)
	}
	if (out.Direction.Dot(normal) < 0) != through {
		out.Kind = Absorbed // it meets another facet, and the broad lobes account for it
	}
	return !through
}
