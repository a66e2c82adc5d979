// Package check holds the physical checks that `tyndall check` and the tests run. Each traces a small scene through the
// engine that a render uses, and compares the result with a closed form, a published table, package reference, or a
// scene that must give the same.
package check

import (
	"context"
	"errors"
	"hash/crc32"
	"slices"

	"github.com/tyndall-render/tyndall/internal/device"
)

// ErrNeedsGPU is returned by a check that would otherwise compare the CPU with itself.
var ErrNeedsGPU = errors.New("it compares a GPU with the CPU, so it needs --device gpu")

// Check is one experiment, which gives one or more rows.
type Check struct {
	Name string
	run  func(*lab)
}

// All returns the checks in the order in which they are shown.
func All() []Check {
	return slices.Concat(
		samplerChecks(), lightChecks(), slabChecks(), furnaceChecks(), boundaryChecks(), extremeChecks(), waterChecks(),
		materialChecks(),
		causticChecks(), referenceChecks(), oceanChecks(), techniqueChecks(), combinationChecks(), volumeChecks(),
		timeChecks(), tallyChecks(), readingChecks(), seaChecks(), guidingChecks(), rateChecks(),
		bakeChecks(), lightPathChecks(), lampChecks(), spectralChecks(), previewChecks())
}

// Run runs the check on a device. Noise multiplies the standard error at which each traced row stops: a half takes
// four times as long. A non-finite sample or a cut path adds a row that fails.
func (c Check) Run(ctx context.Context, on device.Device, noise float64) ([]Row, error) {
	// Each check has seeds of its own, so that the rows of all of them are independent and can be pooled.
	l := &lab{ctx: ctx, device: on, noise: noise, seed: int(crc32.ChecksumIEEE([]byte(c.Name)) >> 2)}
	c.run(l)
	if l.stats.NonFinite > 0 {
		l.rows = append(l.rows, Row{Name: "non-finite samples", Measured: float64(l.stats.NonFinite)})
	}
	if l.stats.CutPaths > 0 {
		l.rows = append(l.rows, Row{Name: "cut paths", Measured: float64(l.stats.CutPaths)})
	}
	return l.rows, l.err
}
