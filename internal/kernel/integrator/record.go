package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/sensor"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// tags says what kind of path brought a contribution, for the channels that keep only some kinds.
type tags uint32

const (
	inscattered tags = 1 << iota // its first non-delta event, or its emission, lay in a medium
	direct                       // it had no non-delta event but at the sensor
	fromSensor                   // it is a connection of the sensor's own vertex
	byMNEE
	byEquiangular
	merged    // a light path was merged with a receiver
	filtered  // a light path goes to the pixels around a place
	dispersed // its shadow ray has met an index of refraction that varies
)

// record adds a contribution C to the sample. All light goes through here.
func record(sc *table.Scene, work *table.Work, p *Path, c spectrum.Spectrum, kind tags) {
	if sc.Features.Bake && sc.Job.Bake.Indirect != 0 && kind&direct != 0 || isGatedOut(sc, p) {
		return
	}
	if kind&byMNEE != 0 && sc.Job.Muted&table.MNEE != 0 ||
		kind&byEquiangular != 0 && sc.Job.Muted&table.Equiangular != 0 {
		return
	}
	if sc.Features.History {
		if target, _ := TargetAndSample(sc, work, p); isUnwanted(sc, p, target, table.Replicas) {
			return
		}
	}
	if sc.Features.Splitting && p.Split.Weight > 0 {
		c = c.Scale(p.Split.Weight) // beta leaves it out, so that roulette treats a copy as it would the whole
	}
	if sc.Features.Layers && c.IsFinite() { // Finish counts the others
		if recordLayers(sc, work, p, c, kind); isCaught(sc, kind) {
			return
		}
	}
	p.L = p.L.Add(c)
	if sc.Features.Bake && sc.Job.Bake.Harmonics != 0 {
		p.Arrival.L = p.Arrival.L.Add(c)
		if kind&fromSensor != 0 {
			project(sc, work, p)
		}
	} else if sc.Job.Channels > 3 && c.IsFinite() {
		recordPasses(sc, work, p, c.Scale(p.Scale), kind)
		recordTime(sc, work, p, c.Scale(p.Scale))
		recordSplit(sc, work, p, c.Scale(p.Scale))
	}
}

// recordPasses adds a contribution to the channels that keep a part of the picture.
func recordPasses(sc *table.Scene, work *table.Work, p *Path, value spectrum.Spectrum, kind tags) {
	if sc.Job.Inscatter != 0 && kind&inscattered != 0 {
		add(sc, work, p, table.InscatterChannel, value)
	}
	if sc.Job.Shares != 0 {
		share := uint32(table.SharePaths)
		if kind&byMNEE != 0 {
			share = table.ShareMNEE
		}
		work.Sums[p.Item*sc.Job.Channels+sc.Job.Shares+share] += worth(sc, p, value).Mean()
	}
}

// recordHit records emission that the path has reached by itself. l is beta Le, times its MIS weight.
func recordHit(sc *table.Scene, work *table.Work, p *Path, l spectrum.Spectrum, isInscattered bool, kind tags) {
	if sc.Features.Layers {
		kind |= p.Layers.Past
	}
	ior := medium.IORAt(sc, p.Lambda, &p.Inside)
	record(sc, work, p, l.Scale(1/(ior*ior)), kind|tagIf(isInscattered, inscattered)|tagIf(depth(p) == 0, direct))
}

func connectionTags(p *Path, root *manifold.Root) tags {
	return tagIf(p.Inscattered || p.Vertex.Equiangular && depth(p) == 0, inscattered) |
		tagIf(p.Vertex.Kind == atSensor, direct|fromSensor) | tagIf(root.Vertices != 0, byMNEE) |
		tagIf(p.Vertex.Equiangular, byEquiangular)
}

func tagIf(condition bool, kind tags) tags {
	if condition {
		return kind
	}
	return 0
}

// Finish adds the sample to its item's sums (equation 1).
func Finish(sc *table.Scene, work *table.Work, p *Path, counters *table.Counters) Stage {
	value := p.L.Scale(p.Scale)
	if !value.IsFinite() {
		counters.NonFinite++
	}
	if sc.Features.Bake && sc.Job.Bake.Harmonics != 0 {
		project(sc, work, p)
	} else if value.IsFinite() {
		add(sc, work, p, 0, value)
	}
	return NextSample(work, p)
}

// arrival is the direction from which a baked sample's light reaches its sensor: that of each of the sensor's
// connections in turn, and then that of the path's first ray.
type arrival struct {
	Wi     vec.V3
	Cosine float32           // a texel's response to Wi
	L      spectrum.Spectrum // the light from Wi that is not yet projected
	Patch  uint32            // where a texel's path starts
}

// skipsDirect reports whether the vertex's connections would bring only light that the job leaves out.
func skipsDirect(sc *table.Scene, p *Path) bool {
	return sc.Features.Bake && sc.Job.Bake.Indirect != 0 && p.Vertex.Kind == atSensor
}

// noteArrival is told each direction in which a vertex is connected or left, and keeps those of the sensor.
func noteArrival(sc *table.Scene, p *Path, wi vec.V3) {
	if sc.Features.Bake && p.Vertex.Kind == atSensor {
		p.Arrival.Wi = wi
		p.Arrival.Cosine = sensor.TexelCosine(p.Vertex.Point.Normal, p.Vertex.Point.Shading, wi)
	}
}

// project adds the light that has arrived to the spherical harmonics of its direction.
func project(sc *table.Scene, work *table.Work, p *Path) {
	value := p.Arrival.L.Scale(p.Scale)
	p.Arrival.L = spectrum.Spectrum{}
	if value.IsZero() || !value.IsFinite() { // Finish counts the second
		return
	}
	for i := range sc.Job.Channels / 3 {
		add(sc, work, p, 3*i, value.Scale(sensor.Basis(sc, i, p.Arrival.Wi, p.Arrival.Cosine)))
	}
}
