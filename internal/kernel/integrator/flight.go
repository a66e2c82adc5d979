package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// FreeFlight takes the path to the next thing on its ray: a scattering, a finite light, a surface or the environment.
// Lights are transparent, so a flight that hits one goes on afterward.
func FreeFlight(sc *table.Scene, work *table.Work, p *Path) Stage {
	end := light.Hit{T: p.Hit.T, Index: table.None}
	if hasFiniteLights(sc) {
		end = light.Intersect(sc, &p.Ray, light.Hit{T: p.Flight.T, Index: p.LastLight}, p.Hit.T)
	}
	if sc.Features.Media && !passesMedia(sc, p) {
		// eq. 3
		outcome := medium.SampleFlight(sc, p.Lambda, &p.Ray, end.T, p.Inside.Top(), p.Hero, &p.Stream, &p.Flight)
		if sc.Features.Glow && !p.Flight.Emitted.IsZero() {
			noteHistory(sc, p, table.Diffuse)
			timeEmitter(sc, p, p.Ray.Origin.AddScaled(p.Ray.Direction, p.Flight.EmittedT), false)
			recordGlow(sc, work, p) // eq. 11
			p.Flight.Emitted = spectrum.Spectrum{}
		}
		switch {
		case p.Flight.Beta.IsZero():
			return StageFinish
		case outcome == medium.Scattered:
			return shadeVolume(sc, p)
		case outcome == medium.Paused:
			return StageFreeFlight
		}
	}
	switch {
	case sc.Features.FiniteLights && end.Index != table.None:
		y := &p.Vertex.Light
		light.EvalHit(sc, &p.Ray, end, p.Previous.Origin, y)
		y.Le = y.Le.Scale(light.Falloff(sc, end.Index, p.Previous.Origin, p.Ray.Direction))
		p.Flight.T, p.LastLight = end.T, end.Index
		if passesLight(sc, p, end.Index) {
			return StageFreeFlight
		}
		return hitThen(sc, p, StageFreeFlight)
	case p.Hit.Object != table.None:
		return StageShadeSurface
	case p.Hit.T < vec.Far: // the search for a surface stopped short
		p.Ray.Origin = p.Ray.Origin.AddScaled(p.Ray.Direction, p.Hit.T)
		return StageIntersect
	case p.Inside.Top() != 0: // no light comes from the depths of an endless solid
		return StageFinish
	}
	noteHistory(sc, p, table.Diffuse)
	timeEmitter(sc, p, vec.V3{}, true)
	recordHit(sc, work, p, p.Flight.Beta.Mul(unsampledSky(sc, p)), p.Inscattered, skyLayers(sc))
	if sc.Lights.Distant == 0 {
		return StageFinish
	}
	p.Escaped = true
	return hitThen(sc, p, StageFinish)
}

// shadeVolume makes a vertex where the flight has scattered.
func shadeVolume(sc *table.Scene, p *Path) Stage {
	if !placeInMedium(sc, p) {
		return StageFinish
	}
	if mayWalk(sc, p) {
		return StageRandomWalk
	}
	return beginVertex(sc, p, neeProbability(sc, p))
}

// placeInMedium moves the vertex to the end of the flight, and reports whether the job allows one more scattering.
func placeInMedium(sc *table.Scene, p *Path) bool {
	if p.Scatters >= sc.Job.MaxScatters {
		return false
	}
	p.Inscattered = p.Inscattered || depth(p) == 0
	p.Scatters++
	p.Vertex.Kind = inMedium
	p.Vertex.Medium = p.Flight.Medium
	p.Vertex.Point.Position = pointOnRay(sc, p, p.Flight.T)
	if medium.Shifts(sc, p.Vertex.Medium) {
		shiftAtVertex(sc, p)
	}
	return true
}
