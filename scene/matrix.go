package scene

import "math"

// Matrix is an affine transform, indexed by row and then column. It acts on
// column vectors; column 3 is the translation.
type Matrix [3][4]float64

// Identity returns the transform that changes nothing.
func Identity() Matrix { return Matrix{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}} }

// Columns returns the transform that takes the axes to x, y and z, and the origin to origin.
func Columns(x, y, z, origin Vec) Matrix {
	return Matrix{{x.X, y.X, z.X, origin.X}, {x.Y, y.Y, z.Y, origin.Y}, {x.Z, y.Z, z.Z, origin.Z}}
}

// Translation returns the transform that adds offset.
func Translation(offset Vec) Matrix { return Columns(Vec{X: 1}, Vec{Y: 1}, Vec{Z: 1}, offset) }

// Scaling returns the transform that stretches each axis.
func Scaling(k Vec) Matrix { return Columns(Vec{X: k.X}, Vec{Y: k.Y}, Vec{Z: k.Z}, Vec{}) }

// Rotation returns the transform that turns about X, then Y, then Z.
func Rotation(degrees Vec) Matrix {
	sx, cx := sincos(degrees.X)
	sy, cy := sincos(degrees.Y)
	sz, cz := sincos(degrees.Z)
	x := Matrix{{1, 0, 0}, {0, cx, -sx}, {0, sx, cx}}
	y := Matrix{{cy, 0, sy}, {0, 1, 0}, {-sy, 0, cy}}
	z := Matrix{{cz, -sz, 0}, {sz, cz, 0}, {0, 0, 1}}
	return z.Mul(y).Mul(x)
}

// sincos is exact at quarter turns, so that walls turned by them still meet.
func sincos(degrees float64) (sin, cos float64) {
	sin, cos = math.Sincos(math.Mod(degrees, 360) * math.Pi / 180)
	if math.Mod(degrees, 90) == 0 {
		return math.Round(sin), math.Round(cos)
	}
	return sin, cos
}

// Column returns the image of axis i, or of the origin if i is 3.
func (m Matrix) Column(i int) Vec { return Vec{m[0][i], m[1][i], m[2][i]} }

// Mul returns the transform that applies n and then m.
func (m Matrix) Mul(n Matrix) Matrix {
	return Columns(m.Direction(n.Column(0)), m.Direction(n.Column(1)), m.Direction(n.Column(2)), m.Point(n.Column(3)))
}

// Point transforms a point.
func (m Matrix) Point(p Vec) Vec { return m.Direction(p).Add(m.Column(3)) }

// Direction transforms a difference of points. It does not normalise.
func (m Matrix) Direction(d Vec) Vec {
	return m.Column(0).Scale(d.X).Add(m.Column(1).Scale(d.Y)).Add(m.Column(2).Scale(d.Z))
}

// Determinant returns the factor on volumes, negative for a mirror image.
func (m Matrix) Determinant() float64 { return m.Column(0).Dot(m.Column(1).Cross(m.Column(2))) }

// Inverse returns the transform that undoes m, whose determinant must not be zero.
func (m Matrix) Inverse() Matrix {
	x, y, z := m.Column(0), m.Column(1), m.Column(2)
	var inverse Matrix
	for i, row := range [3]Vec{y.Cross(z), z.Cross(x), x.Cross(y)} {
		row = row.Scale(1 / m.Determinant())
		inverse[i] = [4]float64{row.X, row.Y, row.Z, -row.Dot(m.Column(3))}
	}
	return inverse
}

// Axes returns the unit width and height axes of a rectangle that faces along
// direction. A zero up means +Y, or -Z if direction is vertical, which lays the
// width along X and the height along Z.
func Axes(direction, up Vec) (right, top Vec) {
	forward := direction.Unit()
	if up == (Vec{}) {
		up = Vec{Y: 1}
		if parallel(forward, up) {
			up = Vec{Z: -1}
		}
	}
	right = forward.Cross(up).Unit()
	return right, right.Cross(forward)
}

func parallel(a, b Vec) bool { return a.Unit().Cross(b.Unit()).Length() < 1e-9 }
