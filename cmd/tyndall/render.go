package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tyndall-render/tyndall"
)

var pictureExtensions = []string{".png", ".exr", ".pfm"}

type renderCommand struct {
	shared
	frames   frames
	denoiser denoiser
	outputs  []string
}

func newRender() *cobra.Command {
	c := new(renderCommand)
	cmd := &cobra.Command{
		Use:   "render SCENE",
		Short: "Path trace a scene to a picture",
		Long:  "Path trace a .toml, .gltf or .glb scene to a tone-mapped .png, or a linear .exr or .pfm.\nCtrl-C saves the picture so far.",
		Example: `  tyndall render pool.toml
  tyndall render pool.toml -o pool.exr -o pool.png --size 1920x1080 --error 2% --denoise
  tyndall render pool.toml -o 'pool.####.png' --frames 1-48 --skip-existing`,
		RunE: func(cmd *cobra.Command, args []string) error { return c.run(cmd, args[0]) },
	}
	c.addPictureFlags(cmd)
	c.addJobFlags(cmd)
	return cmd
}

func (c *renderCommand) addPictureFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVarP(&c.outputs, "output", "o", nil, "write `FILE`: .png, .exr or .pfm; may be repeated (default: the scene's name, .png)")
	c.frames.addFlags(cmd)
	c.denoiser.addFlag(cmd)
}

// nameOutputs fills in the default output, and refuses those that would fail.
func (c *renderCommand) nameOutputs(scenePath string) error {
	switch {
	case len(c.outputs) > 0:
	case c.frames.given:
		c.outputs = []string{stem(scenePath) + ".####.png"}
	default:
		c.outputs = []string{stem(scenePath) + ".png"}
	}
	if err := c.frames.check(c.outputs); err != nil {
		return err
	}
	return c.checkOutputs(allNumbered(c.outputs, c.frames.first), pictureExtensions...)
}

func (c *renderCommand) run(cmd *cobra.Command, path string) error {
	if err := c.nameOutputs(path); err != nil {
		return err
	}
	if c.options.Shard.Count == 0 { // a shard only brings the guides, for merge
		if err := c.denoiser.open(c.config.Threads); err != nil {
			return err
		}
	}
	return c.inSession(cmd, path, func(s *session) error {
		settings := &s.scene.Render
		c.denoiser.addGuides(settings)
		if !c.frames.given {
			return c.renderFrame(s, settings.FrameAt(settings.Time), "Rendering")
		}
		for frame := c.frames.first; frame <= c.frames.last; frame++ {
			settings.Time = settings.TimeOf(frame)
			if err := c.renderFrame(s, frame, fmt.Sprintf("Rendering frame %d at", frame)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *renderCommand) renderFrame(s *session, frame int, title string) error {
	paths := allNumbered(c.outputs, frame)
	if c.frames.skips(paths) {
		s.notef("Skipped %s, which exists", paths[0])
		return nil
	}
	options := c.optionsFor(paths)
	options.Checkpoint = c.frames.checkpointOf(options.Checkpoint, frame)
	settings := s.scene.Render.WithDefaults()
	title += fmt.Sprintf(" %dx%d", settings.Width, settings.Height)

	var image *tyndall.Image
	err := s.job(title, options, func(ctx context.Context, options tyndall.Options) (_ *tyndall.Stats, err error) {
		if image, err = s.renderer.Render(ctx, s.scene, options); image == nil {
			return nil, err
		}
		return &image.Stats, err
	})
	switch {
	case image == nil:
		return err
	case options.Shard.File != "":
		if err == nil {
			s.notef("Wrote %s", options.Shard.File)
		}
		return err
	case err != nil:
		return worse(err, c.saveUnfinished(s, image, paths, err))
	}
	if err := c.save(s, image, paths); err != nil {
		return err
	}
	return c.tidy(paths, options.Checkpoint)
}

// saveUnfinished gives the picture so far its own name only after Ctrl-C, and where nothing will take it for finished.
func (c *renderCommand) saveUnfinished(s *session, image *tyndall.Image, paths []string, ended error) error {
	if c.marksUnfinished() || !errors.Is(ended, context.Canceled) {
		for i, path := range paths {
			paths[i] = unfinished(path)
		}
	}
	return c.save(s, image, paths)
}

func (c *renderCommand) marksUnfinished() bool { return c.frames.given || c.frames.skipExisting }

// save writes what it can, so that one failure does not lose the render.
func (c *renderCommand) save(s *session, image *tyndall.Image, paths []string) error {
	failures := c.denoiser.apply(image)
	raw := failures != nil
	for _, path := range paths {
		if raw {
			path = unfinished(path)
		}
		if err := image.Save(path); err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		s.notef("Wrote %s, %.0f samples a pixel", path, image.Samples)
	}
	return failures
}

// tidy removes what a finished frame's files replace. Once --skip-existing will pass the frame by, that includes its checkpoint.
func (c *renderCommand) tidy(paths []string, checkpoint string) (err error) {
	if c.marksUnfinished() {
		for _, path := range paths {
			err = errors.Join(err, removeIfThere(unfinished(path)))
		}
	}
	if c.frames.skipExisting && checkpoint != "" {
		err = errors.Join(err, removeIfThere(checkpoint))
	}
	return err
}
