//wgsl:skip

package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// A pilot on the host runs a path one stage at a time, and reads these between the stages. The path may be unguided.

// Visit describes a non-delta vertex.
type Visit struct {
	Kind       table.VertexKind
	Position   vec.V3
	Kept       float32 // beta times the estimate of the albedo
	Exposure   float32 // see table.Region
	SunTau     float32 // 0 outside the volumes of table.Shade
	HasSunLobe bool    // it lies in a peaked medium, and knows where the sun is
	Aureole    float32 // see table.Region
	Direct     float32 // what equation G3 multiplies table.Region.Direct by, if NEE has been done
}

// VisitOf describes the vertex of a path that is about to scatter, and reports whether it is non-delta.
func VisitOf(sc *table.Scene, p *Path) (Visit, bool) {
	v := &p.Vertex
	if v.Delta {
		return Visit{}, false
	}
	exposure := float32(1)
	if v.Kind == inMedium {
		exposure = neeProbability(sc, p)
	}
	sunTau := findSun(sc, p)
	return Visit{
		Kind: v.Kind, Position: v.Point.Position, Kept: p.Flight.Beta.Mean() * albedo(p), Exposure: exposure,
		Direct: v.Beta.Mean() * exposure * neeShape(sc, p, sunTau), SunTau: sunTau,
		Aureole: aureole(sc, sunTau), HasSunLobe: hasSunLobe(sc, p),
	}, true
}

// Worth returns a contribution in the guide's units.
func Worth(sc *table.Scene, p *Path, c spectrum.Spectrum) float32 { return worth(sc, p, c).Mean() }

// Way numbers the two ways to a light, as Prospects returns them.
type Way int

// The ways.
const (
	NoWay Way = iota - 1
	Straight
	Solved
)

// Listed reports which ways the vertex has yet to try, to a light that it has just sampled. It also returns the
// reciprocals of the probabilities with which they have survived equation R1.
func Listed(sc *table.Scene, p *Path) (listed [2]bool, invP [2]float32) {
	if invP = [2]float32{1, 1}; sc.Features.Rates {
		invP = [2]float32{p.Rates.Straight, p.Rates.Solved}
	}
	if p.Stage <= StageSampleLight || p.Stage > StageTraceShadow || isGlow(sc, &p.Vertex.Light) {
		return listed, invP
	}
	return [2]bool{p.Vertex.Pending&byStraight != 0, p.Vertex.Pending&bySingle != 0}, invP
}

// NextExtra describes the extra vertex that the path's next stage makes, if rates apply to it. It also returns the
// probability with which it has survived them.
func NextExtra(sc *table.Scene, p *Path) (prospect Prospect, survival float32, isRated bool) {
	kind := p.Equiangular.Pending.first()
	if p.Stage != StageSampleEquiangular || kind == 0 {
		return prospect, 0, false
	}
	if survival = 1; sc.Features.Rates {
		survival = extraSurvival(sc, p, kind)
	}
	prospect, isRated = extraProspect(sc, p, kind)
	return prospect, survival, isRated
}

// NextWay returns the way that the path's next stage works on, given that of its last.
func NextWay(p *Path, last Way) Way {
	switch work := p.Vertex.Pending.first(); {
	case p.Stage == StageTraceShadow:
		return last
	case p.Stage <= StageSampleLight || p.Stage > StageTraceShadow || work == byGlitter || work == byExit:
		return NoWay
	case work == byStraight:
		return Straight
	}
	return Solved
}

// Departure returns the pdfW of the vertex's own f and of the sun lobe, for a path that has just scattered. It reports
// whether the event was non-delta.
func Departure(sc *table.Scene, p *Path) (own, sun float32, scattered bool) {
	if p.Stage != StageIntersect || p.Previous.Chain != noChain || p.Previous.Origin != p.Ray.Origin {
		return 0, 0, false
	}
	if hasSunLobe(sc, p) {
		sun = sunLobePDF(sc, p, p.Ray.Direction).Mean()
	}
	return p.Previous.PDFW, sun, true
}
