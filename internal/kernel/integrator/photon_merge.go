package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/bsdf"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/sensor"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// The meeting of light paths with receivers (equation 16).

// nodesInStage bounds the search of one stage.
const nodesInStage = 512

// radiusFor returns a receiver's radius for this light path.
func radiusFor(p *Path, r *table.Receiver) float32 {
	if p.Caustic.Coverage == covered {
		return r.WideRadius
	}
	return r.Radius
}

// isForPhoton reports whether a receiver may take a light path, given the bounces that their shared vertex adds.
func isForPhoton(sc *table.Scene, p *Path, ph *Photon, r *table.Receiver, bounces uint32) bool {
	return r.Target%sc.Caustics.Replicas == ph.Replica && p.Bounces+r.Bounces+bounces <= sc.Job.MaxBounces
}

// CrossReceivers finds the next receiver in space that the light path's ray passes, and starts the shadow ray that
// attenuates the path up to it. The whole ray counts, wherever its free flight will end.
func CrossReceivers(sc *table.Scene, p *Path, ph *Photon) Stage {
	if sc.Features.Inelastic {
		p.Shifts.Sensed = p.Lambda // the last receiver may have shifted it
	}
	d := p.Ray.Direction
	inverse := vec.V3{X: reciprocal(d.X), Y: reciprocal(d.Y), Z: reciprocal(d.Z)}
	node, next := ph.Node, ph.Receiver
	for work := int32(0); node < sc.Caustics.SpaceNodes; work++ {
		if work == nodesInStage {
			ph.Node, ph.Receiver = node, 0
			return StageCrossReceivers
		}
		n := &sc.Caustics.Nodes[node]
		low, high := n.Low.Sub(p.Ray.Origin).Mul(inverse), n.High.Sub(p.Ray.Origin).Mul(inverse)
		if max(0, low.Min(high).Greatest()) > min(p.Hit.T, low.Max(high).Least()) {
			node = n.Skip
			continue
		}
		for i := next; i < n.Leaf%8; i++ {
			if crossReceiver(sc, p, ph, &sc.Caustics.Receivers[n.Leaf/8+i]) {
				ph.Node, ph.Receiver = node, i+1
				return claimThen(p, ph, StageTraceShadow)
			}
		}
		node, next = node+1, 0
	}
	return afterReceivers(p)
}

// crossingShare returns the probability with which a light path's ray looks for receivers.
func crossingShare(sc *table.Scene, p *Path) float32 {
	if isInBeam(sc, p) && sc.Caustics.Crossing > 0 {
		return sc.Caustics.Crossing
	}
	return 1
}

func reciprocal(x float32) float32 {
	if vec.Abs(x) < 1e-12 {
		return 1e12
	}
	return 1 / x
}

// crossReceiver reports whether the ray passes a receiver. If so it moves the vertex there and readies the shadow ray.
func crossReceiver(sc *table.Scene, p *Path, ph *Photon, r *table.Receiver) bool {
	var t float32
	var weight spectrum.Spectrum
	kind, target, sensed := merged, r.Target, p.Lambda
	if sc.Features.Sensors && r.Kind == table.SensorReceiver {
		var response float32
		t, response = crossSensor(sc, p, r)
		weight, target = spectrum.Splat(response), sensorTarget(sc, ph, r.Target)
		kind = tagIf(r.Radius > 0, merged) | tagIf(depth(p) == 0, direct)
	} else if sc.Features.Media && isForPhoton(sc, p, ph, r, 0) && p.Scatters < sc.Job.MaxScatters {
		radius := radiusFor(p, r)
		if t = passes(&p.Ray, r.Position, radius); t > 0 {
			weight, sensed = scatterToReceiver(sc, p, r)
			ior := medium.IORAt(sc, sensed, &p.Inside)
			weight = weight.Scale(1 / (vec.Pi * radius * radius * ior * ior * crossingShare(sc, p)))
			kind |= tagIf(r.Bounces == 0, inscattered) | mergedLayers(sc, p, r, inMedium, sensed)
		}
	}
	if t <= 0 || t >= p.Hit.T || weight.IsZero() {
		return false
	}
	v := &p.Vertex
	v.Kind, v.Equiangular, v.Point.Position = inMedium, false, p.Ray.Origin.AddScaled(p.Ray.Direction, t)
	alongRay(sc, p, t, p.Flight.Beta.Mul(weight))
	if sc.Features.Inelastic {
		p.Shifts.Sensed = sensed
	}
	timeVertex(sc, p, r.Length)
	if sc.Features.History {
		noteHistory(sc, p, historyOf(sc, v.Light.Index)|r.History)
	}
	p.Shadow.Tags, ph.Target, p.Arrival.Wi = kind, target, p.Ray.Direction.Neg()
	return true
}

// passes returns the distance along a ray to its closest approach to a point, or 0 if that is not within the radius.
func passes(ray *geometry.Ray, point vec.V3, radius float32) float32 {
	offset := point.Sub(ray.Origin)
	t := offset.Dot(ray.Direction)
	if miss := offset.AddScaled(ray.Direction, -t); miss.Dot(miss) >= radius*radius {
		return 0
	}
	return t
}

// crossSensor returns where the ray crosses a sensor, and the reading for each unit of its power. That is 0 where
// ConnectPhoton has the same path. A sensor with no area is widened to a disc or, if it has no cosine, to a ball.
func crossSensor(sc *table.Scene, p *Path, r *table.Receiver) (t, response float32) {
	s := &sc.Job.Sensors[r.Target]
	cosine := -s.Direction.Dot(p.Ray.Direction)
	response = sensor.Response(sc, s, p.Ray.Direction.Neg())
	centre, radius := s.Position, radiusFor(p, r)
	if response == 0 || radius > 0 && !p.Caustic.Specular || isSingleRay(sc, p) && sensor.Area(s) == 0 {
		return 0, 0
	}
	if radius > 0 {
		var point geometry.Point
		sensor.SamplePoint(sc, r.Target*table.Replicas, get2D(p, dimLight+1), &point)
		centre = point.Position
		if s.Kind != table.IrradianceSensor {
			return passes(&p.Ray, centre, radius), response / (vec.Pi * radius * radius)
		}
	}
	if vec.Abs(cosine) < 1e-7 {
		return 0, 0
	}
	t = p.Ray.Origin.Sub(centre).Dot(s.Direction) / cosine
	offset := p.Ray.Origin.Sub(centre).AddScaled(p.Ray.Direction, t)
	if radius > 0 {
		if offset.Dot(offset) >= radius*radius {
			return 0, 0
		}
		return t, 1 / (vec.Pi * radius * radius)
	}
	fromVertex := centre.Add(offset).Sub(p.Previous.Origin)
	if !sensor.Covers(s, offset) || !p.Caustic.Specular && !sensor.IsNear(sc, s, fromVertex.Dot(fromVertex)) {
		return 0, 0
	}
	return t, response / (vec.Abs(cosine) * sensor.Area(s))
}

// Merge adds the light path to the receivers on surfaces whose radius holds its vertex. The BSDF is that of the light
// path's own vertex, so a receiver need not keep one.
func Merge(sc *table.Scene, work *table.Work, p *Path, ph *Photon, counters *table.Counters) Stage {
	x := p.Vertex.Point.Position
	var surface bsdf.Adjoint
	isBuilt := false
	for node := sc.Caustics.SpaceNodes; node < uint32(len(sc.Caustics.Nodes)); {
		n := &sc.Caustics.Nodes[node]
		if x.Sub(n.Low).Min(n.High.Sub(x)).Least() < 0 {
			node = n.Skip
			continue
		}
		node++
		for i := range n.Leaf % 8 {
			r := &sc.Caustics.Receivers[n.Leaf/8+i]
			offset, radius := r.Position.Sub(x), radiusFor(p, r)
			if offset.Dot(offset) >= radius*radius {
				continue
			}
			var f spectrum.Spectrum
			kind := merged
			if sensor.HasTexels(sc) {
				f, kind = spectrum.Splat(texelResponse(sc, p, ph, r)), merged|tagIf(depth(p) == 0, direct)
			} else if isForPhoton(sc, p, ph, r, 1) {
				if !isBuilt {
					buildAdjoint(sc, p, &surface)
					isBuilt = true
				}
				var sharp float32
				f, sharp = bsdf.EvalAdjoint(sc, &surface, r.Wo)
				f, kind = f.Scale(seenShare(sc, p, sharp)), merged|mergedLayers(sc, p, r, onSurface, p.Lambda)
				noteBase(sc, p, tags(r.Layers), &surface, r.Wo)
			}
			ph.Target = r.Target
			timeVertex(sc, p, r.Length)
			noteConnection(sc, p, r.History)
			c := power(p, ph, p.Flight.Beta).Mul(f).Mul(receiverWeight(sc, p.Lambda, r))
			splat(sc, work, p, ph, c.Scale(1/(vec.Pi*radius*radius)), kind, counters)
		}
	}
	return StageScatter
}

// texelResponse is bsdf.EvalAdjoint for a texel. It is 0 unless the light path has hit the texel's own surface.
func texelResponse(sc *table.Scene, p *Path, ph *Photon, r *table.Receiver) float32 {
	const coplanar = 0.9
	wi, normal := p.Ray.Direction.Neg(), p.Vertex.Point.Normal
	cosine := wi.Dot(normal)
	if p.Hit.Object != r.Index || cosine < 1e-6 || normal.Dot(r.Normal) < coplanar {
		return 0
	}
	p.Arrival.Wi, ph.Cosine = wi, sensor.TexelCosine(r.Normal, r.Wo, wi)
	kind, ior := sensor.TexelKind(sc), medium.IORAt(sc, p.Lambda, &p.Inside)
	// The receiver was left by a plain lightmap's path, so its weight has that W, and not a directional one's.
	scale := sensor.Integral(kind) / sensor.Integral(table.IrradianceSensor)
	return scale * sensor.PDF(kind, r.Wo, wi) * sensor.TexelFactor(kind, r.Normal, r.Wo, wi) / (cosine * ior * ior)
}

// NextReceiver traces a sensor's path to its next receiver, and reports whether there is one. The caller sets the
// radius, from the distance that Path.Caustic.Length holds, and the target. Start must have set the path's stage.
// onRay, unless it is nil, is called with each ray on which a scattering would leave a receiver.
//
// The host does this before each pass of light paths. It is not translated for the GPU.
func NextReceiver(sc *table.Scene, work *table.Work, p *Path, r *table.Receiver, onRay func(),
	counters *table.Counters,
) bool {
	v, c := &p.Vertex, &p.Caustic
	target, _ := TargetAndSample(sc, work, p)
	for {
		switch p.Stage {
		case StageIntersect:
			if c.Coverage != awaitsAny || !beginRay(sc, p, counters) {
				return false
			}
			findSurface(sc, p, onRay == nil, counters)
			if onRay != nil && (c.Specular || !isConnectable(sc, target)) {
				onRay()
			}
			p.Stage = StageFreeFlight
		case StageFreeFlight:
			p.Stage = FreeFlight(sc, work, p)
		case StageRandomWalk: // the scattering is a receiver where it is
			p.Stage = beginVertex(sc, p, neeProbability(sc, p))
		case StageShadeSurface:
			p.Stage = ShadeSurface(sc, work, p, counters)
		case StageHitEmitter, StageHitAfterChain:
			p.Stage = p.Resume
		case StageScatter, StageMerge: // the second follows a receiver
			if p.Stage == StageScatter && sc.Features.Beams && !v.Delta {
				p.Stage = StageSampleLight // a beam reaches a vertex that has no light to sample
			} else {
				p.Stage = Scatter(sc, p)
			}
		case StageFinish:
			return false
		default: // the vertex has a non-delta lobe, and would begin NEE
			if p.Stage = StageMerge; sc.Features.Beams {
				v.Beta = p.Flight.Beta // every vertex leaves a receiver, whatever NEE's roulette said
			}
			if v.Kind == atSensor || c.Specular || !isConnectable(sc, target) {
				describeReceiver(sc, p, r)
				return true
			}
		}
	}
}

// ForceReceiver moves a copy of a path to the distance t along its ray, and describes the receiver that stands for the
// scatterings within one metre there. It reports whether there are any. It is not translated for the GPU.
func ForceReceiver(sc *table.Scene, p *Path, t float32, r *table.Receiver) bool {
	v := &p.Vertex
	v.Kind, v.Point.Position = inMedium, pointOnRay(sc, p, t)
	var sigmaS spectrum.Spectrum
	v.Medium, sigmaS = medium.Pick(sc, p.Lambda, v.Point.Position, p.Inside.Top(), p.Stream.Next())
	if v.Medium == table.None {
		return false
	}
	alongRay(sc, p, t, p.Flight.Beta.Mul(sigmaS))
	for outcome := onItsWay; outcome == onItsWay; {
		outcome = p.Shadow.trace(sc, p.Lambda, new(table.Counters))
	}
	v.Beta = p.Shadow.C
	describeReceiver(sc, p, r)
	return !v.Beta.IsZero()
}

func describeReceiver(sc *table.Scene, p *Path, r *table.Receiver) {
	v := &p.Vertex
	*r = table.Receiver{
		Position: v.Point.Position, Wo: p.Ray.Direction.Neg(), Weight: v.Beta.Scale(p.Scale),
		Kind: table.SurfaceReceiver, Bounces: p.Bounces, Layers: packLayers(&p.Layers),
	}
	if sc.Features.Times {
		r.Length = opticalLength(p, v.Point.Position)
	}
	if sc.Features.History {
		r.History = p.History.Path | historyAt(sc, p)
	}
	switch v.Kind {
	case inMedium:
		r.Kind, r.Index = table.MediumReceiver, v.Medium
	case atSensor:
		r.Kind, r.Wo, r.Normal = table.TexelReceiver, v.Point.Shading, v.Point.Normal
		r.Index = sc.Job.Bake.Patches[p.Arrival.Patch].Object
		p.Stage = StageFinish
	}
}

// Travelled returns the length of a sensor's path up to the receiver that NextReceiver has just found.
func Travelled(p *Path) float32 {
	return p.Caustic.Length + p.Vertex.Point.Position.Sub(p.Ray.Origin).Length()
}
