package integrator

import (
	"github.com/tyndall-render/tyndall/internal/kernel/field"
	"github.com/tyndall-render/tyndall/internal/kernel/geometry"
	"github.com/tyndall-render/tyndall/internal/kernel/medium"
	"github.com/tyndall-render/tyndall/internal/kernel/sampler"
	"github.com/tyndall-render/tyndall/internal/kernel/sensor"
	"github.com/tyndall-render/tyndall/internal/kernel/spectrum"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
)

// The scores of a tally path (equations 17 and 18).

// track is a flight that has been sampled.
type track struct {
	Ray      geometry.Ray
	From, To float32
	// End is where the next track begins, or the point of a surface. So no rounding lets a path slip through a plane.
	End    vec.V3
	Solid  uint32
	SigmaA spectrum.Spectrum // of the solid's own medium
	Beta   spectrum.Spectrum // as it set out
	Lost   spectrum.Spectrum // from that, by its end
	Level  bool              // beta is the same all along it

	// Unless it is level, these let the flight be sampled again.
	RU     spectrum.Spectrum
	Tau    float32
	Stream sampler.Stream
}

// sampleTrack samples the path's free flight (equation 3). It leaves the track's End at the flight's.
func sampleTrack(sc *table.Scene, p *Path, k *track) medium.Outcome {
	k.Ray.Origin, k.Ray.Direction, k.From, k.To = p.Ray.Origin, p.Ray.Direction, p.Flight.T, p.Hit.T
	k.Solid, k.Beta, k.Level = p.Inside.Top(), p.Flight.Beta, true
	outcome := medium.Reached
	if sc.Features.Media {
		k.SigmaA, k.Level = medium.OwnAbsorption(sc, p.Lambda, k.Solid)
		if k.Level = k.Level && !sc.Features.Volumes; k.Level {
			outcome = medium.SampleLevelFlight(sc, p.Lambda, p.Hit.T, k.Solid, &p.Flight)
		} else {
			stream := p.Stream.Split()
			k.RU, k.Tau, k.Stream = p.Flight.RU, p.Flight.Tau, stream
			outcome = medium.SampleFlight(sc, p.Lambda, &p.Ray, p.Hit.T, k.Solid, p.Hero, &stream, &p.Flight)
		}
		k.To, k.Lost = p.Flight.T, k.Beta.Sub(p.Flight.Beta)
	}
	k.End = k.at(k.To)
	return outcome
}

func (k *track) at(t float32) vec.V3 { return k.Ray.Origin.AddScaled(k.Ray.Direction, t) }

func (k *track) betaAt(sc *table.Scene, p *Path, t float32) spectrum.Spectrum {
	start := medium.Flight{T: k.From, Tau: k.Tau, Beta: k.Beta, RU: k.RU}
	return medium.BetaAt(sc, p.Lambda, &k.Ray, t, k.Solid, p.Hero, k.Stream, start)
}

// mostPoints bounds the points at which a track scores one tally.
const mostPoints = 16

// scoreTrack adds a flight to each tally, and what it has lost to the totals of the media.
func scoreTrack(sc *table.Scene, work *table.Work, p *Path, k *track, counters *table.Counters) {
	u, begin, length := p.Stream.Next(), k.at(k.From), k.To-k.From
	rounding, depth := p.Stream.Next(), float32(0)
	if !k.Level { // each optical depth by which beta falls is worth another point
		depth = -vec.Log(vec.Clamp(1-k.Lost.Greatest()/k.Beta.Greatest(), 1e-7, 1))
	}
	for i := range uint32(len(sc.Tallies.List)) {
		tally := &sc.Tallies.List[i]
		// The track is scored at so many points, each of which has this weight and stands for a step of it.
		from, step, weight, points := k.From, length, length, uint32(1)
		if tally.Quantity == table.IrradianceTally {
			height := begin.Sub(tally.Centre).Dot(tally.Normal)
			if height <= 0 || k.End.Sub(tally.Centre).Dot(tally.Normal) > 0 {
				continue
			}
			from, step, weight = min(k.To, from+height/max(-k.Ray.Direction.Dot(tally.Normal), 1e-12)), 0, 1
		} else if length >= tally.Spacing || !k.Level { // any other track has one point, which may fall outside
			if from, step = clipToTally(tally, k, begin); !(step > 0) {
				continue
			}
			points = uint32(min(1+step/tally.Spacing+depth, mostPoints))
			step /= float32(points)
			weight = step
		}
		for j := range points {
			t := from + (float32(j)+u)*step
			x := k.at(t)
			entry := binAt(tally, x)
			if entry == table.None {
				continue
			}
			c := k.Beta
			if !k.Level {
				c = k.betaAt(sc, p, t)
			}
			if tally.Quantity == table.AbsorbedTally {
				sigmaA := k.SigmaA
				if sc.Features.Volumes || sc.Features.Inelastic {
					sigmaA = medium.AbsorptionAt(sc, p.Lambda, x, k.Solid)
				}
				c = c.Mul(sigmaA)
			}
			if c = c.Scale(weight * tally.Scale * p.Scale); sc.Features.Spectral {
				c = tallied(sc, p, tally.Band, c)
			}
			deposit(sc, work, p, entry, c, rounding, counters)
			if !sc.Features.Times {
				continue
			}
			if bin := sensor.Bin(tally.Times, opticalLength(p, x)); bin != table.None {
				deposit(sc, work, p, entry+(1+bin)*tally.Size, c, rounding, counters)
			}
		}
	}
	if sc.Features.Media && p.Tally.Counted {
		scoreAbsorption(sc, work, p, k, u, counters)
	}
}

// clipToTally returns the start and the length of the part of a track that lies in the box around a tally.
func clipToTally(tally *table.Tally, k *track, begin vec.V3) (float32, float32) {
	if isBelow(begin.Sub(tally.Centre).Abs(), tally.Reach) && isBelow(k.End.Sub(tally.Centre).Abs(), tally.Reach) {
		return k.From, k.To - k.From
	}
	enter, leave := field.Slabs(tally.Reach.Neg(), tally.Reach, k.Ray.Origin.Sub(tally.Centre),
		field.Reciprocals(k.Ray.Direction))
	enter = max(enter, k.From)
	return enter, min(leave, k.To) - enter
}

// binAt returns the entry of the bin that holds a point, or table.None.
func binAt(tally *table.Tally, x vec.V3) uint32 {
	d := x.Sub(tally.Centre)
	place := vec.V3{X: d.Dot(tally.A), Y: d.Dot(tally.B), Z: d.Dot(tally.C)}.Add(tally.Shift)
	if tally.Rings != 0 {
		place.X, place.Z = vec.Sqrt(place.X*place.X+place.Z*place.Z), 0
	}
	n := tally.Counts
	if !(isBelow(vec.V3{}, place) && place.X < n.X && place.Y < n.Y && place.Z < n.Z) {
		return table.None
	}
	return tally.First + (uint32(place.X)*uint32(n.Y)+uint32(place.Y))*uint32(n.Z) + uint32(place.Z)
}

// scoreAbsorption gives the power that a flight has lost to the media on its way.
func scoreAbsorption(sc *table.Scene, work *table.Work, p *Path, k *track, u float32, counters *table.Counters) {
	lost, index, sigmaA := k.Lost, medium.Filling(sc, k.Solid), k.SigmaA
	if sc.Features.Mixed {
		lost = lost.Sub(scoreVolumes(sc, work, p, k, u, counters))
	} else if sc.Features.Volumes { // the scene has no other medium
		index, sigmaA = sc.Media.Volumes[0].Medium, medium.VolumeAbsorption(sc, p.Lambda, &sc.Media.Volumes[0])
	}
	if index == table.None {
		return
	}
	// A channel that is not absorbed loses nothing on average, so its noise is left out.
	if sigmaA.X == 0 {
		lost.X = 0
	}
	if sigmaA.Y == 0 {
		lost.Y = 0
	}
	if sigmaA.Z == 0 {
		lost.Z = 0
	}
	addToTotal(sc, work, p, sc.Tallies.Media[index].Entry, lost, counters)
}

// mostVolumePoints bounds the points at which a track scores one volume. It takes one for each optical depth.
const mostVolumePoints = 8

// scoreVolumes estimates the beta that each volume has absorbed from a track, and returns the sum.
func scoreVolumes(sc *table.Scene, work *table.Work, p *Path, k *track, u float32, counters *table.Counters,
) (sum spectrum.Spectrum) {
	var search medium.Search
	search.Begin(sc, k.Ray.Origin, k.Ray.Direction)
	for search.Next(sc, k.From, k.To) {
		v := &sc.Media.Volumes[search.Volume]
		sigmaA := medium.VolumeAbsorption(sc, p.Lambda, v)
		from, to := medium.Overlap(sc, v, &k.Ray, k.From, k.To, k.Solid)
		if from >= to || sigmaA.IsZero() {
			continue
		}
		points := uint32(vec.Clamp(1+sigmaA.Greatest()*(to-from), 1, mostVolumePoints))
		step := (to - from) / float32(points)
		var absorbed spectrum.Spectrum
		for j := range points {
			t := from + (float32(j)+u)*step
			absorbed = absorbed.AddScaled(k.betaAt(sc, p, t).Mul(sigmaA), step*medium.DensityAt(sc, v, k.at(t)))
		}
		addToTotal(sc, work, p, sc.Tallies.Media[v.Medium].Entry, absorbed, counters)
		sum = sum.Add(absorbed)
	}
	return sum
}

// addToTotal adds the power that some beta stands for to a total.
func addToTotal(sc *table.Scene, work *table.Work, p *Path, total uint32, beta spectrum.Spectrum,
	counters *table.Counters,
) {
	owe(sc, work, p, total, tallied(sc, p, sc.Tallies.Band, beta), counters)
}

// owe is addToTotal for a beta that has been through tallied.
func owe(sc *table.Scene, work *table.Work, p *Path, total uint32, beta spectrum.Spectrum, counters *table.Counters) {
	if beta.IsZero() {
		return
	}
	if total != p.Tally.Owed {
		payTotal(sc, work, p, counters)
		p.Tally.Owed = total
	}
	p.L = p.L.AddScaled(beta, p.Scale)
}

func payTotal(sc *table.Scene, work *table.Work, p *Path, counters *table.Counters) {
	if p.Tally.Counted && !p.L.IsZero() {
		deposit(sc, work, p, p.Tally.Owed, p.L, p.Stream.Next(), counters)
	}
	p.L = spectrum.Spectrum{}
}

// deposit is record for a tally path: all of its light goes through here. c may be negative in a total.
// u in [0, 1) rounds it.
func deposit(sc *table.Scene, work *table.Work, p *Path, entry uint32, c spectrum.Spectrum, u float32,
	counters *table.Counters,
) {
	c = c.Scale(sc.Caustics.Unit)
	if c.X == c.Y && c.Z == c.Y && c.Y >= 0 && c.Y < 1<<31 { // the usual case
		sensor.DepositGrey(work, p.Tally.First+entry, uint32(c.Y+u))
		return
	}
	if size := vec.Abs(c.X) + vec.Abs(c.Y) + vec.Abs(c.Z); !vec.IsFinite(size) || size > sensor.MaxSplat {
		counters.NonFinite++
		return
	}
	sensor.Deposit(work, p.Tally.First+entry, c, u)
}
