// Package medium carries light through the medium of the solid that a ray is in, plus any volumes. It also keeps the
// Stack of the solids around a point.
//
// A ray is cut into spans over which the same volumes are present. Where all of them are homogeneous, free flights and
// transmittance have closed forms. Elsewhere the ray steps through a grid of majorants. A free flight then uses delta
// tracking, with multiple importance sampling over the colour channels (Miller, Georgiev and Jarosz 2019). A shadow ray
// uses residual ratio tracking (Novak, Selle and Jarosz 2014).
//
// In the tables, Scattering is sigma_s and Extinction is sigma_t. Rate lies between them, and is the coefficient with
// which real collisions are sampled. The difference sigma_t - Rate is applied to beta analytically.
//
// Each call does a bounded amount of work and can be resumed, so nothing here ever cuts a path short.
package medium

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// endless stands in for the length of a ray without an end. Its product with any coefficient stays finite.
const endless = 1e18

// One call may take workLimit steps, each a cell or a tentative collision. Finding a span counts as spanWork steps.
const (
	workLimit = 256
	spanWork  = 4
)

// MaxFlight returns a distance within which a flight with this Tau is sure to collide in the solid's own medium, or
// vec.Far. Surfaces beyond that distance need not be intersected yet.
func MaxFlight(sc *table.Scene, lambda spectrum.Wavelengths, solid, hero uint32, tau float32) float32 {
	medium := Filling(sc, solid)
	// Emission is integrated to the end of the ray, so that end must not depend on the sampled tau.
	if medium == table.None || sc.Features.Glow {
		return vec.Far
	}
	_, _, rates := Of(sc, lambda, medium)
	rate := rates.At(hero)
	if rate*endless <= tau {
		return vec.Far
	}
	// The margin keeps rounding from leaving the collision just out of reach.
	return (tau*1.0001 + 1e-6) / rate
}

// Span returns the part of the ray before end that may scatter or emit. It is empty if from >= to.
func Span(sc *table.Scene, ray *geometry.Ray, end float32, solid uint32) (float32, float32) {
	medium := Filling(sc, solid)
	if medium != table.None {
		m := &sc.Media.List[medium]
		if m.Lobes > 0 || !m.Emission.IsZero() {
			return 0, end
		}
	}
	from, to := end, float32(0)
	if !sc.Features.Volumes {
		return from, to
	}
	var search Search
	search.Begin(sc, ray.Origin, ray.Direction)
	for search.Next(sc, 0, end) {
		v := &sc.Media.Volumes[search.Volume]
		enter, leave := overlap(v, ray, 0, end)
		if enter < leave && Admits(v, solid, medium) && (sc.Features.Glow || !v.Scattering.IsZero()) {
			from, to = min(from, enter), max(to, leave)
		}
	}
	return from, to
}

// Admits reports whether a volume is present inside a solid that holds the given medium.
func Admits(v *table.Volume, solid, medium uint32) bool {
	return v.Within == table.None || v.Within == medium || (v.Within == table.Air && solid == 0)
}

// Filling returns the medium of a solid, or table.None.
func Filling(sc *table.Scene, solid uint32) uint32 {
	if !sc.Features.Solids || solid == 0 {
		return table.None
	}
	return sc.Geometry.Solids[solid].Medium
}
