package optics_test

import (
	"fmt"
	"log"

	"github.com/tyndall-render/tyndall/optics"
	"github.com/tyndall-render/tyndall/scene"
)

func ExampleFind() {
	milk, _ := optics.Find("whole-milk")
	material := scene.NewInterface(milk.IOR, milk.Medium())
	fmt.Printf("index %g, scattering %.0f per metre\n", material.IOR, material.Medium.Scattering())
	// Output: index 1.3, scattering {2550 3210 3770} per metre
}

// Fine particles in water scatter blue the most: the Tyndall effect.
func ExampleParticles() {
	colloid := optics.Particles{
		Sizes:         optics.LogNormal(0.03, 1.2, 0.1),
		Index:         func(float64) complex128 { return 1.59 },
		HostIOR:       1.333,
		Concentration: 1e12,
	}
	medium, err := colloid.Medium()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(medium.Scattering().B > 2*medium.Scattering().R)
	// Output: true
}
