package check

import (
	"math"
	"math/rand/v2"

	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/internal/reference"
	"github.com/tyndall-render/tyndall/scene"
)

func rateChecks() []Check {
	return []Check{{"rates, marches and splits", checkRates}, {"dense solids", checkDenseSolids}}
}

// arbitraryRates returns tables that no pilot would: every rate and every cell is drawn at random, and the grid covers
// only a part of the scene. The first light must be the sun.
func arbitraryRates(sc *table.Scene) table.Rates {
	const side = 8
	random := rand.New(rand.NewPCG(1, 2))
	octaves := func(low, high float64) float32 { return float32(math.Exp2(low + (high-low)*random.Float64())) }
	r := table.Rates{Splitting: table.Splitting{Mean: 0.02, Floor: 0.002, Factor: 0.08}}
	for range table.Classes {
		r.Classes = append(r.Classes, table.Rate{Factor: octaves(-2, 2), Least: octaves(-2, -1)})
	}
	r.Sun = table.SunGrid{
		Low: vec.V3{X: -1, Y: -1.5, Z: -1.5}, High: vec.V3{X: 1.9, Y: 1.4, Z: 1.4}, CellsPerMetre: side / 3.0,
		TapsPerMetre: 2, X: side, Y: side, Z: side, Cosines: make([]float32, len(sc.Media.List)),
	}
	for range side * side * side {
		cell := table.SunCell{Straight: max(0, 3*random.Float32()-1), Bent: max(0, 3*random.Float32()-1)}
		r.Sun.Cells, r.Sun.Toward = append(r.Sun.Cells, cell), append(r.Sun.Toward, vec.V3{Y: random.Float32()})
	}
	return r
}

// atArbitraryRates has a gauge use them.
func (g *gauge) atArbitraryRates() *gauge {
	aim := g.task.Aim
	g.task.Aim = func(c *compile.Compiled) error {
		err, sc := aim(c), c.Tables
		sc.Rates, sc.Job.Disabled = arbitraryRates(sc), sc.Job.Disabled|table.Guiding
		sc.Features.Rates, sc.Features.SunGrid, sc.Features.Splitting = true, true, true
		return err
	}
	return g
}

// checkRates holds that rates change no mean, whatever they are. The lights are wide enough for the reference to hit.
func checkRates(l *lab) {
	row := func(name string, parts ...any) {
		s := stage(parts...)
		want := l.byReference(s, 1, nil, (*reference.World).FromSensor, costly)
		l.expectEstimate(name, l.gaugeOf(trial{Scene: s}).atArbitraryRates(), 1, want.Value, want.StdErr, costly)
		l.carriesOf(name, l.gaugeOf(trial{Scene: s}).atArbitraryRates(),
			l.gaugeOf(trial{Scene: s, muted: table.Equiangular}).atArbitraryRates(), want.Value)
	}
	tinted := func(scattering scene.Color, g float64) *scene.Medium {
		return &scene.Medium{Absorption: grey(0.2), Lobes: []scene.Lobe{hg(scattering, g)}}
	}
	lamp := bulb(v(0.7, 0.4, 0.2), 0.3)
	lamp.Intensity = grey(0.3)
	row("two fogs, a roof, a sun and a lamp", sun(30, 42), lamp, over(radiance(v(0, 0, 2), v(0, 0.1, -1)), 0.5, 0.5),
		fog(tinted(scene.RGB(0.1, 0.2, 0.3), 0.5), v(0, 0, 0), v(3, 2, 3)),
		fog(tinted(scene.RGB(0.3, 0.2, 0.1), -0.3), v(0, 0, 0.3), v(4, 1, 2)),
		box(lambert(0.5), v(1, 1.1, 0), v(1, 0.1, 1)), box(lambert(0.2), v(0, -1.2, 0), v(4, 0.1, 4)))
	row("a tank of water, from within", sun(20, 42), over(radiance(v(0, -0.7, 1), v(0, 0.8, -1)), 0.5, 0.5),
		box(solid(waterIOR, tinted(scene.RGB(0.4, 0.5, 0.6), 0.7)), v(0, 0, 0), v(10, 2, 10)),
		box(lambert(0.1), v(0, -0.9, 0), v(4, 0.1, 4)))
}

// checkDenseSolids has media whose colours scatter very differently, so that a run's weights matter.
func checkDenseSolids(l *lab) {
	milk := func() *scene.Material {
		lobe := hg(scene.RGB(12, 20, 28), 0.4)
		return solid(1.4, &scene.Medium{Absorption: scene.RGB(0.8, 0.4, 0.3), Lobes: []scene.Lobe{lobe}})
	}
	exits := func(name string, parts ...any) {
		s := stage(parts...)
		l.carries(name, table.MNEE, s, l.against(name, s, 1, nil, (*reference.World).FromSensor, costly).Value)
	}
	view := func() *scene.Sensor { return over(radiance(v(-2, 2, 0), v(1, -1, 0)), 0.4, 0.4) }
	cube := func() *scene.Shape { return box(milk(), v(0, -0.5, 0), v(1, 1, 1)) }
	exits("exit rays to a panel", cube(), panel(v(0, 1.2, 0.4), down, 2), view())
	lid := box(solid(1.6, ranked(1, 0.5)), v(0, 0.04, 0), v(2, 0.1, 2))
	exits("through a lid, to a bulb", cube(), lid, bulb(v(0.2, 1.1, 0.7), 0.75), view())
	within := func(name string, parts ...any) {
		l.against(name, stage(append(parts, irradiance(v(0, -0.3, 0), down))...), 1, nil, (*reference.World).FromSensor,
			costly)
	}
	within("a random walk from within", whiteSky, cube())
	matched := cube()
	matched.Material.IOR = 1
	within("a panel that reaches in", matched, panel(v(0.8, -0.45, 0), up, 2.4))
}
