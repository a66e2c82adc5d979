package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// The survival probabilities of equations 4 and 5. Package medium has its own, within one flight or one shadow ray.

// A path that loses no energy meets roulette each time that one of its counts doubles, from these on. Each doubling
// then costs no more than the last, and no light is lost.
const (
	manyEvents      = 1 << 14
	manyDeltaEvents = 1 << 8
	manyBounces     = 1 << 7 // as within a white wall, where a lattice may put a probe
)

const (
	// maxThreshold caps the throughput below which a path meets roulette.
	maxThreshold = 0.5
	// minImportance keeps a poor estimate of the light deep in a medium from making a huge weight.
	minImportance = 1.0 / 256
	// faint is the share of the sample's light so far below which a connection meets roulette before it is traced.
	faint = 0.05
)

// survivesRoulette decides whether a path goes on from its vertex.
func survivesRoulette(sc *table.Scene, p *Path, event bsdf.Event) bool {
	var survival float32
	if sc.Features.Guiding && p.Guiding.Importance > 0 { // eq. G3
		survival = min(1, p.Flight.Beta.Greatest()*p.Guiding.Importance)
	} else {
		survival = unguidedSurvival(sc, p)
	}
	bounced := event == bsdf.Scattered && p.Vertex.Kind == onSurface
	if hasDoubled(p.Events, manyEvents) || event != bsdf.Null && hasDoubled(p.DeltaRun, manyDeltaEvents) ||
		bounced && hasDoubled(p.Bounces, manyBounces) {
		survival *= 0.5
	}
	switch {
	case survival >= 1:
		return true
	case sc.Features.Guiding:
		return survival > 0 && survivesGuided(p, survival)
	case !(get1D(p, dimRoulette) < survival):
		return false
	}
	p.Flight.Beta = p.Flight.Beta.Scale(1 / survival)
	return true
}

// unguidedSurvival keeps beta, times the light expected at the vertex, from falling far below what it was at the
// sensor: a weight window without splitting.
func unguidedSurvival(sc *table.Scene, p *Path) float32 {
	expected := p.Flight.Beta.Greatest()
	if sc.Features.SunLobe {
		expected *= p.SunLobe.Importance
	}
	if sc.Features.Inelastic {
		expected *= max(1, p.Shifts.Importance)
	}
	if sc.Features.Solids && sc.Features.Media && p.SensorTau != p.Vertex.DiffuseTau {
		expected *= max(minImportance, vec.Exp(min(p.SensorTau-p.Vertex.DiffuseTau, 40)))
	}
	if mayReachBin(sc, p) {
		expected *= lateImportance
	}
	// The threshold rises with depth: late events matter only to paths that have kept most of their throughput.
	n := float32(depth(p))
	return min(1, expected/min(maxThreshold, sc.Job.Roulette*(1+n*n/8)))
}

func hasDoubled(count, least uint32) bool { return count >= least && count&(count-1) == 0 }

// shadowRoulette plays roulette on a connection whose unshadowed contribution is c. It returns the probability with
// which the connection survived, or 0 if it did not.
func shadowRoulette(sc *table.Scene, p *Path, c spectrum.Spectrum) float32 {
	size, threshold := c.Greatest(), faint*p.L.Mean()
	if sc.Features.Spectral {
		size, threshold = worth(sc, p, c).Greatest(), faint*worth(sc, p, p.L).Mean()
	}
	if mayReachBin(sc, p) {
		threshold /= lateImportance
	}
	switch {
	case size == 0 || size < threshold && p.Stream.Next()*threshold >= size:
		return 0
	case size < threshold:
		return size / threshold
	}
	return 1
}

// neeProbability returns the probability with which a medium vertex does NEE, and sets its DiffuseTau. A connection
// from deep in a solid keeps at most its transmittance to the boundary.
func neeProbability(sc *table.Scene, p *Path) float32 {
	return neeProbabilityAt(sc, p, distanceInside(sc, p.Inside.Top(), p.Vertex.Point.Position))
}

// neeProbabilityAt is neeProbability, given the vertex's distanceInside.
func neeProbabilityAt(sc *table.Scene, p *Path, distance float32) float32 {
	if distance == 0 {
		p.Vertex.DiffuseTau = 0
		return 1
	}
	importance := &sc.Job.Importance[p.Inside.Top()]
	p.Vertex.DiffuseTau = distance * importance.Diffuse
	if usesSunLobe(sc) && p.SunLobe.Axis.IsZero() {
		return 1 // the sun lobe learns its axis from a connection
	}
	margin := float32(4) // for the error of the distance, and for a forward peak
	if sc.Features.Exits && importance.HasExits != 0 {
		margin = 1 // the roulette of an exit ray knows more
	}
	return vec.Clamp(margin*vec.Exp(min(0, p.SensorTau-distance*importance.Direct)), minImportance, 1)
}

// diffuseTau estimates the optical depth by which diffuse light from outside a solid has dimmed at a point in it.
func diffuseTau(sc *table.Scene, solid uint32, at vec.V3) float32 {
	distance := distanceInside(sc, solid, at)
	if distance == 0 {
		return 0
	}
	return distance * sc.Job.Importance[solid].Diffuse
}

// isLitFromOutside reports whether a solid holds a dense or endless medium, and no light.
func isLitFromOutside(sc *table.Scene, solid uint32) bool {
	return sc.Features.Solids && sc.Features.Media && sc.Job.Importance[solid].Direct != 0
}

// distanceInside estimates how far a point lies inside a solid that isLitFromOutside. It is 0 in any other.
func distanceInside(sc *table.Scene, solid uint32, at vec.V3) float32 {
	if !isLitFromOutside(sc, solid) {
		return 0
	}
	if sc.Job.Importance[solid].FillsBounds == 0 {
		return geometry.Clearance(sc, solid, at)
	}
	bounds := &sc.Geometry.Solids[solid]
	return max(0, at.Sub(bounds.Low).Min(bounds.High.Sub(at)).Least())
}
