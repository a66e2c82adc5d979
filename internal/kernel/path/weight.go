package path

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/nest"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// sameRoot is the angle, in radians, within which a chain's solution is taken to be the path itself.
const sameRoot = 1e-3

// connectionShare is the power heuristic: the weight of a connection against a sampled direction, given their densities
// in one measure. The choice among roots and all roulette stay out of it, so both sides can compute it alike.
func connectionShare(connected, sampled float32) float32 {
	if connected <= 0 {
		return 0
	}
	ratio := min(sampled/connected, 1e15)
	return 1 / (1 + ratio*ratio)
}

// meetingWeight returns the weight of a light that the path has met: 1 less the share of the connection that could have
// made the same path.
func meetingWeight(sc *table.Scene, p *Path, met *light.Sample, counters *table.Counters) float32 {
	a := &p.Anchor
	if a.Way == unconnected || met.Density == 0 {
		return 1
	}
	if !light.IsDistant(sc, met.Index) {
		met.Density *= light.LampChance(sc, met.Index, a.Origin)
	}
	spread := float32(0)
	if a.Way == straight {
		if mayGoStraight(sc, met.Index, &a.Inside) {
			spread = 1
			if !light.IsDistant(sc, met.Index) {
				offset := met.Point.Sub(a.Origin)
				spread = offset.Dot(offset)
			}
		}
	} else if sc.Features.Refraction && met.Density > 0 && mayBend(sc, met, a.Origin) {
		spread = bentSpread(sc, p, targetOf(sc, met), counters)
	}
	return 1 - connectionShare(met.Density*spread, a.Density*light.Facing(sc, met, p.Ray.Direction))
}

// bentSpread returns the Spread of the root that is this very path, or 0 if no solver would have found it.
func bentSpread(sc *table.Scene, p *Path, target manifold.Target, counters *table.Counters) float32 {
	a := &p.Anchor
	if target.IOR != nest.IOR(sc, &p.Inside) {
		return 0
	}
	if a.Way == 1 || a.Way == reflectedOnce {
		ray := geometry.Ray{Origin: a.Origin, Direction: a.Direction}
		var point geometry.Point
		geometry.Locate(sc, &ray, &a.Bend, &point)
		return manifold.SpreadAt(sc, a.Origin, &a.Bend, &point, nest.IOR(sc, &a.Inside), target)
	}
	var root manifold.Root
	if !manifold.Chain(sc, a.Origin, &a.Inside, target, &root, counters) || root.Bends != a.Way {
		return 0
	}
	if root.Direction.Sub(a.Direction).Length() > sameRoot {
		return 0
	}
	return root.Spread
}
