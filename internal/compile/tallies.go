package compile

import (
	"slices"

	"github.com/tyndall-render/tyndall/internal/bins"
	"github.com/tyndall-render/tyndall/internal/compile/spectra"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/scene"
)

// pointsAcross is how many points a flight scores along an axis of a tally that has at least as many bins. More bins do
// not add to the cost of a path.
const pointsAcross = 4

// AimTallies makes the job that of tally paths, all but their sources. After the fixed totals, the entries are one for
// each of the scene's media, one for each of so many flattened shapes, and then the bins of each grid.
func (c *Compiled) AimTallies(grids []bins.Grid, shapes int) error {
	for i := range c.Objects {
		o := &c.Objects[i]
		glows := o.Solid != 0 && o.Material.Medium != nil && o.Material.Medium.Emission.Max() > 0
		if o.isEndless() && (glows || o.Material.Emission.Max() > 0) {
			return scene.Errorf("tallies", "%s is endless and emits, so its power has no bound: "+
				"use a box in its place, or use sensors", o.label)
		}
	}
	sc := c.Retarget()
	sc.Features = sc.Features.ForPhotons()
	sc.Features.Tallies, sc.Features.MNEE, sc.Features.Exits = true, false, false
	if slices.ContainsFunc(sc.Lights.List, func(l table.Light) bool { return l.Range > 0 }) {
		c.warn("range", "tallies ignore a lamp's range, which is not physical; "+
			"remove it for sensors to agree with them")
	}

	media := c.scene.AllMedia()
	t := table.Tallies{Low: vec.Splat(vec.Far), High: vec.Splat(-vec.Far), Rooms: c.rooms()}
	for i := range uint32(len(c.Media)) {
		entry := table.FixedTotals + slices.Index(media, c.Media[i])
		t.Media = append(t.Media, table.TallyMedium{Entry: uint32(entry), Decay: c.decayIn(i)})
	}
	for i := range c.Objects {
		t.Objects = append(t.Objects, uint32(table.FixedTotals+len(media)+c.Objects[i].Shape))
	}
	entries := table.FixedTotals + len(media) + shapes
	for i := range grids {
		row := c.tally(&grids[i])
		row.First, entries = uint32(entries), entries+grids[i].Bins()*grids[i].Copies()
		t.List = append(t.List, row)
		t.Low, t.High = t.Low.Min(row.Centre.Sub(row.Reach)), t.High.Max(row.Centre.Add(row.Reach))
	}
	sc.Tallies, sc.Caustics = t, table.Caustics{Targets: uint32(entries)}
	if c.spectra != nil {
		c.bandTallies(grids)
	}
	return nil
}

// tallyBands lists the different bands of some tallies. The first is that of the totals.
func tallyBands(tallies []scene.Tally) (all [][]float64) {
	add := func(band [2]float64) {
		if band != [2]float64{} && placeOfBand(all, band) < 0 {
			all = append(all, band[:])
		}
	}
	add(scene.BandAround(tallies))
	for _, t := range tallies {
		add(t.Band)
	}
	return all
}

func placeOfBand(all [][]float64, band [2]float64) int {
	return slices.IndexFunc(all, func(edges []float64) bool { return [2]float64(edges) == band })
}

// bandTallies gives the aimed tallies of a spectral scene their bands, and its media their true absorption.
func (c *Compiled) bandTallies(grids []bins.Grid) {
	sc, list := c.Tables, make([]scene.Tally, len(grids))
	for i := range grids {
		list[i] = grids[i].Tally
	}
	all := tallyBands(list)
	row := func(band [2]float64) uint32 {
		if place := placeOfBand(all, band); place >= 0 {
			return uint32(place) * sc.Spectra.Bins
		}
		return table.None
	}
	sc.Job.Observer, sc.Tallies.Band = c.spectra.Observer(all, spectra.ForPictures), row(scene.BandAround(list))
	for i := range list {
		sc.Tallies.List[i].Band = row(list[i].Band)
	}
	for i := uint32(0); sc.Features.Inelastic && int(i) < len(c.Media); i++ {
		for _, sigmaA := range c.spectra.Held(c.Media[i].Absorption, c.Media[i].AbsorptionSpectrum) {
			sc.Tallies.Absorptions = append(sc.Tallies.Absorptions, float32(sigmaA))
		}
	}
}

func (c *Compiled) tally(g *bins.Grid) table.Tally {
	t := table.Tally{
		Centre: c.Point(g.Position), Reach: vec.Narrow(g.Reach()), Normal: vec.Narrow(g.Direction),
		Size: uint32(g.Bins()), Scale: float32(1 / g.ScoreUnit()), Spacing: vec.Far,
	}
	var rows [3]vec.V3
	shift, counts := [3]float32{}, [3]float32{1, 1, 1}
	for i, a := range g.Axes {
		counts[i], shift[i] = float32(a.Count), float32(a.Count)/2
		if a.Length > 0 {
			rows[i] = vec.Narrow(a.Direction.Scale(float64(a.Count) / a.Length))
			t.Spacing = min(t.Spacing, float32(a.Length)/min(counts[i], pointsAcross))
		}
	}
	if g.Radius > 0 {
		u, v := g.Across()
		perMetre := float64(g.Count[0]) / g.Radius
		t.Rings, shift[0], rows[0], rows[2] = 1, 0, vec.Narrow(u.Scale(perMetre)), vec.Narrow(v.Scale(perMetre))
	}
	t.A, t.B, t.C = rows[0], rows[1], rows[2]
	t.Shift, t.Counts = vec.V3{X: shift[0], Y: shift[1], Z: shift[2]}, vec.V3{X: counts[0], Y: counts[1], Z: counts[2]}
	switch g.Quantity {
	case scene.Fluence:
		t.Quantity = table.FluenceTally
	case scene.Absorbed:
		t.Quantity = table.AbsorbedTally
	case scene.Irradiance:
		plane := table.Sensor{Position: t.Centre, Direction: t.Normal}
		c.liftOffSurface(&plane, "tally "+quoted(g.Name))
		t.Quantity, t.Centre = table.IrradianceTally, plane.Position
	}
	t.Times = c.startClock(g.Times, t.Centre.Sub(t.Reach), t.Centre.Add(t.Reach))
	return t
}

// decayIn estimates table.TallyMedium.Decay. Where volumes hold the medium, it takes the densest one's mean.
func (c *Compiled) decayIn(medium uint32) float32 {
	sc := c.Tables
	density := float32(0)
	if slices.ContainsFunc(sc.Geometry.Solids, func(s table.Solid) bool { return s.Medium == medium }) {
		density = 1
	}
	for i := range sc.Media.Volumes {
		v := &sc.Media.Volumes[i]
		if v.Medium != medium || v.Extinction.IsZero() {
			continue
		}
		mean := float32(1)
		if v.Heterogeneous != 0 {
			cells := sc.Media.Cells[v.FirstCell:][:v.CellsX*v.CellsY*v.CellsZ]
			mean = 0
			for _, cell := range cells {
				mean += cell.Mean / float32(len(cells))
			}
		}
		density = max(density, mean*v.Extinction.Mean()/sc.Media.List[medium].Extinction.Mean())
	}
	return density * c.importanceIn(medium).Diffuse
}
