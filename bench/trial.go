//go:build unix

package main

import (
	"context"
	"syscall"
	"time"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/scene"
)

// trial is one scene's pictures, a seed each.
type trial struct {
	pictures [][]float32
	stats    tyndall.Stats // of them all
	startup  float64       // seconds from opening the device to the first sample
	seconds  float64       // processor time over all threads on the CPU, and elapsed time on a GPU
}

func (t *trial) pathsPerSecond() float64 { return float64(t.stats.Paths) / t.seconds }

func processorSeconds() (float64, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano()).Seconds(), err
}

func newTrial(ctx context.Context, s settings, sc *scene.Scene) (*trial, error) {
	opened := time.Now()
	renderer, err := tyndall.NewRenderer(s.Config)
	if err != nil {
		return nil, err
	}
	defer renderer.Close()
	t := &trial{startup: time.Since(opened).Seconds()}
	sc.Render.Width, sc.Render.Height, sc.Render.Filter = s.side, s.side, scene.FilterBox
	first, err := renderer.Render(ctx, sc, tyndall.Options{Samples: 1})
	if err != nil {
		return nil, err
	}
	t.startup += first.Stats.LoadSeconds

	before, err := processorSeconds()
	if err != nil {
		return nil, err
	}
	for seed := range s.seeds {
		sc.Render.Seed = seed + 1
		samples := max(1, int(s.samples*float64(sc.Render.WithDefaults().Samples)))
		image, err := renderer.Render(ctx, sc, tyndall.Options{Samples: samples})
		if err != nil {
			return nil, err
		}
		t.pictures = append(t.pictures, image.RGB)
		t.stats.Add(image.Stats)
	}
	after, err := processorSeconds()
	t.seconds = after - before // the scene was compiled before, so loading is now only the pilots
	if s.Device != "cpu" {
		t.seconds = t.stats.LoadSeconds + t.stats.RenderSeconds
	}
	renderer.FinishShaders(ctx) // so that a second run measures the fused shader
	return t, err
}

// noise returns the pictures' mean, and their variance between seeds relative to the squared brightness around each
// pixel. That is taken over 9 x 9 pixels, so that a firefly cannot excuse itself, and is at least a tenth of the mean.
func (t *trial) noise(side int) (mean, relativeVariance float64) {
	const reach = 4
	seeds, values := float64(len(t.pictures)), len(t.pictures[0])
	average := make([]float64, values)
	for _, picture := range t.pictures {
		for i, value := range picture {
			average[i] += float64(value) / seeds
			mean += float64(value) / seeds / float64(values)
		}
	}
	for i := range average {
		x, y := i/3%side, i/3/side
		var around, count, variance float64
		for row := max(0, y-reach); row < min(side, y+reach+1); row++ {
			for column := max(0, x-reach); column < min(side, x+reach+1); column++ {
				around, count = around+average[3*(row*side+column)+i%3], count+1
			}
		}
		for _, picture := range t.pictures {
			off := float64(picture[i]) - average[i]
			variance += off * off / (seeds - 1)
		}
		around /= count
		relativeVariance += variance / (around*around + 0.01*mean*mean) / float64(values)
	}
	return mean, relativeVariance
}
