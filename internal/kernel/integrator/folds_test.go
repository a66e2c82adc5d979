package integrator

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
)

// The sensor lies near the focus of steep waves. Each sample's roots are compared with those of one plain search.
func TestAveragingBrightSearchesKeepsTheirMeanAndTamesTheirTail(t *testing.T) {
	r := newRig(t, `
materials.water = {transmission = 1, ior = 1.33, solid = true}
lights = [{type = "sun", direction = [0.2, -1, 0.1], irradiance = 1, angle = 1}]
sensors = [{type = "irradiance", position = [0, -6, 0], direction = [0, 1, 0], size = [1.5, 1.5]}]
[[shapes]]
type = "waves"
material = "water"
size = [6, 8, 6]
position = [0, -4, 0]
wind_speed = 6
resolution = 96`)
	samples := uint32(200_000)
	if testing.Short() {
		samples /= 4
	}
	var changes []float64
	var sum, repeated, squaresBefore, squaresAfter float64
	for p := &r.p; p.Sample < samples; p.Sample++ {
		Start(r.sc, &r.work, p, &r.counters)
		SampleLight(r.sc, p)
		origin, inside := spawn(r.sc, p, solvedSide(p))
		var roots [2]manifold.Root
		found := manifold.Search(r.sc, origin, solvedSide(p), medium.Index(r.sc, &inside),
			targetOf(r.sc, p.Lambda, &p.Vertex.Light, false), new(p.Stream), &roots, &r.counters)
		before, searches := float64(brightness(&roots, found)), 1
		for SolveSingle(r.sc, p, &r.roots, &r.folds, &r.counters) == StageSolveSingle {
			searches++
		}
		ways := p.Vertex.Pending
		after := float64(brightness(&r.roots, uint32(ways&byFirstRoot/byFirstRoot+ways&bySecondRoot/bySecondRoot)))
		if sum += before; searches > 1 {
			repeated, changes = repeated+before, append(changes, after-before)
			squaresBefore, squaresAfter = squaresBefore+before*before, squaresAfter+after*after
		}
	}
	mean, spread := stat.MeanStdDev(changes, nil)
	count := float64(len(changes))
	change, stderr := mean*count/repeated, spread*math.Sqrt(count)/repeated
	if repeated < 0.05*sum || math.Abs(change) > 4*stderr || stderr > 0.04 {
		t.Errorf("the %.0f%% of the light that was searched again has changed by %.3f ± %.3f",
			100*repeated/sum, change, stderr)
	}
	if squaresAfter > 0.85*squaresBefore { // much of it is that of the caustic itself
		t.Errorf("its second moment has only fallen to %.2f", squaresAfter/squaresBefore)
	}
}
