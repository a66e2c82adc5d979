package guiding

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/sampler"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/internal/kernel/vec"
	"github.com/tyndall-render/tyndall/internal/parallel"
	"github.com/tyndall-render/tyndall/internal/schedule"
)

const (
	// pilotSeed keeps the pilot independent of the job's own paths.
	pilotSeed = 0x27d4eb2f
	// blockPairs is how many pairs of samples a thread takes at once.
	blockPairs = 32
	// keptVertices is how many of a path's vertices are all recorded. Later ones say much the same, and are thinned.
	keptVertices = 12
)

// A record is one departure from a non-delta vertex.
type record struct {
	position vec.V3
	// direct is NEE's contribution over integrator.Visit.Direct, or negative if this record has none.
	direct float32

	// The rest describes the ray. beta is 0 if there was none.
	direction   vec.V3
	beta, light float32 // its throughput, and all that it went on to contribute, each times its sample's weight
	own, sun    float32 // see integrator.Departure
	exposure    float32
	length      float32
	work        float32 // of all that followed
}

// A sample is what one path of the pilot has found, with its branches.
type sample struct {
	target uint32
	light  float32
	// first is its first non-delta vertex, and seen the light that it had found before it left that.
	first     integrator.Visit
	seen      float32
	laterWork float32                  // since then
	ends      [table.VertexKinds]int32 // of its records, within its block
	trials    []trial
}

// A block is a run of samples in pairs, each pair from one target.
type block struct {
	samples [2 * blockPairs]sample
	records [table.VertexKinds][]record
	work    work
}

// A round is some blocks, and the sum of their work.
type round struct {
	blocks []block
	work   work
}

func (r *round) paths() float64 { return float64(len(r.blocks) * 2 * blockPairs) }

// pairs yields each of a round's samples, with the other of its pair.
func (r *round) pairs() iter.Seq2[*sample, *sample] {
	return func(yield func(s, other *sample) bool) {
		for i := range r.blocks {
			samples := &r.blocks[i].samples
			for k := range samples {
				if !yield(&samples[k], &samples[k^1]) {
					return
				}
			}
		}
	}
}

// work is counted in about a tenth of a ray.
type work struct {
	all                  float64
	shaded, peaked       float64 // its parts in the volumes of table.Shade, and where the sun lobe applies
	scattered            float64 // the number of samples that have met a non-delta vertex
	connecting, branches [table.VertexKinds]ratio
}

func (w *work) add(other *work) {
	w.all, w.shaded, w.scattered = w.all+other.all, w.shaded+other.shaded, w.scattered+other.scattered
	w.peaked += other.peaked
	for kind := range table.VertexKinds {
		w.connecting[kind].add(other.connecting[kind].sum, other.connecting[kind].weight)
		w.branches[kind].add(other.branches[kind].sum, other.branches[kind].weight)
	}
}

// prices holds the mean work of a whole sample, and of the NEE and of a branch at one kind of vertex.
type prices struct{ sample, connecting, branch float64 }

func (r *round) prices(kind table.VertexKind) prices {
	const leastBranches, usualBranch = 16, 0.25
	w := &r.work
	price := prices{sample: w.all / max(1, w.scattered), connecting: w.connecting[kind].value()}
	if price.branch = w.branches[kind].value(); w.branches[kind].weight < leastBranches {
		price.branch = usualBranch * price.sample
	}
	return price
}

// trace runs a round of about so many paths, spread evenly over the targets.
func trace(ctx context.Context, sc *table.Scene, job Job, number uint32, paths int) (*round, error) {
	count := max(1, paths/(2*blockPairs))
	blocks := make([]block, count)
	observers := make([]observer, job.Threads)
	err := parallel.Each(ctx, len(observers), count, func(thread, i int) {
		o := &observers[thread]
		o.begin(sc, &blocks[i])
		for k := range blocks[i].samples {
			// A block takes targets from everywhere, so that all take about as long.
			pair := k/2*count + i
			jitter := sampler.Unit(sampler.Hash(uint32(pair) + sampler.Hash(job.Seed+number)))
			target := uint32((float64(pair) + float64(jitter)) * float64(job.Targets) / float64(count*blockPairs))
			o.batch.Batch = table.Batch{
				Seed: job.Seed ^ pilotSeed + 2*number + uint32(k%2), FirstTarget: target, FirstSample: uint32(pair),
				Targets: 1, Samples: 1, Chunks: 1,
			}
			blocks[i].samples[k] = o.follow(ctx)
		}
		o.end()
	})
	r := &round{blocks: blocks}
	for i := range blocks {
		r.work.add(&blocks[i].work)
	}
	return r, err
}

// An observer runs the kernel one stage at a time, and looks at the path in between. So the kernel holds no code for
// learning.
type observer struct {
	sc       *table.Scene
	batch    table.Work
	slot     schedule.Slot
	counters table.Counters
	prices   [integrator.StageFinish + 1]float64
	block    *block
	records  [table.VertexKinds][]record // of the block, in memory that the next one reuses

	// Of the current sample:
	open      []opened
	trunk     int // how many of the open records are the trunk's
	vertices  uint32
	direct    float32 // the light that the current vertex's connections have brought
	connected float64 // the work of those
	forked    float64 // the work done when the branch began
	forkKind  table.VertexKind
	firstWork float64          // the work done when the first non-delta vertex was left
	last      integrator.Visit // the last vertex that was recorded
	watch     watch
	trials    []trial
}

// opened is a record whose ray has not ended, with the light and the work from before it.
type opened struct {
	kind  table.VertexKind
	index int
	light float32
	work  float64
}

func (o *observer) begin(sc *table.Scene, b *block) {
	o.sc, o.block = sc, b
	o.batch.Sums = make([]float32, sc.Job.Channels)
	for stage := range o.prices {
		o.prices[stage] = 2
	}
	o.prices[integrator.StageScatter], o.prices[integrator.StageSampleEquiangular] = 5, 7
	o.prices[integrator.StageMarch], o.prices[integrator.StageRandomWalk] = 5, 5
	if sc.Features.Guiding {
		o.prices[integrator.StageScatter] = 11
	}
	if sc.Features.Heterogeneous {
		o.prices[integrator.StageFreeFlight], o.prices[integrator.StageTraceShadow] = 12, 16
	}
	for kind := range o.records {
		o.records[kind] = o.records[kind][:0]
	}
}

func (o *observer) end() {
	for kind, records := range o.records {
		o.block.records[kind] = append([]record(nil), records...)
	}
}

// step runs one stage, and returns its work.
func (o *observer) step() float64 {
	p, c := &o.slot.Path, &o.counters
	stage, before := p.Stage, p.L
	c.Rays, c.NodesVisited, c.NewtonSteps = 0, 0, 0
	schedule.Serial(o.sc, &o.batch, &o.slot, 1, c)
	price := o.prices[stage] + float64(5*c.Rays+2*c.NodesVisited+3*c.NewtonSteps)
	o.watch.note(o.sc, p, stage, integrator.Worth(o.sc, p, p.L.Sub(before)), float32(price), &o.trials)
	w := &o.block.work
	if w.all += price; o.last.SunTau > 0 {
		w.shaded += price
	}
	if o.last.HasSunLobe {
		w.peaked += price
	}
	return price
}

// follow runs one sample.
func (o *observer) follow(ctx context.Context) sample {
	p, s := &o.slot.Path, sample{target: o.batch.Batch.FirstTarget}
	o.open, o.vertices, o.direct, o.connected = o.open[:0], 0, 0, 0
	o.last, o.watch = integrator.Visit{}, newWatch()
	integrator.Assign(p, 0)
	for steps := 1; schedule.Busy(p) && (steps%4096 != 0 || ctx.Err() == nil); steps++ {
		switch stage := p.Stage; {
		case stage == integrator.StageScatter:
			o.scatter(&s)
		case stage == integrator.StageFinish:
			o.finish(&s)
		case stage >= integrator.StageSampleLight && stage <= integrator.StageTraceShadow && !p.Vertex.Equiangular:
			before := integrator.Found(o.sc, p)
			o.connected += o.step()
			o.direct += integrator.Found(o.sc, p) - before
		default:
			o.step()
		}
	}
	if s.first.Kept == 0 {
		s.seen = s.light
	} else {
		s.laterWork = float32(o.block.work.all - o.firstWork)
	}
	for kind, records := range o.records {
		s.ends[kind] = int32(len(records))
	}
	s.trials, o.trials = slices.Clone(o.trials), o.trials[:0]
	return s
}

func (o *observer) scatter(s *sample) {
	p := &o.slot.Path
	direct, connected, wasBranch := o.direct, o.connected, o.isOnBranch()
	o.direct, o.connected = 0, 0
	if n := len(o.open); n > 0 {
		if last := &o.records[o.open[n-1].kind][o.open[n-1].index]; last.length == 0 {
			last.length = p.Vertex.Point.Position.Sub(last.position).Length()
		}
	}
	kind, before := p.Vertex.Kind, o.block.work.all
	o.vertices++
	var visit integrator.Visit
	isKept := o.vertices <= keptVertices || s.first.Kept == 0 ||
		sampler.Hash(p.Sequence.Scramble+o.vertices)%uint32(math.Sqrt(float64(o.vertices))) == 0
	if isKept {
		visit, isKept = integrator.VisitOf(o.sc, p)
	}
	if isKept && s.first.Kept == 0 {
		s.first, s.seen = visit, integrator.Found(o.sc, p)
		o.block.work.scattered++
		o.firstWork = before
	}
	if connected > 0 {
		o.block.work.connecting[kind].add(connected, 1)
	}
	o.step()
	if !wasBranch && o.isOnBranch() {
		o.trunk, o.forked, o.forkKind = len(o.open), before, kind
	}
	if !isKept {
		return
	}
	o.last = visit
	r := record{position: visit.Position, direct: -1, exposure: visit.Exposure}
	if connected > 0 && visit.Direct > 0 && vec.IsFinite(direct/visit.Direct) {
		r.direct = max(0, direct/visit.Direct)
	}
	if own, sun, scattered := integrator.Departure(o.sc, p); scattered && p.Flight.Beta.IsFinite() {
		r.direction, r.beta, r.own, r.sun = p.Ray.Direction, p.Flight.Beta.Mean(), own, sun*visit.Aureole
		o.open = append(o.open, opened{kind, len(o.records[kind]), integrator.Found(o.sc, p), before})
	} else if r.direct < 0 {
		return
	}
	o.records[kind] = append(o.records[kind], r)
}

func (o *observer) isOnBranch() bool { return o.sc.Features.Guiding && o.slot.Path.Guiding.IsBranch }

// finish closes the records of a branch, or of the whole sample.
func (o *observer) finish(s *sample) {
	first, w := 0, &o.block.work
	if o.isOnBranch() {
		first = o.trunk
		w.branches[o.forkKind].add(w.all-o.forked, 1)
	}
	if s.light = integrator.Found(o.sc, &o.slot.Path); !vec.IsFinite(s.light) {
		s.light, s.seen = 0, 0
	}
	for _, open := range o.open[first:] {
		r := &o.records[open.kind][open.index]
		if r.work = float32(w.all - open.work); s.light > open.light {
			r.light = s.light - open.light
		}
	}
	o.open = o.open[:first]
	o.step()
}
