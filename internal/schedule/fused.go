package schedule

import (
	"github.com/tyndall-render/tyndall/internal/kernel/group"
	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

const (
	// maxLegs bounds the legs of shadow rays in one step.
	maxLegs = 6
	// stragglers is the share of a group that is not worth another leg. They carry on in the next step.
	stragglers = 0.1
	// maxWaiting is the share of a group's busy paths that may wait for solvers while the rest go on.
	maxWaiting = 0.75
)

// Fused advances a path by a few legs of shadow rays and one ray, and leaves one that waits for a solver as it is.
// It reports whether it has stopped because so many of the group wait.
//
// All the paths of a group must call it together, even idle ones. The stages stand in the order in which they follow
// each other, so that most lanes take part in each. Each stands once, since a GPU's compiler inlines every call.
func Fused(sc *table.Scene, work *table.Work, p *integrator.Path, s *Slot, counters *table.Counters) bool {
	if sc.Features.AOV {
		if Busy(p) {
			p.Stage = start(sc, work, p, counters)
		}
		return false
	}
	if sc.Features.Tallies {
		fusedTallies(sc, work, p, counters)
		return false
	}
	if sc.Features.Photons {
		fusedPhotons(sc, work, p, s, counters)
		return false
	}
	if nextEvents(sc, work, p, s, counters) {
		return true
	}
	if p.Stage == integrator.StageScatter {
		p.Stage = scatter(sc, p, s)
	}
	group.Wait()
	if p.Stage == integrator.StageFinish {
		p.Stage = finish(sc, work, p, s, counters)
	}
	if p.Stage == integrator.StageStart {
		p.Stage = start(sc, work, p, counters)
	}
	group.Wait()
	if p.Stage == integrator.StageIntersect {
		p.Stage = integrator.Intersect(sc, p, counters)
	}
	group.Wait()
	if sc.Features.SunGrid && p.Stage == integrator.StageMarch {
		p.Stage = integrator.March(sc, p)
	}
	if p.Stage == integrator.StageFreeFlight {
		p.Stage = integrator.FreeFlight(sc, work, p)
	}
	if sc.Features.RandomWalks && p.Stage == integrator.StageRandomWalk {
		p.Stage = integrator.RandomWalk(sc, p)
	}
	if p.Stage == integrator.StageShadeSurface {
		p.Stage = integrator.ShadeSurface(sc, work, p, counters)
	}
	if p.Stage == integrator.StageHitEmitter {
		p.Stage = integrator.HitEmitter(sc, work, p)
	}
	return false
}

// nextEvents works through the connections of a vertex, a leg at a time. It reports what Fused does.
func nextEvents(sc *table.Scene, work *table.Work, p *integrator.Path, s *Slot, counters *table.Counters) bool {
	for leg := range int32(maxLegs) {
		connecting := p.Stage >= integrator.StageSampleEquiangular && p.Stage <= integrator.StageTraceShadow
		if leg > 0 && areFew(connecting && !needsSolver(sc, p.Stage)) {
			break
		}
		if sc.Features.Equiangular && p.Stage == integrator.StageSampleEquiangular {
			p.Stage = integrator.SampleEquiangular(sc, p)
		}
		if p.Stage == integrator.StageSampleLight {
			p.Stage = integrator.SampleLight(sc, p)
		}
		if sc.Features.MNEE && isTimeToSolve(sc, p) {
			return true
		}
		if p.Stage == integrator.StageConnect {
			p.Stage = integrator.Connect(sc, p, &s.Roots)
		}
		group.Wait()
		if p.Stage == integrator.StageTraceShadow {
			p.Stage = integrator.TraceShadow(sc, work, p, counters)
		}
	}
	return false
}

// areFew reports whether a condition holds for the stragglers of a group at most.
func areFew(condition bool) bool {
	share := group.Share(condition)
	return share < stragglers
}

func isTimeToSolve(sc *table.Scene, p *integrator.Path) bool {
	waiting := group.Share(needsSolver(sc, p.Stage))
	busy := group.Share(Busy(p))
	return waiting > maxWaiting*busy
}
