package guiding

import (
	"context"
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/guide"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/sampler"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// The sun's grid is filled by rays from the sun. They need only two dimensions, so they find far thinner shafts than as
// many shadow rays from the cells would.

const (
	gridCells = 1 << 14
	// raysAcross is the number of rays along each side of the grid's shadow.
	raysAcross = 160
	// bentMargin widens that shadow, for the light that interfaces turn into the grid.
	bentMargin = 1.2
	// outliers is the share of the pilot's vertices that may lie beyond each face of the grid.
	outliers = 0.01
	// mostLegs bounds the segments that one ray is followed for, with its reflections.
	mostLegs = 24
	// faintRay is the transmittance at which a ray is given up.
	faintRay = 1e-4
	// mostCosine keeps the estimate of a phase function broad, since bent light has no one direction.
	mostCosine = 0.9
)

// boxAround returns a grid with no cells yet, about nearly all of a round's vertices. It reports whether they span one.
func boxAround(r *round) (grid table.SunGrid, found bool) {
	var low, high [3]float32
	var values []float32
	for axis := range low {
		values = values[:0]
		for i := range r.blocks {
			for _, records := range r.blocks[i].records {
				for k := 0; k < len(records); k += 4 {
					values = append(values, records[k].position.At(uint32(axis)))
				}
			}
		}
		if len(values) == 0 {
			return grid, false
		}
		slices.Sort(values)
		skipped := int(outliers * float64(len(values)))
		low[axis], high[axis] = values[skipped], values[len(values)-1-skipped]
	}
	grid.Low, grid.High = vec.V3{X: low[0], Y: low[1], Z: low[2]}, vec.V3{X: high[0], Y: high[1], Z: high[2]}
	// A wall on a face must lie within the box, and float32 must tell the cells apart.
	longest := grid.High.Sub(grid.Low).Greatest()
	if !(longest > 1e-3*grid.High.Max(grid.Low.Neg()).Greatest() && longest > 1e-9 && longest < 1e9) {
		return grid, false
	}
	grid.Low, grid.High = grid.Low.Sub(vec.Splat(longest/1024)), grid.High.Add(vec.Splat(longest/1024))
	size := grid.High.Sub(grid.Low)
	for grid.CellsPerMetre = 256 / longest; ; grid.CellsPerMetre *= 0.95 {
		cells := size.Scale(grid.CellsPerMetre)
		grid.X, grid.Y, grid.Z = uint32(cells.X)+1, uint32(cells.Y)+1, uint32(cells.Z)+1
		if grid.X*grid.Y*grid.Z <= gridCells {
			return grid, true
		}
	}
}

// A shower is the rays from a sun, and what they have left in a grid.
type shower struct {
	sc   *table.Scene
	grid *table.SunGrid
	sun  *table.Light
	// share is a ray's cross-section over a cell's.
	share          float32
	straight, bent []fluence
	rng            sampler.Stream
}

// fluence sums the rays in a cell, each times its length in cells.
type fluence struct {
	mean, square float32
	toward       vec.V3
}

// rms allows both for a shaft that fills a part of the cell, and for rays that a lens has crowded into it.
func (f *fluence) rms() float32 { return max(f.mean, vec.Sqrt(f.square)) }

// fillGrid traces the rays of a sun through a grid.
func fillGrid(ctx context.Context, sc *table.Scene, grid *table.SunGrid, seed uint32) error {
	s := shower{sc: sc, grid: grid, sun: &sc.Lights.List[grid.Light], rng: sampler.NewStream(seed, pilotSeed)}
	cells := int(grid.X * grid.Y * grid.Z)
	s.straight, s.bent = make([]fluence, cells), make([]fluence, cells)
	centre, size := grid.Low.Lerp(grid.High, 0.5), grid.High.Sub(grid.Low)
	if sc.Features.MNEE {
		size = size.Scale(bentMargin)
	}
	x, y := s.sun.Direction.Tangents()
	x, y = x.Scale(x.Abs().Dot(size)), y.Scale(y.Abs().Dot(size))
	s.share = x.Length() * y.Length() * grid.CellsPerMetre * grid.CellsPerMetre / (raysAcross * raysAcross)
	for row := 0; row < raysAcross && ctx.Err() == nil; row++ {
		for column := range raysAcross {
			through := centre.AddScaled(x, (float32(column)+s.rng.Next())/raysAcross-0.5).
				AddScaled(y, (float32(row)+s.rng.Next())/raysAcross-0.5)
			toSun := s.sun.Direction.InCone(s.sun.Size, s.rng.Next2D())
			origin := through.AddScaled(toSun, beyondScene(sc, through, toSun)+size.Length())
			s.follow(leg{ray: geometry.Ray{Origin: origin, Direction: toSun.Neg()}, weight: 1})
		}
	}
	grid.Cells, grid.Toward = make([]table.SunCell, cells), nil
	for i := range grid.Cells {
		grid.Cells[i] = table.SunCell{Straight: s.straight[i].rms(), Bent: s.bent[i].rms()}
		if sc.Features.MNEE {
			grid.Toward = append(grid.Toward, s.bent[i].toward.Scale(1/max(s.bent[i].mean, 1e-20)))
		}
	}
	addFringes(grid)
	for i := range uint32(len(sc.Media.List)) {
		grid.Cosines = append(grid.Cosines, vec.Clamp(medium.MeanCosine(sc, i, 1), -mostCosine, mostCosine))
	}
	return ctx.Err()
}

// addFringes gives each cell a part of its brightest neighbour's light. The rays miss some of the slivers that a shaft
// cuts from the cells along its edge, and those would make fireflies.
func addFringes(grid *table.SunGrid) {
	const fringe = 0.125
	cells, sides := slices.Clone(grid.Cells), [3]int{int(grid.X), int(grid.Y), int(grid.Z)}
	spread := func(from, to int) {
		cell := &grid.Cells[to]
		cell.Straight = max(cell.Straight, fringe*cells[from].Straight)
		cell.Bent = max(cell.Bent, fringe*cells[from].Bent)
	}
	stride := 1
	for _, side := range sides {
		for i := range cells {
			if i/stride%side != 0 {
				spread(i, i-stride)
				spread(i-stride, i)
			}
		}
		stride *= side
	}
}

// contrast returns 0 if the sun lights all of a round's vertices in media alike, and nearly 1 if it lights few of them.
func contrast(grid *table.SunGrid, r *round) float32 {
	var count, sum, squares float32
	for i := range r.blocks {
		for _, record := range r.blocks[i].records[table.InMedium] {
			if guide.Covers(grid, record.position) {
				cell := grid.Cells[guide.NearestCell(grid, guide.InCells(grid, record.position))]
				light := cell.Straight + cell.Bent
				count, sum, squares = count+1, sum+light, squares+light*light
			}
		}
	}
	if squares == 0 {
		return 1
	}
	return max(0, 1-sum*sum/(count*squares))
}

// beyondScene returns a distance along a line that is past all surfaces.
func beyondScene(sc *table.Scene, from, direction vec.V3) (distance float32) {
	if len(sc.Geometry.Nodes) > 0 {
		root := &sc.Geometry.Nodes[0]
		enter, leave := field.Slabs(root.Origin, root.Origin.AddScaled(root.Step, math.MaxUint8), from,
			field.Reciprocals(direction))
		if enter <= leave {
			distance = max(0, leave)
		}
	}
	for i := 1; i < len(sc.Geometry.Solids) && direction.Y > 1e-3; i++ {
		if sea := &sc.Geometry.Solids[i]; sea.High.X > vec.Far/2 {
			distance = max(distance, (sea.High.Y-from.Y)/direction.Y)
		}
	}
	return distance
}

// A leg is a segment of a ray from the sun, and the delta events before it.
type leg struct {
	ray         geometry.Ray
	inside      medium.Stack
	weight      float32
	refractions int
	isReflected bool
}

// follow takes a ray along each chain that a connection could make.
func (s *shower) follow(first leg) {
	var store [mostLegs]leg
	legs := append(store[:0], first)
	for i := 0; i < len(legs); i++ {
		l := &legs[i]
		var hit geometry.Hit
		l.ray.TMax = vec.Far
		geometry.Intersect(s.sc, &l.ray, false, &hit)
		weight := s.deposit(l, hit.T, hit.Object != table.None)
		if hit.Object != table.None && weight > faintRay && len(legs)+3 <= mostLegs && s.sc.Features.Transparent {
			l.weight = weight
			legs = s.cross(l, &hit, legs)
		}
	}
}

// cross appends the legs that go on from a hit.
func (s *shower) cross(l *leg, hit *geometry.Hit, legs []leg) []leg {
	sc := s.sc
	var point geometry.Point
	var beyond medium.Stack
	goOn := func(next leg, direction vec.V3, weight spectrum.Spectrum) {
		next.ray = geometry.Ray{Origin: geometry.SpawnOrigin(&point, direction), Direction: direction}
		if next.weight = l.weight * weight.Greatest(); next.weight > faintRay {
			legs = append(legs, next)
		}
	}
	crossing := medium.Cross(sc, &l.ray, hit, &point, &l.inside, &beyond)
	through := leg{inside: beyond, refractions: l.refractions, isReflected: l.isReflected}
	if crossing == medium.FalseHit {
		goOn(through, l.ray.Direction, spectrum.Splat(1))
		return legs
	}
	var b bsdf.BSDF
	wo := l.ray.Direction.Neg()
	here, there := medium.IOR(sc, &l.inside), medium.IOR(sc, &beyond)
	bsdf.Build(sc, spectrum.Wavelengths{}, hit, &point, wo, here, there, false, &b)
	goOn(through, l.ray.Direction, bsdf.NullTransmittance(sc, &b, wo))
	if !sc.Features.MNEE || l.isReflected || l.refractions == manifold.MaxVertices {
		return legs
	}
	through.refractions++
	direction, weight := bsdf.EvalDelta(sc, &b, wo, true)
	goOn(through, direction, weight)
	if l.refractions == 0 {
		direction, weight = bsdf.EvalDelta(sc, &b, wo, false)
		goOn(leg{inside: l.inside, isReflected: true}, direction, weight)
	}
	return legs
}

// deposit adds a leg of this length to the cells that it crosses, and returns its weight at its end.
func (s *shower) deposit(l *leg, length float32, endsOnSurface bool) float32 {
	g, cells := s.grid, s.straight
	if l.isReflected || l.refractions > 0 {
		cells = s.bent
	}
	add := func(t, weight, cellsLong float32) {
		f := &cells[guide.NearestCell(g, guide.InCells(g, l.ray.Origin.AddScaled(l.ray.Direction, t)))]
		part := weight * cellsLong * s.share
		f.mean, f.square, f.toward = f.mean+part, f.square+part*weight, f.toward.AddScaled(l.ray.Direction, -part)
	}
	enter, leave := field.Slabs(g.Low, g.High, l.ray.Origin, field.Reciprocals(l.ray.Direction))
	if enter, leave = max(enter, 0), min(leave, length); !(enter <= leave) {
		return l.weight * s.transmittance(l, 0, length)
	}
	steps := int((leave-enter)*g.CellsPerMetre) + 1
	step := (leave - enter) / float32(steps)
	weight, decay := l.weight*s.transmittance(l, 0, enter), float32(0)
	if within := s.transmittance(l, enter, leave); within > 1e-30 {
		decay = vec.Pow(within, 1/float32(steps))
	}
	for i, offset := 0, s.rng.Next(); i < steps && weight > faintRay; i++ {
		add(enter+(float32(i)+offset)*step, weight, step*g.CellsPerMetre)
		weight *= decay
	}
	if leave < length {
		return weight * s.transmittance(l, leave, length)
	}
	if endsOnSurface && weight > faintRay { // the surface is lit, however little of its cell lies before it
		add(leave, weight, 0.5)
	}
	return weight
}

// transmittance is that of the clearest channel. Heterogeneous volumes would take too long, so with them it is 1.
func (s *shower) transmittance(l *leg, from, to float32) float32 {
	t := spectrum.Splat(1)
	if s.sc.Features.Media && !s.sc.Features.Heterogeneous && from < to {
		medium.Transmittance(s.sc, spectrum.Wavelengths{}, &l.ray, from, to, l.inside.Top(), &s.rng, &t)
	}
	return t.Greatest()
}
