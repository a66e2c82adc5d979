package geometry

import "github.com/tyndall-render/tyndall/internal/kernel/table"

// walk is walkInGo, or its equal in assembly where the processor allows.
//
//wgsl:as walkInGo
func walk(sc *table.Scene, root uint32, ray *Ray, anyHit bool, skip *unseen, hit *Hit) {
	if hasAVX2 {
		walkAVX2(&sc.Geometry, root, ray, anyHit, skip, hit)
	} else {
		walkInGo(sc, root, ray, anyHit, skip, hit)
	}
}
