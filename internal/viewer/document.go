package viewer

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/format/picture"
	"github.com/tyndall-render/tyndall/format/scenefile"
	"github.com/tyndall-render/tyndall/scene"
)

// A document is a scene as the page has edited it, and the controls that do so.
type document struct {
	scene    *scene.Scene
	settings settings
	home     scene.Camera // the file's
	outline  *outline
	controls map[string]*control
	ticked   time.Time // when the clocks last advanced; zero while they stand
}

// settings are the page's choices that a scene file has no key for.
type settings struct {
	preview tyndall.PreviewOptions
	scale   float64 // of a still picture; 0: to suit the device
	paths   int     // for each pixel, at which tracing stops

	sceneRuns, atmosphereRuns bool
}

func newDocument(path string, loaded *scenefile.Loaded) *document {
	d := &document{
		scene: loaded.Scene, home: loaded.Scene.Camera, controls: map[string]*control{},
		settings: settings{preview: tyndall.PreviewOptions{View: tyndall.ViewFull}, paths: 1024},
	}
	size := d.scene.Render.WithDefaults()
	d.outline = &outline{Name: filepath.Base(path), Width: size.Width, Height: size.Height, Warnings: loaded.Warnings, Sections: d.sections()}
	for c := range d.outline.controls {
		c.original, d.controls[c.ID] = c.get(), c
	}
	return d
}

// succeededBy hands the page's edits on to the document that the file now holds, except where the file has changed
// that same value, or the edit no longer suits it.
func (d *document) succeededBy(next *document) *document {
	if reflect.DeepEqual(d.home, next.home) {
		next.scene.Camera = d.scene.Camera
		if next.scene.Validate() != nil {
			next.scene.Camera = next.home // it names a camera that the model has lost
		}
	}
	for c := range next.outline.controls {
		if old := d.controls[c.ID]; old != nil && old.edited() && slices.Equal(old.original, c.original) {
			_ = next.set(c, old.get())
		}
	}
	return next
}

// set changes a control's value, unless the scene would then be invalid.
func (d *document) set(c *control, value []float64) error {
	if err := c.check(value); err != nil {
		return fmt.Errorf("%s: %w", c.Label, err)
	}
	before := c.get()
	c.put(value)
	err := d.scene.Validate()
	if err != nil {
		c.put(before)
	}
	return err
}

// revert undoes every edit but the camera's moves.
func (d *document) revert() {
	for c := range d.outline.controls {
		if c.edited() {
			c.put(c.original)
		}
	}
}

// describe puts the controls and their values on the screen.
func (d *document) describe(s *state) {
	s.outline, s.values = d.outline, make(map[string][]float64, len(d.controls))
	for id, c := range d.controls {
		s.values[id] = c.get()
	}
}

// frame returns a shallow copy of the scene with its camera worked out, so that it shows the same at any size.
func (d *document) frame() scene.Scene {
	frame := *d.scene
	frame.Render = frame.Render.WithDefaults()
	frame.Camera = resolvedCamera(d.scene)
	return frame
}

func (d *document) display() picture.Display {
	if view := d.settings.preview.View; view == tyndall.ViewNormals || view == tyndall.ViewMasks {
		return picture.Display{ToneMap: string(scene.ToneMapNone)}
	}
	return picture.Display{ToneMap: string(d.scene.Render.ToneMap), Exposure: d.scene.Render.Exposure}
}

func (d *document) playing() bool { return d.settings.sceneRuns || d.settings.atmosphereRuns }

func (d *document) atmosphereTime() float64 { return d.scene.Atmosphere.At(d.scene.Render.Time) }

// setClocks sets each clock by itself, though a scene derives the atmosphere's from its own.
func (d *document) setClocks(sceneTime, atmosphereTime float64) {
	s := d.scene
	s.Render.Time, s.Atmosphere.Offset = sceneTime, 0
	s.Atmosphere.Offset = atmosphereTime - s.Atmosphere.At(sceneTime)
}

// advanceClocks moves the running clocks by the time since it was last called.
func (d *document) advanceClocks(now time.Time) {
	last := d.ticked
	if d.ticked = now; !d.playing() {
		d.ticked = time.Time{}
	}
	if last.IsZero() || !d.playing() {
		return
	}
	seconds := now.Sub(last).Seconds()
	sceneTime, atmosphereTime := d.scene.Render.Time, d.atmosphereTime()
	if d.settings.sceneRuns {
		sceneTime += seconds
	}
	if d.settings.atmosphereRuns {
		atmosphereTime += seconds * cmp.Or(valueOr(d.scene.Atmosphere.Rate, 1), 1) // a clock that the file stops can be run too
	}
	d.setClocks(sceneTime, atmosphereTime)
}

func valueOr[T any](value *T, fallback T) T {
	if value == nil {
		return fallback
	}
	return *value
}
