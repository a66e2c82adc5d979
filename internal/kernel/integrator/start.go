package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/sampler"
	"github.com/tyndall-render/tyndall/internal/kernel/sensor"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// TargetAndSample numbers the path's sample within the whole job.
func TargetAndSample(sc *table.Scene, work *table.Work, p *Path) (target, sample uint32) {
	b := &work.Batch
	chunk := p.Item / b.Targets
	target, sample = b.FirstTarget+p.Item-chunk*b.Targets, b.FirstSample+chunk*b.Samples+p.Sample
	if len(sc.Items) > 0 {
		item := sc.Items[target]
		target, sample = item.Target, item.First+chunk*item.Stride+p.Sample-item.Skipped
	}
	return target, sample
}

// SkipSamples moves the path past the samples that its item does not have. It must precede each sample's start.
func SkipSamples(sc *table.Scene, work *table.Work, p *Path) {
	if len(sc.Items) > 0 {
		p.Sample = max(p.Sample, sc.Items[work.Batch.FirstTarget+p.Item%work.Batch.Targets].Skipped)
	}
}

// Start begins the item's next sample, at a camera, a sensor, a probe or a texel.
func Start(sc *table.Scene, work *table.Work, p *Path, counters *table.Counters) Stage {
	counters.Paths++
	target, sample := TargetAndSample(sc, work, p)
	reset(sc, p, sampler.NewSequence(work.Batch.Seed, sensor.InWholePicture(sc, target), sample))
	startGuiding(sc, p, target)

	v, kind := &p.Vertex, table.RadianceSensor
	place := p.Sequence.Get2D(sensor.DimPlace)
	switch {
	case sensor.HasTexels(sc):
		p.Arrival.Patch = sensor.SampleTexel(sc, target, place, &v.Point)
		kind, p.Ray.Origin = sensor.TexelKind(sc), v.Point.Position
	case sc.Features.Sensors:
		kind = sensor.SamplePoint(sc, target, place, &v.Point)
		p.Ray.Origin, p.Ray.Direction = v.Point.Position, v.Point.Normal
	default:
		var lens vec.V2
		if sc.Job.Camera.LensRadius > 0 {
			lens = p.Sequence.Get2D(sensor.DimLens)
		}
		if !sensor.CameraRay(sc, target, sensor.SampleFilter(sc, place), lens, &p.Ray) {
			return StageFinish
		}
	}
	p.Previous.Origin = p.Ray.Origin // a light's range is judged from here until the path scatters
	p.Inside = sensor.Stack(sc, target, p.Arrival.Patch, p.Ray.Origin)
	if isDispersive(sc, &p.Inside) {
		disperse(p)
	}
	ior := medium.IORAt(sc, p.Lambda, &p.Inside)
	startClock(sc, p, false)
	p.Scale = sensor.Integral(kind) * ior * ior
	p.SensorTau = diffuseTau(sc, p.Inside.Top(), p.Ray.Origin)
	v.DiffuseTau = p.SensorTau
	if sc.Features.LightPaths {
		p.Caustic = caustic{Coverage: startCoverage(sc, target), X: p.Ray.Origin}
	}

	if kind == table.RadianceSensor { // its direction is a delta, so it is no vertex
		sampleTau(sc, p)
		return StageIntersect
	}
	v.Kind, v.Sensor = atSensor, kind
	if sc.Features.Cones {
		v.Cone = sc.Job.Sensors[target/table.Replicas].Cone
	}
	next := beginVertex(sc, p, 1)
	if !sc.Features.SunLobe && skipsDirect(sc, p) { // the sun lobe learns the sun's direction from a connection
		return StageScatter
	}
	return next
}

// reset clears what one sample must not hand on to the next, and picks the hero channel.
func reset(sc *table.Scene, p *Path, sequence sampler.Sequence) {
	p.Sequence, p.Stream = sequence, sequence.Stream()
	p.Events, p.Bounces, p.Scatters, p.DeltaRun = 0, 0, 0, 0
	p.Inscattered, p.Escaped, p.Hit.T = false, false, 0
	p.L, p.History.Path = spectrum.Spectrum{}, 0
	p.Flight, p.Split = medium.Flight{}, split{}
	p.Flight.Beta, p.Flight.RU = spectrum.Splat(1), spectrum.Splat(1)
	p.Previous.Chain, p.Previous.PDFW = otherChain, 0
	if sc.Features.Layers {
		p.Layers = layers{}
	}
	p.SunLobe = sunLobe{Posterior: sunLobePrior, Importance: 1}
	if sc.Features.Spectral {
		sampleWavelengths(sc, p)
	} else if sc.Features.Media {
		p.Hero = min(2, uint32(3*sequence.Get1D(dimHero)))
	}
}

// sampleTau draws the optical depth that the path will fly before its next tentative collision.
func sampleTau(sc *table.Scene, p *Path) {
	if sc.Features.Media {
		p.Flight.Tau = medium.SampleTau(get1D(p, dimTau))
	}
}

// NextSample moves on within the path's item.
func NextSample(work *table.Work, p *Path) Stage {
	p.Sample++
	if p.Sample == work.Batch.Samples {
		return Idle
	}
	return StageStart
}
