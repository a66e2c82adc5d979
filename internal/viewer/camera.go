package viewer

import (
	"cmp"
	"math"

	"github.com/tyndall-render/tyndall/scene"
)

// resolvedCamera is the scene's camera at its present time, in a form that a scene may hold.
func resolvedCamera(s *scene.Scene) scene.Camera {
	c := s.CameraAt(s.Render.Time)
	if c.Name = ""; c.Intrinsics != nil {
		c.FOV = 0
	}
	return c
}

func (d *document) goHome() { d.scene.Camera = d.home }

// move changes the view. For orbit, look and pan, by is in heights of the picture, to the right and down. For zoom its
// Y is in doublings of the distance. For fly it is to the right, up and ahead, in distances to what is looked at.
func (d *document) move(how string, by scene.Vec) error {
	const degreesPerHeight = 180
	before := d.scene.Camera
	c := resolvedCamera(d.scene)
	c.FocusDistance = before.FocusDistance // if unset, it goes on following LookAt
	sight := c.LookAt.Sub(c.Position)
	right, top := scene.Axes(sight, c.Up)
	shift := func(offset scene.Vec) { c.Position, c.LookAt = c.Position.Add(offset), c.LookAt.Add(offset) }
	switch how {
	case "orbit":
		sight, c.Up = turn(sight, top, d.pole(), by.X*degreesPerHeight, by.Y*degreesPerHeight)
		c.Position = c.LookAt.Sub(sight)
	case "look":
		sight, c.Up = turn(sight, top, d.pole(), by.X*degreesPerHeight/2, by.Y*degreesPerHeight/2)
		c.LookAt = c.Position.Add(sight)
	case "pan":
		height := 2 * sight.Length() * math.Tan(d.scene.CameraAt(d.scene.Render.Time).FOV*math.Pi/360)
		if c.Projection == scene.Orthographic {
			height = c.Height
		}
		shift(right.Scale(-by.X).Add(top.Scale(by.Y)).Scale(height))
	case "zoom":
		if scale := math.Exp2(by.Y); c.Projection == scene.Orthographic {
			c.Height *= scale
		} else {
			// Any nearer, rounding would lose the direction.
			nearest := 1e-6 * max(1, c.LookAt.Length())
			c.Position = c.LookAt.Sub(sight.Unit().Scale(max(sight.Length()*scale, nearest)))
		}
	case "fly":
		shift(right.Scale(by.X).Add(d.pole().Scale(by.Y)).Scale(sight.Length()).Add(sight.Scale(by.Z)))
	}
	if _, level := scene.Axes(c.LookAt.Sub(c.Position), scene.Vec{}); level.Sub(c.Up).Length() < 1e-9 {
		c.Up = scene.Vec{} // a saved scene need not state it
	}
	d.scene.Camera = c
	err := d.scene.Validate()
	if err != nil {
		d.scene.Camera = before
	}
	return err
}

// pole is the axis that the view turns about: Y, unless the file's camera takes Z for up and does not look along Y.
func (d *document) pole() scene.Vec {
	home, z := d.home, scene.V(0, 0, 1)
	if cmp.Or(home.Up, scene.V(0, 1, 0)).Unit() == z && math.Abs(home.LookAt.Sub(home.Position).Unit().Y) < 1 {
		return z
	}
	return scene.V(0, 1, 0)
}

// turn swings a line of sight and its top to the right and down, by degrees. It stops short of the poles, so that the
// picture never turns over.
func turn(sight, top, pole scene.Vec, right, down float64) (scene.Vec, scene.Vec) {
	const steepest = 89.5
	rise := math.Asin(min(max(sight.Unit().Dot(pole), -1), 1)) * 180 / math.Pi
	lift := min(max(rise-down, min(rise, -steepest)), max(rise, steepest)) - rise
	across := sight.Cross(pole)
	if across.Length() < 1e-9*sight.Length() {
		across = sight.Cross(top)
	}
	swing := func(v scene.Vec) scene.Vec { return rotate(rotate(v, across.Unit(), lift), pole, -right) }
	return swing(sight), swing(top)
}

// rotate is Rodrigues' formula.
func rotate(v, axis scene.Vec, degrees float64) scene.Vec {
	sine, cosine := math.Sincos(degrees * math.Pi / 180)
	return v.Scale(cosine).Add(axis.Cross(v).Scale(sine)).Add(axis.Scale(axis.Dot(v) * (1 - cosine)))
}
