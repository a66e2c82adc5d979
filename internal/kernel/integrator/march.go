package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/guide"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// A flight through thin fog seldom scatters within a shaft of sunlight. So each ray is marched through table.SunGrid,
// and gets an extra vertex where that finds light (equation R2). The flight's own scattering then leaves the sun out.

const (
	// mostTaps bounds the points of one march.
	mostTaps = 24
	// marchedDepth is the optical depth beyond which the sun is left to flights.
	marchedDepth = 4
	// After trapped delta events in a row, total reflection is likely to hold a path until it scatters anyway.
	trapped = 5
	// denseCell is the optical depth of a cell above which flights sample a ray as finely as a march would.
	denseCell = 0.25
)

// wantsMarch reports whether rays in the path's media may be marched, and so must be cast to their ends.
func wantsMarch(sc *table.Scene, p *Path) bool {
	if !sc.Features.SunGrid || !sc.Features.Equiangular || p.Scatters >= sc.Job.MaxScatters || passesMedia(sc, p) {
		return false
	}
	filling := medium.Filling(sc, p.Inside.Top())
	if filling == table.None {
		return sc.Features.Volumes
	}
	return sc.Media.List[filling].Scattering.Mean() < denseCell*sc.Rates.Sun.CellsPerMetre
}

// isMarched reports whether the march along the path's ray has sampled a light at the distance t.
func isMarched(sc *table.Scene, p *Path, index uint32, t float32) bool {
	return isGridded(sc, index) && t >= p.Rates.From && t < p.Rates.To
}

// A march is some evenly spaced points on a ray, each uniform within its own step.
type march struct {
	First, Step float32
	Taps        int32
	// Weight is beta T sigma_s Step at the first tap, and Decay its ratio from one tap to the next.
	Weight, Decay float32

	// The rate of equation R1 is Dark, and these factors times a cell's light.
	Dark, Straight, Bent float32
	Gains                gains
	Unit                 float32 // see rates
}

// March makes the ray's extra vertex for the gridded sun, if roulette leaves it one.
func March(sc *table.Scene, p *Path) Stage {
	var s medium.Stretch
	var m march
	if !medium.FirstStretch(sc, p.Lambda, &p.Ray, p.Hit.T, p.Inside.Top(), &s) || !coverStretch(sc, p, &s) {
		return afterMarch(p)
	}
	u := p.Stream.Next2D()
	if depth(p) == 0 {
		u = get2D(p, dimMarch)
	}
	m.plan(sc, p, &s, u.X)

	// The first pass sums the taps' rates, and the second stops at the tap that u falls on.
	var tap int32
	var rate float32
	limit, most := float32(vec.Far), float32(1)
	for pass := range int32(2) {
		var dark, lit float32
		if tap, rate, dark, lit = m.run(sc, p, limit); pass == 0 {
			if !(u.Y < dark+lit) {
				return afterMarch(p)
			}
			if lit > 1 { // a bright shaft must not starve the rest of the ray
				m.Straight, m.Bent, lit = m.Straight/lit, m.Bent/lit, 1
			}
			most = max(1, dark+lit)
			limit = u.Y * most
		}
	}
	t := m.First + float32(tap)*m.Step
	if rate > 0 && placeMarched(sc, p, &s, t, m.Step*most/rate) {
		p.Rates.Unit = m.Unit
		rateWays(sc, p, p.Vertex.Beta.Greatest(), false, dimMarch+1)
		return nextAtVertex(sc, p)
	}
	return afterMarch(p)
}

func afterMarch(p *Path) Stage {
	if p.Equiangular.Pending != 0 {
		return StageSampleEquiangular
	}
	return StageFreeFlight
}

// coverStretch settles which part of a stretch is marched, and reports whether there is any.
func coverStretch(sc *table.Scene, p *Path, s *medium.Stretch) bool {
	grid, e := &sc.Rates.Sun, &p.Equiangular
	enter, leave := field.Slabs(grid.Low, grid.High, p.Ray.Origin, field.Reciprocals(p.Ray.Direction))
	from, to := max(enter, s.From), min(leave, s.To, s.From+marchedDepth/max(s.SigmaT.Least(), 1e-20))
	if !(from < to) || s.SigmaS.Mean() > denseCell*grid.CellsPerMetre {
		return false
	}
	p.Rates.From, p.Rates.To = from, to
	if e.Kinds&toDistant != 0 && sc.Lights.Distant == 1 && from <= e.From && to >= e.To {
		e.Kinds, e.Pending = e.Kinds&^toDistant, e.Pending&^toDistant
	}
	return true
}

// plan lays out the taps over the part of the ray that is covered.
func (m *march) plan(sc *table.Scene, p *Path, s *medium.Stretch, u float32) {
	grid, length, sigmaT := &sc.Rates.Sun, p.Rates.To-p.Rates.From, s.SigmaT.Least()
	m.Taps = min(int32(length*(grid.TapsPerMetre+sigmaT))+1, mostTaps)
	m.Step = length / float32(m.Taps)
	m.First = p.Rates.From + u*m.Step
	m.Weight = p.Flight.Beta.Mul(s.SigmaS).Greatest() * m.Step * vec.Exp(-sigmaT*(m.First-s.From))
	m.Decay = 1 / (1 + sigmaT*m.Step*(1+0.5*sigmaT*m.Step)) // near enough to the exponential

	g := gainsOf(sc, p, s.Medium, sc.Lights.List[grid.Light].Direction)
	class, straightUnit, bentUnit := table.ToSun|table.FromMedium|table.Later, g.Straight, g.Bent
	if depth(p) == 0 { // what the camera sees has a floor for each ray, however thin the fog
		m.Unit = 1 + 1/max(s.SigmaS.Greatest()*length, 1e-20)
		class, straightUnit, bentUnit = table.ToSun|table.FromMedium, m.Unit, m.Unit
	}
	if maySeeDirectly(sc, grid.Light, &p.Inside) {
		m.Dark = Prospect{Class: class, Shape: g.Straight, Unit: straightUnit}.rate(sc)
		m.Straight = sc.Rates.Classes[class|table.Sunlit].Factor * g.Straight
	}
	if sc.Features.MNEE {
		m.Dark = max(m.Dark, Prospect{Class: class | table.Solved, Shape: g.Bent, Unit: bentUnit}.rate(sc))
		m.Bent, m.Gains = sc.Rates.Classes[class|table.Solved|table.Sunlit].Factor, g
	}
}

// run sums the rates of the taps until that sum passes a limit. It returns the last tap, its rate, and the sum in
// two parts: what the taps would have in the dark, and the rest.
func (m *march) run(sc *table.Scene, p *Path, limit float32) (tap int32, rate, dark, lit float32) {
	grid := &sc.Rates.Sun
	at := guide.InCells(grid, p.Ray.Origin.AddScaled(p.Ray.Direction, m.First))
	step, weight := p.Ray.Direction.Scale(m.Step*grid.CellsPerMetre), m.Weight
	var bent float32 // the gain of the first cell with such light stands for the rest
	for tap = 0; tap < m.Taps; tap++ {
		index := guide.NearestCell(grid, at)
		cell := grid.Cells[index]
		if sc.Features.MNEE && bent == 0 && cell.Bent > 0 {
			bent = m.Bent * m.Gains.bentIn(sc, index, p.Ray.Direction)
		}
		light := m.Straight*cell.Straight + bent*cell.Bent
		if dark, lit = dark+weight*m.Dark, lit+weight*light; dark+lit > limit {
			return tap, weight * (m.Dark + light), dark, lit
		}
		at, weight = at.Add(step), weight*m.Decay
	}
	return tap, 0, dark, lit
}

// placeMarched moves the vertex to the distance t, and samples the sun from there. The vertex stands for this length of
// the ray. It reports whether there is a connection to make.
func placeMarched(sc *table.Scene, p *Path, s *medium.Stretch, t, length float32) bool {
	v, sigmaS := &p.Vertex, s.SigmaS
	v.Kind, v.Equiangular, v.Pending, v.Medium = inMedium, true, 0, s.Medium
	v.Point.Position = pointOnRay(sc, p, t)
	if sc.Features.Mixed && s.IsMixed {
		v.Medium, sigmaS = medium.Pick(sc, p.Lambda, v.Point.Position, p.Inside.Top(), p.Stream.Next())
		if sigmaS.IsZero() {
			return false
		}
	}
	// The sun keeps in equation 8 the pmf that the flight's own scattering would give it.
	pmf := sc.Lights.List[sc.Rates.Sun.Light].PMF
	samplePoint(sc, p, sc.Rates.Sun.Light, pmf, dimMarch+2)
	v.Light.Le = v.Light.Le.Scale(pmf)
	v.Beta = p.Flight.Beta.Mul(sigmaS).Mul(s.SigmaT.Scale(s.From - t).Exp()).Scale(length)
	return v.Pending != 0
}
