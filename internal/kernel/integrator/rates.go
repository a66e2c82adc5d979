package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/guide"
	"github.com/tyndall-render/tyndall/internal/kernel/light"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// A connection's work is spent before its light is known, and many bring none. Under Features.Rates each way to a
// light first meets a roulette, by an estimate of what it would bring (equation R1).

// rates is the state of equations R1 and R2.
type rates struct {
	Straight, Solved float32 // 1 / P_way, for the light that has been sampled
	// Unit, if positive, stands for the gain in the floor of equation R1. An extra vertex sets it.
	Unit     float32
	From, To float32 // the part of the ray that the march has covered
}

// Prospect is what is known of one way to a light before it is tried.
type Prospect struct {
	Class table.Class
	Shape float32 // e of equation R1
	Unit  float32 // that the floor multiplies
}

// rate is equation R1, for a beta of 1.
func (p Prospect) rate(sc *table.Scene) float32 {
	r := &sc.Rates.Classes[p.Class]
	return max(r.Factor*p.Shape, r.Least*p.Unit)
}

// rateWays plays the roulette on the ways that the vertex has listed, given its throughput. The straight one is
// spared if the vertex itself has met the roulette.
func rateWays(sc *table.Scene, p *Path, beta float32, isSpared bool, dimension uint32) {
	v, r := &p.Vertex, &p.Rates
	r.Straight, r.Solved = 1, 1
	if v.Pending&(byStraight|bySingle) == 0 {
		return
	}
	straight, solved := Prospects(sc, p)
	pStraight, pSolved := beta*straight.rate(sc), float32(1)
	if sc.Features.MNEE && v.Pending&bySingle != 0 {
		pSolved = beta * solved.rate(sc)
	}
	if isSpared || straight.Class.IsCertain() {
		pStraight = 1
	}
	if pStraight >= 1 && pSolved >= 1 {
		return
	}
	u := p.Stream.Next()
	if straight.Class&table.Later == 0 {
		u = get1D(p, dimension)
	}
	if u >= pStraight {
		v.Pending &^= byStraight
	} else if pStraight < 1 {
		r.Straight = 1 / pStraight
	}
	if u >= pSolved {
		v.Pending &^= bySingle
	} else if pSolved < 1 {
		r.Solved = 1 / pSolved
	}
}

// rateExtras plays the roulette on the extra vertices of a ray. The flight's own scattering keeps its weight.
func rateExtras(sc *table.Scene, p *Path) {
	e, u := &p.Equiangular, get1D(p, dimRayRate)
	for kind := toDistant; kind <= toFinite; kind <<= 1 {
		if e.Pending&kind != 0 && u >= extraSurvival(sc, p, kind) {
			e.Pending &^= kind
		}
	}
}

func extraSurvival(sc *table.Scene, p *Path, kind pending) float32 {
	prospect, isRated := extraProspect(sc, p, kind)
	if !isRated {
		return 1
	}
	return min(1, p.Flight.Beta.Greatest()*prospect.rate(sc))
}

// extraProspect describes the extra vertex of the path's ray for a kind of light. A lamp scatters into a ray as 1 over
// its distance from it. It reports whether the lights are few enough to ask each.
func extraProspect(sc *table.Scene, p *Path, kind pending) (Prospect, bool) {
	e, out := &p.Equiangular, Prospect{Class: table.Extra | table.FromMedium, Shape: 1, Unit: 1}
	if depth(p) > 0 {
		out.Class |= table.Later
	}
	if sc.Features.SunLobe {
		out.Unit = p.SunLobe.Importance
	}
	count := uint32(len(sc.Lights.List))
	if kind == toDistant || count > sc.Lights.Distant+watchedLights {
		return out, kind == toDistant
	}
	var sum float32
	for i := sc.Lights.Distant; i < count; i++ {
		l := &sc.Lights.List[i]
		offset := l.Position.Sub(p.Ray.Origin)
		miss := offset.AddScaled(p.Ray.Direction, -vec.Clamp(offset.Dot(p.Ray.Direction), e.From, e.To))
		intensity := l.Le.Mean()
		if l.Size > 0 {
			intensity *= l.Size / 4
		}
		sum += min(intensity, 1e15) / vec.Sqrt(miss.Dot(miss)+l.Size/16+1e-12)
	}
	out.Class, out.Shape = out.Class|table.ToFinite, min(sum, 1e12)*out.Unit
	return out, true
}

// Prospects describes the two ways from the vertex to the light that it has sampled.
func Prospects(sc *table.Scene, p *Path) (straight, solved Prospect) {
	v, y := &p.Vertex, &p.Vertex.Light
	class, wi, size := vertexClass(p), y.Point, float32(1)
	if !light.IsDistant(sc, y.Index) {
		offset := y.Point.Sub(v.Point.Position)
		near := 1 / (offset.Dot(offset) + 1e-20)
		class, wi, size = class|table.ToFinite, offset.Scale(vec.Sqrt(near)), min(min(y.Le.Mean(), 1e15)*near, 1e12)
	}
	var g gains
	if sc.Features.Media && v.Kind == inMedium {
		g = gainsOf(sc, p, v.Medium, wi)
	} else {
		g = gains{Straight: 1, Bent: 1}
	}
	if isGridded(sc, y.Index) && guide.Covers(&sc.Rates.Sun, v.Point.Position) {
		straight, solved = sunProspects(sc, class, g, p.Ray.Direction, cellOf(sc, v.Point.Position))
	} else {
		straight = Prospect{Class: class, Shape: size * g.Straight, Unit: g.Straight}
		solved = Prospect{Class: class | table.Solved, Shape: size * max(1, g.Bent), Unit: max(1, g.Bent)}
		if sc.Features.MNEE && maySeeDirectly(sc, y.Index, &p.Inside) {
			solved.Class |= table.Outshone
		}
	}
	if v.Equiangular && p.Rates.Unit > 0 {
		straight.Unit, solved.Unit = p.Rates.Unit, p.Rates.Unit
	}
	return straight, solved
}

func vertexClass(p *Path) table.Class {
	class, earlier := table.Class(0), depth(p)
	if p.Vertex.Kind == inMedium {
		if class = table.FromMedium; !p.Vertex.Equiangular {
			earlier-- // the flight has counted this scattering
		}
	}
	if earlier > 0 {
		class |= table.Later
	}
	return class
}

// gains holds 4 pi times the phase function at a vertex, for the light of each way.
type gains struct {
	Straight float32
	Bent     float32 // about the sun lobe's axis, if there is one
	Cosine   float32 // the phase function's mean
}

// leastGain allows for the light that a peaked phase function gets from the side.
const leastGain = 0.25

func gainsOf(sc *table.Scene, p *Path, index uint32, wi vec.V3) gains {
	g := gains{Bent: leastGain}
	g.Straight = max(leastGain, 4*vec.Pi*medium.Phase(sc, p.Lambda, index, p.Ray.Direction, wi).Mean())
	if sc.Features.MNEE && sc.Features.SunLobe && !p.SunLobe.Axis.IsZero() {
		g.Bent = max(leastGain, 4*vec.Pi*medium.Phase(sc, p.Lambda, index, p.Ray.Direction, p.SunLobe.Axis).Mean())
	}
	if sc.Features.MNEE && sc.Features.SunGrid {
		g.Cosine = sc.Rates.Sun.Cosines[index]
	}
	return g
}

// isGridded reports whether a light is the sun of table.SunGrid.
func isGridded(sc *table.Scene, index uint32) bool {
	return sc.Features.SunGrid && index == sc.Rates.Sun.Light
}

func cellOf(sc *table.Scene, p vec.V3) uint32 {
	return guide.NearestCell(&sc.Rates.Sun, guide.InCells(&sc.Rates.Sun, p))
}

// sunProspects is Prospects for the gridded sun, at a vertex in this cell.
func sunProspects(sc *table.Scene, class table.Class, g gains, travel vec.V3, index uint32,
) (straight, solved Prospect) {
	cell := sc.Rates.Sun.Cells[index]
	straight = Prospect{Class: class | table.ToSun, Shape: g.Straight, Unit: g.Straight}
	solved = Prospect{Class: class | table.ToSun | table.Solved, Shape: g.Bent, Unit: g.Bent}
	if cell.Straight > 0 {
		straight.Class, straight.Shape = straight.Class|table.Sunlit, cell.Straight*g.Straight
		solved.Class |= table.Outshone
	}
	if sc.Features.MNEE && cell.Bent > 0 {
		solved.Class, solved.Shape = solved.Class|table.Sunlit, cell.Bent*g.bentIn(sc, index, travel)
	}
	return straight, solved
}

// bentIn returns the gain for the bent light of a cell. Mean cosines multiply where two lobes are convolved, so
// Henyey and Greenstein's lobe with their product stands for a phase function under light from many directions.
func (g gains) bentIn(sc *table.Scene, cell uint32, travel vec.V3) float32 {
	if g.Cosine == 0 {
		return max(1, g.Bent)
	}
	mean := sc.Rates.Sun.Toward[cell].Scale(g.Cosine)
	offset := travel.Sub(mean)
	square := offset.Dot(offset)
	return max(g.Bent, (1-mean.Dot(mean))/(square*vec.Sqrt(square)))
}

// aimByGrid turns the sun lobe to where a cell's light comes from, since no connection may be made that would.
func aimByGrid(sc *table.Scene, p *Path) {
	grid := &sc.Rates.Sun
	sun, index := &sc.Lights.List[grid.Light], cellOf(sc, p.Vertex.Point.Position)
	root := manifold.Root{Wi: sun.Direction, Jacobian: 1}
	if sc.Features.MNEE && grid.Cells[index].Bent > grid.Cells[index].Straight && !grid.Toward[index].IsZero() {
		root.Wi = grid.Toward[index].Unit()
	} else if !maySeeDirectly(sc, grid.Light, &p.Inside) {
		return
	}
	p.SunLobe.aim(&root, sun.Size)
}
