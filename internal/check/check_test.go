package check

import (
	"testing"

	"github.com/tyndall-render/tyndall/internal/device"
)

func runAll(t *testing.T, on device.Device, noise float64) {
	defer on.Close()
	for _, c := range All() {
		t.Run(c.Name, func(t *testing.T) {
			rows, err := c.Run(t.Context(), on, noise)
			if err != nil || len(rows) == 0 {
				t.Fatalf("%d rows, error %v", len(rows), err)
			}
			for _, row := range rows {
				if row.Passed() {
					t.Log(row)
				} else {
					t.Error("FAILED ", row)
				}
			}
		})
	}
}

func TestCPU(t *testing.T) {
	on, err := device.Open("cpu", 0)
	if err != nil {
		t.Fatal(err)
	}
	runAll(t, on, 1)
}

func TestGPU(t *testing.T) {
	on, err := device.Open("gpu", 0)
	if err != nil {
		t.Skip(err)
	}
	runAll(t, on, 4)
}

func TestRowsFailWhenWrongOrTooNoisy(t *testing.T) {
	good := Row{Expected: 2, Measured: 2.01, StdErr: 0.002, Allowance: 0.002, NoiseLimit: 0.001}
	wrong, noisy := good, good
	wrong.Measured, noisy.StdErr = 2.013, 0.003
	if !good.Passed() || wrong.Passed() || noisy.Passed() {
		t.Fatal(good.Passed(), wrong.Passed(), noisy.Passed())
	}
}
