package scene_test

import (
	"fmt"

	"github.com/tyndall-render/tyndall/scene"
)

func ExampleScene_Validate() {
	milk := &scene.Medium{Name: "milk", Lobes: []scene.Lobe{
		{Scattering: scene.RGB(51, 64, 75), Phase: scene.HenyeyGreenstein, G: 1},
	}}
	s := &scene.Scene{
		Media:  []*scene.Medium{milk},
		Shapes: []*scene.Shape{{Type: scene.ShapeSphere, Radius: 0.5, Material: scene.NewInterface(1.35, milk)}},
		Lights: []*scene.Light{{Type: scene.LightSun, Direction: scene.V(1, -2, 0), Irradiance: scene.Gray(3)}},
	}
	fmt.Println(s.Validate())

	milk.Lobes[0].G = 0.5
	fmt.Println(s.Validate())
	// Output:
	// media.milk.lobes[0].g: must be above -1 and below 1, not 1
	// <nil>
}
