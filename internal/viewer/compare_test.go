package viewer

import (
	"math"
	"slices"
	"testing"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/format/picture"
)

func greys(samples float64, values ...float32) *tyndall.Image {
	image := &tyndall.Image{Samples: samples}
	image.Width, image.Height = len(values), 1
	for _, value := range values {
		image.RGB = append(image.RGB, value, value, value)
	}
	image.Layers = []picture.Layer{{Name: "variance", Channels: []string{"R", "G", "B"}, Values: slices.Repeat([]float32{0.01}, len(image.RGB))}}
	return image
}

func TestTheDifferenceIsAShareOfTheTruth(t *testing.T) {
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }
	d, falseColor := compare(greys(1, 0.5, 1.25), greys(pathsInBlock, 1, 1))
	if !near(d.Mean, -0.125) || !near(d.Absolute, 0.375) || !near(d.Noise.Mean, 0.875*0.1/math.Sqrt2) {
		t.Errorf("got %+v, %+v", d, d.Noise)
	}
	if dark, bright := falseColor.pixels().NRGBAAt(0, 0), falseColor.pixels().NRGBAAt(1, 0); dark.B <= dark.R || bright.R <= bright.B {
		t.Errorf("too dark is %v, and too bright %v", dark, bright)
	}
	if d, _ = compare(greys(1, 0.5, 1.25), greys(pathsInBlock/4, 1, 1)); d.Block != 2 || !near(d.Absolute, 0.125) {
		t.Errorf("with fewer paths got %+v", d)
	}
}
