package chisquare

import (
	"math"
	"testing"

	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

var tilted = vec.V3{X: 0.48, Y: 0.6, Z: 0.64}

// phong draws from cos^drawn about the tilted axis, and claims scale times the density of cos^claimed.
func phong(drawn, claimed, scale float64) Sampler {
	return Sampler{
		Sample: func(next func() float32) (vec.V3, bool) {
			cosine := math.Pow(1-float64(next()), 1/(drawn+1))
			return tilted.Turn(float32(cosine), float32(math.Sqrt(1-cosine*cosine)), next()), true
		},
		Density: func(d vec.V3) float32 {
			if d.Dot(tilted) <= 0 {
				return 0
			}
			return float32(scale * (claimed + 1) / (2 * math.Pi) * math.Pow(float64(d.Dot(tilted)), claimed))
		},
	}
}

func TestCorrectSamplersPass(t *testing.T) {
	for _, exponent := range []float64{0, 1, 30, 2000} {
		s := phong(exponent, exponent, 1)
		if exponent > 100 {
			s.Axis = tilted
		}
		if err := Test(s); err != nil {
			t.Errorf("exponent %g: %v", exponent, err)
		}
	}
}

func TestFaultySamplersFail(t *testing.T) {
	dropping := phong(1, 1, 1)
	dropping.Sample = func(next func() float32) (vec.V3, bool) {
		d, _ := phong(1, 1, 1).Sample(next)
		return d, d.X < 0.98
	}
	malformed := phong(1, 1, 1)
	malformed.Sample = func(func() float32) (vec.V3, bool) { return vec.Splat(float32(math.NaN())), true }
	for name, s := range map[string]Sampler{
		"shape 7% off": phong(30, 32, 1), "scale 5% off": phong(1, 1, 1.05), "a hole": dropping,
		"NaN direction": malformed, "NaN density": phong(1, 1, math.NaN()),
	} {
		if Test(s) == nil {
			t.Errorf("%s passed", name)
		}
	}
}
