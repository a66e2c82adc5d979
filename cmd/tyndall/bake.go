package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func newBake() *cobra.Command {
	cmd := &cobra.Command{Use: "bake", Short: "Bake light probes or a lightmap for an engine"}
	cmd.AddCommand(newBakeProbes(), newBakeLightmap())
	return cmd
}

func addLightFlag(cmd *cobra.Command, indirect *bool) {
	addParsed(cmd, "light", "`all` (the default), or indirect to leave direct light out", func(text string) error {
		if *indirect = text == "indirect"; !*indirect && text != "all" {
			return errors.New("give all or indirect")
		}
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc("light", // fails only for a flag that does not exist
		cobra.FixedCompletions([]string{"all", "indirect"}, cobra.ShellCompDirectiveNoFileComp))
}
