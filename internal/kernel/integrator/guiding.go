package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/guide"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// This file turns the guide into rates and probabilities, which change the variance alone. branch.go holds the
// estimator that applies them.

// guiding is the state of equations G1 to G3 (Features.Guiding).
type guiding struct {
	Share spectrum.Spectrum // s, the trunk's part of the density of rays on this path
	Scale float32           // 1 over the expected sample; 0 until that is known
	// Importance is the survival probability of a beta of 1 along the current ray; 0 before the first non-delta vertex.
	Importance float32

	// Of the last non-delta vertex:
	Region   uint32  // or table.None
	Exposure float32 // below 1 deep in a dense solid
	SunTau   float32 // the optical depth toward the sun

	// The rates n of equation G1: how many branches the trunk sends from the vertex, on average, by each lobe.
	Sun   float32
	Foci  [table.RegionFoci]float32 // index a copy: a GPU keeps all of a struct in memory if a variable indexes it
	Lobes float32                   // the sum of Sun and Foci

	Cursor    float32 // where the next ray falls among the rates
	Lobe      lobe    // that draws the next direction
	IsPlanned bool    // the rates are this vertex's
	IsBranch  bool
}

const (
	// maxBranches bounds the sum of the rates at one vertex.
	maxBranches = 4
	// minRate is the rate below which a lobe is not worth evaluating.
	minRate = 1.0 / 128
	// However dark the pilot has found a region, a beta of 1 connects and goes on with these probabilities.
	leastConnecting, leastImportance = 1.0 / 16, 1.0 / 4
	// sunless is the optical depth beyond which the sun's light is taken to have lost its direction.
	sunless = 12
	// axisDepth is how long a path goes on making every connection, until one has shown it where the sun is.
	axisDepth = 4
)

// Found returns the light that the sample has found so far, in the guide's units.
func Found(sc *table.Scene, p *Path) float32 { return worth(sc, p, p.L).Mean() }

// startGuiding readies a path that starts at a target.
func startGuiding(sc *table.Scene, p *Path, target uint32) {
	if !sc.Features.Guiding {
		return
	}
	p.Guiding = guiding{Share: spectrum.Splat(1), Region: table.None}
	if sc.Features.Sensors && len(sc.Guide.Levels) > 0 && sc.Guide.Levels[target/table.Replicas] > 0 {
		p.Guiding.Scale = 1 / sc.Guide.Levels[target/table.Replicas]
	}
}

// enterRegion finds the region of a new vertex. It takes the probability of NEE that an unguided path would have, and
// returns that of equation G3.
func enterRegion(sc *table.Scene, p *Path, unguided float32) float32 {
	g, v := &p.Guiding, &p.Vertex
	g.IsPlanned = false
	if unguided == 0 {
		return 0
	}
	// In a dense medium, most steps stay in their region.
	if v.Kind != inMedium || g.Region == table.None || g.Region < sc.Guide.FirstInMedium ||
		!guide.Contains(&sc.Guide.Regions[g.Region], v.Point.Position) {
		g.Region = guide.Find(&sc.Guide, v.Kind, v.Point.Position)
	}
	g.Exposure, g.SunTau = unguided, findSun(sc, p)
	if g.Scale == 0 || usesSunLobe(sc) && p.SunLobe.Axis.IsZero() && depth(p) < axisDepth {
		return unguided
	}
	perBeta := max(sc.Guide.Regions[g.Region].Direct*neeShape(sc, p, g.SunTau)*g.Scale, leastConnecting)
	return min(1, p.Flight.Beta.Greatest()*unguided*perBeta)
}

// isShaded reports whether the guide knows the way from the vertex to the sun.
func isShaded(sc *table.Scene, p *Path) bool {
	return sc.Features.Shade && p.Vertex.Kind == inMedium && p.Inside.Top() == 0
}

// findSun returns the optical depth from the vertex toward the sun, and aims the sun lobe, where the guide knows them.
func findSun(sc *table.Scene, p *Path) float32 {
	if !isShaded(sc, p) {
		return 0
	}
	p.SunLobe.Axis, p.SunLobe.Cone = sc.Guide.Shade.Direction, sc.Guide.Shade.Cone
	return guide.SunTau(sc, p.Vertex.Point.Position)
}

// neeShape is how much more than usual a connection brings, for where and how the path has arrived.
func neeShape(sc *table.Scene, p *Path, sunTau float32) float32 {
	const leastSun = 0.01 // for the errors of the shade
	if sc.Features.Shade && sunTau > sunless {
		return leastSun
	}
	shape := float32(1)
	if sc.Features.Shade { // a faint shadow ray meets roulette, so its root mean square falls as the root of T
		shape = vec.Exp(-sunTau/2) + leastSun
	}
	if p.Vertex.Kind == inMedium && hasSunLobe(sc, p) {
		shape *= 4 * vec.Pi * medium.Phase(sc, p.Lambda, p.Vertex.Medium, p.Ray.Direction, p.SunLobe.Axis).Mean()
	}
	return shape
}

// aureole is the strength of the light that has scattered forward about the sun, at an optical depth. It builds up
// within one mean free path, and spreads out within a few.
func aureole(sc *table.Scene, sunTau float32) float32 {
	if !sc.Features.Shade {
		return 1
	}
	if sunTau > sunless {
		return 0
	}
	return min(1, 0.3+sunTau) * vec.Exp(-0.3*sunTau)
}

// albedo estimates the part of the throughput that the vertex keeps.
func albedo(p *Path) float32 {
	if p.Vertex.Kind != onSurface {
		return 1
	}
	return 0.05 + 0.95*bsdf.Albedo(&p.Vertex.BSDF).Mean()
}

// response estimates the vertex's f over its albedo, for a broad lobe about wi.
func response(sc *table.Scene, p *Path, wi vec.V3) float32 {
	const horizon = 0.1 // a lobe whose centre has just set still shines
	v := &p.Vertex
	if sc.Features.Media && v.Kind == inMedium {
		return medium.Phase(sc, p.Lambda, v.Medium, p.Ray.Direction, wi).Mean()
	}
	if sc.Features.Sensors && v.Kind == atSensor {
		_, pdfW := evalOffSurface(sc, p, wi)
		return pdfW.Mean()
	}
	cosine := bsdf.Normal(&v.BSDF).Dot(wi)
	if bsdf.Transmits(&v.BSDF) {
		cosine = vec.Abs(cosine)
	}
	return max(0, cosine+horizon) / vec.Pi
}

// plan sets the vertex's rates by equation G2. They must not depend on whether the path is a branch.
func plan(sc *table.Scene, p *Path) {
	g, v := &p.Guiding, &p.Vertex
	g.Sun, g.Lobes, g.Foci = 0, 0, [table.RegionFoci]float32{}
	if v.Delta {
		return
	}
	r, beta := &sc.Guide.Regions[g.Region], p.Flight.Beta.Greatest()*albedo(p)
	if g.Scale == 0 {
		g.Scale = 1 / (Found(sc, p) + p.Flight.Beta.Mean()*albedo(p)*r.Mean + sc.Guide.Floor)
	}
	g.Importance = max(r.Ambient*r.Onward*g.Scale, leastImportance)
	if hasFiniteLights(sc) {
		g.Importance += lampHits(sc, v.Point.Position) * g.Scale
	}
	gain := beta * r.Branching * g.Scale
	if isShaded(sc, p) { // the connection has aimed the lobe at one point of the sun
		p.SunLobe.Axis, p.SunLobe.Cone = sc.Guide.Shade.Direction, sc.Guide.Shade.Cone
	}
	if sun := r.Sun * aureole(sc, g.SunTau); sun > 0 && hasSunLobe(sc, p) {
		g.Sun = significant(gain * sun * response(sc, p, p.SunLobe.Axis))
	}
	g.Lobes = g.Sun
	var foci [table.RegionFoci]float32
	for k := range r.Count {
		wi, solidAngle := guide.Toward(&sc.Guide.Foci[r.Foci[k]], v.Point.Position)
		foci[k] = significant(gain * g.Exposure * r.Bright[k] * solidAngle * response(sc, p, wi))
		g.Lobes += foci[k]
	}
	if g.Lobes > maxBranches {
		scale := maxBranches / g.Lobes
		g.Sun, g.Lobes = g.Sun*scale, maxBranches
		for k := range r.Count {
			foci[k] *= scale
		}
	}
	g.Foci = foci
}

// lampHits estimates the root mean square of the light that a ray from a point finds by hitting one of the first few
// lamps. That is so rare, and so bright beside a small one, that the pilot misses it.
func lampHits(sc *table.Scene, position vec.V3) (radiance float32) {
	for i := sc.Lights.Distant; i < min(uint32(len(sc.Lights.List)), sc.Lights.Distant+watchedLights); i++ {
		if l := &sc.Lights.List[i]; l.IsLamp() {
			offset := l.Position.Sub(position)
			hit := l.Size / (l.Size + 4*vec.Pi*offset.Dot(offset)) // its square is about the weight of equation 8
			radiance += l.Le.Mean() * hit * hit * vec.Sqrt(hit)
		}
	}
	return radiance
}

func significant(rate float32) float32 {
	if rate < minRate {
		return 0
	}
	return min(rate, 64*maxBranches)
}

// lobesPDF returns the sum of the lobes' pdfW, each times its rate. It also sets the importance of the direction.
func lobesPDF(sc *table.Scene, p *Path, wi vec.V3) spectrum.Spectrum {
	g := &p.Guiding
	r := &sc.Guide.Regions[g.Region]
	var sum spectrum.Spectrum
	var radiance float32
	if g.Sun > 0 {
		pdfSun := sunLobePDF(sc, p, wi)
		sum, radiance = pdfSun.Scale(g.Sun), r.Sun*aureole(sc, g.SunTau)*pdfSun.Mean()
	}
	foci := g.Foci
	for k := range r.Count {
		if foci[k] > 0 {
			pdf, falloff := guide.Eval(&sc.Guide.Foci[r.Foci[k]], p.Vertex.Point.Position, wi)
			sum = sum.Add(spectrum.Splat(foci[k] * pdf))
			radiance += g.Exposure * r.Bright[k] * falloff
		}
	}
	g.Importance += radiance * max(r.Onward, r.Branching) * g.Scale / 2
	return sum
}

// sampleFocus draws the direction from the focus that Branch has picked.
func sampleFocus(sc *table.Scene, p *Path, u vec.V2) vec.V3 {
	r := &sc.Guide.Regions[p.Guiding.Region]
	return guide.Sample(&sc.Guide.Foci[r.Foci[p.Guiding.Lobe]], p.Vertex.Point.Position, u)
}
