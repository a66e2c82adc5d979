// Package check holds the physical checks that `tyndall check` and the tests run. Each traces a small scene on a
// device and compares the result with a closed form, a published table, or a scene that must give the same.
package check

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/internal/device"
)

// Check is one experiment, which gives one or more rows.
type Check struct {
	Name string
	run  func(*lab)
}

// All returns the checks in the order in which they are shown.
func All() []Check {
	return slices.Concat(samplerChecks(), lightChecks(), slabChecks(), furnaceChecks(), boundaryChecks(), extremeChecks(),
		waterChecks(), oceanChecks(), techniqueChecks(), combinationChecks(), volumeChecks(), bakeChecks(), previewChecks())
}

// sigmas is how many standard errors of noise a row is granted.
const sigmas = 4

// Row is one number. Allowance and NoiseLimit are relative to Expected; where that is zero, they are absolute.
type Row struct {
	Name               string
	Expected, Measured float64
	StdErr             float64 // from independent replicas
	Paths              int
	Allowance          float64 // beyond the noise
	NoiseLimit         float64 // the largest StdErr at which the row says anything
}

func (r Row) unit() float64 {
	if r.Expected == 0 {
		return 1
	}
	return math.Abs(r.Expected)
}

// Deviation returns the relative error.
func (r Row) Deviation() float64 { return (r.Measured - r.Expected) / r.unit() }

// Noise returns the relative standard error.
func (r Row) Noise() float64 { return r.StdErr / r.unit() }

// Passed reports whether the row is both right and precise enough to tell.
func (r Row) Passed() bool {
	return r.Noise() <= r.NoiseLimit && math.Abs(r.Deviation()) <= r.Allowance+sigmas*r.Noise()
}

func (r Row) String() string {
	return fmt.Sprintf("%s: expected %.6g, measured %.6g, error %+.3f%% ± %.3f%% from %d paths", r.Name, r.Expected, r.Measured, 100*r.Deviation(), 100*r.Noise(), r.Paths)
}

// Run runs the check on a device. Noise multiplies the standard error at which each traced row stops: a half takes
// four times as long. A non-finite sample or a cut path adds a row that fails.
func (c Check) Run(ctx context.Context, on device.Device, noise float64) ([]Row, error) {
	l := &lab{ctx: ctx, device: on, noise: noise}
	c.run(l)
	if l.stats.NonFinite > 0 {
		l.rows = append(l.rows, Row{Name: "non-finite samples", Measured: float64(l.stats.NonFinite)})
	}
	if l.stats.CutPaths > 0 {
		l.rows = append(l.rows, Row{Name: "cut paths", Measured: float64(l.stats.CutPaths)})
	}
	return l.rows, l.err
}
