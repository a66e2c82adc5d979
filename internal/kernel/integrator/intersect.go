package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

const (
	// maxEvents ends a path that roulette has not, and is counted. Only a lossless, closed scene gets that far.
	maxEvents = 1 << 20
	// wallMargin, times the size of the coordinates, is how far past a scattering a ray looks for a wall that rounding
	// could put the scattering behind.
	wallMargin = 1.0 / (1 << 15)
)

// Intersect finds the surface on which the path's ray ends.
func Intersect(sc *table.Scene, p *Path, counters *table.Counters) Stage {
	if !beginRay(sc, p, counters) {
		return StageFinish
	}
	prepareEmissionMIS(sc, p)
	kinds := pending(0)
	if sc.Features.Equiangular && !passesMedia(sc, p) {
		kinds = equiangularKinds(sc, p)
	}
	p.Equiangular.Kinds, p.Equiangular.Pending, p.Rates.To = 0, 0, 0
	marches := wantsMarch(sc, p) && p.DeltaRun < trapped
	findSurface(sc, p, kinds == 0 && !marches, counters)
	hasExtra := sc.Features.Equiangular && kinds != 0 && beginEquiangular(sc, p, kinds)
	switch {
	case marches:
		return StageMarch
	case hasExtra:
		return StageSampleEquiangular
	}
	return StageFreeFlight
}

// beginRay counts a new ray, and reports whether the path may have one.
func beginRay(sc *table.Scene, p *Path, counters *table.Counters) bool {
	p.Events++
	if p.Events >= maxEvents {
		counters.CutPaths++
		return false
	}
	if sc.Features.LightPaths {
		p.Caustic.Length += p.Hit.T
	}
	p.Flight.T = 0
	p.LastLight = table.None
	p.Ray.TMax = vec.Far
	// Forget solids that the path has left through a hole in their mesh.
	for sc.Features.Solids && p.Inside.Top() != 0 && !medium.InBounds(sc, p.Inside.Top(), p.Ray.Origin) {
		p.Inside = p.Inside.Pop()
		counters.Leaks++
	}
	advanceClock(sc, p)
	if sc.Features.History {
		p.History.Path |= historyIn(sc, &p.Inside)
	}
	return true
}

// findSurface sets the path's hit. If only the flight needs it, then in a solid it looks no farther than that can go.
func findSurface(sc *table.Scene, p *Path, onlyForFlight bool, counters *table.Counters) {
	if sc.Features.Solids && sc.Features.Media && onlyForFlight && p.Inside.Top() != 0 && limitToFlight(sc, p) {
		p.Hit = geometry.Hit{T: p.Ray.TMax, Object: table.None}
		return
	}
	counters.Rays++
	geometry.IntersectVisible(sc, &p.Ray, isCameraRay(sc, p), &p.Hit)
	for sc.Features.Solids && p.Hit.T >= vec.Far && isBounded(sc, p.Inside.Top()) {
		p.Inside = p.Inside.Pop()
		counters.Leaks++
	}
}

func isBounded(sc *table.Scene, solid uint32) bool {
	return solid != 0 && sc.Geometry.Solids[solid].High.X < vec.Far/2
}

// limitToFlight shortens the ray to the longest possible flight, and reports whether it then stays in space that is
// known to hold no surface.
func limitToFlight(sc *table.Scene, p *Path) bool {
	longest := medium.MaxFlight(sc, p.Lambda, p.Inside.Top(), p.Hero, p.Flight.Tau)
	if longest >= vec.Far/2 || passesMedia(sc, p) {
		return false
	}
	p.Ray.TMax = longest + margin(p.Ray.Origin, longest)
	return p.Ray.TMax < geometry.Clearance(sc, p.Inside.Top(), p.Ray.Origin)
}

func margin(origin vec.V3, distance float32) float32 {
	return wallMargin * (vec.Abs(origin.X) + vec.Abs(origin.Y) + vec.Abs(origin.Z) + distance + 1e-12)
}

// pointOnRay returns the point at distance t, kept on the near side of the surface that the ray ends on.
func pointOnRay(sc *table.Scene, p *Path, t float32) vec.V3 {
	position := p.Ray.Origin.AddScaled(p.Ray.Direction, t)
	if p.Hit.Object == table.None || p.Hit.T-t > margin(p.Ray.Origin, t) {
		return position
	}
	var wall geometry.Point
	geometry.Locate(sc, &p.Ray, &p.Hit, &wall)
	toward := wall.Normal
	if toward.Dot(p.Ray.Direction) > 0 {
		toward = toward.Neg()
	}
	return position.AddScaled(toward, max(0, wall.ErrorBound-position.Sub(wall.Position).Dot(toward)))
}
