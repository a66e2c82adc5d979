package path

import (
	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/nest"
	"github.com/tyndall-render/tyndall/internal/kernel/random"
	"github.com/tyndall-render/tyndall/internal/kernel/source"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// surveyEvents is how many smooth surfaces a survey looks through before it takes the next for opaque.
const surveyEvents = 64

// survey runs one sample of a survey: what a pixel sees, for the passes beside the picture.
func survey(sc *table.Scene, work *table.Work, p *Path, counters *table.Counters) {
	counters.Paths++
	target, sample := targetAndSample(work, p)
	sequence := random.NewSequence(work.Batch.Seed, target, sample)
	rng := sequence.Stream()
	var offset, lens vec.V2
	if sample != 0 {
		offset, lens = source.Jitter(sc, sequence.Pair(forPlace)), sequence.Pair(forLens)
	}
	var ray geometry.Ray
	source.CameraRay(sc, target, offset, lens, &ray)
	inside := solidsAtStart(sc, p, target, ray.Origin)

	transmittance := vec.Splat(1)
	distance, open := float32(0), float32(1)
	first := p.Item * sc.Job.Channels
	for event := range uint32(surveyEvents + 1) {
		var hit geometry.Hit
		counters.Rays++
		geometry.Cast(sc, &ray, false, &hit)
		for t := float32(0); sc.Features.Media && t < hit.T && !transmittance.IsZero(); {
			t = medium.Transmit(sc, &ray, t, hit.T, inside.Top(), &rng, &transmittance)
		}
		if hit.T >= vec.Far {
			break
		}
		distance += hit.T
		if hit.Object == table.None {
			ray.Origin = ray.Origin.AddScaled(ray.Direction, hit.T)
			continue
		}
		var point geometry.Point
		var beyond nest.Stack
		var surface bsdf.Surface
		out := bsdf.Sampled{Direction: ray.Direction, Kind: bsdf.Passed}
		if nest.Cross(sc, &ray, &hit, &point, &inside, &beyond) != nest.Ignored {
			bsdf.Build(sc, &hit, &point, ray.Direction.Neg(), nest.IOR(sc, &inside), nest.IOR(sc, &beyond), false, &surface)
			lookThrough(sc, &surface, &out)
		}
		if out.Kind != bsdf.Passed {
			open = 0
		}
		if out.Kind == bsdf.Absorbed || event == surveyEvents {
			addTo(sc, work, p.Item, table.SurveyAlbedo, bsdf.Albedo(&surface))
			addTo(sc, work, p.Item, table.SurveyNormal, bsdf.Normal(&surface))
			if sample == 0 {
				work.Sums[first+table.SurveyDepth] += distance
				work.Sums[first+table.SurveyID] += float32(sc.Job.Shapes[hit.Object])
			}
			break
		}
		if out.Kind != bsdf.Reflected {
			inside = beyond
		}
		ray.Origin = geometry.Leave(&point, out.Direction)
		ray.Direction = out.Direction
	}
	addTo(sc, work, p.Item, table.SurveyTransmittance, transmittance)
	work.Sums[first+table.SurveyAlpha] += 1 - open*transmittance.Mean()
	nextSample(work, p)
}

// lookThrough turns out, which holds the view's direction, into the way on through a surface: straight if most light
// passes so, else refracted, else totally reflected. A surface that is none of these absorbs the view.
func lookThrough(sc *table.Scene, surface *bsdf.Surface, out *bsdf.Sampled) {
	toViewer := out.Direction.Neg()
	passing := bsdf.Passing(sc, surface, toViewer).Greatest()
	if passing >= 0.5 || passing > 0 && !bsdf.Spread(surface) {
		return
	}
	for kind := range uint32(2) {
		direction, weight := bsdf.Bend(sc, surface, toViewer, kind == 0)
		if !weight.IsZero() {
			out.Direction = direction
			out.Kind = bsdf.Refracted
			if kind == 1 {
				out.Kind = bsdf.Reflected
			}
			return
		}
	}
	out.Kind = bsdf.Absorbed
}
