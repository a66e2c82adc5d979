package optics

import (
	"math"
	"math/cmplx"
)

// A sphere holds the Lorenz-Mie series of one homogeneous sphere, as in chapter
// 4 of Bohren and Huffman (1983). Element i is the term of order i + 1.
type sphere struct {
	x    float64 // the size parameter: circumference over wavelength
	a, b []complex128
}

// seriesLength is Wiscombe's (1980) number of terms.
func seriesLength(x float64) int { return int(x + 4.05*math.Cbrt(x) + 2) }

// newSphere takes the index m relative to the host, absorbing if imag(m) > 0.
func newSphere(x float64, m complex128) sphere {
	terms, z := seriesLength(x), m*complex(x, 0)

	// The logarithmic derivative is stable only downward. It forgets its start
	// within a few cube roots of |z| above the turning point.
	derivative := make([]complex128, terms+1)
	var d complex128
	overZ := 1 / z
	for n := max(terms, int(cmplx.Abs(z)+8*math.Cbrt(cmplx.Abs(z)))) + 16; n > 0; n-- {
		if n <= terms {
			derivative[n] = d
		}
		ratio := complex(float64(n), 0) * overZ
		d = ratio - 1/(d+ratio)
	}

	// xi is the Riccati-Bessel function psi - i chi.
	s := sphere{x: x, a: make([]complex128, terms), b: make([]complex128, terms)}
	sin, cos := math.Sincos(x)
	before, xi := complex(cos, sin), complex(sin, -cos)
	for n := 1; n <= terms; n++ {
		before, xi = xi, complex(float64(2*n-1)/x, 0)*xi-before
		coefficient := func(d complex128) complex128 {
			d += complex(float64(n)/x, 0)
			return (d*complex(real(xi), 0) - complex(real(before), 0)) / (d*xi - before)
		}
		s.a[n-1], s.b[n-1] = coefficient(derivative[n]/m), coefficient(derivative[n]*m)
	}
	return s
}

func squared(c complex128) float64 { return real(c)*real(c) + imag(c)*imag(c) }

// efficiencies are cross sections over the sphere's shadow.
func (s sphere) efficiencies() (extinction, scattering float64) {
	for i, a := range s.a {
		weight := 2 * float64(2*i+3) / (s.x * s.x)
		extinction += weight * real(a+s.b[i])
		scattering += weight * (squared(a) + squared(s.b[i]))
	}
	return extinction, scattering
}

// An angularTerm is pi_n + tau_n and pi_n - tau_n, times (2n + 1) / (n (n + 1)).
// In this form the sum and the difference of the two amplitudes each need one
// product a term.
type angularTerm struct{ sum, difference float64 }

func angularTerms(degrees float64, terms int) []angularTerm {
	all := make([]angularTerm, terms)
	mu := math.Cos(degrees * math.Pi / 180)
	before, pi := 0.0, 1.0
	for i := range all {
		n := float64(i + 1)
		tau, weight := n*mu*pi-(n+1)*before, (2*n+1)/(n*(n+1))
		all[i] = angularTerm{weight * (pi + tau), weight * (pi - tau)}
		before, pi = pi, ((2*n+1)*mu*pi-(n+1)*before)/n
	}
	return all
}

// addIntensities adds weight times the scattering efficiency per steradian, for
// unpolarised light, at each angle.
func (s sphere) addIntensities(to []float64, weight float64, angles [][]angularTerm) {
	series := make([][4]float64, len(s.a))
	for i, a := range s.a {
		series[i] = [4]float64{real(a + s.b[i]), imag(a + s.b[i]), real(a - s.b[i]), imag(a - s.b[i])}
	}
	weight /= 4 * math.Pi * s.x * s.x
	for k, terms := range angles {
		var sumRe, sumIm, differenceRe, differenceIm float64
		for i, term := range terms[:len(series)] {
			c := &series[i]
			sumRe += c[0] * term.sum
			sumIm += c[1] * term.sum
			differenceRe += c[2] * term.difference
			differenceIm += c[3] * term.difference
		}
		to[k] += weight * (sumRe*sumRe + sumIm*sumIm + differenceRe*differenceRe + differenceIm*differenceIm)
	}
}
