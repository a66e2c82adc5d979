package schedule

import (
	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Slot is where a device keeps a path, and what the solvers have found for it. The zero value is idle.
type Slot struct {
	Path   integrator.Path
	Roots  [2]manifold.Root
	Folds  integrator.Folds
	Photon integrator.Photon
	// Trunk waits while the path follows a branch or a copy. It is last, so that a GPU can leave it out of other jobs.
	Trunk integrator.Path
}

// Busy reports whether the path's item has samples left.
func Busy(p *integrator.Path) bool { return p.Stage != integrator.Idle }

// Load copies a busy path out of its slot, into a GPU's registers.
func Load(s *Slot, p *integrator.Path) {
	if Busy(&s.Path) {
		*p = s.Path
	}
}

// Save is the inverse of Load.
func Save(sc *table.Scene, s *Slot, p *integrator.Path) {
	s.Path.Stage = p.Stage
	if Busy(p) {
		copyPath(sc, &s.Path, p)
	}
}

// copyPath leaves out what the scene does not use, so a shader neither loads nor holds that.
func copyPath(sc *table.Scene, to, from *integrator.Path) {
	to.Walk = from.Walk
	if sc.Features.Equiangular || sc.Features.Photons {
		to.Equiangular = from.Equiangular
	}
	if sc.Features.SunLobe {
		to.SunLobe = from.SunLobe
	}
	if sc.Features.Guiding {
		to.Guiding = from.Guiding
	}
	if sc.Features.Rates {
		to.Rates = from.Rates
	}
	if sc.Features.Splitting {
		to.Split = from.Split
	}
	if sc.Features.LightPaths {
		to.Caustic = from.Caustic
	}
	if sc.Features.Times {
		to.Clock = from.Clock
	}
	if sc.Features.History {
		to.History = from.History
	}
	if sc.Features.Glitter {
		to.Glitters = from.Glitters
	}
	if sc.Features.Layers {
		to.Layers = from.Layers
	}
	if sc.Features.Tallies {
		to.Tally = from.Tally
	}
	if sc.Features.Inelastic {
		to.Shifts = from.Shifts
	}
	if sc.Features.Bake {
		to.Arrival = from.Arrival
	}
}
