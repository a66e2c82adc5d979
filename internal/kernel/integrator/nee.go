package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/guide"
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// pending is the work that NEE has left at a vertex, which is done lowest bit first. The low bits are the connections
// to the light that has been sampled, and the high bits are the kinds of light still to be sampled.
type pending uint32

const (
	bySingle     pending = 1 // solve for one refraction, or one reflection
	byStraight   pending = 2
	byFirstRoot  pending = 4 // that a solver has found
	bySecondRoot pending = 8
	byChain      pending = 16 // solve for several refractions
	byGlitter    pending = 32 // by way of a rough sea
	byExit       pending = 64 // out of a dense solid
	toDistant    pending = 128
	toFinite     pending = 256
	toEmission   pending = 512
)

func (set pending) first() pending { return set & (0 - set) }

// beginVertex starts NEE at the vertex, with the given probability.
func beginVertex(sc *table.Scene, p *Path, probability float32) Stage {
	v := &p.Vertex
	v.Equiangular = false
	v.Delta = probability == 0
	v.Pending = 0
	if sc.Features.Guiding {
		probability = enterRegion(sc, p, probability)
	}
	if probability >= 1 || probability > 0 && p.Stream.Next() < probability {
		v.Beta = p.Flight.Beta.Scale(1 / probability) // eq. 4
		v.Pending = lightKinds(sc)
		if leavesLamps(sc, p) {
			v.Pending &^= toFinite
		}
		if medium.HasEmissiveCells(sc) {
			v.Pending |= toEmission
		}
	}
	return nextAtVertex(sc, p)
}

func lightKinds(sc *table.Scene) pending {
	kinds := pending(0)
	if sc.Lights.Distant > 0 {
		kinds = toDistant
	}
	if hasFiniteLights(sc) {
		kinds |= toFinite
	}
	return kinds
}

func hasFiniteLights(sc *table.Scene) bool { return sc.Features.FiniteLights && len(sc.Lights.BVH) > 0 }

// nextAtVertex returns the stage that does the vertex's next pending work, or else the one that leaves it.
func nextAtVertex(sc *table.Scene, p *Path) Stage {
	switch work := p.Vertex.Pending.first(); {
	case work >= toDistant:
		return StageSampleLight
	case sc.Features.MNEE && work == bySingle:
		return StageSolveSingle
	case sc.Features.MNEE && work == byChain:
		return StageSolveChain
	case work != 0:
		return StageConnect
	case sc.Features.Equiangular && p.Vertex.Equiangular:
		return StageSampleEquiangular
	}
	return StageScatter
}

// SampleLight picks a light of the next pending kind, and samples y on it.
func SampleLight(sc *table.Scene, p *Path) Stage {
	v := &p.Vertex
	kind := v.Pending.first()
	v.Pending &^= kind
	if sc.Features.Glow && kind == toEmission {
		sampleEmission(sc, p)
		return nextAtVertex(sc, p)
	}
	index, pmf, twin := uint32(0), float32(1), uint32(0)
	if sc.Features.FiniteLights && kind == toFinite {
		index, twin = sc.Lights.BVH[0].Light, 1
		if sc.Features.LightBVH {
			index, pmf = light.PickFinite(sc, v.Point.Position, vec.V3{}, get1D(p, dimPick+1))
		}
	} else if sc.Lights.Distant > 1 {
		index, pmf = light.PickDistant(sc, get1D(p, dimPick))
	}
	if sc.Features.SunLobe && isGridded(sc, index) && guide.Covers(&sc.Rates.Sun, v.Point.Position) {
		aimByGrid(sc, p)
	}
	if pmf == 0 || v.Kind == inMedium && isMarched(sc, p, index, p.Flight.T) {
		return nextAtVertex(sc, p)
	}
	samplePoint(sc, p, index, pmf, dimLight+twin)
	if sc.Features.Equiangular && v.Kind == inMedium && p.Equiangular.Kinds&kind != 0 {
		v.Light.Le = v.Light.Le.Scale(flightWeight(sc, p, equiangularPDF(sc, p, index, p.Flight.T)))
	}
	if sc.Features.Rates {
		rateWays(sc, p, v.Beta.Greatest(), false, dimRate+twin)
	}
	return nextAtVertex(sc, p)
}

// sampleEmission samples a point of an emissive volume. The sample's PDF holds k of equation 11.
func sampleEmission(sc *table.Scene, p *Path) {
	u := get2D(p, dimEmission)
	var y medium.EmissionSample
	medium.SampleEmission(sc, p.Lambda, get1D(p, dimEmission+1), vec.V3{X: u.X, Y: u.Y, Z: p.Stream.Next()}, &y)
	last := uint32(len(sc.Lights.List)) - 1
	p.Vertex.Light = light.Sample{Point: y.Point, Index: last, PDF: y.Concentration, Le: y.Intensity}
	if sc.Features.GlowGroups {
		p.Layers.Light = groupTag(sc.Job.Roles.Volumes[y.Volume])
	}
	if p.Rates.Straight = 1; !y.Intensity.IsZero() {
		p.Vertex.Pending |= byStraight
	}
}

// samplePoint samples y on a light, and lists the connections to it. The sample's Le is divided by p_y.
func samplePoint(sc *table.Scene, p *Path, index uint32, pmf float32, dimension uint32) {
	v := &p.Vertex
	var u vec.V2
	if sc.Lights.List[index].Size > 0 {
		u = get2D(p, dimension)
	}
	var exit exitLobe
	if sc.Features.Exits && v.Kind == inMedium && findExit(sc, v.Point.Position, &p.Inside, index, &exit) {
		sampleExit(sc, p, &exit, index, pmf, u)
		return
	}
	light.SampleLi(sc, index, pmf, v.Point.Position, u, &v.Light)
	if v.Light.Le = emitted(sc, p, &v.Light, v.Light.Le); v.Light.Le.IsZero() {
		return
	}
	if isTwoSided(p) || maySeeDirectly(sc, index, &p.Inside) {
		v.Pending |= byStraight
	}
	if seeksGlitter(sc, p) {
		v.Pending |= byGlitter
	}
	if sc.Features.MNEE && usesMNEE(sc, &v.Light, v.Point.Position) {
		v.Pending |= bySingle
		v.Through = isTwoSided(p) && p.Stream.Next() < 0.5
	}
}

func isTwoSided(p *Path) bool { return p.Vertex.Kind == onSurface && bsdf.Transmits(&p.Vertex.BSDF) }

// maySeeDirectly reports whether a light could be in the same index of refraction as a vertex.
func maySeeDirectly(sc *table.Scene, index uint32, inside *medium.Stack) bool {
	region := sc.Lights.List[index].Index
	return !sc.Features.Solids || region == table.NoIndex || region == medium.Index(sc, inside)
}

// Connect evaluates the vertex's next connection, which is equation 5 but for T / n_y^2, and hands it to the shadow
// ray. roots holds what the last solver found.
func Connect(sc *table.Scene, p *Path, roots *[2]manifold.Root) Stage {
	v, y := &p.Vertex, &p.Vertex.Light
	if sc.Features.Exits && v.Pending.first() == byExit {
		return connectExit(sc, p)
	}
	var root manifold.Root
	bySea := sc.Features.Glitter && v.Pending.first() == byGlitter
	if !takeRoot(sc, p, roots, &root) {
		return nextAtVertex(sc, p)
	}
	if sc.Features.SunLobe && root.Vertices < 2 {
		aimSunLobe(sc, p, &root)
	}
	cosine := light.Cosine(sc, y, root.Leaving)
	if cosine <= 0 || root.Jacobian <= 0 || skipsDirect(sc, p) {
		return nextAtVertex(sc, p)
	}
	noteArrival(sc, p, root.Wi)
	f, pdfW, sharp := evalVertex(sc, p, root.Wi)
	if sharp > 0 && !bySea && leavesSharp(sc, p, y) {
		f = f.Scale(1 - sharp) // eq. 13
	}
	falloff := light.Falloff(sc, y.Index, v.Point.Position, root.Leaving)
	weight := neeWeight(sc, y, &root, cosine, pdfW.Mean())
	if bySea {
		weight = 1 // the shadow ray applies it
	} else if sc.Features.Glitter && root.Vertices == 0 {
		weight *= leftByGlitter(sc, glitterAt(sc, p), y, pdfW.Mean())
	}
	c := v.Beta.Mul(f).Mul(y.Le).Scale(cosine * falloff * root.InvPMF / root.Jacobian * weight)

	expected := c
	if bySea {
		expected = c.Scale(1 / root.InvPMF) // the sea's BSDF is about p_g
	}
	survival := shadowRoulette(sc, p, expected)
	if survival == 0 {
		return nextAtVertex(sc, p)
	}
	p.Shadow.C, p.Shadow.Tags = c.Scale(1/survival), connectionTags(p, &root)
	if sc.Features.Layers {
		p.Shadow.Tags |= connectionLayers(sc, p, root.Wi, sharp, root.Vertices != 0)
	}
	l := &sc.Lights.List[y.Index]
	to := destination{End: y.Point, Distant: light.IsDistant(sc, y.Index), Index: l.Index}
	if !to.Distant {
		to.Standoff = l.ErrorBound / max(1e-6, cosine)
	} else if sc.Features.MNEE && root.Vertices == 1 {
		to.End = root.Leaving // equation 6a may have moved y
	}
	launch(sc, p, &root, to)
	if bySea {
		p.Shadow.Sea = seaLeg{Ratio: min(1/(root.InvPMF*max(pdfW.Mean(), 1e-20)), 1e15), LightPDF: y.PDF}
	}
	return StageTraceShadow
}

// takeRoot describes the next connection as a root, and sets the shadow ray's origin for it. It reports whether light
// can come that way.
func takeRoot(sc *table.Scene, p *Path, roots *[2]manifold.Root, root *manifold.Root) bool {
	v, s := &p.Vertex, &p.Shadow
	way := v.Pending.first()
	v.Pending &^= way
	if sc.Features.Glitter && way == byGlitter {
		return glitterRoot(sc, p, root)
	}
	if !sc.Features.MNEE || way == byStraight {
		straightRoot(sc, p, v.Light.Point, light.IsDistant(sc, v.Light.Index), root)
		if sc.Features.Rates {
			root.InvPMF = p.Rates.Straight
		}
		return maySeeDirectly(sc, v.Light.Index, &s.Inside)
	}
	side := solvedSide(p)
	s.Ray.Origin, s.Inside = spawn(sc, p, side)
	*root = roots[uint32(way/bySecondRoot)]
	if sc.Features.Rates {
		root.InvPMF *= p.Rates.Solved
	}
	if isTwoSided(p) {
		root.InvPMF *= 2 // only one of the two sides was searched
	}
	return side.Dot(root.Wi) >= 0
}

// straightRoot is takeRoot for the straight line to a point or, if distant, in a direction.
func straightRoot(sc *table.Scene, p *Path, end vec.V3, distant bool, root *manifold.Root) {
	side := end
	if !distant {
		side = end.Sub(p.Vertex.Point.Position)
	}
	p.Shadow.Ray.Origin, p.Shadow.Inside = spawn(sc, p, side)
	wi, distance := toward(end, distant, p.Shadow.Ray.Origin)
	// Field by field: Go builds a literal on the stack, and a CPU stalls on the wide loads that copy it.
	root.Wi, root.Leaving, root.Distance, root.Jacobian, root.InvPMF, root.Vertices = wi, wi, distance, 1, 1, 0
	if !distant {
		root.Jacobian = distance * distance
		if wi.IsZero() { // rounding has put the vertex on the light itself, so there is no direction to it
			root.Jacobian = 0
		}
	}
}

// TraceShadow traces one leg of the vertex's shadow ray, and records its contribution if it arrives.
func TraceShadow(sc *table.Scene, work *table.Work, p *Path, counters *table.Counters) Stage {
	s := &p.Shadow
	outcome := traceLeg(sc, p, counters)
	switch {
	case outcome == onItsWay:
		return StageTraceShadow
	case sc.Features.Equiangular && s.Clear: // it has supplied T of equation 10
		p.Vertex.Beta = s.C
		if outcome == occluded {
			p.Vertex.Pending = 0
		}
	case outcome == arrived:
		ior := medium.IORAt(sc, p.Lambda, &s.Inside)
		if s.seeksLamp(sc) {
			s.C = s.C.Scale(light.Falloff(sc, s.Lamp, p.Vertex.Point.Position, s.Ray.Direction))
		}
		record(sc, work, p, s.C.Scale(1/(ior*ior)), s.Tags)
	}
	return nextAtVertex(sc, p)
}
