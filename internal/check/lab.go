package check

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/device"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/scene"
)

// lab runs scenes for one check and collects its rows. After an error it does nothing more.
type lab struct {
	ctx      context.Context
	device   device.Device
	compiler compile.Compiler
	seed     uint32 // each scene takes the next, so that two are independent
	stats    device.Stats
	rows     []Row
	err      error
}

// precision is what a row must meet, relative to its expected value.
type precision struct{ allowance, noise float64 }

var (
	usual = precision{allowance: 0.002, noise: 0.001}
	fine  = precision{allowance: 0.0005, noise: 0.0001}
	// costly is for scenes in which a path takes thousands of events, or a sampled path must find a small light.
	costly = precision{allowance: 0.002, noise: 0.003}
)

// reading is a sensor's or a picture's mean, by channel.
type reading struct{ value, stderr [3]float64 }

// trial is a scene to be read: by its sensors, or as the mean of its picture if it has none.
type trial struct {
	*scene.Scene
	without uint32 // see table.Job.Without
}

const (
	firstSamples = 64      // for each replica
	mostSamples  = 1 << 18 // beyond this a row fails for its noise
	chunkSamples = 16
)

// read doubles the samples until every reading's relative standard error is within its entry of noise, the last
// entry standing for the rest. Each round is judged by the replicas' spread alone, never by the expected value.
func (l *lab) read(t trial, noise ...float64) []reading {
	readings := make([]reading, max(1, len(scene.ExpandSensors(t.Sensors))))
	if l.err == nil {
		l.err = l.trace(t, readings, noise)
	}
	return readings
}

func (l *lab) load(t trial) error {
	compiled, err := l.compiler.Compile(l.ctx, t.Scene, t.Render.Time)
	if err != nil {
		return err
	}
	if len(t.Sensors) > 0 {
		_, err = compiled.AimSensors(t.Sensors)
	} else {
		err = compiled.AimCamera(nil, pictureSide, pictureSide)
	}
	if err != nil {
		return err
	}
	compiled.Tables.Job.Without = t.without
	return l.device.Load(l.ctx, compiled.Tables)
}

// A picture has as many pixels as a sensor has replicas. They are not alike, so its replicas are seeds.
const (
	pictureSide  = 8
	pictureSeeds = 16
)

func (l *lab) trace(t trial, readings []reading, noise []float64) error {
	if err := l.load(t); err != nil {
		return err
	}
	for i := range readings {
		replicas := table.Replicas
		if len(t.Sensors) == 0 {
			replicas = pictureSeeds
		}
		sums := [3][]float64{make([]float64, replicas), make([]float64, replicas), make([]float64, replicas)}
		for done, total := 0, firstSamples; total <= mostSamples; done, total = total, 2*total {
			batch := table.Batch{
				FirstTarget: uint32(i * table.Replicas), Targets: table.Replicas,
				FirstSample: uint32(done), Samples: chunkSamples, Chunks: uint32(total-done) / chunkSamples,
			}
			if err := l.add(batch, sums); err != nil {
				return err
			}
			precise := true
			for c := range sums {
				mean, deviation := stat.MeanStdDev(sums[c], nil)
				samples := float64(total)
				if replicas == pictureSeeds {
					samples = float64(total * table.Replicas)
				}
				readings[i].value[c], readings[i].stderr[c] = mean/samples, deviation/samples/math.Sqrt(float64(replicas))
				precise = precise && readings[i].stderr[c] <= 0.95*noise[min(i, len(noise)-1)]*readings[i].value[c]
			}
			if precise {
				break
			}
		}
	}
	l.seed += pictureSeeds
	return nil
}

// add runs a batch and adds it to each channel's sums by replica.
func (l *lab) add(batch table.Batch, sums [3][]float64) error {
	bySeed := len(sums[0]) == pictureSeeds
	values := make([]float32, 3*batch.Targets*batch.Chunks)
	for seed := range pictureSeeds {
		batch.Seed = l.seed + uint32(seed)
		stats, err := l.device.Run(l.ctx, batch, values)
		if err != nil {
			return err
		}
		l.stats.Add(stats)
		for i, value := range values {
			replica := i / 3 % table.Replicas
			if bySeed {
				replica = seed
			}
			sums[i%3][replica] += float64(value)
		}
		if !bySeed {
			break
		}
	}
	return nil
}

// record adds a row for a reading, or one for each channel if their expected values differ.
func (l *lab) record(name string, got reading, want scene.Color, p precision) {
	grey := want.R == want.G && want.G == want.B
	worst := Row{}
	for c, expected := range [3]float64{want.R, want.G, want.B} {
		row := Row{Name: name, Expected: expected, Measured: got.value[c], StdErr: got.stderr[c], Allowance: p.allowance, NoiseLimit: p.noise}
		if expected == 0 {
			row.Allowance = 0
		}
		if !grey {
			row.Name = fmt.Sprintf("%s, %c", name, "RGB"[c])
			l.rows = append(l.rows, row)
		} else if c == 0 || worst.Passed() && (!row.Passed() || math.Abs(row.Deviation()) > math.Abs(worst.Deviation())) {
			worst = row
		}
	}
	if grey {
		l.rows = append(l.rows, worst)
	}
}

// expect reads a scene with one sensor, or its picture, against a value.
func (l *lab) expect(name string, s *scene.Scene, want float64, p precision) {
	l.expectColor(name, s, scene.Gray(want), p)
}

func (l *lab) expectColor(name string, s *scene.Scene, want scene.Color, p precision) {
	l.record(name, l.read(trial{Scene: s}, p.noise)[0], want, p)
}

// compare reads two trials that must agree, the second standing as the expected value.
func (l *lab) compare(name string, a, b trial, p precision) {
	got, want := l.read(a, p.noise/math.Sqrt2)[0], l.read(b, p.noise/math.Sqrt2)[0]
	for c := range got.stderr {
		got.stderr[c] = math.Hypot(got.stderr[c], want.stderr[c])
	}
	if got.value[1] == 0 && want.value[1] == 0 {
		l.rows = append(l.rows, Row{Name: name + ": both are dark, which shows nothing", Expected: 1})
		return
	}
	l.record(name, got, scene.RGB(want.value[0], want.value[1], want.value[2]), p)
}
