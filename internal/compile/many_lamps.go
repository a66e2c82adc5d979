package compile

import (
	"math"

	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

const (
	// fewLamps is the most that a path looks out for one by one.
	fewLamps = 8
	// thinBetweenLamps bounds the optical depth from one lamp to the next. In a thicker medium most light has been
	// scattered many times, and a ray is too short to be worth a search among the lamps.
	thinBetweenLamps = 1
	// lampReach is the optical depth from the lamps beyond which a flight's own scattering lies better than one that is
	// drawn toward them.
	lampReach = 3
	// mostForward caps the mean cosine that distances are drawn for, so that a sharp peak leaves other angles a share.
	mostForward = 0.85
)

// chooseManyLamps turns on [table.Features.ManyLamps] for many lamps in thin, even media.
func (c *Compiled) chooseManyLamps() {
	sc := c.Tables
	lamps := 0
	for _, l := range sc.Lights.List {
		if l.Kind == table.PointLight || l.Kind == table.RectangleLight || l.Kind == table.DiscLight {
			lamps++
		}
	}
	if lamps <= fewLamps || !sc.Features.Equiangular || c.job.Heterogeneous != 0 {
		return
	}
	var extinction, scattering, forward float32
	add := func(index uint32, sigmaS, sigmaT float32) {
		if sigmaS > 0 {
			extinction, scattering = max(extinction, sigmaT), scattering+sigmaS
			forward += sigmaS * medium.MeanCosine(sc, index, 1)
		}
	}
	for _, v := range sc.Media.Volumes {
		add(v.Medium, v.Scattering.Mean(), v.Extinction.Least())
	}
	for i, s := range sc.Geometry.Solids {
		if s.Medium != table.None && c.job.Importance[i].Direct == 0 { // the others are lit from outside
			add(s.Medium, sc.Media.List[s.Medium].Scattering.Mean(), sc.Media.List[s.Medium].Extinction.Least())
		}
	}
	root := &sc.Lights.BVH[0]
	spacing := root.High.Sub(root.Low).Length() / float32(math.Sqrt(float64(lamps)))
	if scattering > 0 && extinction*spacing < thinBetweenLamps {
		g := min(max(forward/scattering, 0), mostForward)
		// A scattering among many lamps makes no connection for the lobe to follow, unless to a sun.
		sc.Features.ManyLamps, sc.Features.SunLobe = true, sc.Features.SunLobe && sc.Lights.Distant > 0
		c.job.Lamps = table.Lamps{Forward: (1 + g) / (1 - g), Reach: min(lampReach/extinction, vec.Far)}
	}
}
