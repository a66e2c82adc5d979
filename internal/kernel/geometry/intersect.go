package geometry

import (
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// skipList lists objects that a ray passes through, or table.None.
type skipList struct{ A, B, C uint32 }

func (u *skipList) holds(object uint32) bool { return object == u.A || object == u.B || object == u.C }

// Intersect finds the nearest surface along a ray, or with anyHit whichever it hits first.
func Intersect(sc *table.Scene, ray *Ray, anyHit bool, hit *Hit) {
	skip := skipList{table.None, table.None, table.None}
	intersectSkipping(sc, ray, anyHit, &skip, hit)
}

func intersectSkipping(sc *table.Scene, ray *Ray, anyHit bool, skip *skipList, hit *Hit) {
	hit.T = ray.TMax
	hit.Object = table.None
	if uint32(len(sc.Geometry.Nodes)) == 0 {
		return
	}
	if sc.Features.Ocean {
		intersectWithOcean(sc, ray, anyHit, skip, hit)
		return
	}
	traverse(sc, 0, ray, anyHit, skip, hit)
}

// Coincident finds the faces of other objects that lie against the hit one, so near that SpawnOrigin would jump them.
// It returns how many it put in others. They share the hit's T.
func Coincident(sc *table.Scene, ray *Ray, hit *Hit, others *[3]Hit) uint32 {
	if !sc.Features.Touching {
		return 0
	}
	triangle := &sc.Geometry.Triangles[sc.Geometry.Faces[hit.Triangle].Triangle]
	if triangle.Rows[table.ErrorBoundTag].Tag&table.Touching == 0 {
		return 0
	}
	var point Point
	Locate(sc, ray, hit, &point)
	// Probing along the normal finds the same faces however nearly the ray itself grazes them.
	probe := Ray{point.Position.AddScaled(point.Normal, point.ErrorBound), point.Normal.Neg(), 2 * point.ErrorBound}
	skip := skipList{hit.Object, table.None, table.None}
	count := uint32(0)
	for range 3 {
		var other Hit
		intersectSkipping(sc, &probe, true, &skip, &other)
		if other.Object == table.None {
			break
		}
		skip = skipList{other.Object, skip.A, skip.B}
		a, b, c := Corners(sc, other.Object, other.Triangle)
		const parallel = 0.99
		if vec.Abs(direction(b.Sub(a).Cross(c.Sub(a))).Dot(point.Normal)) > parallel {
			other.T = hit.T
			others[count] = other
			count++
		}
	}
	return count
}
