package guiding

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/tyndall-render/tyndall/internal/kernel/guide"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// shaft is fog from z = -2 to 2 and up to y = 1, under a black roof. A sun overhead shines through a slot along X, from
// z = -0.1 to 0.1. The camera looks along Z, at heights from -0.5 to 0.5.
const shaft = `
camera = {projection = "orthographic", position = [0, 0, 3], look_at = [0, 0, 0], height = 1}
render.max_scatters = 1
materials.black = {base_color = 0, specular = 0}
media.fog.lobes = [{scattering = 0.1}]
lights = [{type = "sun", direction = [0, -1, 0], irradiance = 1, angle = 0}]
volumes = [{medium = "fog", size = [4, 2, 4]}]
shapes = [
  {type = "rectangle", material = "black", size = [9, 4], position = [0, 1.5, -2.1]},
  {type = "rectangle", material = "black", size = [9, 4], position = [0, 1.5, 2.1]},
]`

// bare is a floor in the sun, with a box that shades a part of it from that but not from the sky.
const bare = `
camera = {position = [0, 3, 3], look_at = [0, 0, 0]}
environment.radiance = 0.02
materials.grey = {base_color = 0.7, specular = 0}
lights = [{type = "sun", direction = [1, -0.7, 0.3], irradiance = 3}]
shapes = [
  {type = "rectangle", material = "grey", size = [20, 20]},
  {type = "box", material = "grey", size = [0.5, 1, 1], position = [-0.7, 0.5, 0]},
]`

// twoSeeds returns the mean of a picture's green, its standard error, and the variance of a pixel between seeds.
func twoSeeds(sc *table.Scene, samples uint32) (mean, stderr, variance float64) {
	const pixels = side * side
	a, b := render(sc, 1, pixels, samples, false), render(sc, 2, pixels, samples, false)
	var means, squares []float64
	for i := 1; i < len(a); i += 3 {
		x, y := float64(a[i])/float64(samples), float64(b[i])/float64(samples)
		means, squares = append(means, (x+y)/2), append(squares, (x-y)*(x-y)/2)
	}
	variance = stat.Mean(squares, nil)
	return stat.Mean(means, nil), math.Sqrt(variance / (2 * pixels)), variance
}

func TestAMarchFindsAShaftAndKeepsItsLight(t *testing.T) {
	plain := aimed(t, shaft)
	sc := trained(t, plain, 2)
	if !sc.Features.SunGrid {
		t.Fatal("the sun has no grid")
	}
	// Single scattering: the light is dimmed over 1 - y on its way down, and over 2 - z on its way to the camera.
	const sigma = 0.1
	along := math.Exp(-2*sigma) * 2 * math.Sinh(0.1*sigma)
	want := along / (4 * math.Pi) * math.Exp(-sigma) * 2 * math.Sinh(0.5*sigma) / sigma
	mean, stderr, variance := twoSeeds(sc, 4)
	if math.Abs(mean-want) > 4*stderr || stderr > 0.01*want {
		t.Errorf("the shaft reads %.4g ± %.2g, not %.4g", mean, stderr, want)
	}
	if _, _, before := twoSeeds(plain, 4); variance > before/2 {
		t.Errorf("the march has only taken the variance from %.3g to %.3g", before, variance)
	}
}

func TestTheGridHoldsTheSunsFluenceAboveAndUnderWater(t *testing.T) {
	sc := aimed(t, `
camera = {position = [0, 1, 3]}
media.water.absorption = 0.2
materials.water = {transmission = 1, ior = 1.5, medium = "water"}
lights = [{type = "sun", direction = [0, -1, 0], irradiance = 1}]
shapes = [{type = "ocean", material = "water"}]`)
	grid := table.SunGrid{Low: vec.Splat(-4), High: vec.Splat(4), CellsPerMetre: 2, X: 16, Y: 16, Z: 16}
	if err := fillGrid(t.Context(), sc, &grid, 1); err != nil {
		t.Fatal(err)
	}
	// At normal incidence an index of 1.5 reflects 4%. A cell's light is taken where it enters.
	level := sc.Geometry.Objects[0].ToWorld.Origin.Y
	for height, want := range map[float32]table.SunCell{
		2.25: {Straight: 1, Bent: 0.04}, -2.25: {Bent: 0.96 * vec.Exp(-0.2*2.25)},
	} {
		index := guide.NearestCell(&grid, guide.InCells(&grid, vec.V3{X: 0.2, Y: level + height, Z: 0.2}))
		got, toward := grid.Cells[index], grid.Toward[index]
		if vec.Abs(got.Straight-want.Straight) > 0.2*want.Straight || vec.Abs(got.Bent-want.Bent) > 0.2*want.Bent ||
			toward.Y*height > -2.2 {
			t.Errorf("at a height of %g the cell is %v from %v, not %v", height, got, toward, want)
		}
	}
}

func TestShadowsAreSplitAndKeepTheirLight(t *testing.T) {
	plain := aimed(t, bare)
	sc := trained(t, plain, 2)
	if !sc.Features.Splitting {
		t.Fatal("no path is split")
	}
	onGPU, err := Train(t.Context(), plain, Job{Targets: side * side, Seed: 1, Threads: 2, OnGPU: true})
	if err != nil || onGPU.Features.Splitting {
		t.Errorf("a GPU's paths are split, or %v", err)
	}
	mean, stderr, _ := twoSeeds(sc, 8)
	want, wantErr, _ := twoSeeds(plain, 8)
	if noise := math.Hypot(stderr, wantErr); math.Abs(mean-want) > 4*noise || noise > 0.002*want {
		t.Errorf("split paths read %.5g ± %.2g, and whole ones %.5g", mean, noise, want)
	}
}

// A class whose trials each have the square s and the work w costs s/m + price w m, which is least at the root of
// s / (price w).
func TestARateIsTheRootOfVarianceOverWork(t *testing.T) {
	for _, want := range []float32{0.18, 0.35, 0.7} {
		trials := make([]trial, 100)
		for i := range trials {
			trials[i] = trial{p: 1, most: 1, square: 8 * want * want, work: 2}
			trials[i].Class, trials[i].Shape, trials[i].Unit = table.Later, 5, 1
		}
		if got := 5 * bestRate(trials, 4, 200).Factor; got < want/1.2 || got > want*1.2 {
			t.Errorf("the rate is %g, not %g", got, want)
		}
	}
}
