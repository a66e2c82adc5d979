package picture

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/mdouchement/hdr"
	"github.com/mdouchement/hdr/codec/rgbe"

	"github.com/tyndall-render/tyndall/scene"
)

func decodeRadiance(data []byte) (*scene.Image, error) {
	const densest = 16 // a run of 127 pixels takes two bytes in each of four planes
	config, err := rgbe.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		if strings.Contains(err.Error(), "size specifier") {
			err = errors.New("only Radiance images stored from the top left (-Y height +X width) are supported")
		}
		return nil, err
	}
	if err := checkSize(config.Width, config.Height, len(data), 1.0/densest); err != nil {
		return nil, err
	}
	decoded, err := rgbe.Decode(endIsError{bytes.NewReader(data)})
	if err != nil {
		return nil, err
	}
	out := newFloatImage(config.Width, config.Height)
	source := decoded.(hdr.Image)
	for y := range out.Height {
		for x := range out.Width {
			r, g, b, _ := source.HDRAt(x, y).HDRRGBA()
			pixel := out.Floats[4*(y*out.Width+x):]
			pixel[0], pixel[1], pixel[2] = float32(r), float32(g), float32(b)
		}
	}
	return out, nil
}

// endIsError stops the decoder from taking a cut in the last row for success.
type endIsError struct{ io.Reader }

func (r endIsError) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err == io.EOF {
		err = io.ErrUnexpectedEOF
	}
	return n, err
}
