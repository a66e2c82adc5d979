// Package schedule runs the integrator's stages. It is the only transport code that knows of slots, lanes and barriers.
//
// Serial runs one path at a time, on a CPU's thread. On a GPU, either Fused runs a workgroup of paths in step, or each
// of the Queues runs Serial on the paths that wait for its stages. All call the same stages in the same order for any
// one path, so a path does not depend on which of them ran it.
package schedule

import (
	"github.com/tyndall-render/tyndall/internal/kernel/aov"
	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Serial runs the slot's path until its item is done, or for so many stages.
func Serial(sc *table.Scene, work *table.Work, s *Slot, stages int, counters *table.Counters) {
	if sc.Features.Tallies {
		serialTallies(sc, work, &s.Path, stages, counters)
		return
	}
	if sc.Features.Photons {
		serialPhotons(sc, work, s, stages, counters)
		return
	}
	p := &s.Path
	for ; stages > 0 && Busy(p); stages-- {
		switch p.Stage { //wgsl:optional
		case integrator.StageStart:
			p.Stage = start(sc, work, p, counters)

		// Along the ray.
		case integrator.StageIntersect:
			p.Stage = integrator.Intersect(sc, p, counters)
		case integrator.StageMarch: // eq. R2
			p.Stage = integrator.March(sc, p)
		case integrator.StageSampleEquiangular: // eq. 9 and 10
			p.Stage = integrator.SampleEquiangular(sc, p)
		case integrator.StageFreeFlight: // eq. 3 and 11; a scattering makes a vertex in the medium
			p.Stage = integrator.FreeFlight(sc, work, p)
		case integrator.StageRandomWalk: // more scatterings, deep in a solid
			p.Stage = integrator.RandomWalk(sc, p)
		case integrator.StageShadeSurface:
			p.Stage = integrator.ShadeSurface(sc, work, p, counters)
		case integrator.StageHitEmitter: // eq. 7 and 8
			p.Stage = integrator.HitEmitter(sc, work, p)
		case integrator.StageHitAfterChain: // the same, after several refractions
			p.Stage = integrator.HitAfterChain(sc, work, p, counters)

		// Next-event estimation at the vertex, for each kind of light and each way to it.
		case integrator.StageSampleLight:
			p.Stage = integrator.SampleLight(sc, p)
		case integrator.StageSolveSingle:
			p.Stage = integrator.SolveSingle(sc, p, &s.Roots, &s.Folds, counters)
		case integrator.StageSolveChain:
			p.Stage = integrator.SolveChain(sc, p, &s.Roots, counters)
		case integrator.StageConnect: // eq. 5 and 8
			p.Stage = integrator.Connect(sc, p, &s.Roots)
		case integrator.StageTraceShadow:
			p.Stage = integrator.TraceShadow(sc, work, p, counters)

		// On to the next ray, or to the next sample.
		case integrator.StageScatter: // eq. 3, 4 and 12
			p.Stage = scatter(sc, p, s)
		case integrator.StageFinish: // eq. 1
			p.Stage = finish(sc, work, p, s, counters)
		}
	}
}

// start begins a sample. A sample of the AOVs has no other stage.
func start(sc *table.Scene, work *table.Work, p *integrator.Path, counters *table.Counters) integrator.Stage {
	integrator.SkipSamples(sc, work, p)
	if sc.Features.AOV {
		pixel, sample := integrator.TargetAndSample(sc, work, p)
		if sc.Features.FirstSurface {
			aov.TraceFirst(sc, work, p.Item, pixel, sample, counters)
		} else {
			aov.Trace(sc, work, p.Item, pixel, sample, counters)
		}
		return integrator.NextSample(work, p)
	}
	return integrator.Start(sc, work, p, counters)
}
