package gpu

import (
	"context"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/device/backend"
	"github.com/tyndall-render/tyndall/internal/kernel/integrator"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/scene"
)

// cold is a backend that does not finish a fused shader until it is told how that ends. It runs one call at a time.
type cold struct {
	backend.Backend
	verdict chan error
	mutex   sync.Mutex
	before  func(work *backend.Submission) // unless nil, is called before each submission
}

func chill(d *Device) *cold {
	c := &cold{Backend: d.backend, verdict: make(chan error, 1)}
	d.backend, d.adapter.CompilesAside, d.tuning.patience = c, true, time.Nanosecond
	return c
}

func (c *cold) Compile(ctx context.Context, sources []string) ([]backend.Shader, error) {
	if strings.Contains(sources[0], "fn schedule_Fused(") {
		if err := <-c.verdict; err != nil {
			return nil, err
		}
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.Backend.Compile(ctx, sources)
}

func (c *cold) Submit(ctx context.Context, work backend.Submission) error {
	if c.before != nil {
		c.before(&work)
	}
	return c.Backend.Submit(ctx, work)
}

func TestQueuesStandInUntilTheFusedShaderRuns(t *testing.T) {
	for name, c := range map[string]struct {
		verdict error
		widest  uint32
		fuses   bool
	}{
		"it compiles":         {nil, 1024, true},
		"it does not compile": {errors.New("too large"), 1024, false},
		"it does not run":     {nil, 200, false},
	} {
		f := &fake{widest: c.widest}
		d := New(f)
		driver := chill(d)
		must(t, loadAndRun(t, d, fakeJobs["paths"]))
		if slices.Contains(f.used, d.tuning.groupSize) {
			t.Fatalf("%s: the first run waited for the fused shader", name)
		}
		driver.verdict <- c.verdict
		d.program.fused.wait(t.Context())
		must(t, loadAndRun(t, d, fakeJobs["paths"]))
		if slices.Contains(f.used, d.tuning.groupSize) != c.fuses {
			t.Errorf("%s: the second run had workgroups of %v", name, f.used)
		}
	}
}

func TestFinishShadersWaitsOnlyAfterMuchWorkOnQueues(t *testing.T) {
	d := New(&fake{widest: 1024})
	driver := chill(d)
	must(t, loadAndRun(t, d, fakeJobs["paths"]))
	if d.stoodIn == 0 {
		t.Fatal("the queues' time was not counted")
	}
	d.stoodIn = worthFinishing
	d.FinishShaders(t.Context()) // would never return if it waited

	d.stoodIn = 2 * worthFinishing
	verdict := time.AfterFunc(20*time.Millisecond, func() { driver.verdict <- nil })
	defer verdict.Stop()
	if d.FinishShaders(t.Context()); !d.program.fused.areDone() {
		t.Error("it returned before the fused shader was done")
	}
}

func TestSchedulingChangesNoSum(t *testing.T) {
	d := openOrSkip(t)
	driver := chill(d)
	chalk := scene.NewDiffuse(scene.Gray(0.9))
	compiled, err := new(compile.Compiler).Compile(t.Context(), &scene.Scene{
		Camera: scene.Camera{Position: scene.V(1, 2, 3)},
		Lights: []*scene.Light{{Type: scene.LightSun, Direction: scene.V(1, -2, 0), Irradiance: scene.Gray(1)}},
		Shapes: []*scene.Shape{
			{Type: scene.ShapeBox, Size: scene.V(1, 1, 1), Material: chalk},
			{Type: scene.ShapeRectangle, Size: scene.V(9, 0, 9), Material: chalk},
		},
	}, 0)
	must(t, err)
	must(t, compiled.AimCamera(nil, 60, 60))
	must(t, d.Load(t.Context(), compiled.Tables))
	run := func(leastGroups uint32, dispatchTime time.Duration) []float32 {
		d.tuning.leastGroups, d.tuning.dispatchTime, d.program.pace = leastGroups, dispatchTime, 0
		sums := make([]float32, 3*3600)
		_, err := d.Run(t.Context(), table.Batch{Targets: 3600, Samples: 4, Chunks: 1}, sums)
		must(t, err)
		return sums
	}
	got := map[string][]float32{"queued": run(1, time.Second)}

	submissions := 0
	driver.before = func(*backend.Submission) {
		if submissions++; submissions == 6 {
			driver.verdict <- nil
			d.program.fused.wait(t.Context())
		}
	}
	if got["fused midway"] = run(1, time.Second); d.program.queued {
		t.Fatal("the fused shader did not take over")
	}
	compactions := 0
	driver.before = func(work *backend.Submission) {
		if slices.Contains(work.Shaders, d.program.shaders[len(d.program.shaders)-1]) {
			compactions++
		}
	}
	if got["a few groups at a time"] = run(1, time.Nanosecond); compactions == 0 {
		t.Error("the slots were never compacted")
	}
	got["spread out"] = run(1<<10, time.Second)
	want := run(d.tuning.slots/d.program.groupSize, time.Second)
	for name, sums := range got {
		if !slices.Equal(sums, want) || slices.Max(want) == 0 {
			t.Errorf("%s: the sums differ from those of the fused shader alone", name)
		}
	}

	// Portions take the same samples, so only the rounding of their sums differs.
	batch := table.Batch{FirstTarget: 7, Targets: 500, FirstSample: 16, Samples: 8, Chunks: 3}
	whole, cut := make([]float32, 3*1500), make([]float32, 3*1500)
	d.tuning.portion = 0
	_, err = d.Run(t.Context(), batch, whole)
	must(t, err)
	if d.tuning.portion = 1; d.tuning.portionOf(&d.scene, batch) == batch.Samples {
		t.Fatal("the items are not cut")
	}
	_, err = d.Run(t.Context(), batch, cut)
	must(t, err)
	if !slices.EqualFunc(whole, cut, func(a, b float32) bool { return max(a-b, b-a) <= 1e-6*a }) {
		t.Error("the sums of portions differ from those of whole items")
	}
}

// A shader compiler keeps a whole struct in memory if a variable indexes one of its arrays.
func TestNoVariableIndexesAPath(t *testing.T) {
	var parts []string
	for field := range reflect.TypeFor[integrator.Path]().Fields() {
		parts = append(parts, field.Name)
	}
	indexed := regexp.MustCompile(`\(\*p\)\.(` + strings.Join(parts, "|") + `)[.\w]*\[\D.*`)
	if found := indexed.FindAllString(kernelSource, -1); found != nil {
		t.Errorf("index a copy of the array instead: %q", found)
	}
}
