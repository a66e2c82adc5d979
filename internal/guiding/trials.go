package guiding

import (
	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// A trial is one way to a light that a vertex has tried, or one extra vertex.
type trial struct {
	integrator.Prospect // with Shape and Unit times its beta

	p           float32 // the probability with which it was tried
	most        float32 // the highest that rates could make that; above 1 on a march
	light, work float32
	square      float32 // of the light, relative to its pixel
}

func newTrial(prospect integrator.Prospect, beta, p float32) trial {
	prospect.Shape, prospect.Unit = beta*prospect.Shape, beta*prospect.Unit
	return trial{Prospect: prospect, p: p, most: 1}
}

const (
	noTrial = -1
	// marchedWork is that of placing a vertex on a march.
	marchedWork = 3
)

// A watch follows the open trials of a path.
type watch struct {
	ways  [2]int // places in the sample's list, or noTrial
	extra int
	way   integrator.Way // that the next stage works on
}

func newWatch() watch { return watch{extra: noTrial, way: integrator.NoWay} }

// note books the light and the work of a stage that has just run.
func (w *watch) note(sc *table.Scene, p *integrator.Path, stage integrator.Stage, light, work float32, trials *[]trial,
) {
	if w.way != integrator.NoWay && w.ways[w.way] != noTrial {
		t := &(*trials)[w.ways[w.way]]
		t.light, t.work, work = t.light+light, t.work+work, 0
	}
	if w.extra != noTrial {
		t := &(*trials)[w.extra]
		t.light, t.work = t.light+light, t.work+work
	}
	switch stage {
	case integrator.StageSampleLight, integrator.StageSampleEquiangular, integrator.StageMarch:
		w.list(sc, p, stage, trials)
		w.way = integrator.NoWay
	default:
	}
	w.way = integrator.NextWay(p, w.way)
	if p.Stage == integrator.StageSampleEquiangular || p.Stage == integrator.StageFreeFlight {
		w.extra = noTrial
		if prospect, survival, isRated := integrator.NextExtra(sc, p); isRated {
			w.extra, *trials = len(*trials), append(*trials, newTrial(prospect, p.Flight.Beta.Greatest(), survival))
		}
	}
}

// list opens a trial for each way that a stage has listed.
func (w *watch) list(sc *table.Scene, p *integrator.Path, stage integrator.Stage, trials *[]trial) {
	w.ways = [2]int{noTrial, noTrial}
	listed, invP := integrator.Listed(sc, p)
	if stage == integrator.StageSampleEquiangular {
		listed[integrator.Straight] = false // it is spared
	}
	if listed == [2]bool{} {
		return
	}
	var prospects [2]integrator.Prospect
	prospects[integrator.Straight], prospects[integrator.Solved] = integrator.Prospects(sc, p)
	for way, prospect := range prospects {
		t := newTrial(prospect, p.Vertex.Beta.Greatest(), 1/invP[way])
		if stage == integrator.StageMarch {
			if t.work = marchedWork; t.Class&table.Later != 0 {
				t.most = mostMarch
			}
		}
		if listed[way] {
			w.ways[way], *trials = len(*trials), append(*trials, t)
		}
	}
}
