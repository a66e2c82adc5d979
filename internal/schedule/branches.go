package schedule

import (
	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// While a path follows a branch or a copy, its trunk waits in the slot.

// scatter leaves a vertex, by its next branch or copy if it has one left.
func scatter(sc *table.Scene, p *integrator.Path, s *Slot) integrator.Stage {
	if sc.Features.Guiding && integrator.Branch(sc, p) {
		copyPath(sc, &s.Trunk, p)
		integrator.BeginBranch(p)
	} else if sc.Features.Splitting && integrator.Split(sc, p) {
		copyPath(sc, &s.Trunk, p)
		integrator.BeginCopy(p)
	}
	return integrator.Scatter(sc, p)
}

// finish ends a branch or a copy, or else the sample.
func finish(sc *table.Scene, work *table.Work, p *integrator.Path, s *Slot, counters *table.Counters) integrator.Stage {
	if integrator.IsOffshoot(sc, p) {
		harvest := integrator.EndBranch(sc, work, p)
		copyPath(sc, p, &s.Trunk)
		return integrator.Rejoin(p, harvest)
	}
	return integrator.Finish(sc, work, p, counters)
}
