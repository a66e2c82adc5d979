package tyndall

import (
	"context"
	"math"
	"slices"

	"github.com/tyndall-render/tyndall/internal/compile"
	"github.com/tyndall-render/tyndall/internal/film"
	"github.com/tyndall-render/tyndall/internal/kernel/table"
	"github.com/tyndall-render/tyndall/scene"
)

const (
	kindRender = "render"
	// surveySamples smooth the edges of passes, which have no other noise to speak of.
	surveySamples = 32
)

// Render path traces the scene's camera with its render settings.
//
// If the context ends or the device fails part of the way, Render returns the picture so far, if there is one,
// together with the error.
func (r *Renderer) Render(ctx context.Context, s *scene.Scene, options Options) (*Image, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	settings := s.Render.WithDefaults()
	camera := s.CameraAt(settings.Time)
	l := newImageLayout(s)
	pixels := l.Width * l.Height
	t := task{
		kind: kindRender, layout: l, image: l.develop,
		shape:   film.Shape{Targets: pixels, Channels: l.channels(), Variance: l.has(scene.PassVariance) || options.Error > 0},
		samples: settings.Samples, replicas: 1,
		// Three channels for the picture and each pass, as floats and again as a file.
		extraBytes: float64(pixels) * float64(1+len(l.Passes)) * 3 * 4 * 2,
		aim: func(c *compile.Compiled) error {
			err := c.AimCamera(&camera, l.Width, l.Height)
			if err == nil && l.has(scene.PassInscatter) {
				c.AddInscatter()
			}
			return err
		},
		group: pixels, noise: pictureNoise,
	}
	if slices.ContainsFunc(l.Passes, surveyed) {
		t.survey = &survey{
			shape: film.Shape{Targets: pixels, Channels: table.SurveyChannels}, samples: surveySamples,
			aim: func(c *compile.Compiled) error { return c.AimSurvey(&camera, l.Width, l.Height) },
		}
	}
	record, stats, err := r.run(ctx, s, options, t)
	if record == nil {
		return nil, err
	}
	image := l.develop(record)
	image.Stats = stats
	return image, err
}

// pictureNoise returns the relative error of all of a film's targets together.
func pictureNoise(f *film.Film, _ int) float64 {
	if slices.Min(f.Samples) < 16 {
		return math.Inf(1)
	}
	return f.Noise(3)
}
