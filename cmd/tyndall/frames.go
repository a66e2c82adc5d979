package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// frames holds the flags of a sequence.
type frames struct {
	given        bool
	first, last  int
	skipExisting bool
}

// frameMark stands for the frame's number in a file's name, padded to its length.
var frameMark = regexp.MustCompile(`##+`)

func (f *frames) addFlags(cmd *cobra.Command) {
	addParsed(cmd, "frames", "do frames `A-B`, or one frame; #### in -o stands for the frame", func(text string) (err error) {
		if !strings.Contains(text, "-") {
			text += "-" + text
		}
		f.given = true
		if f.first, f.last, err = parsePair(text, "-"); err != nil || f.first > f.last {
			return errors.New("give the first and the last frame, as in 1-48")
		}
		return nil
	})
	cmd.Flags().BoolVar(&f.skipExisting, "skip-existing", false, "do nothing for a frame or a shard whose files all exist")
}

// check refuses names that every frame would share.
func (f *frames) check(paths []string) error {
	for _, path := range paths {
		if f.first < f.last && !hasFrameMark(path) {
			return usagef("%s would be overwritten by every frame: put #### in its name", path)
		}
	}
	return nil
}

func hasFrameMark(path string) bool { return frameMark.MatchString(filepath.Base(path)) }

// numbered puts a frame's number in a file's name.
func numbered(path string, frame int) string {
	folder, name := filepath.Split(path)
	return folder + frameMark.ReplaceAllStringFunc(name, func(mark string) string {
		return fmt.Sprintf("%0*d", len(mark), frame)
	})
}

func allNumbered(paths []string, frame int) []string {
	named := make([]string, len(paths))
	for i, path := range paths {
		named[i] = numbered(path, frame)
	}
	return named
}

// checkpointOf gives each frame of a sequence a checkpoint of its own.
func (f *frames) checkpointOf(path string, frame int) string {
	if path != "" && f.first < f.last && !hasFrameMark(path) {
		path += ".####"
	}
	return numbered(path, frame)
}

// skips tells whether --skip-existing leaves nothing to do for these files.
func (f *frames) skips(paths []string) bool {
	return f.skipExisting && !slices.ContainsFunc(paths, func(path string) bool {
		_, err := os.Stat(path)
		return err != nil
	})
}

// unfinished names the file for a picture that must not pass for a finished one: a.png becomes a.partial.png.
func unfinished(path string) string {
	ext := filepath.Ext(path)
	return strings.TrimSuffix(path, ext) + ".partial" + ext
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
