package light

import (
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// The light BVH (Conty and Kulla 2018) holds the finite lights. It picks a light by importance, and it finds the
// spheres and rectangles that a ray hits.

// PickFinite picks a finite light for a receiver at from or, if along is not zero, for the segment from there to
// from + along. It returns the light and its pmf. The pmf is 0 if the walk ends among lights that all face away.
func PickFinite(sc *table.Scene, from, along vec.V3, u float32) (uint32, float32) {
	if !sc.Features.LightBVH {
		return sc.Lights.BVH[0].Light, 1
	}
	node := uint32(0)
	pmf := float32(1)
	rest := u
	for sc.Lights.BVH[node].Light == table.None {
		first := firstChildPMF(sc, node, from, along)
		if rest < first {
			rest /= first
			pmf *= first
			node++
		} else if first < 0 {
			return 0, 0
		} else {
			rest = (rest - first) / (1 - first)
			pmf *= 1 - first
			node = sc.Lights.BVH[node+1].Skip
		}
		rest = min(rest, vec.BelowOne)
	}
	return sc.Lights.BVH[node].Light, pmf
}

// FinitePMF returns the probability that PickFinite picks this light for a receiver at from.
func FinitePMF(sc *table.Scene, index uint32, from vec.V3) float32 {
	if !sc.Features.LightBVH {
		return 1
	}
	leaf := sc.Lights.List[index].Node
	node := uint32(0)
	pmf := float32(1)
	for node != leaf {
		first := firstChildPMF(sc, node, from, vec.V3{})
		if first < 0 {
			return 0
		}
		second := sc.Lights.BVH[node+1].Skip
		if leaf < second {
			pmf *= first
			node++
		} else {
			pmf *= 1 - first
			node = second
		}
	}
	return pmf
}

// firstChildPMF returns the probability of descending to a node's first child, or -1 if neither child has importance.
func firstChildPMF(sc *table.Scene, node uint32, from, along vec.V3) float32 {
	first := importance(sc, &sc.Lights.BVH[node+1], from, along)
	second := importance(sc, &sc.Lights.BVH[sc.Lights.BVH[node+1].Skip], from, along)
	if first+second == 0 {
		return -1
	}
	return first / (first + second)
}

// importance estimates a node's contribution at the receiver. It is 0 only if none of its lights can contribute.
func importance(sc *table.Scene, n *table.LightNode, from, along vec.V3) float32 {
	half := n.High.Sub(n.Low).Scale(0.5)
	offset := from.Sub(n.Low.Add(half))
	radius2 := half.Dot(half)
	const tiny = 1e-18 // keeps the importance finite for a receiver on top of a point light
	if length2 := along.Dot(along); length2 > 0 {
		// Along a line, the integral of 1/r^2 falls as 1/r.
		offset = offset.AddScaled(along, vec.Clamp(-offset.Dot(along)/length2, 0, 1))
		return ConeShare(n) * n.Power / vec.Sqrt(max(offset.Dot(offset), radius2, tiny))
	}
	distance2 := offset.Dot(offset)
	if distance2 <= radius2 || n.Cosine <= -1 && (!sc.Features.Profiles || n.Light == table.None) {
		return n.Power / max(distance2, radius2, tiny)
	}
	// Compare the emission cone with the least angle between its axis and a ray from the node's bounding sphere to the
	// receiver. The margin on the cosine keeps rounding from culling a light that contributes.
	cosine := n.Axis.Dot(offset) / vec.Sqrt(distance2)
	sine := vec.Sqrt(max(0, 1-cosine*cosine))
	sineSphere := vec.Sqrt(radius2 / distance2)
	cosineSphere := vec.Sqrt(1 - radius2/distance2)
	orientation := float32(1)
	if cosine < cosineSphere && cosine*cosineSphere+sine*sineSphere < n.Cosine-1e-4 {
		orientation = 0
		if sc.Features.MNEE {
			orientation = min(0.1, ConeShare(n)) // an interface may turn the light toward the receiver
		}
	}
	if sc.Features.Profiles && n.Light != table.None && HasProfile(sc, &sc.Lights.List[n.Light]) {
		orientation *= profileImportance(sc, &sc.Lights.List[n.Light], offset)
	}
	return orientation * n.Power / max(distance2, tiny)
}

// ConeShare discounts a node's peak intensity where it is not known whether its cone holds the receiver. A narrow,
// intense spot would otherwise starve all other lights. It is never 0, and is 1 from a half-angle of 41 degrees on.
func ConeShare(n *table.LightNode) float32 { return vec.Clamp(4*(1-n.Cosine), 1e-6, 1) }

// Hit is a ray's intersection with a sphere or rectangle light.
type Hit struct {
	T     float32
	Index uint32 // table.None after a miss
}

// Intersect returns the first hit after the given one and within tMax. Lights at the same distance come in the order
// of their indices, so repeated calls return each light once.
func Intersect(sc *table.Scene, ray *geometry.Ray, after Hit, tMax float32) Hit {
	best := Hit{T: tMax, Index: table.None}
	if sc.Lights.BVH[0].Visible == 0 {
		return best
	}
	count := sc.Lights.BVH[0].Skip
	for node := uint32(0); node < count; {
		n := &sc.Lights.BVH[node]
		if n.Visible == 0 || n.Light == table.None && !hitsBounds(n, ray, best.T) {
			node = n.Skip
			continue
		}
		node++
		if n.Light == table.None {
			continue
		}
		t := IntersectLamp(sc, &sc.Lights.List[n.Light], ray)
		isLater := t > after.T || t == after.T && n.Light > after.Index
		if isLater && (t < best.T || t == best.T && n.Light < best.Index) {
			best = Hit{T: t, Index: n.Light}
		}
	}
	return best
}

// hitsBounds tests a ray against a node's bounding sphere, with a margin for rounding.
func hitsBounds(n *table.LightNode, ray *geometry.Ray, tMax float32) bool {
	half := n.High.Sub(n.Low).Scale(0.5)
	offset := n.Low.Add(half).Sub(ray.Origin)
	miss := offset.AddScaled(ray.Direction, -vec.Clamp(offset.Dot(ray.Direction), 0, tMax))
	return miss.Dot(miss) <= 1.001*half.Dot(half)+1e-12*offset.Dot(offset)
}
