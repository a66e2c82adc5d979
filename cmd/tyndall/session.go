package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/format/scenefile"
	"github.com/tyndall-render/tyndall/internal/device"
	"github.com/tyndall-render/tyndall/internal/output"
	"github.com/tyndall-render/tyndall/scene"
)

// A session is a loaded scene and an open device, on which a command runs one job or several.
// It shows their progress and warnings, and adds up their stats.
type session struct {
	*shared
	cmd      *cobra.Command
	scene    *scene.Scene
	renderer *tyndall.Renderer

	total  tyndall.Stats
	warned map[string]bool // a sequence would repeat each warning for every frame
}

// inSession loads the scene, claims the outputs, opens the device and calls work. It then writes --stats, however far
// the work got.
func (f *shared) inSession(cmd *cobra.Command, path string, w writes, work func(*session) error) error {
	started := time.Now()
	loaded, err := f.prepare(cmd, path, w)
	if err != nil {
		return err
	}
	renderer, err := f.openRenderer(cmd)
	if err != nil {
		return err
	}
	defer renderer.Close()
	s := &session{shared: f, cmd: cmd, scene: loaded.Scene, renderer: renderer, warned: map[string]bool{}}
	s.total = tyndall.Stats{LoadSeconds: time.Since(started).Seconds(), Warnings: loaded.Warnings}
	err = work(s)
	if f.stats != "" && (err == nil || s.total.Paths > 0) {
		err = worse(err, writeJSON(f.stats, s.total))
	}
	if err == nil {
		s.finishShaders()
	}
	return err
}

// finishShaders lets the driver finish what will speed up the next command, and says so if that takes a while.
func (s *session) finishShaders() {
	ctx := s.cmd.Context()
	soon, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if s.renderer.FinishShaders(soon); soon.Err() != nil && ctx.Err() == nil {
		s.notef("All is written. Compiling faster shaders for later jobs of this kind; Ctrl-C skips that")
		s.renderer.FinishShaders(ctx)
	}
}

// prepare loads the scene and claims the outputs.
func (f *shared) prepare(cmd *cobra.Command, path string, w writes) (*scenefile.Loaded, error) {
	if err := f.checkNames(w); err != nil {
		return nil, err
	}
	loaded, err := f.loadScene(cmd, path)
	if err != nil {
		return nil, err
	}
	if w.pictures {
		f.bins = loaded.Scene.Camera.Times.Frames()
	}
	if w.pictures && !f.frames.given() { // a single picture's marks stand for the frame of the scene's own time
		settings := loaded.Scene.Render
		frame := settings.FrameAt(settings.Time)
		f.outputs, w.stem = allNumbered(f.outputs, frame), numbered(w.stem, frame)
		f.options.Checkpoint = numbered(f.options.Checkpoint, frame)
	}
	return loaded, f.claim(cmd, loaded.Files, w)
}

// A call runs one of the renderer's jobs. The stats are nil if there is no result.
type call func(context.Context, tyndall.Options) (*tyndall.Stats, error)

// job runs one job under a progress bar. It hands run the options with a progress callback filled in.
func (s *session) job(title string, options tyndall.Options, run call) error {
	ownCheckpoint := options.Shard.File != "" && options.Checkpoint == ""
	if ownCheckpoint {
		options.Checkpoint = shardCheckpoint(options.Shard.File)
	}
	var bar *progress
	watch := options.Progress
	options.Progress = func(p tyndall.Progress) {
		if bar == nil {
			s.warnOnce(p.Stats.Warnings)
			s.notef("%s on %s", title, s.describe(p.Stats.Device))
			bar = newProgress(s.cmd.ErrOrStderr(), s.quiet)
		}
		bar.show(p.Done)
		if watch != nil {
			watch(p)
		}
	}
	stats, err := run(s.cmd.Context(), options)
	if bar != nil {
		bar.clear()
	}
	if stats == nil {
		return err
	}
	s.total.Add(*stats)
	s.warnOnce(stats.Warnings)
	if options.KeepPart && bar == nil && err == nil { // the scene never reached the device
		s.notef("Skipped %s, which is this job's finished part", options.Shard.File)
		return nil
	}
	paths := float64(cmp.Or(stats.Paths, stats.LightPaths)) // tallies have only the second kind
	s.notef("Traced %s paths in %.1f s, %s a second", rounded(paths), stats.RenderSeconds,
		rounded(paths/max(stats.RenderSeconds, 1e-9)))
	if err == nil && options.Shard.File != "" {
		s.notef("Wrote %s", options.Shard.File)
	}
	switch {
	case err == nil && ownCheckpoint:
		return removeIfThere(options.Checkpoint)
	case errors.Is(err, context.Canceled) && options.Checkpoint != "":
		s.notef("Saved the work in %s: the same command carries on from there", options.Checkpoint)
	}
	return err
}

func (s *session) describe(name string) string {
	if s.config.Device == "auto" && !device.HasGPUSupport {
		return name + " (" + withoutGPU + ")"
	}
	return name
}

func (s *session) warnOnce(warnings []string) {
	for _, warning := range warnings {
		if !s.warned[warning] {
			s.warned[warning] = true
			s.total.Warnings = append(s.total.Warnings, warning)
			warn(s.cmd, warning)
		}
	}
}

// notef prints a line to standard error, unless --quiet.
func (s *session) notef(format string, args ...any) {
	if !s.quiet {
		s.cmd.PrintErrf(format+"\n", args...)
	}
}

func warn(cmd *cobra.Command, warning string) { cmd.PrintErrln("warning:", warning) }

// worse picks the error to report when saving follows a job. A failure to save outranks an interruption,
// whose exit status promises that the work is safe.
func worse(job, saving error) error {
	if saving != nil && errors.Is(job, context.Canceled) {
		return saving
	}
	return cmp.Or(job, saving)
}

// optionsFor returns the flags' options for a job with these outputs, which claim has accepted.
func (f *shared) optionsFor(paths []string) tyndall.Options {
	options := f.options
	if options.Shard.Count > 0 {
		options.Shard.File, options.KeepPart = paths[0], f.frames.skipExisting
	}
	return options
}

func writeJSON(path string, value any) error {
	text, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return output.Write(path, append(text, '\n'))
}

// rounded gives a count to three digits, as in "29.5 million".
func rounded(count float64) string {
	switch {
	case count >= 999.5e6:
		return fmt.Sprintf("%.3g billion", count/1e9)
	case count >= 999.5e3:
		return fmt.Sprintf("%.3g million", count/1e6)
	case count >= 1e4:
		return fmt.Sprintf("%.3g thousand", count/1e3)
	}
	return fmt.Sprintf("%.0f", count)
}
