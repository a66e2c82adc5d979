package refractors

import (
	"runtime"

	"github.com/tyndall-render/tyndall/internal/convert"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/internal/parallel"
	"github.com/tyndall-render/tyndall/scene"
)

// meshDepth is the most levels in a mesh's BVH. The rest of table.RefractorDepth is for the BVH above it.
const meshDepth = 12

// meshBVH is the BVH of one mesh in its own space.
type meshBVH struct {
	nodes  []table.RefractorNode
	facets []table.Facet
	root   uint32 // table.None if the mesh has no area
	bounds bounds
}

// triangle has its corners anticlockwise seen from outside.
type triangle struct {
	corners [3]scene.Vec
	normals [3]scene.Vec // the shading normal is their linear blend, normalised
	flat    bool         // they are all the normal of its plane
}

func newMeshBVH(mesh *scene.Mesh, stretch scene.Matrix) *meshBVH {
	if mesh == nil {
		plane := table.Facet{Kind: table.FacetEndless, X: vec.V3{X: 1}, Z: vec.V3{Y: 1}, Normal: vec.V3{Z: 1}}
		return &meshBVH{facets: []table.Facet{plane}, root: table.BranchFacet}
	}
	source := newSurface(mesh, stretch)
	source.coverFlatFaces()
	tree := &meshBVH{root: table.None, bounds: emptyBounds()}
	items := make([]item, 0, source.count())
	for i := range source.count() {
		if t, ok := source.triangle(i); ok {
			items = append(items, item{t.bounds(), uint32(i)})
			tree.bounds.add(&items[len(items)-1].bounds)
		}
	}
	if len(items) == 0 {
		return tree
	}
	order := make([]uint32, 0, len(items))
	tree.root = grow(&tree.nodes, items, meshDepth, 2, func(leaf []item) uint32 {
		branch := table.BranchFacet | uint32(len(leaf)-1)<<30 | uint32(len(order))
		for _, it := range leaf {
			order = append(order, it.id)
		}
		return branch
	})
	// A balanced second attempt makes its leaves again, so the first attempt's may lie unused at the start.
	tree.facets = make([]table.Facet, len(order))
	parallel.Spans(runtime.GOMAXPROCS(0), len(order), 1<<12, func(first, end int) {
		for i := first; i < end; i++ {
			t, _ := source.triangle(int(order[i]))
			tree.facets[i] = t.facet()
		}
	})
	return tree
}

// surface reads the triangles of a stretched mesh, and after them the covers that stand for some of those.
type surface struct {
	mesh             *scene.Mesh
	stretch, normals scene.Matrix
	covered          []bool
	covers           []triangle
}

func newSurface(mesh *scene.Mesh, stretch scene.Matrix) *surface {
	inverse := stretch.Inverse()
	s := &surface{mesh: mesh, stretch: stretch, covered: make([]bool, len(mesh.Triangles))}
	for i := range 3 {
		for k := range 3 {
			s.normals[i][k] = inverse[k][i]
		}
	}
	return s
}

func (s *surface) count() int { return len(s.mesh.Triangles) + len(s.covers) }

// triangle returns triangle i, unless it is covered or has no area.
func (s *surface) triangle(i int) (triangle, bool) {
	if i >= len(s.mesh.Triangles) {
		return s.covers[i-len(s.mesh.Triangles)], true
	}
	var t triangle
	stretched, vertices := s.stretch != scene.Identity(), s.mesh.Triangles[i]
	if stretched && s.stretch.Determinant() < 0 {
		vertices[1], vertices[2] = vertices[2], vertices[1]
	}
	for k, vertex := range vertices {
		t.corners[k] = convert.Vec(s.mesh.Positions[vertex])
		if len(s.mesh.Normals) > 0 {
			t.normals[k] = convert.Vec(s.mesh.Normals[vertex]).Unit()
		}
		if stretched {
			t.corners[k], t.normals[k] = s.stretch.Point(t.corners[k]), s.normals.Direction(t.normals[k])
		}
	}
	plane := t.area().Unit()
	if s.covered[i] || plane == (scene.Vec{}) {
		return t, false
	}
	longest := max(t.normals[0].Length(), t.normals[1].Length(), t.normals[2].Length())
	if t.normals[0].Add(t.normals[1]).Add(t.normals[2]).Dot(plane) < 0 {
		longest = -longest
	}
	t.flat = true
	for k := 0; k < 3 && longest != 0; k++ {
		t.normals[k] = t.normals[k].Scale(1 / longest)
		t.flat = t.flat && t.normals[k].Sub(plane).Length() < flatness
	}
	if t.flat {
		t.normals = [3]scene.Vec{plane, plane, plane}
	}
	return t, true
}

// flatness is the angle, in radians, within which two float32 normals count as one.
const flatness = 1e-6

// area returns the outward normal times twice the area.
func (t *triangle) area() scene.Vec {
	return t.corners[1].Sub(t.corners[0]).Cross(t.corners[2].Sub(t.corners[0]))
}

func (t *triangle) bounds() bounds {
	positions := scene.Box{
		Min: t.corners[0].Min(t.corners[1]).Min(t.corners[2]), Max: t.corners[0].Max(t.corners[1]).Max(t.corners[2]),
	}
	a, b, c := t.normals[0].Unit(), t.normals[1].Unit(), t.normals[2].Unit()
	// A blend of three unit vectors lies in their box, and normalising stretches it by no more than 1/shortest.
	axis := a.Add(b).Add(c).Unit()
	shortest := min(axis.Dot(a), axis.Dot(b), axis.Dot(c))
	normals := scene.Box{Min: scene.V(-1, -1, -1), Max: scene.V(1, 1, 1)}
	if shortest > 0.01 {
		low, high := a.Min(b).Min(c), a.Max(b).Max(c)
		normals = scene.Box{Min: low.Min(low.Scale(1 / shortest)), Max: high.Max(high.Scale(1 / shortest))}
	}
	return newBounds(positions, normals)
}

func (t *triangle) facet() table.Facet {
	toB, toC := t.corners[1].Sub(t.corners[0]), t.corners[2].Sub(t.corners[0])
	x, z := toB.Unit(), t.area().Unit()
	y := z.Cross(x)
	base, apexX, apexY := toB.Length(), toC.Dot(x), toC.Dot(y)
	f := table.Facet{
		Origin: vec.Narrow(t.corners[0]), Kind: table.FacetFlat, X: vec.Narrow(x), Z: vec.Narrow(z),
		Normal: vec.V3{Z: 1},
		Base:   float32(base), Apex: vec.V2{X: float32(apexX), Y: float32(apexY)}, Radius: float32(radius(t.corners)),
	}
	if t.flat {
		return f
	}
	local := func(v scene.Vec) vec.V3 { return vec.Narrow(scene.V(v.Dot(x), v.Dot(y), v.Dot(z))) }
	alongX := t.normals[1].Sub(t.normals[0]).Scale(1 / base)
	alongY := t.normals[2].Sub(t.normals[0]).Sub(alongX.Scale(apexX)).Scale(1 / apexY)
	f.Kind, f.Turn = table.FacetCurved, float32(radius(t.normals))
	f.Normal, f.NormalX, f.NormalY = local(t.normals[0]), local(alongX), local(alongY)
	return f
}

// radius returns the distance from the mean of three points to the farthest.
func radius(p [3]scene.Vec) float64 {
	mean := p[0].Add(p[1]).Add(p[2]).Scale(1.0 / 3)
	return max(p[0].Sub(mean).Length(), p[1].Sub(mean).Length(), p[2].Sub(mean).Length())
}
