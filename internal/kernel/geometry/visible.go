package geometry

import (
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// maxCullingCasts bounds a step. A ray that has passed half as many hidden faces sees the next one.
const maxCullingCasts = 256

// IntersectVisible is Intersect, but a ray that comes straight from the camera passes the faces that are hidden from
// it: the backs of single-sided ones, those before the near plane or beyond the far one, and those of unseen objects.
func IntersectVisible(sc *table.Scene, ray *Ray, fromCamera bool, hit *Hit) {
	if !sc.Features.Culling {
		Intersect(sc, ray, false, hit)
		return
	}
	none := skipList{table.None, table.None, table.None}
	skip, rest := none, *ray
	start, past := float32(0), float32(0) // along the ray: where rest starts, and where the last hidden face ends
	for cast := range uint32(maxCullingCasts) {
		intersectSkipping(sc, &rest, false, &skip, hit)
		if !fromCamera {
			return
		}
		hit.T += start
		isLast := cast >= maxCullingCasts-2 && skip.A == table.None
		if hit.Object == table.None && skip.A == table.None || isLast {
			return
		}
		if hit.Object != table.None {
			thickness := hiddenThickness(sc, ray, hit)
			if thickness == 0 {
				return
			}
			if skip.A == table.None {
				// Another object's face may lie in the same plane, as the other side of a wall often does.
				start, past = max(start, hit.T-thickness), hit.T+thickness
			}
		}
		if hit.Object != table.None && skip.C == table.None && cast < maxCullingCasts-2 {
			skip = skipList{hit.Object, skip.A, skip.B}
			rest.TMax = min(past, ray.TMax) - start
		} else {
			skip, start = none, min(past, ray.TMax)
			rest.TMax = ray.TMax - start
		}
		rest.Origin = ray.Origin.AddScaled(ray.Direction, start)
	}
}

// IsHidden reports whether a ray from the camera passes the face that it has hit.
func IsHidden(sc *table.Scene, ray *Ray, hit *Hit) bool { return hiddenThickness(sc, ray, hit) > 0 }

// hiddenThickness returns 0 if the camera sees a hit. Otherwise it returns how far along the ray rounding may have
// moved the face.
func hiddenThickness(sc *table.Scene, ray *Ray, hit *Hit) float32 {
	object, camera := &sc.Geometry.Objects[hit.Object], &sc.Job.Camera
	a, b, c := Corners(sc, hit.Object, hit.Triangle)
	cosine := direction(b.Sub(a).Cross(c.Sub(a))).Dot(ray.Direction) * Winding(sc, hit.Object)
	offset := ray.Origin.Sub(camera.Position).AddScaled(ray.Direction, hit.T)
	depth := offset.Dot(camera.Forward)
	if camera.Projection >= table.Panorama {
		depth = offset.Length()
	}
	isClipped := (camera.Near > 0 && depth < camera.Near || camera.Far > 0 && depth > camera.Far) && object.Solid == 0
	isUnseen := object.Solid == 0 && table.ObjectIs(sc, hit.Object, table.Unseen) // medium.CrossVisible takes solids
	if !isClipped && !isUnseen && !(cosine > 0 && IsSingleSided(sc, object.Material)) {
		return 0
	}
	reach := ray.Origin.Length() + hit.T + a.Length() + b.Length() + c.Length()
	return 4 * Rounding * reach / max(vec.Abs(cosine), 0.01)
}

// IsSingleSided reports whether the back of a material's faces is dark, and hidden from the camera.
func IsSingleSided(sc *table.Scene, material uint32) bool {
	return sc.Features.Culling && sc.Shading.Materials[material].Flags&table.SingleSided != 0
}

// Winding is 1 if an object's Corners run anticlockwise seen from the front, and else -1.
func Winding(sc *table.Scene, object uint32) float32 {
	if placed := &sc.Geometry.Objects[object]; placed.Placing == table.Instanced {
		return placed.Handedness
	}
	return 1
}
