package check

import (
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/tyndall-render/tyndall/internal/reference"
	"github.com/tyndall-render/tyndall/scene"
)

// These hold the kernel to package reference, which runs on the CPU whatever the device.
func referenceChecks() []Check {
	return []Check{{"reference: random scenes", checkRandomScenes}, {"reference: photons", checkPhotons}}
}

// A walk is one of the reference's two ways of reading a sensor.
type walk func(w *reference.World, ctx context.Context, seed uint64, particles int) (reference.Estimate, error)

// against holds one channel of a scene to the reference, whose estimate it returns. The two share the row's noise.
func (l *lab) against(name string, s *scene.Scene, channel int, exact lathes, by walk, p precision) reference.Estimate {
	want := l.byReference(s, channel, exact, by, p)
	l.expectEstimate(name, l.gaugeOf(trial{Scene: s}), channel, want.Value, want.StdErr, p)
	return want
}

// byReference returns the reference's estimate of one channel, with its share of a row's noise.
func (l *lab) byReference(s *scene.Scene, channel int, exact lathes, by walk, p precision) reference.Estimate {
	var world *reference.World
	var want reference.Estimate
	if l.err == nil {
		world, l.err = reference.New(s, channel, exact)
	}
	// A pilot tells how many particles it takes. They are not kept, so that they cannot bias the estimate.
	const pilot = 1 << 16
	if l.err == nil {
		want, l.err = by(world, l.ctx, uint64(l.seed), pilot)
	}
	if l.err == nil && want.Value > 0 {
		excess := want.StdErr / want.Value / (0.65 * l.noise * p.noise)
		want, l.err = by(world, l.ctx, uint64(l.seed+1), int(pilot*max(1, excess*excess)))
	}
	return want
}

func checkPhotons(l *lab) {
	exact := lathes{}
	row := func(name string, parts ...any) {
		s := stage(parts...)
		want := l.against(name, s, 1, exact, (*reference.World).FromSun, paired)
		l.carries(name, causticTechniques, s, want.Value)
	}
	// The water reaches into the glass, which has the higher priority.
	glass := exact.shape(solid(1.5, ranked(1, 0)),
		reference.Lathe{{0, 0}, {0.036, 0}, {0.04, 0.1}, {0.037, 0.1}, {0.033, 0.012}, {0, 0.012}})
	water := exact.shape(solid(waterIOR, absorbing(2)),
		reference.Lathe{{0, 0.006}, {0.035, 0.006}, {0.0375, 0.075}, {0, 0.075}})
	row("a tumbler of water",
		glass, water, sun(-55, 0.53), over(irradiance(v(0.07, 0, 0), up), 0.05, 0.03))

	stone := facets(reference.Lathe{{0, -0.43}, {0.5, 0}, {0.28, 0.15}, {0, 0.15}}, 8)
	row("a cut stone",
		meshOf(solid(2.42, nil), stone), sun(20, 0.53), over(irradiance(v(0.25, 0.25, 0), down), 0.5, 0.8))

	// The sensor holds the cusp of the cardioid, and lies in the shadow of the near side.
	ring := exact.shape(polished(0.9), reference.Lathe{{0.5, 0}, {0.53, 0}, {0.53, 0.33}, {0.5, 0.33}, {0.5, 0}})
	row("a ring", ring, sun(-70, 0.53), over(irradiance(v(0.2, 0, 0), up), 0.3, 0.3))

	row("the focus of a ball",
		ball(solid(1.5, nil), v(0, 0, 0), 0.5), sun(0, 0.53), over(irradiance(v(0, -0.68, 0), up), 0.06, 0.06))
}

const randomScenes = 12

func checkRandomScenes(l *lab) {
	for seed := range randomScenes {
		channel := seed % 3 // the reference takes one at a time
		name := fmt.Sprintf("scene %d, %c", seed, "RGB"[channel])
		l.against(name, randomScene(uint64(seed)), channel, nil, (*reference.World).FromSensor, costly)
	}
}

// dice draws the parts of a random scene.
type dice struct{ *rand.Rand }

func (d dice) between(low, high float64) float64 { return low + (high-low)*d.Float64() }

func (d dice) vector(low, high float64) scene.Vec {
	return v(d.between(low, high), d.between(low, high), d.between(low, high))
}

func (d dice) color(low, high float64) scene.Color {
	return scene.RGB(d.between(low, high), d.between(low, high), d.between(low, high))
}

// medium always absorbs a little, since total reflection can hold a path in a clear solid for ever.
func (d dice) medium(scattering float64) *scene.Medium {
	m := &scene.Medium{Absorption: d.color(0.05, 0.25), Priority: d.IntN(3)}
	for range d.IntN(3) {
		m.Lobes = append(m.Lobes, hg(d.color(0, scattering), d.between(-0.5, 0.85)))
	}
	if d.IntN(6) == 0 {
		m.Emission = d.color(0, 0.2)
	}
	return m
}

// randomScene heaps solids, fogs, a mirror and wide lights over a floor. They overlap, and the sensor and the lamps may
// lie inside any of them.
func randomScene(seed uint64) *scene.Scene {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	mirror := tile(polished(d.between(0.5, 1)), d.vector(-1.5, 1.5), 1.5)
	mirror.Rotation = d.vector(0, 360)
	parts := []any{tile(scene.NewDiffuse(d.color(0.5, 0.9)), v(0, -1.2, 0), 6), mirror}
	for range 2 + d.IntN(3) {
		material := solid([]float64{1, waterIOR, 1.5, 2.4}[d.IntN(4)], d.medium(1.5))
		shape := ball(material, d.vector(-0.8, 0.8), d.between(0.4, 0.9))
		if d.IntN(2) == 0 {
			shape = box(material, d.vector(-0.8, 0.8), d.vector(0.5, 2))
			shape.Rotation = d.vector(0, 360)
		}
		parts = append(parts, shape)
	}
	for range d.IntN(3) {
		cloud := fog(d.medium(0.6), d.vector(-1, 1), d.vector(1, 4))
		cloud.Rotation = d.vector(0, 360)
		parts = append(parts, cloud)
	}
	sky := scene.Environment{Radiance: d.color(0.1, 0.3)}
	parts = append(parts, sky, sun(d.between(-60, 60), d.between(40, 110)))
	for range d.IntN(3) {
		place := d.vector(-1, 1).Unit().Scale(d.between(0.5, 2))
		glowing := lambert(0.3)
		glowing.Emission = d.color(0.5, 2)
		lamps := []any{bulb(place, d.between(0.4, 0.7)), panel(place, place.Scale(-1), 1.2), tile(glowing, place, 1)}
		parts = append(parts, lamps[d.IntN(len(lamps))])
	}
	// It looks into the heap.
	place := d.vector(-1, 1)
	sensor := over(irradiance(place, place.Scale(-1)), 0.5, 0.5)
	if d.IntN(3) == 0 {
		sensor.Type = scene.SensorRadiance
	}
	return stage(append(parts, sensor)...)
}
