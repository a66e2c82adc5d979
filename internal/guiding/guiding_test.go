package guiding

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tyndall-render/tyndall/format/scenefile"
	"github.com/tyndall-render/tyndall/internal/chisquare"
	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/kernel/guide"
	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/internal/schedule"
)

const side = 64

// slot is a hazy floor under a roof, which lets the sky in through a slot along Z at x = 0.5, y = 2.
const slot = `
camera = {position = [0, 1.5, 2], look_at = [0, 0, 0]}
environment.radiance = 1
materials.grey = {base_color = 0.4, specular = 0}
media.haze.lobes = [{scattering = 0.05}]
volumes = [{medium = "haze", size = [6, 1.9, 6], position = [0, 1, 0]}]
shapes = [
  {type = "rectangle", material = "grey", size = [400, 400]},
  {type = "rectangle", material = "grey", size = [200, 400], position = [-99.55, 2, 0]},
  {type = "rectangle", material = "grey", size = [200, 400], position = [100.55, 2, 0]},
]`

// cloud is a layer from y = 0 to 4, whose density falls from 1 to 0, under a sun 60 degrees from the zenith.
const cloud = `
camera = {position = [0, 9, 2], look_at = [0, 0, 0]}
media.cloud = {absorption = 0.2, lobes = [{scattering = 3.8, phase = "henyey-greenstein", g = 0.9}]}
lights = [{type = "sun", direction = [0.8660254, -0.5, 0], irradiance = 1}]
[[volumes]]
medium = "cloud"
size = [40, 4, 40]
position = [0, 2, 0]
field = {type = "profile", points = [[-2, 1], [2, 0]]}`

// furnace is lossless, so each ray brings the sky's radiance. Its colours scatter differently, and it has null events.
const furnace = `
camera = {position = [0, 1.5, 2], look_at = [0, 0, 0]}
environment.radiance = 1
materials.white = {base_color = 1, specular = 0}
materials.gauze = {base_color = 1, specular = 0, alpha = 0.5}
media.fog.lobes = [
  {scattering = [0.9, 0.4, 0.1], phase = "henyey-greenstein", g = 0.7},
  {scattering = [0.1, 0.5, 1.2], phase = "henyey-greenstein", g = -0.3},
]
volumes = [{medium = "fog", size = [3, 2, 3], position = [0, 1.1, 0]}]
shapes = [
  {type = "rectangle", material = "white", size = [6, 6]},
  {type = "rectangle", material = "gauze", size = [3, 3], position = [0, 0.5, 0]},
]`

func aimed(t *testing.T, text string) *table.Scene {
	t.Helper()
	loaded, err := scenefile.Parse([]byte(text), "scene.toml")
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := new(compile.Compiler).Compile(t.Context(), loaded.Scene, 0)
	if err == nil {
		err = compiled.AimCamera(nil, side, side)
	}
	if err != nil {
		t.Fatal(err)
	}
	return compiled.Tables
}

func trained(t *testing.T, sc *table.Scene, threads int) *table.Scene {
	t.Helper()
	guided, err := Train(t.Context(), sc, Job{Targets: side * side, Seed: 1, Threads: threads})
	if err != nil {
		t.Fatal(err)
	}
	return guided
}

// render returns the sums of the first so many pixels, by a CPU's scheduler or by a GPU's.
func render(sc *table.Scene, seed, pixels, samples uint32, fused bool) []float32 {
	work := table.Work{Batch: table.Batch{Seed: seed, Targets: pixels, Samples: samples, Chunks: 1}}
	work.Sums = make([]float32, 3*pixels)
	var s schedule.Slot
	var counters table.Counters
	for item := range pixels {
		for integrator.Assign(&s.Path, item); fused && schedule.Busy(&s.Path); {
			var p integrator.Path
			schedule.Load(&s, &p)
			schedule.Fused(sc, &work, &p, &s, &counters)
			schedule.Save(sc, &s, &p)
		}
		schedule.Serial(sc, &work, &s, math.MaxInt, &counters)
	}
	return work.Sums
}

func TestNeitherThreadsNorSchedulersChangeABit(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	for name, text := range map[string]string{"slot": slot, "cloud": cloud, "shaft": shaft} {
		sc := aimed(t, text)
		alone, together := trained(t, sc, 1), trained(t, sc, 3)
		if !alone.Features.Guiding && !alone.Features.Rates || !reflect.DeepEqual(alone, together) {
			t.Errorf("%s: nothing was learned, or it depends on the threads", name)
		}
		serial := render(alone, 1, 256, 2, false)
		if slices.Max(serial) == 0 || !slices.Equal(serial, render(alone, 1, 256, 2, true)) {
			t.Errorf("%s: the picture is black, or the schedulers differ", name)
		}
	}
}

func TestTheFociFindASlot(t *testing.T) {
	if testing.Short() {
		t.Skip("slow")
	}
	// From the floor at x, the slot lies along (0.5 - x, 2, 0).
	foci := trained(t, aimed(t, slot), 2).Guide.Foci
	for _, x := range []float32{-0.5, 0, 0.5} {
		var best float32
		for i := range foci {
			pdfW, _ := guide.Eval(&foci[i], vec.V3{X: x}, vec.V3{X: 0.5 - x, Y: 2}.Unit())
			best = max(best, pdfW)
		}
		if cosineLobe := float32(1 / math.Pi); best < 10*cosineLobe {
			t.Errorf("from x = %g, the best focus has a pdf of only %g toward the slot", x, best)
		}
	}
}

func TestEasyLightIsNotGuided(t *testing.T) {
	if f := trained(t, aimed(t, furnace), 2).Features; f.Guiding || f.Rates {
		t.Error("a white furnace was guided")
	}
}

func TestAFocusIsSampledByItsPDF(t *testing.T) {
	var c component
	if !c.shape(vec.V3{X: 1, Y: 2}, symmetric{1, 0.04, 0.3, 0.1, -0.2, 0}) {
		t.Fatal("the covariance was refused")
	}
	for _, from := range []vec.V3{{X: 1, Y: 2}, {X: 1.3, Y: 1.9}, {Z: 2}, {X: 30}} {
		axis, _ := guide.Toward(&c.focus, from.Add(vec.Splat(1e-3)))
		err := chisquare.Test(chisquare.Sampler{
			Axis: axis, Samples: 20_000,
			Sample: func(next func() float32) (vec.V3, bool) {
				return guide.Sample(&c.focus, from, vec.V2{X: next(), Y: next()}), true
			},
			Density: func(wi vec.V3) float32 {
				pdfW, _ := guide.Eval(&c.focus, from, wi)
				return pdfW
			},
		})
		if err != nil {
			t.Errorf("from %v: %v", from, err)
		}
	}
}

func TestTheShadeIsTheOpticalDepthTowardTheSun(t *testing.T) {
	sc := aimed(t, cloud)
	var found bool
	if sc.Guide.Shade, found = newShade(sc, 1); !found {
		t.Fatal("the cloud has no shade")
	}
	top := sc.Media.Volumes[0].ToWorld.Point(sc.Media.Volumes[0].High).Y
	for _, depth := range []float32{0.5, 1, 2, 3} {
		want := depth * depth // twice the integral of 4 t / 4
		if got := guide.SunTau(sc, vec.V3{Y: top - depth}); vec.Abs(got-want) > 0.05*want+0.05 {
			t.Errorf("at a depth of %g the optical depth is %g, not %g", depth, got, want)
		}
	}
}

// misleading returns a guide whose foci and radiances are drawn at random.
func misleading(random *rand.Rand) (g table.Guide) {
	for kind := range uint32(table.VertexKinds) {
		r := table.Region{
			Low: vec.Splat(-vec.Far), High: vec.Splat(vec.Far), Count: table.RegionFoci, Mean: 1, Direct: 1,
			Ambient: 0.5 + random.Float32(), Onward: 1, Branching: 1,
		}
		for k := range r.Foci {
			var c component
			centre := vec.V3{X: 2*random.Float32() - 1, Y: 2 * random.Float32(), Z: 2*random.Float32() - 1}
			c.shape(centre, symmetric{0.3 * random.Float64(), 0.3 * random.Float64(), 0.3 * random.Float64()})
			r.Foci[k], r.Bright[k] = uint32(len(g.Foci)), 6*random.Float32()
			g.Foci = append(g.Foci, c.focus)
		}
		g.Nodes = append(g.Nodes, table.GuideNode{Next: kind<<2 | table.GuideLeaf})
		g.Regions = append(g.Regions, r)
	}
	g.FirstInMedium = uint32(table.InMedium)
	return g
}

func TestAWrongGuideLeavesTheMeanRight(t *testing.T) {
	const seeds = 32
	pixels, noise := uint32(side*side/2), 0.006
	if testing.Short() {
		pixels, noise = pixels/4, 2*noise
	}
	sc := aimed(t, furnace)
	sc.Features.Guiding, sc.Guide = true, misleading(rand.New(rand.NewPCG(1, 2)))
	var means [3][seeds]float64
	for seed := range uint32(seeds) {
		for i, sum := range render(sc, seed, pixels, 1, false) {
			means[i%3][seed] += float64(sum) / float64(pixels)
		}
	}
	for c := range means {
		mean, spread := stat.MeanStdDev(means[c][:], nil)
		if stderr := spread / math.Sqrt(seeds); math.Abs(mean-1) > 4*stderr || stderr > noise {
			t.Errorf("channel %d reads %.4f ± %.4f in a white furnace", c, mean, stderr)
		}
	}
}
