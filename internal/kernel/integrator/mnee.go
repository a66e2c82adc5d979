package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// wideLight is the solid angle, in steradians, above which emitter hits find a light through an interface more cheaply
// than MNEE does.
const wideLight = 0.5

// SolveSingle finds all the paths by which one refraction or one reflection joins the vertex to y, and keeps two.
// If they are very bright it runs again, for other points of a sun (equation 6a).
func SolveSingle(sc *table.Scene, p *Path, roots *[2]manifold.Root, folds *Folds, counters *table.Counters) Stage {
	v, side := &p.Vertex, solvedSide(p)
	origin, inside := spawn(sc, p, side)
	index, target := medium.Index(sc, &inside), targetOf(sc, p.Lambda, &v.Light, willCover(sc, p))
	isFirst := folds.Left == 0
	if !isFirst {
		target.Point = folds.next(&sc.Lights.List[v.Light.Index], p.Stream.Next2D())
	} else if manifold.MayChain(sc, origin, index, target) {
		v.Pending |= byChain
	}
	var fresh [2]manifold.Root
	nodes := counters.NodesVisited
	found := manifold.Search(sc, origin, side, index, target, &p.Stream, &fresh, counters)
	keeps, b := isFirst, brightness(&fresh, found)
	if found > 1 && counters.NodesVisited-nodes <= foldNodes && b > foldThreshold(sc, p, index) {
		keeps = folds.offer(b, isFirst, p.Stream.Next())
	}
	if keeps && found > 0 {
		roots[0], v.Pending = fresh[0], v.Pending&^bySecondRoot|byFirstRoot
		if found > 1 {
			roots[1], v.Pending = fresh[1], v.Pending|bySecondRoot
		}
	}
	if folds.Left > 0 {
		return StageSolveSingle
	}
	if !isFirst {
		folds.weigh(roots)
	}
	v.Pending &^= bySingle
	return nextAtVertex(sc, p)
}

// SolveChain looks for one path by which several refractions join the vertex to y.
func SolveChain(sc *table.Scene, p *Path, roots *[2]manifold.Root, counters *table.Counters) Stage {
	v := &p.Vertex
	origin, inside := spawn(sc, p, solvedSide(p))
	v.Pending &^= byChain
	if manifold.Chain(sc, origin, &inside, targetOf(sc, p.Lambda, &v.Light, willCover(sc, p)), &roots[0], counters) {
		v.Pending |= byFirstRoot
	}
	return nextAtVertex(sc, p)
}

// usesMNEE reports whether a vertex at x seeks y through and off interfaces. y's pdf must be p_y.
func usesMNEE(sc *table.Scene, y *light.Sample, x vec.V3) bool {
	if sc.Job.Disabled&table.MNEE != 0 || sc.Lights.List[y.Index].Index == table.NoIndex {
		return false
	}
	pdfW := y.PDF
	if !light.IsDistant(sc, y.Index) {
		offset := y.Point.Sub(x)
		pdfW *= offset.Dot(offset)
	}
	return y.PDF == 0 || pdfW*wideLight > 1
}

func targetOf(sc *table.Scene, lambda spectrum.Wavelengths, y *light.Sample, isCovered bool) manifold.Target {
	return manifold.Target{
		Point: y.Point, Distant: light.IsDistant(sc, y.Index), Index: sc.Lights.List[y.Index].Index,
		OnlyChainable: sc.Features.LightPaths && isCovered, Lambda: lambda,
	}
}

// solvedSide returns the normal of the side from which MNEE sets out, or zero if the vertex has no sides.
func solvedSide(p *Path) vec.V3 {
	v := &p.Vertex
	if v.Kind == inMedium || v.Kind == atSensor && v.Sensor == table.SphereSensor {
		return vec.V3{}
	}
	if v.Kind == onSurface && (v.Point.Normal.Dot(p.Ray.Direction) > 0) != v.Through {
		return v.Point.Normal.Neg()
	}
	return v.Point.Normal
}
