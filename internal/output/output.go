// Package output makes sure that a job's files can be written before the work is done, and writes them whole or not at all.
package output

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/moby/sys/atomicwriter"

	"github.com/tyndall-render/tyndall/scene"
)

// Check returns a *scene.Error for the first path that cannot be written. It skips empty paths, and leaves no file.
func Check(paths ...string) error {
	for _, path := range paths {
		if path == "" {
			continue
		}
		trial, err := atomicwriter.New(path, 0o644)
		if err == nil {
			err = trial.Close() // with nothing written, this only removes its temporary file
		}
		if cause, ok := errors.AsType[*fs.PathError](err); ok {
			err = fmt.Errorf("its folder: %w", cause.Err)
		}
		if err != nil {
			return scene.Errorf(path, "cannot be written: %w", err)
		}
	}
	return nil
}

// Write replaces the file at path with data, or leaves it as it was.
func Write(path string, data []byte) error {
	if err := atomicwriter.WriteFile(path, data, 0o644); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}
