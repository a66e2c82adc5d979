package compile

import (
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/scene"
)

// estimateImportance estimates how fast light from outside is attenuated inside each solid. The estimate changes the
// variance and never the mean.
func (c *Compiled) estimateImportance() []table.Importance {
	sc := c.Tables
	importance := make([]table.Importance, len(sc.Geometry.Solids))
	if sc.Features.Glow {
		return importance
	}
	byMedium := map[uint32]table.Importance{}
	for i := range c.Objects {
		o := &c.Objects[i]
		index := sc.Geometry.Solids[o.Solid].Medium
		if index == table.None || !o.isEndless() && !isDense(o) || c.holdsLight(o.Solid) {
			continue
		}
		if _, known := byMedium[index]; !known {
			byMedium[index] = c.importanceIn(index)
		}
		d := byMedium[index]
		if o.isEndless() || o.isBox && isUpright(o.ToWorld) {
			d.FillsBounds = 1
		}
		isGridded := sc.Geometry.Clearances[o.Solid].X > 0
		if isGridded && sc.Shading.Materials[sc.Geometry.Objects[i].Material].Flags&table.Connectable != 0 {
			d.HasExits = 1
		}
		admits := func(v table.Volume) bool { return medium.Admits(&v, o.Solid, index) }
		if isGridded && d.Direct > 0 && !slices.ContainsFunc(sc.Media.Volumes, admits) && !c.touchesLamp(o.Solid) {
			d.IsPlain = 1
		}
		importance[o.Solid] = d
	}
	return importance
}

func (c *Compiled) holdsLight(solid uint32) bool {
	finite := c.Tables.Lights.List[c.Tables.Lights.Distant:]
	return slices.ContainsFunc(finite, func(l table.Light) bool {
		return l.Index == table.NoIndex && l.Kind != table.GlowLight || medium.InBounds(c.Tables, solid, l.Position)
	})
}

// touchesLamp reports whether a ray within a solid might hit a lamp, even one whose centre is outside it.
func (c *Compiled) touchesLamp(solid uint32) bool {
	bounds, lights := &c.Tables.Geometry.Solids[solid], &c.Tables.Lights
	return slices.ContainsFunc(lights.List, func(l table.Light) bool {
		if !l.IsLamp() {
			return false
		}
		leaf := &lights.BVH[l.Node]
		return leaf.High.Min(bounds.High).Sub(leaf.Low.Max(bounds.Low)).Least() >= 0
	})
}

// importanceIn takes the least attenuated channel. Diffusion theory gives the coefficient sqrt(3 sigma_a (sigma_a + (1
// - g) sigma_s)), which is capped at sigma_t.
func (c *Compiled) importanceIn(index uint32) table.Importance {
	sc := c.Tables
	m := &sc.Media.List[index]
	d := table.Importance{Direct: vec.Far, Diffuse: vec.Far}
	for channel := range uint32(3) {
		scattering, extinction := m.Scattering.At(channel), m.Extinction.At(channel)
		g := medium.MeanCosine(sc, index, channel)
		d = allowing(d, scattering, extinction, g)
		if channel == 1 && c.spectra != nil {
			d = c.allowingBins(d, index, g)
		}
	}
	return d
}

// allowingBins lowers an estimate to that of a medium's clearest bin.
func (c *Compiled) allowingBins(d table.Importance, index uint32, g float32) table.Importance {
	t := &c.spectra.Tables
	if int(index*t.Bins) >= len(t.Media) { // it is only the phase function of a shift
		return d
	}
	for i, bin := range t.Media[index*t.Bins:][:t.Bins] {
		if s := t.Scatterers[index]; s.Shifts > 0 {
			bin.Scattering = t.Values[int(s.Elastic)+i]
		}
		d = allowing(d, bin.Scattering, bin.Extinction, g)
	}
	return d
}

// allowing lowers an estimate to that of these coefficients.
func allowing(d table.Importance, sigmaS, sigmaT, g float32) table.Importance {
	d.Direct = min(d.Direct, sigmaT)
	d.Diffuse = min(d.Diffuse, sigmaT, vec.Sqrt(3*max(0, sigmaT-sigmaS)*max(0, sigmaT-g*sigmaS)))
	return d
}

// isUpright reports whether a transform keeps each axis along an axis.
func isUpright(m scene.Matrix) bool {
	for i := range 3 {
		axis := m.Column(i).Unit()
		if max(math.Abs(axis.X), math.Abs(axis.Y), math.Abs(axis.Z)) < 1 {
			return false
		}
	}
	return true
}
