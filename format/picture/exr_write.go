package picture

import (
	"fmt"
	"io"

	"github.com/mrjoshuak/go-openexr/exr"
)

// A Layer is a group of further channels in an EXR file.
type Layer struct {
	// Name prefixes the channels, as in "albedo.R". It may be empty, as for "Z".
	Name string
	// Channels names the values of one pixel, such as R, G and B.
	Channels []string
	// Values holds those values pixel after pixel, row 0 on top.
	Values []float32
}

// WriteEXR writes the raster as channels R, G, B and A, and the layers beside
// them, as 32-bit floats compressed without loss.
func WriteEXR(path string, r Raster, layers ...Layer) error {
	if err := r.validate(); err != nil {
		return err
	}
	all := []Layer{{Channels: []string{"R", "G", "B"}, Values: r.RGB}}
	if r.Alpha != nil {
		all = append(all, Layer{Channels: []string{"A"}, Values: r.Alpha})
	}
	channels, frame := exr.NewChannelList(), exr.NewFrameBuffer()
	for _, layer := range append(all, layers...) {
		if len(layer.Channels) == 0 || len(layer.Values) != len(layer.Channels)*r.Width*r.Height {
			return fmt.Errorf("layer %q: %d values do not fill %d channels of %dx%d pixels",
				layer.Name, len(layer.Values), len(layer.Channels), r.Width, r.Height)
		}
		for i, name := range layer.Channels {
			if layer.Name != "" {
				name = layer.Name + "." + name
			}
			if name == "" || len(name) > 255 || !channels.Add(exr.NewChannel(name, exr.PixelTypeFloat)) {
				return fmt.Errorf("channel name %q is empty, repeated or longer than 255 bytes", name)
			}
			frame.Set(name, interleaved(layer.Values[i:], len(layer.Channels), r.Width, r.Height))
		}
	}
	channels.SortByName()
	header := exr.NewScanlineHeader(r.Width, r.Height)
	header.SetCompression(exr.CompressionZIP)
	header.SetChannels(channels)

	var file memoryFile
	writer, err := exr.NewScanlineWriter(&file, header)
	if err != nil {
		return err
	}
	writer.SetFrameBuffer(frame)
	if err := writer.WritePixels(0, r.Height-1); err != nil {
		return err
	}
	if err := writer.Close(); err != nil {
		return err
	}
	return save(path, file.data)
}

// interleaved views every stride'th value as one channel, without a copy.
func interleaved(values []float32, stride, width, height int) exr.Slice {
	slice := exr.NewSliceFromFloat32(values, width, height)
	slice.XStride *= stride
	slice.YStride *= stride
	return slice
}

// memoryFile lets the EXR encoder go back to fill in its table of offsets,
// which an atomic writer does not allow.
type memoryFile struct {
	data []byte
	at   int
}

func (f *memoryFile) Write(p []byte) (int, error) {
	overwritten := copy(f.data[f.at:], p)
	f.data = append(f.data, p[overwritten:]...)
	f.at += len(p)
	return len(p), nil
}

func (f *memoryFile) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekCurrent:
		offset += int64(f.at)
	case io.SeekEnd:
		offset += int64(len(f.data))
	}
	if offset < 0 || offset > int64(len(f.data)) {
		return 0, fmt.Errorf("seek to %d in a file of %d bytes", offset, len(f.data))
	}
	f.at = int(offset)
	return offset, nil
}
