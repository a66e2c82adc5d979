package integrator

import (
	"slices"
	"testing"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Two sharp bounces come first, so the first scattering is deep enough to begin a walk.
func TestRandomWalksMoveNoReceiver(t *testing.T) {
	r := newRig(t, `
media.wax = {absorption = [0.5, 3, 10], lobes = [{scattering = 20}]}
materials.wax = {transmission = 1, ior = 1.4, medium = "wax", roughness = 0.1}
materials.pane = {transmission = 1, roughness = 0.1}
lights = [{type = "sun", direction = [1, -1, 0], irradiance = 1}]
sensors = [{type = "radiance", position = [0, 2, 0], direction = [0, -1, 0]}]
shapes = [
  {type = "box", material = "wax", size = [1, 1, 1]},
  {type = "rectangle", material = "pane", size = [1, 1], position = [0, 1, 0]},
]`)
	r.sc.Features.LightPaths, r.sc.Features.Sharp, r.sc.Caustics.SensorMerges = true, true, []uint32{1}
	receivers := func() (all []table.Receiver, scatterings int) {
		for p := &r.p; len(all) < 200; p.Sample++ {
			p.Stage = Start(r.sc, &r.work, p, &r.counters)
			for next := (table.Receiver{}); NextReceiver(r.sc, &r.work, p, &next, nil, &r.counters); {
				if all = append(all, next); p.Vertex.Kind == inMedium && depth(p) > stratifiedDepth {
					scatterings++
				}
			}
		}
		r.p = Path{}
		return all, scatterings
	}
	got, scatterings := receivers()
	if !r.sc.Features.RandomWalks || scatterings == 0 {
		t.Fatal("no walk could begin")
	}
	r.sc.Features.RandomWalks = false
	if want, _ := receivers(); !slices.Equal(got, want) {
		t.Error("the receivers depend on whether paths may walk")
	}
}
