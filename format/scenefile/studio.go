package scenefile

import (
	"math"

	"github.com/tyndall-render/tyndall/scene"
)

// softbox is a round lamp with a soft edge.
type softbox struct {
	toward   scene.Vec
	radius   float64 // degrees
	radiance float64
}

// studio returns the environment of a bare model: a grey room, darker toward the
// floor, with key, fill and top lights. A uniform one would hide both shape and
// glass. A surface that faces the default camera gets an irradiance near pi, so
// it shows its own base colour.
func studio() *scene.Image {
	const width, height = 256, 128
	lamps := []softbox{
		{scene.V(-0.6, 0.6, 0.7), 17, 9},
		{scene.V(0.9, 0.25, 0.5), 22, 2.5},
		{scene.V(0.25, 1, -0.35), 20, 3.5},
	}
	image := &scene.Image{Width: width, Height: height}
	for y := range height {
		sinPolar, cosPolar := math.Sincos(math.Pi * (float64(y) + 0.5) / height)
		for x := range width {
			sin, cos := math.Sincos(2 * math.Pi * ((float64(x)+0.5)/width - 0.5))
			direction := scene.V(sinPolar*sin, cosPolar, -sinPolar*cos)
			radiance := 0.08 + 0.32*smoothstep(-0.45, 0.6, direction.Y) + 0.15*smoothstep(0, 1, direction.Z)
			for _, lamp := range lamps {
				degrees := math.Acos(min(1, direction.Dot(lamp.toward.Unit()))) * 180 / math.Pi
				radiance += lamp.radiance * (1 - smoothstep(0.8, 1.2, degrees/lamp.radius))
			}
			grey := float32(radiance)
			image.Floats = append(image.Floats, grey, grey, grey, 1)
		}
	}
	return image
}

func smoothstep(low, high, x float64) float64 {
	t := min(max((x-low)/(high-low), 0), 1)
	return t * t * (3 - 2*t)
}
