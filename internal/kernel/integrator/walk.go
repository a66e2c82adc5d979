package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Deep in a dense solid, most flights can hit nothing and most vertices connect to nothing (Features.RandomWalks).
// RandomWalk takes a run of such steps with no other stage between them. It draws the numbers that those stages would,
// so it may look at a step first, and leave it to them.

// mayWalk reports whether the path's vertex in a medium may begin a run. Early vertices are stratified and sorted into
// layers. No ray of the run may want a vertex of its own, since whether it is in the run depends on its flight.
func mayWalk(sc *table.Scene, p *Path) bool {
	if !sc.Features.RandomWalks || sc.Features.Guiding || sc.Features.Times || sc.Features.Inelastic {
		return false
	}
	return sc.Job.Importance[p.Inside.Top()].IsPlain != 0 && depth(p) > stratifiedDepth && !wantsMarch(sc, p) &&
		(!sc.Features.SunLobe || sc.Media.List[p.Vertex.Medium].Peaked == 0)
}

// RandomWalk moves the vertex on by some scatterings, and begins NEE at the last.
func RandomWalk(sc *table.Scene, p *Path) Stage {
	v, solid := &p.Vertex, p.Inside.Top()
	var run medium.Run
	most := run.Begin(sc, p.Lambda, v.Medium, p.Hero)
	position, direction := v.Point.Position, p.Ray.Direction
	var probability float32
	for {
		clearance := geometry.Clearance(sc, solid, position)
		distance := clearance
		if sc.Job.Importance[solid].FillsBounds != 0 {
			distance = distanceInside(sc, solid, position)
		}
		probability = neeProbabilityAt(sc, p, distance)
		t := medium.SampleTau(get1D(p, dimTau)) * run.MeanFreePath
		if t+margin(position, t) >= clearance || run.Steps == most || p.Scatters >= sc.Job.MaxScatters ||
			hasDoubled(p.Events, manyEvents) {
			break
		}
		stream := p.Stream
		if stream.Next() < probability { // beginVertex will draw the same number
			break
		}
		direction = medium.SamplePhase(sc, p.Lambda, v.Medium, p.Hero, direction, get2D(p, dimDirection))
		position, p.Stream = position.AddScaled(direction, t), stream
		p.Events, p.Scatters = p.Events+1, p.Scatters+1
		run.Steps, run.Length = run.Steps+1, run.Length+t
	}
	if run.Steps > 0 {
		run.Apply(sc, p.Lambda, v.Medium, &p.Flight)
		v.Point.Position, p.Ray.Direction = position, direction
		p.Equiangular.Kinds, p.Rates.To = 0, 0
		if p.Flight.Beta.IsZero() {
			return StageFinish
		}
	}
	return beginVertex(sc, p, probability)
}
