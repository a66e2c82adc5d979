// Package viewer is the page and the server behind `tyndall view`.
//
// One goroutine, the editor, owns the scene and the renderer. Pages and the file watcher send it work, and it puts
// what it draws on the screen. Each page takes the screen's latest state whenever it is ready for one, so a slow
// page skips frames and holds nothing up.
package viewer

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/format/scenefile"
)

// Source is a scene file.
type Source struct {
	Path   string
	Loaded *scenefile.Loaded // the viewer edits its scene
	Reload func() (*scenefile.Loaded, error)
}

// Serve runs the viewer on a loopback listener until the context ends, which is no error.
func Serve(ctx context.Context, listener net.Listener, renderer *tyndall.Renderer, source Source) error {
	var running sync.WaitGroup
	defer running.Wait()
	serving, stop := context.WithCancel(ctx)
	defer stop()

	e := newEditor(renderer, source)
	files, err := newWatcher(source)
	if err != nil {
		return err
	}
	running.Go(func() { e.run(serving) })
	running.Go(func() {
		files.run(serving, func(loaded *scenefile.Loaded, err error) { e.post(serving, func() { e.reload(loaded, err) }) })
	})
	server := &http.Server{
		Handler: newHandler(e), ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context { return serving },
	}
	context.AfterFunc(serving, func() { _ = server.Close() })
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}
