package gpu

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/tyndall-render/tyndall/internal/device/backend"
)

// A compilation is a shader that the backend may still be working on.
type compilation struct {
	begun  time.Time
	done   chan struct{} // closed once the rest is set
	shader backend.Shader
	err    error
}

func (c *compilation) isDone() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

type compilations []*compilation

// compile returns the compilation of each source. It hands the backend only those that it has not compiled before, and
// does not wait for one that compiles aside.
func (d *Device) compile(ctx context.Context, sources []string) (all compilations) {
	var fresh []string
	var begun compilations
	for _, source := range sources {
		c := d.compiled[source]
		if c == nil || c.isDone() && c.err != nil { // it may have been cancelled
			c = &compilation{begun: time.Now(), done: make(chan struct{})}
			d.compiled[source], fresh, begun = c, append(fresh, source), append(begun, c)
		}
		all = append(all, c)
	}
	if d.adapter.CompilesAside {
		for i := range fresh {
			go begun[i:i+1].run(context.WithoutCancel(ctx), d.backend, fresh[i:i+1])
		}
	} else if fresh != nil {
		begun.run(ctx, d.backend, fresh)
	}
	return all
}

// worthFinishing is the time on queues above which a later job would notice the fused shader.
const worthFinishing = 300 * time.Millisecond

// FinishShaders waits for the shaders that are still compiling, if queues have done much in their place. A driver
// caches only what it has finished, so without this a job that is shorter than the compilation never leaves the queues.
func (d *Device) FinishShaders(ctx context.Context) {
	if d.stoodIn > worthFinishing {
		compilations(slices.Collect(maps.Values(d.compiled))).wait(ctx)
	}
}

func (cs compilations) run(ctx context.Context, b backend.Backend, sources []string) {
	shaders, err := b.Compile(ctx, sources)
	for i, c := range cs {
		if c.err = err; err == nil {
			c.shader = shaders[i]
		}
		close(c.done)
	}
}

func (cs compilations) areDone() bool {
	return !slices.ContainsFunc(cs, func(c *compilation) bool { return !c.isDone() })
}

// wait reports whether all are done by the time that the context is.
func (cs compilations) wait(ctx context.Context) bool {
	for _, c := range cs {
		select {
		case <-c.done:
		case <-ctx.Done():
		}
	}
	return cs.areDone()
}

// shaders returns the results of compilations that are done.
func (cs compilations) shaders() (shaders []backend.Shader, err error) {
	for _, c := range cs {
		if c.err != nil {
			return nil, c.err
		}
		shaders = append(shaders, c.shader)
	}
	return shaders, nil
}
