package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/manifold"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/sensor"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// Scatter samples the direction in which the path leaves its vertex, and plays Russian roulette.
func Scatter(sc *table.Scene, p *Path) Stage {
	v := &p.Vertex
	pSun := sunLobeProbability(sc, p)
	out := bsdf.Scattering{Event: bsdf.Scattered, Weight: spectrum.Splat(1)}
	sampleVertex(sc, p, pSun, &out)
	scattered := out.Event == bsdf.Scattered
	if out.Event == bsdf.Absorbed || scattered && v.Kind == onSurface && p.Bounces >= sc.Job.MaxBounces ||
		out.Event != bsdf.Null && seesAs(sc, p, table.Holdout) {
		return StageFinish
	}
	if scattered || out.Event == bsdf.DeltaReflection { // a path that is refracted still heads for the sun
		p.SunLobe.Importance = 1
	}
	if scattered && (v.Kind != onSurface || pSun > 0 || hasLobes(sc, p)) {
		out.PDF, out.Sharp = updateThroughput(sc, p, out.Wi, pSun)
	} else if hasLobes(sc, p) { // no lobe makes a delta event
		applyEvent(p, out.Weight, p.Guiding.mixRays(spectrum.Splat(1), spectrum.Spectrum{}))
	} else { // the pdf is the same in all channels, so equation 3 is beta f / pdfW; see also equation 12
		p.Flight.Beta = p.Flight.Beta.Mul(out.Weight).Scale(1 / (1 - pSun))
	}
	if !survivesRoulette(sc, p, out.Event) {
		return StageFinish
	}

	noteArrival(sc, p, out.Wi)
	if scattered {
		passGlitter(sc, p, &out)
	}
	noteEvent(sc, p, &out)
	p.Ray.Origin, p.Inside = spawn(sc, p, out.Wi)
	p.Ray.Direction = out.Wi
	if scattered {
		setPrevious(sc, p, out.PDF)
	} else if out.Event != bsdf.Null {
		extendChain(sc, p, out.Event)
	}
	if sc.Features.LightPaths {
		extendCaustic(sc, p, &out)
	}
	if scattered {
		countScattering(sc, p)
	}
	return StageIntersect
}

// setPrevious makes the origin of the path's new ray x of equation 8.
func setPrevious(sc *table.Scene, p *Path, pdfW float32) {
	x := &p.Previous
	x.Origin, x.PDFW, x.Chain = p.Ray.Origin, pdfW, noChain
	if sc.Features.Solids {
		x.Inside = p.Inside
	}
	if sc.Features.MNEE {
		x.Wi, x.Covered = p.Ray.Direction, willCover(sc, p)
	}
	if sc.Features.Exits {
		x.InMedium = p.Vertex.Kind == inMedium
	}
}

// countScattering readies a path for the ray that follows a non-delta event.
func countScattering(sc *table.Scene, p *Path) {
	p.DeltaRun = 0
	if sc.Features.History {
		p.History.Path |= historyAt(sc, p)
	}
	if p.Vertex.Kind == onSurface {
		p.Bounces++
	}
	sampleTau(sc, p)
}

// sampleVertex samples the sun lobe with the probability pSun, and otherwise the vertex's own f. Only a BSDF sets more
// than the direction.
func sampleVertex(sc *table.Scene, p *Path, pSun float32, out *bsdf.Scattering) {
	v, u := &p.Vertex, get2D(p, dimDirection)
	aboutSun := sc.Features.SunLobe && pSun > 0 && p.Stream.Next() < pSun ||
		sc.Features.SunLobe && sc.Features.Guiding && p.Guiding.Lobe == lobeSun
	switch {
	case sc.Features.Guiding && p.Guiding.Lobe != lobeOwn && sc.Job.Muted&table.Guiding != 0:
		out.Event = bsdf.Absorbed
	case sc.Features.Guiding && p.Guiding.Lobe < lobeSun:
		out.Wi = sampleFocus(sc, p, u)
	case aboutSun && sc.Job.Muted&table.SunLobe != 0:
		out.Event = bsdf.Absorbed
	case aboutSun && p.SunLobe.Cone > 0 && p.Stream.Next() < sunConeShare:
		out.Wi = p.SunLobe.Axis.InCone(p.SunLobe.Cone, u)
	case aboutSun || sc.Features.Media && v.Kind == inMedium:
		index, axis := v.Medium, p.Ray.Direction
		if aboutSun {
			index, axis = sunLobeMedium(sc, p), p.SunLobe.Axis
		}
		out.Wi = medium.SamplePhase(sc, p.Lambda, index, p.Hero, axis, u)
	case sc.Features.Cones && v.Kind == atSensor && v.Sensor == table.ConeSensor:
		out.Wi = v.Point.Shading.InCone(v.Cone, u)
	case sc.Features.Sensors && v.Kind == atSensor:
		out.Wi = sensor.SampleDirection(v.Sensor, v.Point.Shading, u)
	default:
		uLobe := float32(0)
		if sc.Features.Glossy || sc.Features.Transparent {
			uLobe = get1D(p, dimLobe)
		}
		bsdf.Sample(sc, &v.BSDF, p.Ray.Direction.Neg(), uLobe, u, out)
	}
}

// evalVertex returns the vertex's f, and the pdfW with which each channel as the hero would sample wi from it.
// It also returns the sharp lobes' share of f.
func evalVertex(sc *table.Scene, p *Path, wi vec.V3) (f, pdfW spectrum.Spectrum, sharp float32) {
	if p.Vertex.Kind != onSurface {
		f, pdfW = evalOffSurface(sc, p, wi)
		return f, pdfW, 0
	}
	value, pdf, sharp := bsdf.EvalSharp(sc, &p.Vertex.BSDF, p.Ray.Direction.Neg(), wi)
	return value, spectrum.Splat(pdf), sharp
}

// evalOffSurface is evalVertex in a medium or at a sensor.
func evalOffSurface(sc *table.Scene, p *Path, wi vec.V3) (f, pdfW spectrum.Spectrum) {
	v := &p.Vertex
	if sc.Features.Media && (!sc.Features.Sensors || v.Kind == inMedium) {
		phase := medium.Phase(sc, p.Lambda, v.Medium, p.Ray.Direction, wi)
		return phase, phase
	}
	pdfW = spectrum.Splat(sensor.PDF(v.Sensor, v.Point.Shading, wi))
	if sc.Features.Cones && v.Sensor == table.ConeSensor {
		pdfW = spectrum.Splat(sensor.ConePDF(v.Cone, v.Point.Shading, wi))
	}
	if sensor.HasTexels(sc) {
		return pdfW.Scale(sensor.TexelFactor(v.Sensor, v.Point.Normal, v.Point.Shading, wi)), pdfW
	}
	return pdfW, pdfW
}

// updateThroughput applies equation 3 for a direction whose pdf may differ between the channels. It returns pdfW of
// equation 8, and the sharp lobes' share.
func updateThroughput(sc *table.Scene, p *Path, wi vec.V3, pSun float32) (float32, float32) {
	var f, pdfW spectrum.Spectrum
	var sharp float32
	if sc.Features.SunLobe || sc.Features.Guiding { // only then may the vertex be on a surface, whose code is long
		f, pdfW, sharp = evalVertex(sc, p, wi)
	} else {
		f, pdfW = evalOffSurface(sc, p, wi)
	}
	q := pdfW
	if hasLobes(sc, p) {
		q = p.Guiding.mixRays(pdfW, lobesPDF(sc, p, wi))
	} else if sc.Features.SunLobe && pSun > 0 {
		q = mixSunLobe(sc, p, wi, pdfW, pSun)
	}
	applyEvent(p, f, q)
	return pdfW.Mean(), sharp
}

// applyEvent is equation 3.
func applyEvent(p *Path, g, q spectrum.Spectrum) {
	rU := p.Flight.RU.Mul(q)
	if mean := rU.Mean(); mean > 0 {
		p.Flight.Beta, p.Flight.RU = p.Flight.Beta.Mul(g).Scale(1/mean), rU.Scale(1/mean)
	} else {
		p.Flight.Beta = spectrum.Spectrum{}
	}
}

// extendChain adds a delta event to the chain since the previous non-delta vertex.
func extendChain(sc *table.Scene, p *Path, event bsdf.Event) {
	p.DeltaRun++
	x := &p.Previous
	if sc.Features.MNEE && x.Chain == noChain {
		x.First = p.Hit
		x.First.T = p.Vertex.Point.Position.Sub(x.Origin).Length()
	}
	x.Chain = x.Chain.extended(event)
}

func (c chainType) extended(event bsdf.Event) chainType {
	switch {
	case event == bsdf.DeltaRefraction && c < manifold.MaxVertices:
		return c + 1
	case event == bsdf.DeltaReflection && c == noChain:
		return oneReflection
	}
	return otherChain
}
