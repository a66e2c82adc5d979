package optics

import (
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/scene"
)

// The visible range, in nanometres.
const shortestWave, longestWave = 380, 730

// A band is one wavelength of the rule that turns a spectrum into a colour. In
// each channel the weights sum to 1.
type band struct {
	nanometres float64
	weight     scene.Color
}

func bands(step float64) []band {
	var all []band
	var sum scene.Color
	for nm := float64(shortestWave); nm <= longestWave; nm += step {
		weight := matching(nm).Scale(daylight(nm))
		all, sum = append(all, band{nm, weight}), sum.Add(weight)
	}
	for i := range all {
		all[i].weight = all[i].weight.Mul(inverse(sum))
	}
	return all
}

func inverse(c scene.Color) scene.Color { return scene.RGB(1/c.R, 1/c.G, 1/c.B) }

// toRGB is the mean of a coefficient over each channel's band.
func toRGB(coefficient func(nanometres float64) float64) (mean scene.Color) {
	for _, b := range bands(5) {
		mean = mean.Add(b.weight.Scale(coefficient(b.nanometres)))
	}
	return mean
}

// matching is the main lobe of each Rec. 709 colour matching function, from the fit
// to the CIE 1931 observer by Wyman, Sloan and Shirley (2013). Red's small lobe in
// the violet goes with the negative lobe that offsets it.
func matching(nm float64) scene.Color {
	lobe := func(peak, below, above float64) float64 {
		t := (nm - peak) * above
		if nm < peak {
			t = (nm - peak) * below
		}
		return math.Exp(-t * t / 2)
	}
	x := 0.362*lobe(442, 0.0624, 0.0374) + 1.056*lobe(599.8, 0.0264, 0.0323) - 0.065*lobe(501.1, 0.0490, 0.0382)
	y := 0.821*lobe(568.8, 0.0213, 0.0247) + 0.286*lobe(530.9, 0.0613, 0.0322)
	z := 1.217*lobe(437, 0.0845, 0.0278) + 0.681*lobe(459, 0.0385, 0.0725)
	c := scene.Color{G: max(0, -0.9692660*x+1.8760108*y+0.0415560*z)}
	if nm > 530 { // red and blue are both negative here
		c.R = max(0, 3.2404542*x-1.5371385*y-0.4985314*z)
	} else {
		c.B = max(0, 0.0556434*x-0.2040259*y+1.0572252*z)
	}
	return c
}

// daylight is a black body at D65's colour temperature, on any scale.
func daylight(nm float64) float64 {
	const secondRadiationConstant, kelvins = 1.4388e7, 6504 // nm K, and K
	return math.Pow(nm/560, -5) / math.Expm1(secondRadiationConstant/(nm*kelvins))
}

// A spectrum goes in straight lines between its values, and holds the first and last.
type spectrum struct{ nanometres, values []float64 }

func evenSpectrum(first, step float64, values ...float64) spectrum {
	s := spectrum{values: values}
	for i := range values {
		s.nanometres = append(s.nanometres, first+step*float64(i))
	}
	return s
}

func (s spectrum) at(nm float64) float64 {
	next, _ := slices.BinarySearch(s.nanometres, nm)
	if next == 0 || next == len(s.values) {
		return s.values[min(next, len(s.values)-1)]
	}
	t := (nm - s.nanometres[next-1]) / (s.nanometres[next] - s.nanometres[next-1])
	return (1-t)*s.values[next-1] + t*s.values[next]
}
