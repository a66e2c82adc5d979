// Package trees compiles placed meshes into the kernel's geometry tables.
//
// All triangles hang from one eight-wide BVH. Small meshes are sorted into it triangle by triangle. A large one has a
// BVH of its own, which is kept between builds and grafted on: in world space if it is used once and stands still,
// else as an instance. The same objects give the same tables on any number of cores.
package trees

import (
	"context"
	"maps"
	"runtime"
	"slices"

	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/parallel"
	"github.com/tyndall-render/tyndall/scene"
)

// Object is a mesh in its place.
type Object struct {
	Mesh     *scene.Mesh
	ToWorld  scene.Matrix // from the mesh's space, relative to the scene's origin
	ToShape  scene.Matrix // the stretch within ToWorld that makes a shape of a unit mesh, or zero; see Attributes.Local
	Material uint32
	Solid    uint32 // the solid that it bounds, alone or with others; or 0
	Dense    bool   // the solid gets a clearance grid

	// Period makes Mesh the tile of an ocean. It is that wide in X and Z, its opposite borders match, and ToWorld
	// only moves it.
	Period float64
	// Plane makes the object the endless plane through ToWorld's origin that faces +Y. It has no Mesh.
	Plane bool
}

// Result is what a build gives. Objects keep their order. Geometry.Objects and Geometry.Solids are new each time, for
// the caller to complete; the other slices may be those of an earlier result.
type Result struct {
	Geometry table.Geometry
	// Overlaps lists pairs of objects that bound no solid and differ in material, yet share part of a face and face
	// the same way there, so that rounding decides which is seen. Large meshes are not searched for them.
	Overlaps [][2]int
	// Linings lists pairs of a solid's boundary and an object that bounds none, which share part of a face.
	Linings [][2]int
	// Shared holds the area that each of those pairs shares, unless one of the two is endless.
	Shared map[[2]int]float64

	touching bool
}

// Mark sets the features that describe the geometry.
func (r *Result) Mark(features *table.Features) {
	g := &r.Geometry
	features.Instances = slices.ContainsFunc(g.Objects, func(o table.Object) bool {
		return o.Placing == table.Instanced
	})
	features.Touching = r.touching
	features.Ocean = len(g.Planes) > 0 || g.Tile.Period > 0
}

// Builder builds geometry, and keeps what the next build may use again. The zero value is ready.
type Builder struct {
	objects []Object // of the last build
	pieces  map[recipe]*piece
	moved   map[*scene.Mesh]bool
	last    Result
}

// Build compiles the objects. Changing only their materials costs nothing, and moving a large mesh rebuilds its BVH
// once at most.
func (b *Builder) Build(ctx context.Context, objects []Object) (Result, error) {
	same := func(a, b Object) bool {
		a.Material = b.Material
		return a == b
	}
	if b.pieces == nil || !slices.EqualFunc(objects, b.objects, same) {
		if err := b.rebuild(ctx, objects); err != nil {
			return Result{}, err
		}
	}
	result := b.last
	result.Geometry.Objects = slices.Clone(result.Geometry.Objects)
	result.Geometry.Solids = slices.Clone(result.Geometry.Solids)
	for i, object := range objects {
		result.Geometry.Objects[i].Material = object.Material
	}
	inOrder := func(a, b [2]int) int { return slices.Compare(a[:], b[:]) }
	for _, pair := range slices.SortedFunc(maps.Keys(result.Shared), inOrder) {
		if a, b := &objects[pair[0]], &objects[pair[1]]; a.Solid != b.Solid {
			result.Linings = append(result.Linings, pair)
		} else if a.Material != b.Material {
			result.Overlaps = append(result.Overlaps, pair)
		}
	}
	return result, nil
}

func (b *Builder) rebuild(ctx context.Context, objects []Object) error {
	moved := b.movedMeshes(objects)
	recipes := chooseRecipes(objects, moved)
	pieces, err := b.buildPieces(ctx, recipes)
	if err != nil {
		return err
	}
	w, err := assemble(ctx, objects, recipes, pieces)
	if err != nil {
		return err
	}
	w.addAttributes(objects, b.objects, &b.last.Geometry)
	w.addSolids(objects)
	w.addClearances(ctx, objects)
	w.addSkins()
	touching, overlaps := w.markTouching(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}
	*b = Builder{
		slices.Clone(objects), pieces, moved, Result{Geometry: w.Geometry, Shared: overlaps, touching: touching},
	}
	return nil
}

// movedMeshes returns the large meshes that have changed place, in this build or an earlier one.
func (b *Builder) movedMeshes(objects []Object) map[*scene.Mesh]bool {
	moved := map[*scene.Mesh]bool{}
	for i, object := range objects[:min(len(objects), len(b.objects))] {
		if before := b.objects[i]; object.Mesh != nil && object.Mesh == before.Mesh &&
			len(object.Mesh.Triangles) >= ownBVHTriangles {
			moved[object.Mesh] = moved[object.Mesh] || b.moved[object.Mesh] || object.ToWorld != before.ToWorld
		}
	}
	return moved
}

// A repeated mesh is copied into world space, where rays are faster, if it is tiny or all its copies together are few.
const (
	tinyTriangles = 16
	fewTriangles  = 4096
)

func chooseRecipes(objects []Object, moved map[*scene.Mesh]bool) []recipe {
	uses := map[*scene.Mesh]int{}
	for _, object := range objects {
		uses[object.Mesh]++
	}
	unitTriangle := &scene.Mesh{
		Positions: [][3]float32{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, Triangles: [][3]uint32{{0, 1, 2}},
	}
	recipes := make([]recipe, len(objects))
	for i, object := range objects {
		if object.Plane {
			recipes[i] = recipe{mesh: unitTriangle, transform: scene.Translation(scene.Vec{Y: object.ToWorld[1][3]})}
			continue
		}
		size, count := len(object.Mesh.Triangles), uses[object.Mesh]
		repeated := count > 1 && size > tinyTriangles && count*size > fewTriangles
		switch {
		case object.Period > 0:
			corner := object.Mesh.Bounds().Min
			recipes[i] = recipe{
				object.Mesh, scene.Translation(scene.V(-corner.X, 0, -corner.Z)), float32(object.Period), true,
			}
		case (repeated || moved[object.Mesh]) && invertible(object.ToWorld):
			recipes[i] = recipe{mesh: object.Mesh, transform: scene.Identity(), shared: true}
		default:
			recipes[i] = recipe{mesh: object.Mesh, transform: object.ToWorld}
		}
	}
	return recipes
}

// invertible reports whether float32 rays survive the trip into a transform's space.
func invertible(m scene.Matrix) bool {
	forward, back := longestAxis(m), longestAxis(m.Inverse())
	return forward*back < 1e3 && forward < 1e9 && back < 1e9
}

func longestAxis(m scene.Matrix) float64 {
	return max(m.Column(0).Length(), m.Column(1).Length(), m.Column(2).Length())
}

func (b *Builder) buildPieces(ctx context.Context, recipes []recipe) (map[recipe]*piece, error) {
	pieces := map[recipe]*piece{}
	var missing []recipe
	for _, r := range recipes {
		if _, seen := pieces[r]; !seen {
			if pieces[r] = b.pieces[r]; pieces[r] == nil {
				missing = append(missing, r)
			}
		}
	}
	built, failures := make([]*piece, len(missing)), make([]error, len(missing))
	_ = parallel.Each(ctx, runtime.GOMAXPROCS(0), len(missing), func(_, i int) {
		built[i], failures[i] = buildPiece(ctx, missing[i])
	})
	for i, r := range missing {
		if failures[i] != nil {
			return nil, failures[i]
		}
		pieces[r] = built[i]
	}
	return pieces, ctx.Err()
}
