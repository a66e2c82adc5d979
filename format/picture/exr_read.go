package picture

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mrjoshuak/go-openexr/exr"

	"github.com/tyndall-render/tyndall/scene"
)

// decodeEXR reads the data window of the first part, at its finest level.
func decodeEXR(data []byte, warn warner) (*scene.Image, error) {
	const densest = 1 << 15 // well past a flat picture under DWAB
	file, err := exr.OpenReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("the OpenEXR header is damaged or truncated: %w", err)
	}
	header := file.Header(0)
	if file.IsDeep() {
		return nil, errors.New("deep OpenEXR images are not supported: flatten with `oiiotool --flatten`")
	}
	if err := header.Validate(); err != nil {
		return nil, err
	}
	width, height := header.Width(), header.Height()
	if err := checkSize(width, height, len(data), 1.0/densest); err != nil {
		return nil, err
	}
	for _, offset := range file.OffsetsRef(0) {
		if offset <= 0 || offset >= int64(len(data)) {
			return nil, errors.New("the image is truncated")
		}
	}
	names, err := colourChannels(header.Channels())
	if err != nil {
		return nil, err
	}

	out := newFloatImage(width, height)
	window, frame := header.DataWindow(), exr.NewFrameBuffer()
	for c, name := range names {
		if name != "" {
			frame.Set(name, interleaved(out.Floats[c:], 4, width, height).WithOrigin(int(window.Min.X), int(window.Min.Y)))
		}
	}
	if err := readPixels(file, frame); err != nil {
		return nil, fmt.Errorf("the image is damaged or truncated: %w", err)
	}
	for pixel := range slices.Chunk(out.Floats, 4) {
		if names[1] == "" {
			pixel[1], pixel[2] = pixel[0], pixel[0]
		}
		if alpha := pixel[3]; alpha > 0 && alpha < 1 { // OpenEXR's colours are premultiplied
			pixel[0], pixel[1], pixel[2] = pixel[0]/alpha, pixel[1]/alpha, pixel[2]/alpha
		}
	}
	if !isRec709(header) {
		warn("its primaries are not Rec. 709, but are read as if they were")
	}
	return out, nil
}

// colourChannels names red, green, blue and alpha; "" is absent. A grey image
// has only the first. Channels outside any layer come before Blender's
// "Combined" pass, and that before other layers.
func colourChannels(channels *exr.ChannelList) ([4]string, error) {
	if channels.Get("RY") != nil || slices.ContainsFunc(channels.Channels(), isSubsampled) {
		return [4]string{}, errors.New("luminance-chroma and subsampled OpenEXR images are not supported: save as RGB")
	}
	find := func(name string) string {
		for _, channel := range channels.Names() {
			if strings.EqualFold(channel, name) {
				return channel
			}
		}
		return ""
	}
	prefixes := []string{""}
	for _, layer := range channels.Layers() {
		if strings.HasSuffix(layer, "Combined") {
			prefixes = slices.Insert(prefixes, 1, layer+".")
		} else {
			prefixes = append(prefixes, layer+".")
		}
	}
	for _, prefix := range prefixes {
		names := [4]string{find(prefix + "R"), find(prefix + "G"), find(prefix + "B"), find(prefix + "A")}
		if !slices.Contains(names[:3], "") {
			return names, nil
		}
	}
	if channels.Len() == 1 {
		return [4]string{0: channels.At(0).Name}, nil
	}
	if grey := find("Y"); grey != "" {
		return [4]string{0: grey, 3: find("A")}, nil
	}
	return [4]string{}, fmt.Errorf("none of the channels %q are R, G and B, or Y", channels.Names())
}

func isSubsampled(c exr.Channel) bool { return c.XSampling != 1 || c.YSampling != 1 }

func readPixels(file *exr.File, frame *exr.FrameBuffer) error {
	if file.Header(0).IsTiled() {
		tiles, err := exr.NewTiledReader(file)
		if err != nil {
			return err
		}
		tiles.SetFrameBuffer(frame)
		return tiles.ReadTiles(0, 0, tiles.NumTilesX()-1, tiles.NumTilesY()-1)
	}
	rows, err := exr.NewScanlineReader(file)
	if err != nil {
		return err
	}
	rows.SetFrameBuffer(frame)
	return rows.ReadPixels(int(rows.DataWindow().Min.Y), int(rows.DataWindow().Max.Y))
}

func isRec709(header *exr.Header) bool {
	attribute := header.Get("chromaticities")
	if attribute == nil {
		return true
	}
	c, _ := attribute.Value.(exr.Chromaticities)
	near := func(x, y, wantX, wantY float32) bool { return math.Hypot(float64(x-wantX), float64(y-wantY)) < 0.01 }
	return near(c.RedX, c.RedY, 0.64, 0.33) && near(c.GreenX, c.GreenY, 0.30, 0.60) && near(c.BlueX, c.BlueY, 0.15, 0.06)
}
