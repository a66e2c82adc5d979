package viewer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tyndall-render/tyndall/format/scenefile"
)

// settling is the quiet that ends a burst of events: a save is often a rename, a creation and several writes.
const settling = 40 * time.Millisecond

// A watcher reloads a scene when one of its files changes. It watches their folders, since editors replace files.
type watcher struct {
	*fsnotify.Watcher
	source Source
	files  map[string]bool
}

func newWatcher(source Source) (*watcher, error) {
	inner, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watching %s: %w", source.Path, err)
	}
	w := &watcher{Watcher: inner, source: source}
	if err := w.follow(source.Loaded); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// follow watches a scene's files, and what any links among them lead to.
func (w *watcher) follow(loaded *scenefile.Loaded) error {
	w.files = map[string]bool{}
	for _, file := range loaded.Files {
		file, err := filepath.Abs(file)
		if err != nil {
			return err
		}
		// Events name a folder as it was first added, so each goes by its real name alone.
		folder, errFolder := filepath.EvalSymlinks(filepath.Dir(file))
		target, errTarget := filepath.EvalSymlinks(file)
		if errFolder != nil {
			return errFolder
		}
		names := []string{filepath.Join(folder, filepath.Base(file))}
		if errTarget == nil {
			names = append(names, target)
		}
		for _, name := range names {
			if err := w.Add(filepath.Dir(name)); err != nil {
				return fmt.Errorf("watching %s: %w", name, err)
			}
			w.files[name] = true
		}
	}
	return nil
}

// run hands each new scene, or the reason that there is none, to changed.
func (w *watcher) run(ctx context.Context, changed func(*scenefile.Loaded, error)) {
	defer func() { _ = w.Close() }()
	var settled <-chan time.Time
	for broken := false; ; {
		select {
		case event := <-w.Events:
			// A broken scene may be waiting for a file that it has never had.
			if event.Op != fsnotify.Chmod && (broken || w.files[filepath.Clean(event.Name)]) {
				settled = time.After(settling)
			}
		case <-w.Errors: // events were lost
			settled = time.After(settling)
		case <-settled:
			loaded, err := w.source.Reload()
			if err == nil {
				err = w.follow(loaded)
			}
			broken = err != nil
			changed(loaded, err)
		case <-ctx.Done():
			return
		}
	}
}
