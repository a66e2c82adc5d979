package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// equiangular is the state of equations 9 and 10 on one ray. A free flight scatters rarely in thin fog, and seldom
// close to a finite light, where most of the inscattered light is. The extra vertex mends both.
type equiangular struct {
	From, To       float32 // the part of the ray that scatters
	SigmaT, SigmaS float32 // per metre, estimated from one point
	Kinds          pending // toDistant and toFinite, if they get an extra vertex on this ray
	Pending        pending
}

const (
	// thickFog is the optical depth above which flights scatter often enough for distant lights.
	thickFog = 2
	// endlessFog is the optical depth into an endless medium beyond which flights are left to themselves.
	endlessFog = 30
	// nearMiss is the sine of a cone that holds one direction in forty.
	nearMiss = 0.31
	// watchedLights bounds the time that every ray spends on asking whether it heads for one.
	watchedLights = 8
)

// equiangularKinds returns the kinds of light that get an extra vertex on the path's ray. On the first ray all do.
// Finite lights also do on the second ray, if they give all the light, and on any ray that heads for one: a scattering
// close to a point light is rare, and its contribution has no bound. On other rays it costs more than it saves,
// unless they are among many lamps.
func equiangularKinds(sc *table.Scene, p *Path) pending {
	switch {
	case p.Scatters >= sc.Job.MaxScatters || sc.Job.Disabled&table.Equiangular != 0:
	case depth(p) == 0:
		return lightKinds(sc)
	case !hasFiniteLights(sc):
	case isAmongLamps(sc, p):
		return toFinite
	case depth(p) == 1 && sc.Lights.Distant == 0 || !isLitFromOutside(sc, p.Inside.Top()) && headsForPoint(sc, &p.Ray):
		return toFinite
	}
	return 0
}

// headsForPoint reports whether a ray points within nearMiss of a point or a spot, among the first few finite lights.
func headsForPoint(sc *table.Scene, ray *geometry.Ray) bool {
	for i := sc.Lights.Distant; i < min(uint32(len(sc.Lights.List)), sc.Lights.Distant+watchedLights); i++ {
		l := &sc.Lights.List[i]
		offset := l.Position.Sub(ray.Origin)
		along := offset.Dot(ray.Direction)
		if l.Kind == table.PointLight && along > 0 && along*along > (1-nearMiss*nearMiss)*offset.Dot(offset) {
			return true
		}
	}
	return false
}

// beginEquiangular finds the part of the ray that scatters, and reports whether it gets an extra vertex.
func beginEquiangular(sc *table.Scene, p *Path, kinds pending) bool {
	e := &p.Equiangular
	e.From, e.To = medium.Span(sc, &p.Ray, p.Hit.T, p.Inside.Top())
	if e.From >= e.To {
		return false
	}
	middle := e.From
	if e.To < vec.Far {
		middle = 0.5 * (e.From + e.To)
	}
	sigmaS, sigmaT, _ := medium.Coefficients(sc, p.Lambda, p.Ray.Origin.AddScaled(p.Ray.Direction, middle),
		p.Inside.Top())
	e.SigmaT, e.SigmaS = sigmaT.Least(), sigmaS.Mean()
	if e.To >= vec.Far {
		if sigmaT.Mean() == 0 {
			return false
		}
		e.To = e.From + endlessFog/sigmaT.Mean()
	}
	e.Kinds = kinds
	scattersOften := e.SigmaS*(e.To-e.From) > thickFog && sigmaT.Mean() < 2*e.SigmaS
	if sc.Job.Heterogeneous != 0 || sigmaS.IsZero() || scattersOften {
		e.Kinds &^= toDistant
	}
	if e.Pending = e.Kinds; sc.Features.Rates {
		rateExtras(sc, p)
	}
	return e.Pending != 0
}

// SampleEquiangular makes the extra vertex for the next kind of light, or lets the flight begin.
func SampleEquiangular(sc *table.Scene, p *Path) Stage {
	e, v := &p.Equiangular, &p.Vertex
	kind := e.Pending.first()
	if kind == 0 {
		return StageFreeFlight
	}
	e.Pending &^= kind
	var x extraVertex
	twin, isAlone := uint32(1), kind == toFinite && isAmongLamps(sc, p)
	switch {
	case !sc.Features.FiniteLights || kind == toDistant:
		twin = 0
		x.Light, x.PMF = light.PickDistant(sc, get1D(p, dimPick+dimExtra))
		x.T = e.sampleExponential(get1D(p, dimDistance))
		x.PDF = e.exponentialPDF(x.T)
	case sc.Features.ManyLamps && isAlone:
		drawAmongLamps(sc, p, &x)
	default:
		drawEquiangular(sc, p, &x)
	}
	if x.PMF == 0 || isMarched(sc, p, x.Light, x.T) {
		return StageSampleEquiangular
	}
	beta := placeExtraVertex(sc, p, x.T, x.PDF, isAlone)
	// In equation 8 the light has the pmf that the flight's own scattering would give it here. A delta light has no
	// such weight, so any pmf will do.
	pmfAtVertex := x.PMF
	if twin == 1 && sc.Lights.List[x.Light].Size > 0 {
		pmfAtVertex = light.FinitePMF(sc, x.Light, v.Point.Position)
	}
	if beta.IsZero() || pmfAtVertex == 0 {
		return StageSampleEquiangular
	}
	samplePoint(sc, p, x.Light, pmfAtVertex, dimLight+twin+dimExtra)
	if v.Beta = beta.Scale(pmfAtVertex / x.PMF); sc.Features.Rates {
		v.Beta = v.Beta.Scale(1 / extraSurvival(sc, p, kind))
		p.Rates.Unit = p.Flight.Beta.Greatest() / max(v.Beta.Greatest(), 1e-20)
		rateWays(sc, p, v.Beta.Greatest(), true, dimExtraRate+twin)
	}
	if v.Pending == 0 {
		return StageSampleEquiangular
	}
	alongRay(sc, p, x.T, v.Beta)
	return StageTraceShadow
}

// extraVertex is a light that has been picked for a ray, and a distance along that ray.
type extraVertex struct {
	Light  uint32
	PMF    float32 // pmf_ray of equation 10, times any gain of resampling; 0 if no light was found
	T, PDF float32
}

// drawEquiangular picks a finite light, and draws a distance by equation 9.
func drawEquiangular(sc *table.Scene, p *Path, x *extraVertex) {
	e := &p.Equiangular
	first := p.Ray.Origin.AddScaled(p.Ray.Direction, e.From)
	x.Light, x.PMF = light.PickFinite(sc, first, p.Ray.Direction.Scale(e.To-e.From), get1D(p, dimPick+1+dimExtra))
	if x.PMF == 0 {
		return
	}
	a, u := anglesToLight(sc, p, x.Light), get1D(p, dimDistance+1)
	if light.HasProfile(sc, &sc.Lights.List[x.Light]) {
		var r resampler
		for i := range int32(candidates) {
			candidate := (float32(i) + u) / candidates
			r.offer(sc, p, x.Light, candidate, a.sample(candidate))
		}
		u, x.PMF = r.Chosen, x.PMF*r.gain()
	}
	x.T = a.sample(u)
	x.PDF = a.pdf(x.T)
}

// placeExtraVertex moves the vertex to the distance t along the ray, and returns equation 10 but for T and the pmfs.
// If it is alone in sampling its light, w_eq is 1.
func placeExtraVertex(sc *table.Scene, p *Path, t, pdfT float32, isAlone bool) spectrum.Spectrum {
	v := &p.Vertex
	v.Kind, v.Equiangular, v.Pending = inMedium, true, 0
	v.Point.Position = pointOnRay(sc, p, t)
	var sigmaS spectrum.Spectrum
	v.Medium, sigmaS = medium.Pick(sc, p.Lambda, v.Point.Position, p.Inside.Top(), p.Stream.Next())
	if v.Medium == table.None || pdfT == 0 {
		return spectrum.Spectrum{}
	}
	weight := float32(1)
	if !isAlone {
		weight = equiangularWeight(sc, &p.Equiangular, pdfT, t, sigmaS.Mean())
	}
	if medium.Shifts(sc, v.Medium) { // only flights shift wavelengths
		sigmaS = medium.OverCollision(sc, p.Lambda, v.Medium, sigmaS).Mul(medium.Elastic(sc, p.Lambda, v.Medium))
	}
	return p.Flight.Beta.Mul(sigmaS).Scale(weight / pdfT)
}

// equiangularPDF returns the pdfT of the extra vertex for a light, before any resampling.
func equiangularPDF(sc *table.Scene, p *Path, index uint32, t float32) float32 {
	if light.IsDistant(sc, index) {
		return p.Equiangular.exponentialPDF(t)
	}
	return anglesToLight(sc, p, index).pdf(t)
}

func anglesToLight(sc *table.Scene, p *Path, index uint32) angles {
	l := &sc.Lights.List[index]
	return anglesTo(sc, p, l.Position, l.Size/(4*vec.Pi))
}
