package shape

import (
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/scene"
)

// Enclosure says whether a surface has an inside.
type Enclosure int

// What [Enclose] may find.
const (
	Closed    Enclosure = iota
	Open                // it has a hole, or neighbouring triangles wind opposite ways
	InsideOut           // it is closed, but its triangles face inward
)

// Enclose tests meshes that lie in one space as one surface. Vertices at the same position count as one, so seams in
// normals or texture coordinates do not open it.
func Enclose(meshes ...*scene.Mesh) Enclosure {
	var positions [][3]float32
	for _, m := range meshes {
		positions = append(positions, m.Positions...)
	}
	welded := Weld(positions)
	// A closed surface runs along each edge as often one way as the other.
	var upward, downward []uint64
	volume, first := 0.0, uint32(0)
	for _, m := range meshes {
		for _, t := range m.Triangles {
			for i := range 3 {
				if from, to := uint64(welded[first+t[i]]), uint64(welded[first+t[(i+1)%3]]); from < to {
					upward = append(upward, from<<32|to)
				} else if to < from {
					downward = append(downward, to<<32|from)
				}
			}
			apex := vertexAt(positions[0])
			a, b, c := vertexAt(m.Positions[t[0]]).Sub(apex), vertexAt(m.Positions[t[1]]).Sub(apex), vertexAt(m.Positions[t[2]]).Sub(apex)
			volume += a.Dot(b.Cross(c))
		}
		first += uint32(len(m.Positions))
	}
	slices.Sort(upward)
	slices.Sort(downward)
	switch {
	case !slices.Equal(upward, downward):
		return Open
	case volume < 0:
		return InsideOut
	}
	return Closed
}

// Smoothed returns a mesh with a normal at each vertex: the mean of the faces that meet at its position, weighted by
// their angles there, which does not depend on how a face is cut into triangles (Thürmer and Wüthrich 1998).
func Smoothed(m *scene.Mesh) *scene.Mesh {
	welded := Weld(m.Positions)
	sums := make([]scene.Vec, len(m.Positions))
	for _, t := range m.Triangles {
		corners := [3]scene.Vec{vertexAt(m.Positions[t[0]]), vertexAt(m.Positions[t[1]]), vertexAt(m.Positions[t[2]])}
		across := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
		normal, twiceArea := across.Unit(), across.Length()
		for i, corner := range corners {
			angle := math.Atan2(twiceArea, corners[(i+1)%3].Sub(corner).Dot(corners[(i+2)%3].Sub(corner)))
			sums[welded[t[i]]] = sums[welded[t[i]]].Add(normal.Scale(angle))
		}
	}
	out := *m
	out.Normals = make([][3]float32, len(m.Positions))
	for i := range out.Normals {
		n := sums[welded[i]].Unit()
		out.Normals[i] = [3]float32{float32(n.X), float32(n.Y), float32(n.Z)}
	}
	return &out
}

// Weld returns, for each position, the index of the first that equals it.
func Weld(positions [][3]float32) []uint32 {
	firstAt := make(map[[3]uint32]uint32, len(positions))
	welded := make([]uint32, len(positions))
	for i, p := range positions {
		// Adding zero turns -0 into 0.
		key := [3]uint32{math.Float32bits(p[0] + 0), math.Float32bits(p[1] + 0), math.Float32bits(p[2] + 0)}
		first, seen := firstAt[key]
		if !seen {
			first = uint32(i)
			firstAt[key] = first
		}
		welded[i] = first
	}
	return welded
}

func vertexAt(p [3]float32) scene.Vec { return scene.V(float64(p[0]), float64(p[1]), float64(p[2])) }
