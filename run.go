package tyndall

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/device"
	"github.com/tyndall-render/tyndall/internal/film"
	"github.com/tyndall-render/tyndall/internal/job"
	"github.com/tyndall-render/tyndall/internal/memory"
	"github.com/tyndall-render/tyndall/scene"
)

// A task is what sets one kind of job apart. Limits, checkpoints, shards, progress and stats are the same for all.
type task struct {
	kind   string // names it in a part, for [Merge]
	layout any    // as JSON, all that turns the films into a result without the scene
	// identity is whatever else, beside the scene, changes the samples: a bake's choice of shape, say.
	identity any
	shape    film.Shape
	// extraBytes is the memory that the result and its files take beside the film.
	extraBytes float64

	samples  int    // for each result, unless the options say otherwise
	replicas int    // targets that share a result's samples: 1 for pixels and texels
	chunk    uint32 // see [job.Plan]

	// aim points the compiled scene at the targets.
	aim func(*compile.Compiled) error
	// aimed takes its place in a task that had to compile the scene to know its targets, and began at that time.
	aimed *compile.Compiled
	begun time.Time
	// survey, unless nil, is a cheap job that goes first. Its film is the record's second, in shard 0 alone.
	survey *survey

	// noise returns the relative error of a group of consecutive targets, which get samples until it is small
	// enough. It returns +Inf while there are too few to tell.
	noise func(f *film.Film, group int) float64
	group int

	// image, unless nil, shows the work so far.
	image func(*film.Record) *Image
}

type survey struct {
	shape   film.Shape
	samples uint32 // at most
	aim     func(*compile.Compiled) error
}

// A run is one task under way.
type run struct {
	task
	Options
	device  device.Device
	threads int
	record  *film.Record
	stats   Stats
	started time.Time

	wanted   []float64 // the samples that each group's targets are expected to end with
	reported time.Time
	saved    time.Time
}

// run does a task in a valid scene. Even with an error it returns the record, if that holds any samples.
func (r *Renderer) run(ctx context.Context, s *scene.Scene, options Options, t task) (*film.Record, Stats, error) {
	u := &run{task: t, Options: options, device: r.device, threads: r.threads, started: cmp.Or(t.begun, time.Now())}
	if err := u.open(s); err != nil {
		return nil, u.stats, err
	}
	var err error
	compiled := t.aimed
	if compiled == nil {
		if compiled, err = r.compiler.Compile(ctx, s, s.Render.Time); err != nil {
			return nil, u.stats, err
		}
	}
	if err = u.fillSurvey(ctx, compiled); err == nil {
		err = u.fill(ctx, compiled)
	}
	u.stats.LoadSeconds = time.Since(u.started).Seconds() - u.stats.RenderSeconds
	u.stats.warnOfLosses()
	if u.record.Films[0].Total() == 0 {
		return nil, u.stats, err
	}
	return u.record, u.stats, u.close(err)
}

// open checks all that can be checked before the scene is built, and makes or resumes the record.
func (u *run) open(s *scene.Scene) error {
	if err := u.validate(); err != nil {
		return err
	}
	samples, err := u.samplesPerTarget(u.samples, u.replicas)
	if err != nil {
		return err
	}
	bytes := u.shape.Bytes() + u.extraBytes
	if u.survey != nil {
		bytes += u.survey.shape.Bytes()
	}
	if err := memory.Check("the job", bytes); err != nil {
		return &scene.Error{Err: err}
	}
	if int64(u.shape.Targets) > math.MaxInt32 {
		return scene.Errorf("", "the job has %d pixels, texels or replicas, and the most is %d", u.shape.Targets, math.MaxInt32)
	}
	return u.openRecord(s, film.Header{
		Kind: u.kind, Seed: uint32(s.Render.Seed), Samples: samples, Shard: u.Shard.Index, Shards: max(1, u.Shard.Count),
	})
}

func (u *run) fillSurvey(ctx context.Context, compiled *compile.Compiled) error {
	if u.survey == nil || u.Shard.Index > 0 {
		return nil
	}
	if len(u.record.Films) == 1 {
		u.record.Films = append(u.record.Films, film.New(u.survey.shape))
	}
	if err := u.load(ctx, compiled, u.survey.aim); err != nil {
		return err
	}
	plan := job.Plan{Samples: min(u.record.Header.Samples, u.survey.samples), Deadline: u.after(u.TimeLimit / 4)}
	return u.trace(ctx, u.record.Films[1], plan)
}

func (u *run) fill(ctx context.Context, compiled *compile.Compiled) error {
	if err := u.load(ctx, compiled, u.aim); err != nil {
		return err
	}
	header, f := &u.record.Header, u.record.Films[0]
	plan := job.Plan{Deadline: u.after(u.TimeLimit), Group: u.group, Chunk: u.chunk}
	plan.First, plan.Samples = job.Share(header.Samples, header.Shard, header.Shards)
	u.wanted = slices.Repeat([]float64{float64(plan.Samples)}, f.Targets/u.group)
	if u.Error > 0 {
		plan.Settled = func(group int) bool {
			excess := u.noise(f, group) / u.Error
			u.wanted[group] = min(float64(plan.Samples), float64(f.Samples[group*u.group])*max(1, excess*excess))
			return excess <= 1
		}
	}
	if err := u.trace(ctx, f, plan); err != nil {
		return err
	}
	u.warnOfNoise(f)
	return nil
}

func (u *run) warnOfNoise(f *film.Film) {
	worst := 0.0
	for group := 0; u.Error > 0 && group < len(u.wanted); group++ {
		worst = max(worst, u.noise(f, group))
	}
	switch {
	case math.IsInf(worst, 1):
		u.stats.warn("the samples or the time ran out before the error could be told")
	case worst > u.Error:
		u.stats.warn("the samples or the time ran out at an error of %.2g%%, short of %.2g%%", 100*worst, 100*u.Error)
	}
}

func (u *run) after(limit time.Duration) time.Time {
	if limit == 0 {
		return time.Time{}
	}
	return u.started.Add(limit)
}

func (u *run) load(ctx context.Context, compiled *compile.Compiled, aim func(*compile.Compiled) error) error {
	if aim != nil {
		if err := aim(compiled); err != nil {
			return err
		}
	}
	if err := u.device.Load(ctx, compiled.Tables); err != nil {
		return err
	}
	u.stats.Device, u.stats.Warnings = u.device.Name(), slices.Clone(compiled.Warnings)
	u.stats.LoadSeconds = time.Since(u.started).Seconds() - u.stats.RenderSeconds
	return nil
}

func (u *run) trace(ctx context.Context, f *film.Film, plan job.Plan) error {
	last := time.Now()
	tick := func() {
		now := time.Now()
		u.stats.RenderSeconds += now.Sub(last).Seconds()
		last = now
	}
	defer tick()
	u.report()
	plan.Seed = u.record.Header.Seed
	plan.After = func(batch device.Stats) error {
		tick()
		u.stats.count(batch)
		u.report()
		if u.Checkpoint == "" || time.Since(u.saved) < cmp.Or(u.CheckpointEvery, time.Minute) {
			return nil
		}
		return u.save(u.Checkpoint)
	}
	plan.Threads = u.threads
	return job.Run(ctx, u.device, f, plan)
}

func (u *run) report() {
	if u.Progress == nil || time.Since(u.reported) < 100*time.Millisecond {
		return
	}
	progress := Progress{Stats: u.stats}
	var wanted float64
	for _, samples := range u.wanted {
		wanted += samples * float64(u.group)
	}
	if wanted > 0 {
		progress.Done = float64(u.record.Films[0].Total()) / wanted
	}
	if u.TimeLimit > 0 {
		progress.Done = max(progress.Done, float64(time.Since(u.started))/float64(u.TimeLimit))
	}
	progress.Done = min(1, progress.Done)
	if u.image != nil {
		progress.Image = func() *Image { return u.image(u.record) }
	}
	u.Progress(progress)
	u.reported = time.Now()
}

// close saves the work of a run that ended with the given error, or with none.
func (u *run) close(ended error) error {
	u.record.Header.Finished = ended == nil
	if u.Checkpoint != "" {
		// The context's error would tell the caller that the work is safe, so a failure to save takes its place.
		if err := u.save(u.Checkpoint); err != nil {
			return err
		}
	}
	if ended == nil && u.Shard.File != "" {
		return u.save(u.Shard.File)
	}
	return ended
}
