package main

import (
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"github.com/tyndall-render/tyndall"
	"github.com/tyndall-render/tyndall/format/scenefile"
	"github.com/tyndall-render/tyndall/internal/viewer"
)

func newView() *cobra.Command {
	var flags shared
	var port uint16
	cmd := &cobra.Command{
		Use:   "view SCENE",
		Short: "Explore a scene in the browser, and compare the preview with the path tracer",
		Long: "Serve a page, to this machine alone, that shows the preview while you move and path traces while you do not.\n" +
			"It prints the page's address, follows changes to the scene's files, and runs until Ctrl-C.",
		Example: `  tyndall view garage.toml
  tyndall view model.glb --size 1920x1080 --port 8080`,
		RunE: func(cmd *cobra.Command, args []string) error {
			loaded, err := flags.loadScene(cmd, args[0])
			if err != nil {
				return err
			}
			renderer, err := tyndall.NewRenderer(flags.config)
			if err != nil {
				return err
			}
			defer renderer.Close()
			listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(port)})
			if err != nil {
				return usagef("%w; choose another --port, or leave it out for any free one", err)
			}
			defer func() { _ = listener.Close() }()
			if _, err := fmt.Fprintf(cmd.OutOrStdout(), "http://%s/\n", listener.Addr()); err != nil {
				return err
			}
			if !flags.quiet {
				cmd.PrintErrln("Open that address in a browser. Ctrl-C stops the viewer.")
			}
			source := viewer.Source{Path: args[0], Loaded: loaded, Reload: func() (*scenefile.Loaded, error) { return flags.readScene(args[0]) }}
			return viewer.Serve(cmd.Context(), listener, renderer, source)
		},
	}
	cmd.Flags().Uint16Var(&port, "port", 0, "listen on port `N` of 127.0.0.1 (default: any free one)")
	flags.addSceneFlags(cmd)
	flags.addDeviceChoice(cmd)
	return cmd
}
