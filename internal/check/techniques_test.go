package check

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/tyndall-render/tyndall/internal/device/cpu"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/scene"
)

// BenchmarkEquiangular gives the cost, variance times time, of a picture of a lamp in thin fog, as a share of its cost
// when only the path's own scatterings are connected.
func BenchmarkEquiangular(b *testing.B) {
	for _, extinction := range []float64{0.003, 0.01, 0.03} {
		b.Run(fmt.Sprint(extinction), func(b *testing.B) { benchmarkLampInFog(b, extinction) })
	}
}

func benchmarkLampInFog(b *testing.B, extinction float64) {
	const side, samples = 64, 64
	l := &lab{ctx: b.Context(), device: cpu.New(1)}
	s := stage(fog(cloudy(extinction, 0.9, 0.3), up, v(12, 4, 12)), tile(lambert(0.3), down, 12), bulb(up, 0),
		scene.Camera{Position: v(0, 1.2, 5), LookAt: up})
	type picture = [3 * side * side]float32
	render := func(without table.Technique) (pictures [2]picture, seconds float64) {
		compiled := l.compile(s)
		if l.err != nil || compiled.AimCamera(nil, side, side) != nil {
			b.Fatal("the scene does not compile: ", l.err)
		}
		tables := compiled.Tables
		tables.Job.Disabled = without
		began := time.Now()
		for seed := range pictures {
			err := l.device.Load(l.ctx, tables)
			_, failure := l.device.Run(l.ctx,
				table.Batch{Seed: uint32(seed), Targets: side * side, Samples: samples, Chunks: 1}, pictures[seed][:])
			if err := errors.Join(err, failure); err != nil {
				b.Fatal(err)
			}
		}
		return pictures, time.Since(began).Seconds()
	}
	for b.Loop() {
		with, timeWith := render(0)
		without, timeWithout := render(table.Equiangular)
		// Relative to each pixel's brightness, so that the few around the lamp do not decide it.
		variance := func(pictures [2]picture) (sum float64) {
			for i, one := range pictures[0] {
				sum += math.Pow(float64((one-pictures[1][i])/max(with[0][i]+with[1][i], 1e-30)), 2)
			}
			return sum
		}
		b.ReportMetric(variance(with)*timeWith/(variance(without)*timeWithout), "cost/without")
	}
}

// A twentieth of this light is found by rays that hit the lamp from close by. If roulette makes those rare, most seeds
// read low with a small error.
func TestGuidedSeedsAgreeWithinTheirErrorsBesideALamp(t *testing.T) {
	if testing.Short() {
		t.Skip("it traces half a million guided paths")
	}
	l := &lab{ctx: t.Context(), device: cpu.New(2)}
	var means, errs [8]float64
	for i := range means {
		l.seed = 1000 + 16*i
		g := l.gaugeOf(trial{Scene: uplight()})
		l.trace(g, 1<<16)
		means[i], errs[i] = g.read(1)
	}
	mean, chiSquare := stat.Mean(means[:], nil), 0.0
	for i := range means {
		chiSquare += math.Pow((means[i]-mean)/errs[i], 2)
	}
	const oneInAThousand = 24.3 // of 7 degrees of freedom
	if l.err != nil || !(chiSquare < oneInAThousand) || slices.Max(errs[:]) > 0.02*mean {
		t.Errorf("the seeds read %.2f ± %.2f, so chi-square is %.1f (%v)", means, errs, chiSquare, l.err)
	}
}
