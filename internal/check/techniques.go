package check

import (
	"strings"

	"github.com/tyndall-render/tyndall/internal/device/cpu"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/scene"
)

// causticTechniques are all that find a light through delta events, apart from a sampled path's chance hit.
const causticTechniques = table.MNEE | table.LightPaths

func techniqueChecks() []Check {
	return []Check{
		{"connections on and off", checkCausticsOnAndOff},
		{"light paths on and off", checkLightPathsOnAndOff},
		{"techniques on and off", checkTechniquesOnAndOff},
		{"devices agree", checkDevices},
	}
}

// onAndOff holds a reading to the one without some techniques, and their share of it to over a half.
func (l *lab) onAndOff(name string, techniques table.Technique, s *scene.Scene, p precision) {
	off := l.gaugeOf(trial{Scene: s, without: techniques})
	l.compareGauges(name, l.gaugeOf(trial{Scene: s}), off, p)
	whole, _ := off.read(1)
	l.carries(name, techniques, s, whole)
}

// uplight has a floor that sees a lamp only by the fog that it lights. With a sun in the scene, however faint, a ray
// from there has an equiangular vertex only if it heads for the lamp.
func uplight() *scene.Scene {
	raised := &scene.Light{
		Type: scene.LightSpot, Position: up, Direction: up, Intensity: grey(1e4), Radius: 0.1, OuterAngle: 60,
	}
	return stage(scatters(1), raised, sun(30, 0.53), fog(cloudy(0.7, 0.9, 0), v(0, 1.2, 0), v(1, 0.8, 1)),
		tile(lambert(0.5), v(0, 0.3, 0), 8), radiance(v(0, 0.5, 0), down))
}

func pond(water *scene.Material, wind float64) *scene.Shape {
	return &scene.Shape{
		Type: scene.ShapeWaves, Material: water, Size: v(4, 2, 4), WindSpeed: wind, Resolution: 48, Placement: at(down),
	}
}

// checkCausticsOnAndOff has a scene for each kind of chain. The lights are small enough to be connected to, and large
// enough for sampled paths to find.
func checkCausticsOnAndOff(l *lab) {
	row := func(name string, parts ...any) { l.onAndOff(name, causticTechniques, stage(parts...), costly) }
	waves, glass := pond(clearWater(), 5), solid(1.5, nil)
	frosted := solid(1.5, ranked(1, 0))
	frosted.Roughness = 0.8
	row("one refraction: waves", waves, sun(25, 25), over(irradiance(down, up), 0.5, 0.5))
	row("one refraction: a lamp in the water", waves, panel(down, up, 0.7), irradiance(v(0.2, 0.5, 0), down))
	row("one reflection", waves, bulb(v(0.9, -0.4, 0), 0.3), irradiance(v(-0.6, -0.1, 0), slant(-10)))
	lens, filling := ball(glass, up, 0.5), ball(solid(waterIOR, ranked(1, 0.1)), up, 0.4)
	beneath := over(irradiance(v(0, 0.49, 0), up), 0.1, 0.1)
	row("two refractions: just under a ball", lens, bulb(v(0.2, 3, 0), 0.5), beneath)
	row("three: a window and water", waves, layer(glass, 0.5, 0.6), sun(20, 25), irradiance(down, up))
	row("four: just under a flask", lens, filling, sun(5, 25), beneath)
	row("from a rough interface",
		waves, box(frosted, down, v(1, 0.2, 1)), sun(20, 15), radiance(v(0, -1.5, 0), slant(10)))
	row("from a scattering", ocean(waterIOR, cloudy(1, 0.7, 0.7)), sun(10, 40), radiance(down, slant(-15)))
}

// checkLightPathsOnAndOff has lights just under table.SmallLight, so that light paths find their caustics and sampled
// paths still can. The balls are meshes with shading normals.
func checkLightPathsOnAndOff(l *lab) {
	row := func(name string, parts ...any) {
		// The two sides share no paths, so each takes only as many as it needs.
		s := stage(parts...)
		on, off := l.gaugeOf(trial{Scene: s}), l.gaugeOf(trial{Scene: s, without: causticTechniques})
		l.settle(0, func() []Row {
			mean, stderr := off.read(1)
			return []Row{l.row("", mean, mean, stderr, precision{noise: 0.7 * costly.noise})}
		}, off)
		want, wantErr := off.read(1)
		l.expectEstimate(name, on, 1, want, wantErr, costly)
		l.carries(name, table.LightPaths, s, want)
	}
	lens, atFocus := ball(solid(1.5, nil), up, 0.5), over(irradiance(v(0, 0, 0), up), 0.4, 0.4)
	row("a ball's focus", lens, bulb(v(0.2, 3, 0), 0.45), atFocus)
	amber := &scene.Medium{Priority: 1, Absorption: scene.RGB(0.1, 0.5, 1), Lobes: []scene.Lobe{hg(grey(0.2), 0.5)}}
	row("a flask of cloudy amber", lens, ball(solid(waterIOR, amber), up, 0.4), sun(5, 18), atFocus)
	row("a floor at the focus, seen", lens, sun(5, 18), tile(lambert(0.5), v(0, 0.1, 0), 2),
		over(radiance(v(0, 0.4, 1), v(0, -0.3, -1)), 0.3, 0.1))
}

func checkTechniquesOnAndOff(l *lab) {
	mist := func(extinction float64, parts ...any) *scene.Scene {
		return stage(append(parts, fog(cloudy(extinction, 0.9, 0.4), up, v(6, 4, 6)), tile(lambert(0.2), down, 8),
			radiance(v(0, 0, 4), v(0, 0, -1)))...)
	}
	spot := &scene.Light{
		Type: scene.LightSpot, Position: v(0, 2, -1), Direction: down, Intensity: grey(3), OuterAngle: 30,
	}
	lamps := mist(0.2, bulb(v(0.5, 0.3, 1), 0.1), spot, panel(v(-1, 1, 0), down, 0.5))
	l.onAndOff("equiangular sampling", table.Equiangular, lamps, costly)
	l.onAndOff("equiangular sampling, on a later ray", table.Equiangular, uplight(), costly)
	l.onAndOff("forced scattering", table.Equiangular, mist(0.04, sun(30, 0.53)), paired)

	// The lobe's share is that of the paths with a direction drawn about the sun. It is large only where such a turn
	// is rare without the lobe, so this row is the noisiest.
	turbid := &scene.Medium{Absorption: grey(0.2), Lobes: []scene.Lobe{hg(scene.RGB(0.75, 0.8, 0.85), 0.95)}}
	aside := stage(ocean(waterIOR, turbid), sun(10, 5), radiance(v(0, -6, 0), slant(-30)))
	l.onAndOff("the sun's lobe", table.SunLobe, aside, precision{allowance: 0.002, noise: 0.007})
}

// checkDevices holds a GPU to one CPU thread, which runs the kernel as the Go code that it is.
func checkDevices(l *lab) {
	agree := func(name string, t trial) {
		onHost := l.gaugeOf(t)
		onHost.device = cpu.New(1)
		if !l.onCPU() {
			l.compareGauges(name, l.gaugeOf(t), onHost, paired)
		}
		if l.err == nil && l.onCPU() { // "auto" may have fallen back just now
			l.rows, l.err = nil, ErrNeedsGPU
		}
	}
	agree("a pool", trial{Scene: stage(pond(solid(waterIOR, cloudy(0.4, 0.7, 0.8)), 4), sun(25, 0.53),
		tile(lambert(0.6), v(0, -1.5, 0), 5), over(irradiance(down, up), 0.5, 0.5))})
	agree("a still life in fog", stillLife(1, v(0, 0, 0)))
}

func (l *lab) onCPU() bool { return strings.HasPrefix(l.device.Name(), "CPU") }
