package viewer

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tyndall-render/tyndall/format/picture"
	"github.com/tyndall-render/tyndall/format/scenefile"
	"github.com/tyndall-render/tyndall/internal/output"
)

// unusedName returns the scene's path with a number in place of its extension, such that no file has it with any of
// these. So a page names no path and replaces no file, least of all the scene, whose comments would be lost.
func unusedName(scenePath string, extensions ...string) string {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s-%d", strings.TrimSuffix(scenePath, filepath.Ext(scenePath)), n)
		if !slices.ContainsFunc(extensions, func(extension string) bool {
			_, err := os.Lstat(name + extension)
			return err == nil
		}) {
			return name
		}
	}
}

func (e *editor) saveScene() (reply, error) {
	path := unusedName(e.path, ".toml") + ".toml"
	return reply{Notice: "Saved " + path}, scenefile.Save(path, e.doc.scene)
}

// savePicture writes a PNG of the layers that a page shows, the second to the right of the wipe, and an EXR of the light.
func (e *editor) savePicture(names []string, wipe float64) (reply, error) {
	shown := e.screen.now()
	if shown.preview == nil {
		return reply{}, errors.New("there is no picture yet")
	}
	view := image.NewNRGBA(image.Rect(0, 0, shown.preview.Width, shown.preview.Height))
	for _, l := range shown.layers {
		if l == nil || l != shown.layers[previewLayer] && !slices.Contains(names, l.Name) {
			continue
		}
		part := view.Rect
		if l != shown.layers[previewLayer] {
			part.Min.X = int(min(max(wipe, 0), 1)*float64(l.Width) + 0.5)
		}
		draw.Draw(view, part, l.pixels(), part.Min, draw.Src)
	}
	var file bytes.Buffer
	if err := png.Encode(&file, view); err != nil {
		return reply{}, err
	}
	light, layers := shown.preview.Raster, []picture.Layer(nil)
	if shown.traced != nil {
		light, layers = shown.traced.Raster, []picture.Layer{{Name: "preview", Channels: []string{"R", "G", "B"}, Values: light.RGB}}
	}
	name := unusedName(e.path, ".png", ".exr")
	if err := output.Write(name+".png", file.Bytes()); err != nil {
		return reply{}, err
	}
	return reply{Notice: "Saved " + name + ".png and .exr"}, picture.WriteEXR(name+".exr", light, layers...)
}
