package viewer

import (
	"context"
	"fmt"
	"time"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/format/scenefile"
	"github.com/tyndall-render/tyndall/scene"
)

// shortestFrame keeps a fast device from drawing frames that no screen would show.
const shortestFrame = time.Second / 60

// The editor makes every change, in the order asked, and draws a draft after each run of them.
// In between, a goroutine of its own refines the picture; interrupt stops that before anything that it reads is changed.
type editor struct {
	inbox  chan func()
	closed chan struct{}
	screen screen

	path      string
	doc       *document
	renderer  *tyndall.Renderer
	inspector inspector
	pace      pace

	pages       int
	stale       bool // the picture is not of the document
	revision    int
	drafted     time.Time // when the last draft was begun
	stopRefiner func()
}

func newEditor(renderer *tyndall.Renderer, source Source) *editor {
	e := &editor{
		inbox: make(chan func(), 256), closed: make(chan struct{}), screen: screen{changed: make(chan struct{})},
		path: source.Path, doc: newDocument(source.Path, source.Loaded), renderer: renderer, stale: true, stopRefiner: func() {},
	}
	e.screen.change(e.doc.describe)
	return e
}

// post has the editor's goroutine call work.
func (e *editor) post(ctx context.Context, work func()) {
	select {
	case e.inbox <- work:
	case <-ctx.Done():
	case <-e.closed:
	}
}

func (e *editor) run(ctx context.Context) {
	defer close(e.closed)
	defer e.interrupt()
	for {
		var tick <-chan time.Time
		if e.pages > 0 && e.doc.playing() {
			tick = time.After(shortestFrame - time.Since(e.drafted))
		}
		select {
		case work := <-e.inbox:
			work()
		case <-tick:
			e.interrupt()
		case <-ctx.Done():
			return
		}
		for range len(e.inbox) {
			(<-e.inbox)()
		}
		if e.stale && e.pages > 0 {
			e.doc.advanceClocks(time.Now())
			if e.draft(ctx) && !e.doc.playing() {
				e.startRefiner(ctx)
			}
		}
	}
}

// interrupt frees the scene and the renderer for a change, which a new picture will follow.
func (e *editor) interrupt() {
	e.stopRefiner()
	e.stale = true
}

// countPages stops all drawing while no page is open.
func (e *editor) countPages(change int) {
	if e.pages += change; e.pages == 0 && e.screen.now().Stage != stageDone {
		e.interrupt()
		e.doc.ticked = time.Time{}
	}
}

func (e *editor) handle(ctx context.Context, r request) (reply, error) {
	switch r.Do {
	case "set":
		return reply{}, e.set(r.Control, r.Value)
	case "orbit", "look", "pan", "zoom", "fly":
		e.interrupt()
		return reply{}, e.doc.move(r.Do, scene.V(r.X, r.Y, r.Z))
	case "home":
		e.interrupt()
		e.doc.goHome()
		return reply{}, nil
	case "revert":
		e.interrupt()
		e.doc.revert()
		return reply{}, nil
	case "inspect":
		pixel, err := e.inspect(ctx, r.X, r.Y)
		return reply{Pixel: pixel}, err
	case "save-scene":
		return e.saveScene()
	case "save-picture":
		return e.savePicture(r.Layers, r.X)
	}
	return reply{}, fmt.Errorf("there is no request %q", r.Do)
}

func (e *editor) set(id string, value []float64) error {
	c := e.doc.controls[id]
	if c == nil {
		return fmt.Errorf("the scene has no control %q", id)
	}
	if !c.displayOnly {
		e.interrupt()
		return e.doc.set(c, value)
	}
	err := e.doc.set(c, value)
	e.revision++
	e.screen.change(func(s *state) {
		s.Revision = e.revision
		e.doc.describe(s)
		s.setDisplay(e.doc.display())
	})
	return err
}

// reload takes what the scene's files now hold. If that is an error, all goes on as it was.
func (e *editor) reload(loaded *scenefile.Loaded, err error) {
	if err != nil {
		e.screen.change(func(s *state) { s.FileError = err.Error() })
		return
	}
	e.interrupt()
	e.doc = e.doc.succeededBy(newDocument(e.path, loaded))
	e.screen.change(func(s *state) { s.FileError = "" })
}
