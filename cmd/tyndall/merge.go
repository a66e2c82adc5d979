package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tyndall-render/tyndall"
)

type mergeCommand struct {
	shared
	outputs  []string
	report   readingsReport
	denoiser denoiser
}

func newMerge() *cobra.Command {
	c := new(mergeCommand)
	cmd := &cobra.Command{
		Use:   "merge PART... -o FILE",
		Short: "Join the parts that a job's shards wrote",
		Example: `  tyndall render pool.toml --shard 0/2 -o pool.0.part
  tyndall render pool.toml --shard 1/2 -o pool.1.part
  tyndall merge pool.*.part -o pool.exr`,
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: completeFiles("part"),
		RunE:              c.run,
	}
	cmd.Flags().StringArrayVarP(&c.outputs, "output", "o", nil, "write `FILE`, of a kind that the job itself could write; may be repeated")
	cmd.Flags().BoolVarP(&c.quiet, "quiet", "q", false, "print only results, warnings and errors")
	c.denoiser.addFlag(cmd)
	c.report.addFlags(cmd)
	return cmd
}

func (c *mergeCommand) run(cmd *cobra.Command, parts []string) error {
	if err := c.denoiser.open(0); err != nil {
		return err
	}
	merged, err := tyndall.Merge(parts...)
	if err != nil {
		return err
	}
	switch result := merged.(type) {
	case *tyndall.Image:
		return c.writeImage(cmd, result)
	case *tyndall.Measurement:
		c.report.outputs = c.outputs
		if err := c.report.check(&c.shared); err != nil {
			return err
		}
		return c.report.write(cmd, result.Readings)
	case *tyndall.ProbeSet:
		if len(c.outputs) == 0 {
			return usagef("these are parts of a bake of probes: name its file with -o")
		}
		if err := c.checkOutputs(c.outputs, ".json"); err != nil {
			return err
		}
		return c.writeProbes(cmd, result, c.outputs)
	case *tyndall.Lightmap:
		if len(c.outputs) == 0 {
			return usagef("these are parts of a lightmap: name its file with -o")
		}
		if err := c.checkLightmapOutputs(c.outputs, len(result.Harmonics) > 0); err != nil {
			return err
		}
		return c.writeLightmap(cmd, result, c.outputs)
	}
	return fmt.Errorf("merge cannot write a %T", merged)
}

func (c *mergeCommand) writeImage(cmd *cobra.Command, image *tyndall.Image) error {
	if len(c.outputs) == 0 {
		return usagef("these are parts of a picture: name its file with -o")
	}
	if err := c.checkOutputs(c.outputs, pictureExtensions...); err != nil {
		return err
	}
	if err := c.denoiser.apply(image); err != nil {
		return err
	}
	var failures error
	for _, path := range c.outputs {
		if err := image.Save(path); err != nil {
			failures = errors.Join(failures, err)
		} else if !c.quiet {
			cmd.PrintErrf("Wrote %s, %.0f samples a pixel\n", path, image.Samples)
		}
	}
	return failures
}
