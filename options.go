package tyndall

import (
	"cmp"
	"time"

	"github.com/tyndall-render/tyndall/internal/job"
	"github.com/tyndall-render/tyndall/scene"
)

// Options says how long a job runs and where its work is kept. The zero value takes the default number of samples.
// The seed, like a picture's size and passes, is in the scene's [scene.Render].
type Options struct {
	// Samples is the most paths for each pixel or reading. Zero means no limit if there is a TimeLimit or an Error,
	// and otherwise the scene's number for a picture and 131072 for a reading.
	Samples int
	// TimeLimit, counted from the call, ends the job without an error, though not before everything has one sample.
	TimeLimit time.Duration
	// Error ends the job at this standard error, as a fraction of the value: in every channel of every reading,
	// or as the root mean square over a picture.
	Error float64

	// Checkpoint names a file that the work is saved to, now and then and however the job ends. If it exists the job
	// carries on from it, and on the CPU gives the very bits of an unbroken run.
	Checkpoint string
	// CheckpointEvery is the time between saves; 0: a minute.
	CheckpointEvery time.Duration

	// Shard, unless zero, makes this one of several jobs whose parts [Merge] joins.
	Shard Shard

	// Progress, unless nil, is called on the caller's goroutine once the scene is loaded,
	// then about ten times a second at most. The job waits for it.
	Progress func(Progress)
}

// A Shard is one share of a job's samples.
type Shard struct {
	Index, Count int    // Index is from 0
	File         string // where its part is written once it is finished
}

// Progress describes a running job.
type Progress struct {
	Done  float64 // the share of the job that is behind, from 0 to 1; an estimate if there is an Error to reach
	Stats Stats   // so far
	// Image develops the picture so far. It is nil in other jobs, and valid only until the callback returns.
	Image func() *Image
}

func (o *Options) validate() error {
	switch sharded := o.Shard != (Shard{}); {
	case o.Samples < 0:
		return scene.Errorf("", "the number of samples is negative")
	case o.TimeLimit < 0 || o.CheckpointEvery < 0:
		return scene.Errorf("", "a time limit or a time between checkpoints is negative")
	case !(o.Error >= 0 && o.Error < 1):
		return scene.Errorf("", "the error to reach, %g%%, is not between 0 and 100%%", 100*o.Error)
	case sharded && (o.Shard.Index < 0 || o.Shard.Index >= o.Shard.Count):
		return scene.Errorf("", "there is no shard %d of %d: they are numbered from 0", o.Shard.Index, o.Shard.Count)
	case sharded && o.Shard.File == "":
		return scene.Errorf("", "a shard needs a file for its part")
	case sharded && o.Error > 0:
		return scene.Errorf("", "a shard cannot stop at an error, since it does not see the other shards' samples")
	}
	return nil
}

// samplesPerTarget resolves Samples for a job that splits each result's paths over some replicas.
func (o *Options) samplesPerTarget(usual, replicas int) (uint32, error) {
	if o.Samples == 0 && (o.TimeLimit > 0 || o.Error > 0) {
		return job.Endless, nil
	}
	asked := cmp.Or(o.Samples, usual)
	each := (asked-1)/replicas + 1
	if int64(each) > job.Endless {
		return 0, scene.Errorf("", "%d samples are more than the most, %d", asked, job.Endless*int64(replicas))
	}
	if each < o.Shard.Count {
		return 0, scene.Errorf("", "%d samples are too few for %d shards, which need %d", asked, o.Shard.Count, o.Shard.Count*replicas)
	}
	return uint32(each), nil
}
