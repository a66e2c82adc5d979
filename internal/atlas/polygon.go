// Package atlas lays surfaces out in a lightmap: it cuts meshes into flat charts, packs them, finds the texels that
// they cover, and pads what is baked there.
//
// Texel (x, y) is the square from (x, y) to (x+1, y+1). Rows count from the top, as v does in glTF.
package atlas

import "math"

// Point is a place in a chart or in the lightmap.
type Point struct{ X, Y float64 }

// Sub returns p - q.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Lerp returns p at t = 0 and q at t = 1.
func (p Point) Lerp(q Point, t float64) Point { return Point{p.X + (q.X-p.X)*t, p.Y + (q.Y-p.Y)*t} }

// Distance returns the length of p - q.
func (p Point) Distance(q Point) float64 { return math.Hypot(p.X-q.X, p.Y-q.Y) }

// Cross returns the signed area that p and q span. Its products do not fuse, so all processors cover the same texels.
func (p Point) Cross(q Point) float64 { return float64(p.X*q.Y) - float64(p.Y*q.X) }

// Axis is X or Y.
type Axis int

// The axes.
const (
	X Axis = iota
	Y
)

func (p *Point) along(axis Axis) *float64 {
	if axis == X {
		return &p.X
	}
	return &p.Y
}

// Polygon is a convex polygon that winds either way, or a segment.
type Polygon []Point

func (p Polygon) signedArea() float64 {
	sum := 0.0
	for i := 2; i < len(p); i++ {
		sum += p[i-1].Sub(p[0]).Cross(p[i].Sub(p[0]))
	}
	return sum / 2
}

// Area returns the area.
func (p Polygon) Area() float64 { return math.Abs(p.signedArea()) }

// Middle returns the mean of the corners, which lies inside.
func (p Polygon) Middle() Point {
	var mean Point
	for i, corner := range p {
		mean = mean.Lerp(corner, 1/float64(i+1))
	}
	return mean
}

// Contains reports whether a point lies strictly inside.
func (p Polygon) Contains(q Point) bool {
	winding := p.signedArea()
	for i, from := range p {
		if p[(i+1)%len(p)].Sub(from).Cross(q.Sub(from))*winding <= 0 {
			return false
		}
	}
	return true
}

// Span returns the least and the greatest coordinate along an axis.
func (p Polygon) Span(axis Axis) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for i := range p {
		low, high = min(low, *p[i].along(axis)), max(high, *p[i].along(axis))
	}
	return low, high
}

// Between returns the part from low to high along an axis, in the memory of into.
func (p Polygon) Between(axis Axis, low, high float64, into Polygon) Polygon {
	into = into[:0]
	for i, from := range p {
		to := p[(i+1)%len(p)]
		a, b := *from.along(axis), *to.along(axis)
		if a >= low && a <= high {
			into = append(into, from)
		}
		limits := [2]float64{low, high}
		if a > b {
			limits = [2]float64{high, low}
		}
		for _, limit := range limits {
			if min(a, b) < limit && limit < max(a, b) {
				crossing := from.Lerp(to, (limit-a)/(b-a))
				*crossing.along(axis) = limit
				into = append(into, crossing)
			}
		}
	}
	return into
}

// Cover calls visit, row by row, with each texel that holds some of the polygon, and with the area that it holds.
func (p Polygon) Cover(visit func(x, y int, area float64)) {
	var space [3][12]Point
	top, bottom := p.Span(Y)
	for y := math.Floor(top); y < bottom; y++ {
		row := p.Between(Y, y, y+1, space[0][:])
		// The polygon is convex, so it holds all that lies between its chords along the row's two sides.
		upperLeft, upperRight := row.Between(Y, y, y, space[1][:]).Span(X)
		lowerLeft, lowerRight := row.Between(Y, y+1, y+1, space[1][:]).Span(X)
		fullFrom, fullTo := max(upperLeft, lowerLeft), min(upperRight, lowerRight)
		left, right := row.Span(X)
		for x := math.Floor(left); x < right; x++ {
			area := 1.0
			if x < fullFrom || x+1 > fullTo {
				area = row.Between(X, x, x+1, space[2][:]).Area()
			}
			if area > leastArea {
				visit(int(x), int(y), area)
			}
		}
	}
}

// leastArea is above what rounding leaves in a texel that a polygon only touches.
const leastArea = 1e-10

// In returns the part of the polygon that lies in a texel.
func (p Polygon) In(x, y int) Polygon {
	var space [12]Point
	return p.Between(Y, float64(y), float64(y+1), space[:]).Between(X, float64(x), float64(x+1), nil)
}
