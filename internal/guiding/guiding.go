// Package guiding learns where a job's light comes from, by a pilot on the host, and freezes that in table.Guide and
// table.Rates.
//
// The pilot runs in rounds. The first is unguided, and each later one follows what those before it have learned. Its
// paths are thrown away, so the job's samples are independent of the guide and stay unbiased. Its work is counted and
// never timed, so a resumed run and all the shards of a job learn the same guide, bit for bit.
package guiding

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/tyndall-render/tyndall/internal/kernel/guide"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
)

// Job is what learning depends on, beside the scene. The threads change no bit of it.
type Job struct {
	Targets int
	Seed    uint32
	Threads int
	OnGPU   bool // where each branch takes a whole step of a workgroup, however soon it ends
}

const (
	// leastPixels is the size of a picture or a lightmap below which a pilot would be much of the whole job.
	leastPixels = 64 * 64
	// The first round has a path for so many pixels, or so many paths for a sensor, within these bounds.
	pixelsPerPath, pathsPerSensor = 16, 512
	leastPaths, mostPaths         = 1 << 11, 1 << 13
	// It grows until about leastHits paths have brought its light, or until mostWork, which is a second or so.
	leastHits, mostWork = 96, 1 << 23
	// maxLevels is the most sensors whose readings the pilot can tell one by one.
	maxLevels = 64

	// quiet is the relative variance of a sample below which stratification gains more than a guide would.
	quiet = 2
	// worthwhile is the ratio of the pilot's unguided cost to its guided one above which the job is guided. The pilot's
	// samples are not stratified, and an unguided job gains the more from that, unless it is noisy.
	worthwhile, worthwhileInNoise = 1.5, 1.2
	// A picture on a GPU must also show this ratio as the pilot has measured it, with no allowance for unseen noise.
	worthwhileOnGPU = 2
	// focusOverhead is the time that each focus of a region adds to a sample, over that of its counted work.
	focusOverhead = 0.15
	// A pilot seldom meets the few paths that make most of the noise, so it reads the unguided cost too low. These are
	// the factors in a thin medium with a forward peak, and in a cloud or where foci bring rare light.
	unseenInWater, unseenNoise = 1.8, 5
	// Foci bring rare light if they have leastFocused of it, and a sample's relative variance is above rare.
	leastFocused, rare = 0.1, 20
)

// A learner holds what the rounds so far have found.
type learner struct {
	Job
	plain   *table.Scene // unguided, but with the shade and the sun lobe that a guided one has
	guide   table.Guide
	mixture []component
	records [table.VertexKinds][]record
	rounds  uint32
	isRated bool // the job may take table.Rates

	sensors []ratio // the mean sample of each
	later   ratio   // the mean light of a sample, from its first non-delta vertex on
}

// Train returns the scene with the rates and the guide that pay. If neither does, it may return the scene itself.
func Train(ctx context.Context, sc *table.Scene, job Job) (*table.Scene, error) {
	paths := firstPaths(sc, job.Targets)
	if paths == 0 {
		return sc, nil
	}
	l := newLearner(sc, job)
	unguided, err := l.survey(ctx, paths)
	if err != nil {
		return nil, err
	}
	if l.isRated = !sc.Features.Sensors && !l.isCloud(unguided); l.isRated {
		if unguided, err = l.surveySun(ctx, unguided, paths); err != nil {
			return nil, err
		}
	}
	plain := l.rate(sc, unguided)
	guided, err := l.learnGuide(ctx, unguided, plain.forecast, paths)
	if err != nil || guided == nil {
		return plain.scene, err
	}
	guided.Job.Muted = sc.Job.Muted
	return guided, nil
}

// learnGuide learns from an unguided round and from guided ones. It returns the guided scene, or nil if that would not
// pay beside what is expected of an unguided job.
func (l *learner) learnGuide(ctx context.Context, unguided *round, expected forecast, paths int) (*table.Scene, error) {
	hasAureole := l.isCloud(unguided) ||
		len(l.plain.Job.Sensors) == 0 && !isMarched(l.plain) && unguided.work.peaked > unguided.work.all/2.5
	variance := l.variance(unguided) * expected.variance
	if !hasAureole && variance < quiet {
		return nil, nil
	}
	l.learn(unguided)
	if !hasAureole && variance < rare/3 && focusedShare(l.mixture) < leastFocused/2 {
		return nil, nil // roulette alone gains less than the guide costs
	}
	var guided *round
	// Foci sharpen from round to round. All else is learned in one.
	for i := 0; i < 1 || i < 2 && focusedShare(l.mixture) > leastFocused/2; i++ {
		paths = min(paths+paths/2, max(leastPaths/2, int(mostWork/4*unguided.paths()/unguided.work.all)))
		var err error
		if guided, err = l.run(ctx, l.guided(), paths); err != nil {
			return nil, err
		}
		l.learn(guided)
	}
	best := l.rate(l.guided(), guided)
	gain := expected.cost() * l.cost(unguided) / (best.cost() * l.cost(guided))
	if l.OnGPU && len(l.plain.Job.Sensors) == 0 && gain < worthwhileOnGPU {
		return nil, nil
	}
	gain /= 1 + focusOverhead*float64(min(len(l.mixture), table.RegionFoci))
	if l.isCloud(unguided) && l.plain.Features.SunLobe || variance > rare && focusedShare(l.mixture) > leastFocused {
		gain *= unseenNoise
	} else if hasAureole {
		gain *= unseenInWater
	}
	if gain <= worthwhile && (variance < 2*quiet || gain <= worthwhileInNoise) {
		return nil, nil
	}
	return best.scene, nil
}

// survey runs the unguided round. If a few of its paths have brought most of the light, it runs a larger one.
func (l *learner) survey(ctx context.Context, paths int) (*round, error) {
	for ; ; paths *= 4 {
		r, err := l.run(ctx, l.plain, paths)
		if err != nil || l.isCloud(r) || l.variance(r)*leastHits < r.paths() || 4*r.work.all > mostWork {
			return r, err
		}
	}
}

// isCloud reports whether much of a round's work was in thick, sunlit volumes.
func (l *learner) isCloud(r *round) bool { return r.work.shaded > r.work.all/4 }

// firstPaths returns the size of the first round, or 0 if the job is not one to guide. The guide is grey and
// timeless, so it would starve dim bands and late bins. Nor does it see what a shadow catcher keeps out of the sample.
func firstPaths(sc *table.Scene, targets int) int {
	f, paths := &sc.Features, targets/pixelsPerPath
	switch {
	case f.AOV || f.Times || f.Inelastic || f.Bands || sc.Job.Layers.Catcher != 0 || sc.Job.Disabled&table.Guiding != 0:
		return 0
	case len(sc.Job.Sensors) > 0 && f.LightPaths:
		return 0 // those may bring nearly all of a reading, and the pilot would not know
	case len(sc.Job.Sensors) > 0 && hasTurbidSolid(sc):
		return 0 // their roulette by depth guards the dim colours, as a grey guide would not
	case len(sc.Job.Sensors) > 0:
		paths = len(sc.Job.Sensors) * pathsPerSensor
	case targets < leastPixels:
		return 0
	}
	return min(max(paths, leastPaths), mostPaths)
}

func hasTurbidSolid(sc *table.Scene) bool {
	return sc.Features.Solids && slices.ContainsFunc(sc.Geometry.Solids[1:], func(s table.Solid) bool {
		return s.Medium != table.None && sc.Media.List[s.Medium].Lobes > 0
	})
}

func newLearner(sc *table.Scene, job Job) *learner {
	job.Threads = max(1, job.Threads)
	l := &learner{Job: job, plain: new(*sc)}
	withMildPeaks(l.plain)
	l.guide.Shade, l.plain.Features.Shade = newShade(sc, job.Threads)
	l.plain.Guide, l.plain.Job.Muted = l.guide, 0
	if n := len(sc.Job.Sensors); n <= maxLevels {
		l.sensors = make([]ratio, n)
	}
	return l
}

// guided returns the scene with the guide as it stands.
func (l *learner) guided() *table.Scene {
	out := *l.plain
	out.Features.Guiding, out.Guide = true, l.guide
	return &out
}

// run traces a round, and updates the levels of the samples.
func (l *learner) run(ctx context.Context, sc *table.Scene, paths int) (*round, error) {
	r, err := trace(ctx, sc, l.Job, l.rounds, paths)
	if err != nil {
		return nil, err
	}
	l.rounds++
	for i := range r.blocks {
		for _, s := range r.blocks[i].samples {
			l.later.add(float64(s.light-s.seen), 1)
			if len(l.sensors) > 0 {
				l.sensors[s.target/table.Replicas].add(float64(s.light), 1)
			}
		}
	}
	l.guide.Floor, l.guide.Levels = narrow(floorShare*l.later.value()), nil
	for _, sensor := range l.sensors {
		l.guide.Levels = append(l.guide.Levels, narrow(sensor.value()))
	}
	return r, nil
}

// floorShare is table.Guide.Floor over the mean sample.
const floorShare = 0.1

// level returns what a sample was expected to be.
func (l *learner) level(s *sample) float64 {
	g := &l.guide
	switch {
	case len(g.Levels) > 0 && g.Levels[s.target/table.Replicas] > 0:
		return float64(g.Levels[s.target/table.Replicas])
	case len(g.Regions) == 0:
		return float64(s.seen + g.Floor/floorShare)
	case s.first.Kept == 0:
		return float64(s.light + g.Floor)
	}
	return float64(s.seen + s.first.Kept*g.Regions[guide.Find(g, s.first.Kind, s.first.Position)].Mean + g.Floor)
}

// variance returns that of a round's samples, each relative to its level.
func (l *learner) variance(r *round) float64 {
	var sum float64
	for i := range r.blocks {
		for k := 0; k < 2*blockPairs; k += 2 {
			a, b := &r.blocks[i].samples[k], &r.blocks[i].samples[k+1]
			if level := (l.level(a) + l.level(b)) / 2; level > 0 {
				difference := float64(a.light-b.light) / level
				sum += difference * difference
			}
		}
	}
	return sum / r.paths()
}

// cost returns the variance of a round's samples times the work of one.
func (l *learner) cost(r *round) float64 { return l.variance(r) * r.work.all / r.paths() }

// learn takes in a round's records, and builds the guide anew from all that there are.
func (l *learner) learn(r *round) {
	l.keep(r, 1/(1+l.variance(r)))
	l.mixture = fitFoci(l.mixture, l.records, rand.New(rand.NewPCG(uint64(l.Seed), uint64(l.rounds))))
	g := &l.guide
	g.Nodes, g.Regions, g.Foci = make([]table.GuideNode, table.VertexKinds), nil, nil
	for _, c := range l.mixture {
		g.Foci = append(g.Foci, c.focus)
	}
	for kind := range table.VertexKinds {
		style := usual
		if kind == table.InMedium && l.plain.Features.Shade {
			style = shaded
		}
		root, price := newTree(l.records[kind], style.records, l.Threads), r.prices(kind)
		fit(root, g.Foci, l.Threads)
		g.FirstInMedium = uint32(len(g.Regions))
		root.flatten(g, int(kind), func(n *node) table.Region {
			if len(n.records) == 0 {
				return unknownRegion(l.later.value())
			}
			return n.region(g.Foci, price, style)
		})
	}
}

// keep moves a round's records to the learner, weighted by the round and by their samples' levels.
func (l *learner) keep(r *round, weight float64) {
	for kind := range l.records {
		count := 0
		for i := range r.blocks {
			count += len(r.blocks[i].records[kind])
		}
		l.records[kind] = slices.Grow(l.records[kind], count)
	}
	for i := range r.blocks {
		b := &r.blocks[i]
		var firsts [table.VertexKinds]int32
		for k := range b.samples {
			s, scale := &b.samples[k], float32(0)
			if level := l.level(s); level > 0 {
				scale = narrow(weight / level)
			}
			for kind, end := range s.ends {
				for _, record := range b.records[kind][firsts[kind]:end] {
					record.beta, record.light = record.beta*scale, record.light*scale
					l.records[kind] = append(l.records[kind], record)
				}
			}
			firsts = s.ends
		}
		clear(b.records[:])
	}
}
