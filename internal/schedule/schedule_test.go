package schedule

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tyndall-render/tyndall/format/scenefile"
	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

const stage = `
camera = {position = [0, 1.5, 4], look_at = [0, 0.5, 0]}
materials.floor = {base_color = 0.7, specular = 0}
[[shapes]]
type = "rectangle"
size = [8, 8]
material = "floor"
[[shapes]]
type = "box"
size = [1, 1, 1]
position = [-1, 0.6, 0]
material = "floor"
[[lights]]
type = "sun"
direction = [0.3, -1, 0.2]
irradiance = 2
`

var scenes = map[string]string{
	"bare": stage,
	"fog and a lamp": stage + `
[[lights]]
type = "point"
position = [1, 1, 0]
radius = 0.1
intensity = 1
[media.fog]
lobes = [{scattering = [0.2, 0.3, 0.4]}]
[[volumes]]
medium = "fog"
size = [4, 2, 4]
position = [0, 1.1, 0]`,
	"fog and many lamps": stage + strings.Repeat(`
[[lights]]
type = "spot"
position = [1, 1, 0]
direction = [-1, 0, 0]
intensity = 1`, 9) + `
[media.fog]
lobes = [{scattering = 0.3}]
[[volumes]]
medium = "fog"
size = [4, 2, 4]
position = [0, 1.1, 0]`,
	"an endless emitter and a lamp": stage + `
[[lights]]
type = "point"
position = [1, 1, 0]
intensity = 1
[materials.sea]
emission = 1
transmission = 1
solid = true
[[shapes]]
type = "ocean"
depth = 2
position = [0, -1, 0]
material = "sea"`,
	"milk and a panel": stage + `
[[lights]]
type = "rectangle"
position = [0, 3, 0]
direction = [0, -1, 0]
size = [2, 2]
radiance = 1
[media.milk]
lobes = [{scattering = [20, 25, 30]}]
[materials.milk]
transmission = 1
medium = "milk"
[[shapes]]
type = "box"
size = [1.5, 1, 1.5]
position = [0.5, 0.6, 0.5]
material = "milk"`,
	"glass": stage + `
[materials.glass]
transmission = 1
solid = true
[[shapes]]
type = "box"
size = [3, 0.2, 3]
position = [0.5, 1.4, 0]
material = "glass"`,
}

func aimed(t *testing.T, text string) *table.Scene {
	t.Helper()
	loaded, err := scenefile.Parse([]byte(text), "scene.toml")
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := new(compile.Compiler).Compile(t.Context(), loaded.Scene, 0)
	if err == nil {
		err = compiled.AimCamera(nil, 12, 12)
	}
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Tables
}

type scheduler func(sc *table.Scene, work *table.Work, s *Slot, counters *table.Counters)

func serial(sc *table.Scene, work *table.Work, s *Slot, counters *table.Counters) {
	Serial(sc, work, s, math.MaxInt, counters)
}

// fused is a GPU's round, with a group of one lane.
func fused(sc *table.Scene, work *table.Work, s *Slot, counters *table.Counters) {
	var p integrator.Path
	Load(s, &p)
	Fused(sc, work, &p, s, counters)
	Save(sc, s, &p)
	runQueues(Solvers(&sc.Features), sc, work, s, counters)
}

// queued is a round of a GPU's queues, and fails if none of them holds the path's stage.
func queued(sc *table.Scene, work *table.Work, s *Slot, counters *table.Counters) {
	if !runQueues(Queues(&sc.Features), sc, work, s, counters) {
		panic(fmt.Sprint("no queue holds stage ", Awaited(s)))
	}
}

func runQueues(queues []Queue, sc *table.Scene, work *table.Work, s *Slot, counters *table.Counters) (ran bool) {
	for _, queue := range queues {
		if queue.Holds(Awaited(s)) {
			Serial(sc, work, s, 1, counters)
			ran = true
		}
	}
	return ran
}

func render(t *testing.T, sc *table.Scene, run scheduler) []float32 {
	t.Helper()
	const pixels = 12 * 12
	work := table.Work{Batch: table.Batch{Seed: 3, Targets: pixels, Samples: 4, Chunks: 1}}
	work.Sums = make([]float32, 3*pixels)
	var s Slot
	for item := range uint32(pixels) {
		for integrator.Assign(&s.Path, item); Busy(&s.Path); {
			run(sc, &work, &s, new(table.Counters))
		}
	}
	if slices.Max(work.Sums) == 0 {
		t.Fatal("the picture is black")
	}
	return work.Sums
}

func TestSchedulersGiveTheSameBits(t *testing.T) {
	for name, text := range scenes {
		sc := aimed(t, text)
		want := render(t, sc, serial)
		for kind, run := range map[string]scheduler{"fused": fused, "queued": queued} {
			if !slices.Equal(render(t, sc, run), want) {
				t.Errorf("%s: the %s scheduler differs from the serial one", name, kind)
			}
		}
	}
}

// A path at a stage that no queue holds would keep a GPU waiting for ever.
func TestEachStageHasOneQueue(t *testing.T) {
	const ofPhotons = 1<<integrator.StageCrossReceivers | 1<<integrator.StageClaim | 1<<integrator.StageMerge
	const ofTargets = solving | 1<<integrator.StageShadeSurface | 1<<integrator.StageHitEmitter |
		1<<integrator.StageSampleLight | 1<<integrator.StageMarch | 1<<integrator.StageRandomWalk
	for foreign, features := range map[Queue]table.Features{
		ofPhotons: {MNEE: true}, ofPhotons | solving: {}, ofTargets: {MNEE: true, Photons: true},
	} {
		for stage := integrator.StageStart; stage <= integrator.StageFinish; stage++ {
			holders := slices.DeleteFunc(Queues(&features), func(q Queue) bool { return !q.Holds(stage) })
			if len(holders) > 1 || (len(holders) == 0) != foreign.Holds(stage) {
				t.Errorf("photons %t: stage %d is in %d queues", features.Photons, stage, len(holders))
			}
		}
	}
}

func TestAFeatureThatTheSceneLacksChangesNoBit(t *testing.T) {
	for name, text := range scenes {
		sc := aimed(t, text)
		want := render(t, sc, serial)
		for field, value := range reflect.ValueOf(&sc.Features).Elem().Fields() {
			if value.Bool() || field.Tag.Get("feature") != "" {
				continue
			}
			t.Run(name+"/"+field.Name, func(t *testing.T) {
				value.SetBool(true)
				defer value.SetBool(false)
				if !slices.Equal(render(t, sc, serial), want) {
					t.Error("the picture has changed")
				}
			})
		}
	}
}
