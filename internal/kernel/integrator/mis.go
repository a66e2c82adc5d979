package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// powerHeuristic returns the weight of the strategy with the pdf a, against one with the pdf b in the same measure.
func powerHeuristic(a, b float32) float32 {
	if a <= 0 {
		return 0
	}
	ratio := min(b/a, 1e15) // its square must stay finite
	return 1 / (1 + ratio*ratio)
}

// NEE against emitter hits: equation 8.

// neeWeight is w_nee, for a connection to y whose direction the vertex would sample with pdfW.
func neeWeight(sc *table.Scene, y *light.Sample, root *manifold.Root, cosine, pdfW float32) float32 {
	if isGlow(sc, y) {
		return medium.NEEWeight(&medium.EmissionSample{Concentration: y.PDF}, root.Distance, neeRatio(pdfW)) // eq. 11
	}
	if y.PDF == 0 { // a delta light
		return 1
	}
	return powerHeuristic(y.PDF*root.Jacobian, pdfW*cosine)
}

// hitWeight is w_hit, given the Jacobian of the connection that is the same path, or 0 if there is none.
func hitWeight(sc *table.Scene, p *Path, y *light.Sample, jacobian float32) float32 {
	if jacobian == 0 && sc.Features.Exits {
		return leftByExit(sc, p, y.Index)
	}
	if jacobian == 0 {
		return 1
	}
	weight := 1 - powerHeuristic(y.PDF*jacobian, p.Previous.PDFW*light.Cosine(sc, y, p.Ray.Direction))
	if sc.Features.Glitter && p.Previous.Chain == noChain {
		weight *= leftByGlitter(sc, p.Glitters.Before, y, p.Previous.PDFW)
	}
	return weight
}

// singleJacobian returns J of equation 6 for a path from x that has hit y in this region after at most one delta
// event, or 0 if NEE could not have made that path. It turns y's pdf into p_y.
func singleJacobian(sc *table.Scene, lambda spectrum.Wavelengths, x *previous, y *light.Sample, region table.IndexID,
) float32 {
	switch {
	case !couldSample(sc, x, y):
	case x.Chain == noChain:
		if !maySeeDirectly(sc, y.Index, &x.Inside) {
			return 0
		}
		if light.IsDistant(sc, y.Index) {
			return 1
		}
		offset := y.Point.Sub(x.Origin)
		return offset.Dot(offset)
	case sc.Features.MNEE && couldSolveFor(sc, x, y, region):
		ray := geometry.Ray{Origin: x.Origin, Direction: x.Wi}
		var point geometry.Point
		geometry.Locate(sc, &ray, &x.First, &point)
		index := medium.Index(sc, &x.Inside)
		return manifold.JacobianAt(sc, x.Origin, &x.First, &point, index, targetOf(sc, lambda, y, x.Covered))
	}
	return 0
}

// sameRoot is the angle, in radians, within which the chain solver's root is taken to be the path itself.
const sameRoot = 1e-3

// chainJacobian is singleJacobian after several refractions. The chain solver is deterministic, so it can be asked
// whether it would have found this path.
func chainJacobian(sc *table.Scene, lambda spectrum.Wavelengths, x *previous, y *light.Sample, region table.IndexID,
	counters *table.Counters,
) float32 {
	var root manifold.Root
	found := couldSample(sc, x, y) && couldSolveFor(sc, x, y, region) &&
		manifold.Chain(sc, x.Origin, &x.Inside, targetOf(sc, lambda, y, x.Covered), &root, counters)
	if !found || chainType(root.Vertices) != x.Chain || root.Wi.Sub(x.Wi).Length() > sameRoot {
		return 0
	}
	return root.Jacobian
}

// couldSample reports whether NEE at x could have sampled y, and multiplies y's pdf by the pmf of its light.
func couldSample(sc *table.Scene, x *previous, y *light.Sample) bool {
	if x.Chain == otherChain || y.Index == table.None || y.PDF == 0 && sc.Lights.List[y.Index].Size > 0 {
		return false
	}
	if light.IsDistant(sc, y.Index) {
		return true
	}
	pmf := light.FinitePMF(sc, y.Index, x.Origin)
	y.PDF *= pmf
	return pmf > 0
}

// couldSolveFor reports whether x would have sought y by MNEE, along a path that ends in this region.
func couldSolveFor(sc *table.Scene, x *previous, y *light.Sample, region table.IndexID) bool {
	var exit exitLobe
	return usesMNEE(sc, y, x.Origin) && sc.Lights.List[y.Index].Index == region && !x.hasExit(sc, y.Index, &exit)
}

// NEE to emissive volumes against the emission that a flight passes: equation 11. neeWeight has the other side.

func neeRatio(pdfW float32) float32 { return 1 / max(pdfW, 1e-20) }

// prepareEmissionMIS tells the flight along a new ray how to weight the emission that it passes.
func prepareEmissionMIS(sc *table.Scene, p *Path) {
	if !medium.HasEmissiveCells(sc) {
		return
	}
	p.Flight.NEERatio = 0
	if isInCaustic(sc, p) { // eq. 13
		p.Flight.NEERatio, p.Flight.Behind = glowRatio, p.Caustic.Length
	} else if p.Previous.Chain == noChain {
		p.Flight.NEERatio = neeRatio(p.Previous.PDFW)
		p.Flight.Behind = p.Ray.Origin.Sub(p.Previous.Origin).Length()
	}
}

// Equiangular sampling against free flights: equation 10.

// equiangularWeight is w_eq at the distance t, where pdfT and the mean sigma_s are given. The flight's pdf is taken to
// be that of a homogeneous medium like the one there. Any estimate will do, as long as both sides use the same.
func equiangularWeight(sc *table.Scene, e *equiangular, pdfT, t, sigmaS float32) float32 {
	if !sc.Features.Heterogeneous && !sc.Features.Mixed {
		sigmaS = e.SigmaS
	}
	return powerHeuristic(pdfT, sigmaS*vec.Exp(-min(sigmaS, e.SigmaT)*max(0, t-e.From)))
}

// flightWeight is 1 - w_eq at the flight's own scattering, where equiangular sampling has the given pdfT.
func flightWeight(sc *table.Scene, p *Path, pdfT float32) float32 {
	var sigmaS spectrum.Spectrum
	if sc.Features.Heterogeneous || sc.Features.Mixed {
		sigmaS, _, _ = medium.Coefficients(sc, p.Lambda, p.Vertex.Point.Position, p.Inside.Top())
	}
	return 1 - equiangularWeight(sc, &p.Equiangular, pdfT, p.Flight.T, sigmaS.Mean())
}
