package scene

import "math"

// Vec is a point or a direction.
type Vec struct{ X, Y, Z float64 }

// V is short for Vec{X: x, Y: y, Z: z}.
func V(x, y, z float64) Vec { return Vec{x, y, z} }

// Add returns a + b.
func (a Vec) Add(b Vec) Vec { return Vec{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub returns a - b.
func (a Vec) Sub(b Vec) Vec { return Vec{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Scale returns k a.
func (a Vec) Scale(k float64) Vec { return Vec{k * a.X, k * a.Y, k * a.Z} }

// Dot returns the scalar product.
func (a Vec) Dot(b Vec) float64 { return a.X*b.X + a.Y*b.Y + a.Z*b.Z }

// Cross returns the vector product.
func (a Vec) Cross(b Vec) Vec {
	return Vec{a.Y*b.Z - a.Z*b.Y, a.Z*b.X - a.X*b.Z, a.X*b.Y - a.Y*b.X}
}

// Length returns the Euclidean length.
func (a Vec) Length() float64 { return math.Sqrt(a.Dot(a)) }

// Unit returns a at length 1. The zero vector stays zero.
func (a Vec) Unit() Vec {
	length := a.Length()
	if length == 0 {
		return Vec{}
	}
	return Vec{a.X / length, a.Y / length, a.Z / length}
}

// Min returns the smaller of each component.
func (a Vec) Min(b Vec) Vec { return Vec{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max returns the larger of each component.
func (a Vec) Max(b Vec) Vec { return Vec{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Color is linear Rec. 709, or any quantity given for each of its channels.
type Color struct{ R, G, B float64 }

// RGB is short for Color{R: r, G: g, B: b}.
func RGB(r, g, b float64) Color { return Color{r, g, b} }

// Gray returns the colour with v in every channel.
func Gray(v float64) Color { return Color{v, v, v} }

// Add returns a + b.
func (a Color) Add(b Color) Color { return Color{a.R + b.R, a.G + b.G, a.B + b.B} }

// Mul returns the product, channel by channel.
func (a Color) Mul(b Color) Color { return Color{a.R * b.R, a.G * b.G, a.B * b.B} }

// Scale returns k a.
func (a Color) Scale(k float64) Color { return Color{k * a.R, k * a.G, k * a.B} }

// Max returns the largest channel.
func (a Color) Max() float64 { return max(a.R, a.G, a.B) }

// Box is an axis-aligned box. It is empty if Min exceeds Max.
type Box struct{ Min, Max Vec }

func emptyBox() Box {
	far := math.Inf(1)
	return Box{Vec{far, far, far}, Vec{-far, -far, -far}}
}

func centredBox(size Vec) Box { return Box{size.Scale(-0.5), size.Scale(0.5)} }

// Empty reports whether the box holds no point.
func (b Box) Empty() bool { return b.Min.X > b.Max.X || b.Min.Y > b.Max.Y || b.Min.Z > b.Max.Z }

func (b Box) union(c Box) Box { return Box{b.Min.Min(c.Min), b.Max.Max(c.Max)} }

// Transformed returns the box around b's corners after m.
func (b Box) Transformed(m Matrix) Box {
	out := emptyBox()
	if b.Empty() {
		return out
	}
	ends := [2]Vec{b.Min, b.Max}
	for i := range 8 {
		p := m.Point(Vec{ends[i&1].X, ends[i>>1&1].Y, ends[i>>2].Z})
		out = out.union(Box{p, p})
	}
	return out
}
