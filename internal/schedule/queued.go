package schedule

import (
	"slices"

	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// A Queue is a set of stages that a GPU runs as a shader of its own. The shader lists the slots that wait for one of
// them, and calls Serial on those, with the other stages' code left out.
type Queue uint32

// Holds reports whether a stage is one of the queue's.
func (q Queue) Holds(stage integrator.Stage) bool { return q>>stage&1 != 0 }

// solving holds the stages that run a manifold solver. They would hold up a GPU's group and crowd its registers, so
// even Fused leaves them to queues.
const solving Queue = 1<<integrator.StageHitAfterChain | 1<<integrator.StageSolveSingle | 1<<integrator.StageSolveChain

// Queues returns queues that hold all the stages of a job's paths, in the order in which most paths meet them.
// Each large stage has its own, so that they compile side by side.
func Queues(features *table.Features) []Queue {
	if features.Photons {
		return []Queue{
			1<<integrator.StageScatter | 1<<integrator.StageFinish,
			1 << integrator.StageStart,
			1 << integrator.StageIntersect,
			1<<integrator.StageCrossReceivers | 1<<integrator.StageSampleEquiangular,
			1 << integrator.StageFreeFlight,
			1 << integrator.StageClaim,
			1 << integrator.StageConnect,
			1 << integrator.StageTraceShadow,
			1 << integrator.StageMerge,
		}
	}
	return slices.DeleteFunc([]Queue{
		1 << integrator.StageScatter,
		1<<integrator.StageFinish | 1<<integrator.StageStart,
		1 << integrator.StageIntersect,
		1<<integrator.StageMarch | 1<<integrator.StageFreeFlight | 1<<integrator.StageRandomWalk,
		1<<integrator.StageShadeSurface | 1<<integrator.StageHitEmitter,
		1 << integrator.StageHitAfterChain,
		1<<integrator.StageSampleEquiangular | 1<<integrator.StageSampleLight,
		1 << integrator.StageSolveSingle,
		1 << integrator.StageSolveChain,
		1 << integrator.StageConnect,
		1 << integrator.StageTraceShadow,
	}, func(q Queue) bool { return q&solving != 0 && !features.MNEE })
}

// Solvers returns the queues that must run between calls of Fused.
func Solvers(features *table.Features) []Queue {
	if features.AOV || features.Preview {
		return nil
	}
	return slices.DeleteFunc(Queues(features), func(q Queue) bool { return q&solving == 0 })
}

func needsSolver(sc *table.Scene, stage integrator.Stage) bool {
	return sc.Features.MNEE && solving.Holds(stage)
}

// Awaited returns the stage that a slot's path waits for.
func Awaited(s *Slot) integrator.Stage { return s.Path.Stage }

// Assign gives an idle slot an item of the batch.
func Assign(s *Slot, item uint32) { integrator.Assign(&s.Path, item) }
